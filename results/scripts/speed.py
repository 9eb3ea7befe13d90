#!/usr/bin/env python3
"""Measures the figures of docs/performance.md: speed.py BUILD [PART...].

Writes that page's figures, and the README's table and chart.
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
SHAPES = "blobs empty full checkerboard stripes spiral maze seam diagonals bricks rings".split()
RACE_OPENCV = "--problem donut --variant shrink --peers --threads 1"

Row = dict[str, str]


@dataclass(frozen=True)
class Figure:
    work: str
    measure: str
    value: float | None  # None where this machine cannot run it


@functools.cache
def bench(options: str, run: int) -> list[Row]:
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


def never_behind(run: int) -> Iterator[Figure]:
    """The better of the two kernels where it does worst against each rival."""
    squares = [(n, n) for n in (1, 2, 4, 9, 16, 33, 58, 115, 300)]
    oblongs = [(1, 1000), (3, 1000), (1000, 2), (1000, 4), (1000, 20),
               (4, 100), (4, 1000), (8, 1000), (4, 10000)]
    points: dict[tuple[str, ...], dict[str, float]] = {}
    for n, m in squares + oblongs:
        for row in bench(
                "--problem donut --threads 1 --variant shrink,shrink-batch,runs,union-find "
                f"--n {n} --m {m} --batch {min(2**18 // (n * m), 2**14)} "
                f"--shape random,{','.join(SHAPES)} --repetitions 4 "
                "--min-time 0.0003 --density 0.1,0.5,0.9", run):
            point = row["n"], row["m"], row["shape"], row["density"]
            points.setdefault(point, {})[row["variant"]] = float(row["mean_ns"])
    for rival in "runs", "union-find":
        lead, worst = min((times[rival] / min(times["shrink"], times["shrink-batch"]), point)
                          for point, times in points.items())
        print(f"  the worst against {rival} is {' '.join(worst)}", file=sys.stderr)
        yield Figure("donut, squares to 300 × 300, narrow and low grids, the worst shape and size",
                     f"the best kernel over `{rival}`", lead)


def against_opencv(run: int) -> Iterator[Figure]:
    def lead(options: str) -> float | None:
        return speedup(bench(f"{RACE_OPENCV} --repetitions 8 {options}", run), "shrink", "opencv")

    others = [f"--shape {shape}" for shape in SHAPES]
    others += [f"--density 0.{tenths}" for tenths in range(1, 10)]
    others += [f"--shape blobs --density {density}" for density in (0.1, 0.9)]
    leads = sorted((found, options) for options in others if (found := lead(options)))
    print(f"  the worst are {leads[:3]}", file=sys.stderr)
    for work, value in (("half land, n = 1000", lead("--density 0.5")),
                        ("half land, n = 4096", lead("--n 4096")),
                        ("half land, n = 1000, held to `avx2`", lead("--isa avx2")),
                        ("n = 1000, the worst shape and density",
                         leads[0][0] if leads else None)):
        yield Figure(f"donut, {work}", "`shrink` over OpenCV", value)


def closed_forms(run: int) -> Iterator[Figure]:
    rows = bench("--problem stones --n 1e9 --batch 1e6 --variant gcd,simd --threads 1", run)
    yield Figure("stones, a million triples, piles to 10⁹", "`simd` over `gcd`",
                 speedup(rows, "simd", "gcd"))


def read_floor(run: int) -> Iterator[Figure]:
    for n in 1000, 4096, 16384:
        rows = bench(f"--problem surface --n {n} --variant simd --threads 1 --repetitions 16", run)
        yield Figure(f"surface, n = {n}", "`simd`'s share of the read floor",
                     ratio(cell(rows, "read_floor_ns"), cell(rows, "mean_ns")))


def threads(run: int) -> Iterator[Figure]:
    rows = bench("--problem donut --variant shrink-omp --n 8192 --batch 1 --threads 1,2 "
                 "--repetitions 48", run)
    yield Figure("donut, one grid, n = 8192", "`shrink-omp` on two threads over one",
                 ratio(cell(rows, threads="1"), cell(rows, threads="2")))


def whole_process(run: int) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        plain = f"{folder}/plain"
        subprocess.run([os.environ.get("CC", "cc"), "-O2", "-o", plain,
                        ROOT / "results/scripts/plain_donut.c"], check=True)
        rows = bench("--problem donut --variant shrink --threads 1 --cmd "
                     f"{shlex.quote(plain)} --name plain --repetitions 16",
                     run)
    yield Figure("donut, n = 1000, as text, whole process",
                 "`bench solve` over `scanf` and BFS",
                 speedup(rows, "bench solve", "plain", kind="process"))


PARTS: list[Callable[[int], Iterator[Figure]]] = [
    against_opencv, whole_process, threads, read_floor, closed_forms, never_behind]


def table(runs: list[list[Figure]]) -> str:
    lines = ["| Work | Measure | Median | Range |", "|---|---|--:|---|"]
    for figures in zip(*runs):
        values = [figure.value for figure in figures if figure.value is not None]
        found = (f"{statistics.median(values):.3g} | {min(values):.3g} to {max(values):.3g}"
                 if values else "not measured | ")
        lines.append(f"| {figures[0].work} | {figures[0].measure} | {found} |")
    return "\n".join(lines)


def searches() -> str:
    """What each problem's race says of its searches: the indented lines after the headline."""
    lines = []
    for problem in "donut", "stones":
        done = subprocess.run([BENCH, "--problem", problem, "--threads", "1", "--variant", "bfs-*",
                               "--budget", "40", "--no-csv"],
                              capture_output=True, encoding="utf-8", check=True)
        lines += [f"- {problem}, {line.strip()}" for line in done.stdout.splitlines()
                  if line.startswith("  ") and " against " in line]
    return "\n".join(lines)


