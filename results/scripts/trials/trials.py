#!/usr/bin/env python3
"""Puts bench on trial: runs it many times on sides whose difference is known.

Run it on an otherwise idle machine. It keeps every run in build-trials/, and writes
results/trials.md from them; delete that folder to start afresh.
"""

import argparse
import csv
import dataclasses
import fnmatch
import io
import json
import os
import random
import shlex
import shutil
import statistics
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
WORK = ROOT / "build-trials"
BENCH = str(WORK / "build/bin/bench")
BUSY_LOOP = ["sh", "-c", "while :; do :; done"]
STEPS = 10_000_000  # of `work`, which take about 20 ms

# Makes the `edges` kernel solve the first tenth of its rows twice. It is called through a pointer,
# so that its code stays the same.
SLOWER_EDGES = """
static kr_grid_kernel *volatile solve = solve_once;

kr_status kr_surface_edges(const kr_context *context, const kr_grid *grid, uint64_t *area) {
    kr_grid top = *grid;
    top.rows = grid->rows * 10 / 100;
    if (top.rows > 0) {
        solve(context, &top, area);
    }
    return solve(context, grid, area);
}
"""

LOADS = "idle", "busy", "fitful"

Row = dict[str, str]


@dataclasses.dataclass
class Run:
    status: int
    seconds: float
    rows: list[Row]
    hyperfine: list[float] = dataclasses.field(default_factory=list)  # its speed-up, and the ±


@dataclasses.dataclass
class Trial:
    name: str
    title: str
    options: str
    summarise: Callable[[list[Run]], str]
    loads: tuple[str, ...] = ("idle", "busy")
    folder: str = "."


def shell(command: str) -> None:
    subprocess.run(command, shell=True, check=True, cwd=WORK, stdout=subprocess.DEVNULL)


def build_sides() -> None:
    source = WORK / "source"
    for folder in "bench", "gen", "kernels":
        shutil.copytree(ROOT / folder, source / folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "CMakeLists.txt", source)
    edges = source / "kernels/surface/edges.c"
    plain = edges.read_text()
    slower = plain.replace("kr_status kr_surface_edges(", "static kr_status solve_once(")
    shell("cmake -S source -B build -DKR_BUILD_TESTS=OFF")
    for name, text in ("slower", slower + SLOWER_EDGES), ("copy", plain):
        edges.write_text(text)
        shell(f"cmake --build build --target bench -j {os.cpu_count()} && cp {BENCH} {name}")
    here = shlex.quote(str(HERE))
    shell(f"git -C {here} rev-parse --short HEAD >commit")
    shell(f"cc -O2 {here}/work.c -o work")
    for program, macro, value, flags in (("three", "EXTRA_PERCENT", 10, ""),
                                         ("many", "EXTRA_PERCENT", 10, "-falign-loops=32"),
                                         ("flush", "FLUSHES", 1, "")):
        for setting in 0, value:
            shell(f"c++ -O2 -falign-functions=64 {flags} -D{macro}={setting} {here}/{program}.cpp "
                  f"-o {program}-{setting} -lbenchmark -lpthread")
    for every in 0, 5, 20, 100:
        (WORK / f"every-{every}.c").write_text(
            f'#define EVERY {every}\n#include "{HERE}/uneven.c"\n')


def commit_placed() -> None:
    """A repository with a tag for each side. `bad` has its function at the slow address."""
    source = (HERE / "placed.c").read_text()
    shell(f"git init -q placed && cc -O2 {shlex.quote(str(HERE))}/placed.c -o where")
    place = int(subprocess.check_output([WORK / "where", "--place"]))
    for tag, unused, percent in (("bad", 0, 100), ("unused-16", 16, 100), ("unused-32", 32, 100),
                                 ("unused-48", 48, 100), ("more", 16, 115)):
        (WORK / "placed/placed.c").write_text(
            f"#define UNUSED {unused}\n#define PERCENT {percent}\n"
            f"#define SLOW_PLACE {place}\n{source}")
        shell("cd placed && git add . && git -c user.name=Trial -c user.email=a@example.invalid "
              f"commit -qm {tag} && git tag {tag}")


