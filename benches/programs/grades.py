# A register of students: records as dicts, parsed from text, grouped and ranked.
import random

random.seed(12)
subjects = ["maths", "physics", "history", "art"]
lines = []
for number in range(4000):
    marks = ",".join(str(random.randint(0, 20)) for subject in subjects)
    lines.append("student%d;%s;%s" % (number, random.choice("ABCDE"), marks))


def parse(line):
    name, group, marks = line.split(";")
    return {"name": name, "group": group, "marks": dict(zip(subjects, map(int, marks.split(","))))}


def average(student):
    return sum(student["marks"].values()) / len(subjects)


for term in range(25):
    groups = {}
    for student in [parse(line) for line in lines]:
        groups.setdefault(student["group"], []).append(student)
    best = {name: sorted(members, key=average, reverse=True)[term] for name, members in groups.items()}
for name in sorted(best):
    print(f"{name}: {best[name]['name']:<12} {average(best[name]):5.2f}")
