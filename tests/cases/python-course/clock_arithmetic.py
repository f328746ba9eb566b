hours, minutes = input("Start (hh:mm): ").split(":")
seconds = (int(hours) * 60 + int(minutes)) * 60 + int(input("Seconds later: "))
days, seconds = seconds // 86400, seconds % 86400
print(f"{seconds // 3600:02d}:{seconds % 3600 // 60:02}:{str(seconds % 60).zfill(2)} (+{days} days)")
