#!/usr/bin/env python3
"""Measures the figures of docs/performance.md: speed.py BUILD [PART...].

Writes results/speed.csv, that page's tables, and the README's table and chart.
With PARTs, only prints those. Run it with nothing else running.
"""

import csv
import functools
import io
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv[1] if sys.argv[1:] else "build").resolve()
BENCH = str(BUILD / "bin/bench")
RUNS = 3
TURNS = 3
SHAPES = "blobs empty full checkerboard stripes spiral maze seam".split()
RACE_OPENCV = "--problem donut --variant shrink --peers --threads 1"

Row = dict[str, str]


@dataclass(frozen=True)
class Figure:
    work: str
    measure: str
    value: float | None  # None where this machine cannot run it
    least: float | None = None
    most: float | None = None


@functools.cache
def bench(options: str, run: int, turn: int = 0) -> list[Row]:
    """The measured rows of a run. Figures that ask for the same share it."""
    print(f"run {run + 1} of {RUNS}: bench {options}", file=sys.stderr)
    budget = [] if "--repetitions" in options else ["--budget", "2"]
    done = subprocess.run(
        [BENCH, *shlex.split(options), *budget, "--csv", "-"],
        capture_output=True, text=True)
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    all_skipped = rows and all(row["status"] == "skipped" for row in rows)
    if done.returncode != 0 and not all_skipped:
        sys.exit(done.stderr)
    return [row for row in rows if row["status"] == "ok"]


def cell(rows: list[Row], column: str = "ns_per_item",
         **where: str) -> float | None:
    for row in rows:
        if where.items() <= row.items():
            return float(row[column])
    return None


def ratio(top: float | None, bottom: float | None) -> float | None:
    return None if top is None or bottom is None else top / bottom


def speedup(rows: list[Row], fast: str, slow: str,
            **where: str) -> float | None:
    return ratio(cell(rows, variant=slow, **where),
                 cell(rows, variant=fast, **where))


def instruction_sets() -> list[tuple[str, str]]:
    """The best, and AVX2 too below AVX-512; each with its words for a row."""
    best = bench("--problem donut --n 8 --batch 1 --variant shrink "
                 "--threads 1", 0)[0]["isa"]
    return [(best, "")] + [("avx2", ", held to `avx2`")] * (best == "avx512")


