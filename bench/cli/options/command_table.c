#include "bench/cli/options/options.h"

#include <stdint.h>

const char program_summary[] = "race code and commands, check their answers, and gate slowdowns";
const char program_examples[] =
    "  bench --problem donut --n 1000                  # race the built-in kernels\n"
    "  bench --problem mine.c                          # race your own functions\n"
    "  bench --commands 'gzip <data' 'zstd <data'      # race commands\n"
    "  bench gate --base main --build make --cmd ./app # fail on a slowdown\n"
    "  bench check --cases tests --program mine.cpp    # check a solution\n";

const struct command_spec command_table[COMMAND_COUNT] = {
    [COMMAND_RUN] =
        {
            .name = "run",
            .usage = "[run] (--problem P | --commands COMMAND...) [OPTION...]",
            .summary = "race kernels, functions or commands (the default)",
            .description =
                "Gives every variant the same cases, checks its answers against another "
                "algorithm's, then times it. Prints a ranked table and saves a CSV. Lists "
                "multiply into a sweep. With --commands it races any shell commands.",
            .most_operands = SIZE_MAX,
        },
    [COMMAND_LIST] =
        {
            .name = "list",
            .usage = "list [--problem P]",
            .summary = "show problems, variants, shapes and instruction sets",
            .description = "Shows the names that --problem, --variant, --shape and --isa take, and "
                           "which instruction sets this CPU runs.",
        },
    [COMMAND_GEN] =
        {
            .name = "gen",
            .usage = "gen --problem P [OPTION...]",
            .summary = "write cases as text",
            .description =
                "Writes cases in the judge's form. The same options give the same bytes on "
                "every machine, and a grid may be larger than memory.",
        },
    [COMMAND_SOLVE] =
        {
            .name = "solve",
            .usage = "solve --problem P [OPTION...] [FILE...]",
            .summary = "print the answer to each case",
            .description =
                "Reads cases from the files, or from standard input, and prints one answer "
                "a line. It takes the judge's form, and grids as spreadsheets and NumPy "
                "save them.",
            .most_operands = SIZE_MAX,
        },
    [COMMAND_CHECK] =
        {
            .name = "check",
            .usage = "check (--problem P | --gen G --ref R | --cases DIR) [OPTION...]",
            .summary = "hunt for a wrong answer, and shrink it",
            .description =
                "Compares a contestant's answers with trusted ones on edge cases, all small "
                "cases and random ones. A failing case is shrunk, shown and saved. Without "
                "a contestant it checks every built-in variant on every instruction set.",
        },
    [COMMAND_COMPARE] =
        {
            .name = "compare",
            .usage = "compare [OPTION...] OLD NEW",
            .summary = "compare two stored reports",
            .description =
                "Matches the rows of two reports, bench's CSV or Google Benchmark's JSON, "
                "and gives each a verdict. Stored times are noisy: to see a small change, "
                "use gate or instruction counts.",
            .least_operands = 2,
            .most_operands = 2,
        },
    [COMMAND_GATE] =
        {
            .name = "gate",
            .usage = "gate (--base X | --gbench OLD NEW | --commands OLD NEW) [OPTION...]",
            .summary = "measure two builds in alternation, and fail on a slowdown",
            .description =
                "Lets an old side and a new one take turns, and exits with 1 only for a confirmed "
                "slowdown. With --build, the sides are revisions of your git repository, and the "
                "rows are its commands or its Google Benchmark program's benchmarks. Without it, "
                "--base "
                "is a plugin, a bench executable or a revision of kernelrace itself.",
            .most_operands = 2,
        },
    [COMMAND_HISTORY] =
        {
            .name = "history",
            .usage = "history OLD..NEW [OPTION...]",
            .summary = "measure every commit of a range against its oldest",
            .description =
                "Gates each first-parent commit against OLD, so that small changes add up, and "
                "shows each row's trend and its real steps. A commit that does not build is a "
                "gap. Exits with 1 if NEW is slower than OLD. Without --build it measures "
                "kernelrace's own kernels.",
            .most_operands = 2,
        },
    [COMMAND_BISECT] =
        {
            .name = "bisect",
            .usage = "bisect OLD..NEW [OPTION...]",
            .summary = "find the commit that made it slower",
            .description =
                "Follows the worst row to the commit with the largest step, confirms that "
                "against its parent, and prints its hash last. If it slowed gradually, it blames "
                "no commit. Exits with 1 if NEW is slower than OLD. Without --build it measures "
                "kernelrace's own kernels.",
            .most_operands = 2,
        },
    [COMMAND_REPORT] =
        {
            .name = "report",
            .usage = "report [OPTION...] FILE...",
            .summary = "merge and render stored reports and comparisons",
            .description = "Merges stored reports, or the parts of a stored comparison, and shows "
                           "them in any form. Rows from different machines or commits are never "
                           "ranked together.",
            .least_operands = 1,
            .most_operands = SIZE_MAX,
        },
};

