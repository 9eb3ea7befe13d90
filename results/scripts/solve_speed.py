#!/usr/bin/env python3
"""Times whole `bench solve` processes in pairs: solve_speed.py OLD NEW.

OLD and NEW are bench executables. Prints, for each file, the median times and
the median ratio of a pair. Run it with nothing else running.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

# The problem, the options of `bench gen`, and the number of pairs.
FILES = [
    ("stones", "--n 1000000000 --batch 2000000", 15),
    ("stones", "--n 500 --batch 2000000", 15),
    ("donut", "--n 1000", 1001),
    ("donut", "--n 8 --batch 200000", 15),
]


def seconds(command: list[str]) -> float:
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    child = os.posix_spawn(command[0], command, os.environb,
                           file_actions=quiet)
    if os.waitpid(child, 0)[1] != 0:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start


def measure(builds: list[str], problem: str, options: str, pairs: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/cases.txt"
        subprocess.run([builds[0], "gen", "--problem", problem,
                        *options.split(), "-o", path], check=True)
        commands = [[build, "solve", "--problem", problem, path]
                    for build in builds]
        if len({subprocess.check_output(one) for one in commands}) > 1:
            sys.exit(f"the answers differ on {problem} {options}")
        times: list[list[float]] = [[], []]
        for pair in range(pairs):
            for side in (pair % 2, 1 - pair % 2):
                times[side].append(seconds(commands[side]))
    old, new = (1000 * statistics.median(side) for side in times)
    ratio = statistics.median(a / b for a, b in zip(*times))
    return f"{problem} {options}: {old:.3g} ms, {new:.3g} ms, {ratio:.2f}x"


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    for file in FILES:
        print(measure(sys.argv[1:], *file))
