#!/usr/bin/env python3
"""Puts the race on trial: runs it many times, idle and beside busy processes.

Usage: race_trials.py BENCH [--runs N] [TRIAL...]

Run it on an otherwise idle machine. It replaces the lines of these trials in race-trials.md.
"""

import argparse
import contextlib
import csv
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "results" / "race-trials.md"
DONUT = ["--problem", "donut", "--n", "1000", "--threads", "1"]

# The manual's plugin, which solves the first EXTRA percent of each grid's rows a second time. It is
# called through a pointer, so that its code is the same for any EXTRA.
PLUGIN = f"""
#include <kernelrace.h>
#define kr_user_donut solve_once
#include "{ROOT}/docs/examples/donut_plugin.c"
#undef kr_user_donut
static __typeof__(solve_once) *volatile solve = solve_once;
static volatile size_t extra = EXTRA;
kr_status kr_user_donut(const uint8_t *cells, size_t rows, size_t cols, size_t stride,
                        uint64_t *regions) {{
    if (extra > 0) {{
        solve(cells, rows * extra / 100, cols, stride, regions);
    }}
    return solve(cells, rows, cols, stride, regions);
}}
"""

Rows = dict[str, dict[str, str]]
Line = tuple[str, str, str, bool]  # trial, target, result, whether that meets it


@contextlib.contextmanager
def busy_processes(count: int) -> Iterator[None]:
    loops = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def race(bench: str, options: list[str]) -> Rows:
    done = subprocess.run([bench, *options, "--csv", "-"], capture_output=True, text=True,
                          check=True)
    return {row["variant"]: row for row in csv.DictReader(done.stdout.splitlines())}


def figures(runs: list[Rows], variant: str, column: str) -> list[float]:
    return [float(run[variant][column]) for run in runs]


def try_intervals(idle: list[Rows], variant: str) -> Line:
    speedups, lows, highs = (figures(idle, variant, "speedup" + end)
                             for end in ("", "_low", "_high"))
    truth = statistics.median(speedups)
    widths = [100 * (high - low) / 2 / truth for low, high in zip(lows, highs)]
    held = sum(low <= truth <= high for low, high in zip(lows, highs))
    return (f"`{variant}` over `bfs-deque`, idle", "within ±1.5%; holds the median 17 of 20 times",
            f"{truth:.3f}; ±{statistics.median(widths):.1f}%, at most ±{max(widths):.1f}%; "
            f"{held} of {len(idle)}", max(widths) <= 1.5 and held >= 0.85 * len(idle))


def try_busy(idle: list[Rows], busy: list[Rows], variant: str) -> Line:
    truth = statistics.median(figures(idle, variant, "speedup"))
    errors = [100 * (speedup / truth - 1) for speedup in figures(busy, variant, "speedup")]
    median, worst = statistics.median(errors), max(errors, key=abs)
    return (f"`{variant}`, beside two busy processes", "median within 3% of idle; each within 10%",
            f"{median:+.1f}%; at worst {worst:+.1f}% in {len(busy)}",
            abs(median) <= 3 and abs(worst) <= 10)


def try_variants(bench: str, runs: int) -> Iterator[Line]:
    idle, busy = [], []
    for _ in range(runs):  # in turn, since a shared host's own load changes over minutes
        idle.append(race(bench, DONUT))
        with busy_processes(2):
            busy.append(race(bench, DONUT))
    yield from (try_intervals(idle, variant) for variant in ("bfs-array", "bfs-bitset"))
    yield from (try_busy(idle, busy, variant) for variant in idle[0] if variant != "bfs-deque")
    idle_warned, busy_warned = (sum("busy" in run["shrink"]["detail"] for run in some)
                                for some in (idle, busy))
    yield ("Warnings of a busy machine", "when busy, and not when idle",
           f"{busy_warned} of {runs} busy; {idle_warned} of {runs} idle",
           busy_warned == runs and idle_warned == 0)


def try_plugins(bench: str, runs: int, extra: int, busy: int, precision: list[str]) -> Line:
    with tempfile.TemporaryDirectory() as folder, busy_processes(busy):
        source = Path(folder, "plugin.c")
        source.write_text(PLUGIN)
        options = [*DONUT, *precision, "--variant", "old", "--baseline", "old"]
        for name, percent in (("old", 0), ("new", extra)):
            options += ["--plugin", str(source), "--name", name, "--cflags", f"-DEXTRA={percent}"]
        results = [race(bench, options) for _ in range(runs)]
    slower = sum(high < 1 for high in figures(results, "new", "speedup_high"))
    faster = sum(low > 1 for low in figures(results, "new", "speedup_low"))
    where = "beside two busy processes" if busy else "idle"
    if extra == 0:
        return (f"Two identical plugins, {where}", "called different at most 2 of 20 times",
                f"{slower + faster} of {runs}", slower + faster <= 0.1 * runs)
    change = 100 * (1 / statistics.median(figures(results, "new", "speedup")) - 1)
    how = f" with `{' '.join(precision)}`" if precision else ""
    return (f"A plugin with {extra}% more work{how}, {where}", "called slower 18 of 20 times",
            f"{slower} of {runs}; {change:+.1f}%", slower >= 0.9 * runs)


def try_default(bench: str, problem: str) -> Line:
    start = time.monotonic()
    race(bench, ["--problem", problem])
    seconds = time.monotonic() - start
    return (f"`bench --problem {problem}`", "at most 15 s", f"{seconds:.1f} s", seconds <= 15)


def record(line: Line) -> None:
    text = f"| {' | '.join(line[:3])} | {'met' if line[3] else 'missed'} |\n"
    print(text, end="", flush=True)
    page, found = re.subn(rf"(?m)^\| {re.escape(line[0])} \|.*\n", lambda _: text, PAGE.read_text())
    PAGE.write_text(page if found else page + text)


def main() -> None:
    known = ["variants", "plugins", "precise", "defaults"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=", ".join(known))
    arguments = parser.parse_intermixed_args()
    bench, runs, trials = arguments.bench, arguments.runs, arguments.trials or known
    if not set(trials) <= set(known):
        parser.error(f"a trial is one of: {', '.join(known)}")
    if "variants" in trials:
        for line in try_variants(bench, runs):
            record(line)
    if "plugins" in trials:
        for extra, busy in ((0, 0), (0, 2), (3, 0), (3, 2)):
            record(try_plugins(bench, runs, extra, busy, []))
    if "precise" in trials:
        record(try_plugins(bench, runs, 1, 0, ["--precision", "0.5"]))
    if "defaults" in trials:
        for problem in ("donut", "surface", "stones"):
            record(try_default(bench, problem))


if __name__ == "__main__":
    main()
