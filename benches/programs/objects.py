# Particles in a box: classes, inheritance, operator methods and many short-lived objects.
class Vector:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)


class Particle:
    def __init__(self, position, velocity):
        self.position = position
        self.velocity = velocity
        self.bounces = 0

    def move(self):
        self.position = self.position + self.velocity
        if not 0 <= self.position.x < 1000:
            self.bounce(-1, 1)
        if not 0 <= self.position.y < 1000:
            self.bounce(1, -1)

    def bounce(self, x, y):
        self.velocity = Vector(self.velocity.x * x, self.velocity.y * y)
        self.bounces += 1


class Heavy(Particle):
    def move(self):
        super().move()
        if self.position.y > 500:
            self.position.y -= 1


particles = []
for i in range(500):
    kind = Heavy if i % 3 == 0 else Particle
    particles.append(kind(Vector(i, 999 - i), Vector(i % 7 + 1, i % 11 - 5)))
for step in range(1600):
    for particle in particles:
        particle.move()
print(sum(p.bounces for p in particles), max(p.position.x + p.position.y for p in particles))