def never_behind(run: int) -> Iterator[Figure]:
    """The better of the two kernels where it does worst against a rival."""
    squares = [(n, n) for n in (1, 2, 4, 9, 16, 33, 58, 115, 300)]
    oblongs = [(1, 1000), (3, 1000), (1000, 2), (1000, 4), (1000, 20)]
    low = [(4, 100), (4, 1000), (8, 1000)]
    for work, shapes in (("squares from 1 × 1 to 300 × 300", squares),
                         ("tall grids, and up to 3 rows of 1000", oblongs),
                         ("4 to 8 rows of 100 to 1000", low)):
        points: dict[tuple[str, ...], dict[str, float]] = {}
        for n, m in shapes:
            batch = min(2**18 // (n * m), 2**14)
            for row in bench(
                    "--problem donut --threads 1 "
                    "--variant shrink,shrink-batch,runs,union-find "
                    f"--n {n} --m {m} --batch {batch} "
                    f"--shape random,{','.join(SHAPES)} --repetitions 5 "
                    "--min-time 0.0003 --density 0.1,0.5,0.9", run):
                point = row["n"], row["m"], row["shape"], row["density"]
                points.setdefault(point, {})[row["variant"]] = float(
                    row["mean_ns"])
        lead, worst = min(
            (min(times["runs"], times["union-find"]) /
             min(times["shrink"], times["shrink-batch"]), point)
            for point, times in points.items())
        print(f"  the worst is {' '.join(worst)}", file=sys.stderr)
        yield Figure(f"donut, {work}, the worst shape and density",
                     "the best kernel over `runs` and `union-find`", lead, 1)


def against_opencv(run: int) -> Iterator[Figure]:
    def figure(work: str, options: str, least: float) -> Figure:
        rows = bench(f"{RACE_OPENCV} {options}", run)
        return Figure(f"donut, {work}", "`shrink` over `opencv`",
                      speedup(rows, "shrink", "opencv"), least)

    for n in 1000, 4096:
        yield figure(f"half land, n = {n}", f"--n {n}", 20)
    for tenths in 1, 2, 3, 4, 6, 7, 8, 9:
        yield figure(f"density 0.{tenths}", f"--density 0.{tenths}", 15)
    for shape in SHAPES:
        yield figure(f"`{shape}`", f"--shape {shape}", 3)
    yield figure("half land, held to `avx2`", "--isa avx2", 12)


def against_references(run: int) -> Iterator[Figure]:
    for problem, fast, slow, least in (("donut", "shrink", "bfs-deque", 30),
                                       ("surface", "simd", "neighbours", 15)):
        rows = bench(f"--problem {problem} --variant {fast},{slow} "
                     "--threads 1", run)
        yield Figure(f"{problem}, n = 1000", f"`{fast}` over `{slow}`",
                     speedup(rows, fast, slow), least)
    for piles, name in (500, "500"), (10**9, "10⁹"):
        rows = bench(f"--problem stones --n {piles} --batch 1000000 "
                     "--variant gcd,simd --threads 1", run)
        yield Figure(f"stones, a million triples, piles to {name}",
                     "`simd` over `gcd`", speedup(rows, "simd", "gcd"), 15)


def sizes(run: int) -> Iterator[Figure]:
    for n, m in (16, 16), (1_000_000, 2):
        rows = bench(f"--problem donut --n {n} --m {m} --threads 1 --variant "
                     f"shrink,union-find --shape random,{','.join(SHAPES)}",
                     run)
        speedups = {
            row["shape"]: speedup(rows, "shrink", "union-find",
                                  shape=row["shape"]) or 0 for row in rows}
        for work, value in (("half land", speedups["random"]),
                            ("its worst shape", min(speedups.values()))):
            yield Figure(f"donut, {n:,} × {m}, {work}",
                         "`shrink` over `union-find`", value, 1)
    # Two workloads are timed one after the other, so a change in the machine's
    # speed between them would pass for a difference.
    growths = []
    for turn in range(TURNS):
        rows = bench("--problem donut --n 1000,10000 --variant shrink "
                     "--threads 1", run, turn)
        growths.append(ratio(cell(rows, n="10000"), cell(rows, n="1000")))
    yield Figure("donut, n = 10,000 against n = 1000", "time a cell",
                 statistics.median(filter(None, growths)), most=1.3)
    for n in 1000, 10_000:
        yield Figure(f"donut, n = {n:,}", "cells a byte of working memory",
                     ratio(n * n, cell(rows, "memory_bytes", n=str(n))), 8)


def read_floor(run: int) -> Iterator[Figure]:
    for isa, held in instruction_sets():
        for work, n, variant, least in (
                ("n = 16384", 16384, "simd", 0.85),
                ("n = 4096", 4096, "simd", 0.75),
                ("n = 1000", 1000, "simd", 0.75),
                ("a batch at n = 100", 100, "simd-batch", 0.6)):
            rows = bench(f"--problem surface --n {n} --variant {variant} "
                         f"--isa {isa} --threads 1 --repetitions 21", run)
            yield Figure(f"surface, {work}{held}",
                         f"`{variant}`'s share of the read floor",
                         ratio(cell(rows, "read_floor_ns"),
                               cell(rows, "mean_ns")), least)


def threads(run: int) -> Iterator[Figure]:
    for work, options in (
            ("a batch of 16, n = 1000", "--variant shrink --batch 16"),
            ("`shrink-omp`, one grid, n = 8192",
             "--variant shrink-omp --n 8192 --batch 1")):
        rows = bench(f"--problem donut {options} --threads 1,2 "
                     "--repetitions 51", run)
        yield Figure(f"donut, {work}", "two threads over one",
                     ratio(cell(rows, threads="1"), cell(rows, threads="2")),
                     1.7)


def whole_process(run: int) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        plain = f"{folder}/plain"
        subprocess.run([os.environ.get("CC", "cc"), "-O2", "-o", plain,
                        ROOT / "results/scripts/plain_donut.c"], check=True)
        rows = bench("--problem donut --variant shrink --threads 1 --cmd "
                     f"{shlex.quote(plain)} --name plain --repetitions 21",
                     run)
    yield Figure("donut, n = 1000, as text, whole process",
                 "`bench solve` over `scanf` and BFS",
                 speedup(rows, "bench solve", "plain", kind="process"), 15)


def every_variant(problem: str, run: int) -> list[Row]:
    return bench(f"--problem {problem} --isa all --threads 1", run)


PARTS: list[Callable[[int], Iterator[Figure]]] = [
    against_opencv, against_references, sizes, read_floor, threads,
    whole_process, never_behind]


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def judge(runs: tuple[Figure, ...]) -> Row:
    figure = runs[0]
    values = [run.value for run in runs if run.value is not None]
    row = {"work": figure.work, "measure": figure.measure,
           "target": (f"≥ {figure.least}" if figure.most is None
                      else f"≤ {figure.most}"),
           "median": "", "range": "", "result": "not measured"}
    if values:
        median = statistics.median(values)
        met = (figure.least or 0) <= median <= (figure.most or median)
        row.update(median=rounded(median), result="met" if met else "missed",
                   range=f"{rounded(min(values))} to {rounded(max(values))}")
    return row


def variant_times(problem: str) -> list[Row]:
    times: dict[tuple[str, str, str], list[float]] = {}
    for run in range(RUNS):
        for row in every_variant(problem, run):
            if row["variant"].endswith(("-omp", "-batch")):
                continue  # on one thread and a large grid it is its parent
            key = row["batch"], row["variant"], row["isa"]
            times.setdefault(key, []).append(float(row["ns_per_item"]))
    return [{"variant": f"`{variant}`", "instruction set": isa,
             "batch": f"{int(batch):,}",
             "ns an item": rounded(statistics.median(values))}
            for (batch, variant, isa), values in times.items()]


def markdown(rows: list[Row]) -> str:
    lines = [[name.capitalize() if name != "ns an item" else name
              for name in rows[0]], ["---"] * len(rows[0])]
    lines += [list(row.values()) for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def publish(targets: list[Row]) -> None:
    first = every_variant("donut", 0)[0]
    machine = {name: first[name] for name in ("cpu", "compiler", "commit")}
    with open(ROOT / "results/speed.csv", "w", encoding="utf-8") as file:
        writer = csv.DictWriter(file, [*targets[0], *machine],
                                lineterminator="\n")
        writer.writeheader()
        writer.writerows(row | machine for row in targets)

    blocks = {problem: markdown(variant_times(problem))
              for problem in ("donut", "surface", "stones")}
    blocks["targets"] = (f"{first['cpu']}, {os.cpu_count()} cores, "
                         f"{first['compiler']}.\n\n{markdown(targets)}")
    fill_in(ROOT / "docs/performance.md", blocks)


def fill_in(page: Path, blocks: dict[str, str]) -> None:
    """Replaces what stands between <!-- NAME --> and <!-- end -->."""
    page.write_text(re.sub(
        r"(<!-- (\w+) -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}{blocks[found[2]]}\n{found[3]}",
        page.read_text("utf-8"), flags=re.DOTALL), "utf-8")


def publish_readme() -> None:
    done = subprocess.run(
        [BENCH, "--problem", "donut", "--threads", "1", "--peers", "--variant",
         "bfs-*,union-find,runs,shrink", "--repetitions", "101", "--no-csv",
         "--html", "-"], capture_output=True, encoding="utf-8", check=True)
    chart = re.search(r'^<svg class="chart".*?^</svg>\n', done.stdout,
                      flags=re.DOTALL | re.MULTILINE)
    if chart is None:
        sys.exit("the page has no chart")
    (ROOT / "results/donut.svg").write_text(chart[0], "utf-8")
    fill_in(ROOT / "README.md", {"table": f"```text\n{done.stderr}```"})


def main() -> None:
    names = [part.__name__ for part in PARTS]
    wanted = sys.argv[2:]
    if not set(wanted) <= set(names):
        sys.exit(f"the parts are: {', '.join(names)}")
    parts = [part for part in PARTS if not wanted or part.__name__ in wanted]
    runs = [[figure for part in parts for figure in part(run)]
            for run in range(RUNS)]
    targets = [judge(figures) for figures in zip(*runs)]
    print(markdown(targets))
    if not wanted:
        publish(targets)
        publish_readme()


if __name__ == "__main__":
    main()