def fill_in(page: Path, blocks: dict[str, str]) -> None:
    """Replaces what stands between <!-- NAME --> and <!-- end -->."""
    page.write_text(re.sub(
        r"(<!-- (\w+) -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}{blocks[found[2]]}\n{found[3]}",
        page.read_text("utf-8"), flags=re.DOTALL), "utf-8")


def publish_readme() -> None:
    done = subprocess.run(
        [BENCH, "--problem", "donut", "--threads", "1", "--peers", "--variant",
         "bfs-*,union-find,runs,shrink", "--repetitions", "48", "--no-csv",
         "--html", "-"], capture_output=True, encoding="utf-8", check=True)
    chart = re.search(r'^<svg class="chart".*?^</svg>\n', done.stdout,
                      flags=re.DOTALL | re.MULTILINE)
    if chart is None:
        sys.exit("the page has no chart")
    (ROOT / "results/donut.svg").write_text(chart[0], "utf-8")
    shown = re.sub(r"^bench: note: .*\n", "", done.stderr, flags=re.MULTILINE)
    fill_in(ROOT / "README.md", {"table": f"```text\n{shown}```"})


def main() -> None:
    names = [part.__name__ for part in PARTS]
    wanted = sys.argv[2:]
    if not set(wanted) <= set(names):
        sys.exit(f"the parts are: {', '.join(names)}")
    parts = [part for part in PARTS if not wanted or part.__name__ in wanted]
    runs = [[figure for part in parts for figure in part(run)]
            for run in range(RUNS)]
    print(table(runs))
    if not wanted:
        row = bench(f"{RACE_OPENCV} --n 8 --repetitions 1", 0)[0]
        machine = f"{row['cpu']} with `{row['isa']}`, {os.cpu_count()} cores, {row['compiler']}."
        fill_in(ROOT / "docs/performance.md",
                {"figures": f"{machine}\n\n{table(runs)}", "searches": searches()})
        publish_readme()


if __name__ == "__main__":
    main()