def spread(values: list[float], form: str) -> str:
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def gated(guilty: str = "") -> Callable[[list[Run]], str]:
    """Blaming another row is a false alarm, and so is any exit but 0 where none is guilty."""
    def summarise(runs: list[Run]) -> str:
        blamed = [{row["variant"] for row in run.rows if row["verdict"] == "slower"}
                  for run in runs]
        rows = [row for run in runs for row in run.rows]
        if not guilty:
            decided = sum(row["verdict"] != "inconclusive" for row in rows)
            return (f"{sum(run.status != 0 for run in runs)} false alarms; "
                    f"{decided} of {len(rows)} rows decided")
        caught = sum(run.status == 1 and guilty in names for run, names in zip(runs, blamed))
        changes = [float(row["change_percent"]) for row in rows if row["variant"] == guilty]
        return (f"caught {caught}; {sum(bool(names - {guilty}) for names in blamed)} false alarms; "
                f"change {spread(changes, '+.0f')}%")
    return summarise


def ratio_of_uneven(runs: list[Run]) -> str:
    ratios = [1 / float(row["speedup"]) for run in runs for row in run.rows
              if row["variant"] == "uneven"]
    return (f"within 15% of 2 in {sum(abs(ratio / 2 - 1) <= 0.15 for ratio in ratios)}; "
            f"ratio {spread(ratios, '.2f')}")


def raced(differ: bool) -> Callable[[list[Run]], str]:
    """The second command is the slower, if they differ. Each tool is held to its own interval."""
    def summarise(runs: list[Run]) -> str:
        ours = [[float(run.rows[1][column] or "nan")
                 for column in ("speedup", "speedup_low", "speedup_high")] for run in runs]
        theirs = [[ratio, ratio - reach, ratio + reach]
                  for ratio, reach in (run.hyperfine for run in runs)]
        results = []
        for tool, found in ("bench", ours), ("hyperfine", theirs):
            if differ:
                counts = (f"right order {sum(ratio < 1 for ratio, _, _ in found)}, beyond its "
                          f"interval {sum(high < 1 for _, _, high in found)}")
            else:
                counts = f"called different {sum(low > 1 or high < 1 for _, low, high in found)}"
            changes = [100 * (1 / ratio - 1) for ratio, _, _ in found]
            results.append(f"{tool}: {counts}, change {spread(changes, '+.1f')}%")
        return "; ".join(results)
    return summarise


def run_hyperfine(commands: list[str], race: Run) -> list[float]:
    """With as many runs as fill the race's time on an idle machine, so at least as much time."""
    count = round(race.seconds * 1e9 / sum(float(row["mean_ns"]) for row in race.rows))
    shell(shlex.join(["hyperfine", "-N", "--runs", str(count), "--export-json", "hyperfine.json",
                      *commands]) + " 2>&1")
    first, second = results = json.loads((WORK / "hyperfine.json").read_text())["results"]
    ratio = first["mean"] / second["mean"]
    return [ratio, ratio * sum((each["stddev"] / each["mean"]) ** 2 for each in results) ** 0.5]


def copies_apart(runs: list[Run]) -> str:
    apart = sum(any(float(row["speedup_low"] or 1) > 1 or float(row["speedup_high"] or 1) < 1
                    for row in run.rows) for run in runs)
    return f"a copy's interval leaves out 1 in {apart}"


