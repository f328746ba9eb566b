def letter(score):
    for limit, grade in [(90, "A"), (80, "B"), (70, "C"), (60, "D")]:
        if score >= limit:
            return grade
    return "F"


students = {}
for _ in range(int(input())):
    name, *marks = input().split()
    students[name] = list(map(int, marks))
print(f"{'Name':<10}{'Mean':>8}  Grade")
print("-" * 25)
for name, marks in sorted(students.items(), key=lambda pair: -sum(pair[1])):
    mean = sum(marks) / len(marks)
    print(f"{name:<10}{mean:>8.2f}  {letter(mean)}")