const struct example examples[] = {
    {COMMAND_RUN, "Race every variant", "bench --problem donut --n 1000"},
    {COMMAND_RUN, "Race the variants of your own problem", "bench --problem mine.c"},
    {COMMAND_RUN, "Race commands over a parameter",
     "bench --commands 'gzip -{l} <data' 'zstd -{l} <data' --param l=1..9:1"},
    {COMMAND_RUN, "Sweep sizes and draw them",
     "bench --problem donut --n 64..2048 --html report.html"},
    {COMMAND_RUN, "Compare instruction sets", "bench --problem surface --variant simd --isa all"},
    {COMMAND_RUN, "Rank your own function", "bench --problem donut --plugin mine.c"},
    {COMMAND_RUN, "Rank your own program", "bench --problem stones --cmd 'python3 mine.py'"},
    {COMMAND_LIST, "Show one problem", "bench list --problem donut"},
    {COMMAND_GEN, "Look at a small maze", "bench gen --problem donut --n 12 --shape maze"},
    {COMMAND_GEN, "Save a hundred cases", "bench gen --problem stones --batch 100 -o piles.txt"},
    {COMMAND_SOLVE, "Solve one case", "echo 10 15 35 | bench solve --problem stones"},
    {COMMAND_SOLVE, "Count the regions of ones", "bench solve --problem donut --land 1 mask.csv"},
    {COMMAND_CHECK, "Check a program", "bench check --problem donut --cmd ./mine"},
    {COMMAND_CHECK, "Check a function for a minute",
     "bench check --problem surface --plugin mine.c --seconds 60"},
    {COMMAND_CHECK, "Run a judge's tests",
     "bench check --problem stones --cmd ./mine --cases tests"},
    {COMMAND_CHECK, "Stress-test a solution to any task",
     "bench check --gen 'gen.py {seed} {n}' --ref brute.py --program mine.cpp"},
    {COMMAND_CHECK, "Grade a folder of solutions",
     "bench check --cases tests --program solutions --csv grades.csv"},
    {COMMAND_COMPARE, "Compare times", "bench compare old.csv new.csv"},
    {COMMAND_COMPARE, "Compare instruction counts",
     "bench compare --metric instructions old.csv new.csv"},
    {COMMAND_GATE, "Gate your branch and its edits",
     "bench gate --base main --build make --cmd './prog data'"},
    {COMMAND_GATE, "Gate a project in a subfolder of its repository",
     "bench gate --base main --build 'make -C app' --cwd app --cmd ./prog"},
    {COMMAND_GATE, "Gate two versions of a function", "bench gate --base old.c --head new.c"},
    {COMMAND_GATE, "Gate any Google Benchmark program", "bench gate --gbench old/marks new/marks"},
    {COMMAND_GATE, "Gate two commands",
     "bench gate --commands 'gzip -1 -c data' 'gzip -2 -c data'"},
    {COMMAND_GATE, "Gate kernelrace's own kernels", "bench gate --base main --quick"},
    {COMMAND_HISTORY, "Draw any project's history",
     "bench history v1..main --build make --cmd ./prog --html history.html"},
    {COMMAND_HISTORY, "Follow this checkout's kernels", "bench history main~10..main --quick"},
    {COMMAND_BISECT, "Find the commit and the function",
     "bench bisect v1..main --build make --cmd ./prog --explain"},
    {COMMAND_BISECT, "Follow a Google Benchmark program",
     "bench bisect v1..main --build make --gbench build/marks"},
    {COMMAND_REPORT, "Draw a stored report", "bench report run.csv --html report.html"},
    {COMMAND_REPORT, "Merge shards", "bench report shard-*.csv --csv whole.csv"},
    {0},
};

const struct exit_code exit_codes[] = {
    {"0", "done"},
    {"1", "a performance regression"},
    {"2", "bad usage or bad input"},
    {"3", "a wrong answer, or a contestant that crashed or ran out of time"},
    {"4", "could not do the job: I/O, memory, nothing to run or compare"},
    {"128+N", "stopped by signal N; finished rows are saved"},
    {0},
};
