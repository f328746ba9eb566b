score = 0


def add_points(points):
    score = score + points
    return score


print("start")
add_points(5)
