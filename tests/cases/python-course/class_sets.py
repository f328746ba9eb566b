maths = {"Ann", "Bob", "Cid", "Dee"}
music = set(["Bob", "Dee", "Eve"])
print(sorted(maths & music), sorted(maths | music), sorted(maths - music), sorted(maths ^ music))
music.discard("Eve")
print(music <= maths, len(music), "Ann" not in music)
music.remove("Eve")
