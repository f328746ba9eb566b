"""Prints src/runtime/python/unicode_tables.h from CPython's Unicode data.

    python3 scripts/unicode_tables.py > src/runtime/python/unicode_tables.h

src/runtime/python/unicode.c reads the tables, and describes their runs.
"""

import textwrap
import unicodedata
from collections.abc import Callable

NON_ASCII = range(0x80, 0x110000)


def category(character: str) -> int:
    """The character's place among the UNICODE_ constants of runtime.h."""
    if character.isalpha():
        return 6 if character.isupper() else 7 if character.islower() else 5
    tests = [character.isprintable, character.isdecimal, character.isdigit, character.isnumeric]
    return next((number for number in (2, 3, 4, 1) if tests[number - 1]()), 0)


def category_runs() -> list[list[int]]:
    runs, first, current = [], 0, None
    for code in NON_ASCII:
        if (found := category(chr(code))) != current:
            runs.append([(code - first) * 8 + found])
            first, current = code, found
    return runs


def case_runs(change: Callable[[str], str]) -> list[list[int]]:
    runs: list[list[int]] = []
    for code in NON_ASCII:
        changed = change(chr(code))
        if len(changed) > 1 or changed == chr(code):
            continue
        shift = ord(changed) - code
        first, last, stride, last_shift = runs[-1] if runs else (0, 0, 0, 0)
        if shift == last_shift and code - last in ((1, 2) if first == last else (stride,)):
            runs[-1] = [first, code, code - last, shift]
        else:
            runs.append([code, code, 1, shift])
    ends = [0] + [run[1] for run in runs]
    return [
        [first - end, last - first, abs(shift) * 4 + (shift < 0) * 2 + stride - 1]
        for end, (first, last, stride, shift) in zip(ends, runs)
    ]


def pack(number: int, zero: str = "_") -> str:
    return (pack(number // 32, "?") if number >= 32 else "") + chr(ord(zero) + number % 32)


def print_table(count_name: str, name: str, runs: list[list[int]]) -> None:
    print(f"\nenum {{ {count_name} = {len(runs)} }};\nstatic const char {name}[] =", end="")
    packed = "".join(pack(number) for run in runs for number in run)
    for line in textwrap.wrap(packed, 88):
        escaped = line.replace("\\", "\\\\").replace("??", "?\\?")
        print(f'\n    "{escaped}"', end="")
    print(";")


print(f"// Unicode {unicodedata.unidata_version}, packed by scripts/unicode_tables.py. Do not edit.")
print_table("CATEGORY_RUN_COUNT", "packed_categories", category_runs())
print_table("UPPER_RUN_COUNT", "packed_upper_case", case_runs(str.upper))
print_table("LOWER_RUN_COUNT", "packed_lower_case", case_runs(str.lower))