def compare(old: list[Row], new: list[Row], slowed: str) -> int:
    """The exit code of `bench compare`, with the variant's stored times made 40% longer."""
    for name, rows, variant in ("old.csv", old, None), ("new.csv", new, slowed):
        with open(WORK / name, "w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            for row in (row.copy() for row in rows):
                factor = 1.4 if row["variant"] == variant else 1
                speedup = (1.4 if row["baseline"] == variant else 1) / factor
                for column in ("mean_ns", "median_ns", "min_ns", "ci_low_ns", "ci_high_ns",
                               "samples_ns", "speedup", "speedup_low", "speedup_high"):
                    scale = speedup if column.startswith("speedup") else factor
                    row[column] = " ".join(f"{float(x) * scale:.9g}" for x in row[column].split())
                writer.writerow(row)
    return subprocess.run([BENCH, "compare", "old.csv", "new.csv"], cwd=WORK, check=False,
                          stdout=subprocess.DEVNULL).returncode


def main_job(runs: list[Run]) -> str:
    reaches = [max(100 * (float(row["speedup_high"]) - float(row["speedup_low"])) / 2
                   / float(row["speedup"]) for row in run.rows
                   if row["variant"] in ("bfs-array", "bfs-bitset") and row["threads"] == "1")
               for run in runs]
    # Each run against the one half of the series away, so that they lie minutes apart.
    pairs = [(runs[i - len(runs) // 2].rows, run.rows) for i, run in enumerate(runs)]
    exits = [compare(*pair, "") for pair in pairs]
    caught = [f"`{variant}` {sum(compare(*pair, variant) == 1 for pair in pairs)}"
              for variant in ("bfs-deque", "union-find", "shrink")]
    return (f"the searches' intervals ±{spread(reaches, '.1f')}%. `compare`: {exits.count(1)} "
            f"false alarms and {exits.count(4)} undecided; 40% slower is caught for "
            + ", ".join(caught))


def all_trials(suite: str | None) -> list[Trial]:
    trials = [
        Trial("main", "`bench --problem donut --n 1000`", "--problem donut --n 1000", main_job),
        Trial("same-kernel", "No change: a 2 ms kernel",
              "gate --base every-0.c --head every-0.c --batch 1", gated()),
        Trial("same-command", "No change: a 20 ms command",
              f"gate --commands './work {STEPS}' './work {STEPS} 0'", gated()),
        Trial("same-gbench", "No change: three benchmarks", "gate --gbench three-0 three-0",
              gated()),
        Trial("same-suite", "No change: the standard suite", "gate --base ./copy", gated()),
        Trial("slower-kernel", "10% slower: a kernel of the quick suite",
              "gate --base ./copy --head ./slower --quick", gated("edges")),
        Trial("slower-command", "10% slower: a 20 ms command",
              f"gate --commands './work {STEPS}' './work {STEPS * 11 // 10}'",
              gated(f"./work {STEPS * 11 // 10}")),
        Trial("slower-gbench", "10% slower: one benchmark of three",
              "gate --gbench three-0 three-10", gated("digest")),
        Trial("slower-many", "10% slower: one benchmark of 300", "gate --gbench many-0 many-10",
              gated("many/250")),
        Trial("flush", "Twice the work: a benchmark's flush every 50 ms",
              "gate --gbench flush-0 flush-1", gated("append"))]
    for every in 5, 20, 100:
        title = f"Twice the work: every {every}th call of a 2 ms kernel"
        head = f"every-{every}.c --batch 1"
        trials += [Trial(f"call-{every}", title, f"gate --base every-0.c --head {head}",
                         gated("uneven")),
                   Trial(f"race-{every}", f"{title}, in a race", f"--problem {head}",
                         ratio_of_uneven)]
    for one_in in 5, 10:
        head = f"./work {STEPS} {one_in}"
        trials.append(Trial(f"run-{one_in}", f"Twice the work: one run in {one_in} of a command",
                            f"gate --commands './work {STEPS}' '{head}'", gated(head)))
    for name, title, percent in ("close", "3% apart", 103), ("equal", "equal", 100):
        trials.append(Trial(f"commands-{name}", f"A race of two 20 ms commands, {title}",
                            f"--commands './work {STEPS}' './work {STEPS * percent // 100} 0'",
                            raced(percent != 100), ("fitful",)))
    placed = "gate --build 'cc -O2 placed.c -o placed' --cmd ./placed --base bad --head"
    trials += [Trial(f"unused-{size}", f"No change: an unused function of {size} bytes",
                     f"{placed} unused-{size}", gated(), folder="placed")
               for size in (16, 32, 48)]
    trials += [Trial("placed-more", "15% more work, hidden by a better address", f"{placed} more",
                     gated("./placed"), folder="placed"),
               Trial("copies", "No difference: four copies of a function in a race",
                     shlex.join(["--problem", str(HERE / "copies.c")]), copies_apart)]
    program = Path(suite or "suite").resolve()
    trials.append(Trial("real-suite", "No change: a real suite",
                        shlex.join(["gate", "--gbench", str(program), str(program),
                                    "--cwd", str(program.parent)]), gated()))
    return trials


def log_of(trial: Trial, load: str) -> Path:
    return WORK / f"{trial.name}.{load}.jsonl"


def runs_of(trial: Trial, load: str) -> list[Run]:
    log = log_of(trial, load)
    lines = log.read_text().splitlines() if log.exists() else []
    return [Run(**json.loads(line)) for line in lines]


def run_once(trial: Trial, load: str) -> None:
    started = time.monotonic()
    done = subprocess.run([BENCH, *shlex.split(trial.options), "--csv", "-"],
                          cwd=WORK / trial.folder, capture_output=True, text=True, check=False)
    run = Run(done.returncode, time.monotonic() - started,
              list(csv.DictReader(io.StringIO(done.stdout))))
    if not run.rows:
        raise RuntimeError(f"{trial.name}: {done.stderr}")
    if trial.options.startswith("--commands"):
        run.hyperfine = run_hyperfine(shlex.split(trial.options)[1:], run)
    with open(log_of(trial, load), "a", encoding="utf-8") as log:
        log.write(json.dumps(dataclasses.asdict(run)) + "\n")
    print(f"{trial.name}, {load}: exit {run.status} after {run.seconds:.1f} s", flush=True)


def come_and_go(done: threading.Event) -> None:
    """Keeps every CPU busy for a second or so, leaves them for about as long, and so on."""
    while not done.wait(random.uniform(0.2, 2)):
        loops = [subprocess.Popen(BUSY_LOOP) for _ in range(os.cpu_count() or 1)]
        done.wait(random.uniform(0.2, 2))
        for loop in loops:
            loop.kill()
            loop.wait()


def run_all(queue: list[Trial], load: str) -> None:
    """On a busy machine three run at once, so that each is beside two busy processes."""
    loops: list[subprocess.Popen[bytes]] = []

    def work() -> None:
        while queue:
            run_once(queue.pop(0), load)
        loops.append(subprocess.Popen(BUSY_LOOP))

    threads = [threading.Thread(target=work) for _ in range(3 if load == "busy" else 1)]
    done = threading.Event()
    if load == "fitful":
        threading.Thread(target=come_and_go, args=(done,)).start()
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        done.set()
        for loop in loops:
            loop.kill()
            loop.wait()


def write_page(trials: list[Trial]) -> None:
    """A trial that has no runs here keeps its line."""
    page = ROOT / "results/trials.md"
    start, _, table = page.read_text().partition("| Trial |")
    commit = (WORK / "commit").read_text().strip()
    lines = ["| Trial | Machine | Runs | Result | Seconds | Commit |", "|---|---|--:|---|---|---|"]
    for trial, load in ((trial, load) for trial in trials for load in LOADS):
        key = f"| {trial.title} | {load} |"
        if runs := runs_of(trial, load):
            lines.append(f"{key} {len(runs)} | {trial.summarise(runs)} | "
                         f"{spread([run.seconds for run in runs], '.1f')} | {commit} |")
            print(lines[-1])
        else:
            lines += [line for line in table.splitlines() if line.startswith(key)]
    page.write_text(start + "\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["*"], help="globs that choose trials")
    parser.add_argument("--runs", type=int, default=20, help="that each trial should have")
    parser.add_argument("--load", choices=LOADS, action="append")
    parser.add_argument("--suite", help="a real Google Benchmark program, run in its own folder")
    options = parser.parse_args()
    if not (WORK / "every-100.c").exists():
        build_sides()
    if not (WORK / "placed").exists():
        commit_placed()
    trials = all_trials(options.suite)
    chosen = [trial for trial in trials
              if any(fnmatch.fnmatch(trial.name, glob) for glob in options.names)
              and (options.suite or trial.name != "real-suite")]
    if not chosen:
        parser.error("no trial matches; they are " + ", ".join(trial.name for trial in trials))
    for load in options.load or LOADS:
        # In turn, since a shared host's own load changes over minutes.
        run_all([trial for turn in range(options.runs) for trial in chosen
                 if load in trial.loads and turn >= len(runs_of(trial, load))], load)
    write_page(trials)


if __name__ == "__main__":
    main()
