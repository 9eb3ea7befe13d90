#include "bench/cli/options/table.h"

#include "bench/cli/options/options.h"

#include <float.h>
#include <string.h>

enum {
    RUN = 1 << COMMAND_RUN,
    LIST = 1 << COMMAND_LIST,
    GEN = 1 << COMMAND_GEN,
    SOLVE = 1 << COMMAND_SOLVE,
    CHECK = 1 << COMMAND_CHECK,
    COMPARE = 1 << COMMAND_COMPARE,
    GATE_ALONE = 1 << COMMAND_GATE,
    HISTORY = 1 << COMMAND_HISTORY,
    BISECT = 1 << COMMAND_BISECT,
    GATE = GATE_ALONE | HISTORY | BISECT,
    REPORT = 1 << COMMAND_REPORT,
    EVERY = (1 << COMMAND_COUNT) - 1,
};

#define AT(member) .field = offsetof(struct options, member)
#define WITHIN(low, high) .least = (low), .most = (high)
#define DURATION WITHIN(DBL_MIN, 1e6)

const char value_syntax[] =
    "A LIST is comma-separated. Numbers may be ranges: 64..4096 doubles, and 0.1..0.9:0.1 steps. "
    "A FILE of - is standard input or output. Options cannot be abbreviated.";

static const struct option_spec workload[] = {
    {"problem", "P", "the problem: a name, all, or your own as C or C++ source or a shared object",
     NULL, RUN | CHECK, .type = OPTION_PROBLEM, .common = RUN | CHECK},
    {"problem", "P", "the problem", NULL, GEN | SOLVE, .type = OPTION_PROBLEM,
     .common = GEN | SOLVE},
    {"problem", "P", "only this problem: a name, or the file of your own", "all", LIST | GATE,
     .type = OPTION_PROBLEM},
    {"gen", "COMMAND", "in place of a problem: prints a case, given {seed} and {n} in the command",
     NULL, RUN | CHECK, OPTION_TEXT, AT(task.generator), .common = CHECK},
    {"ref", "COMMAND", "reads such a case and prints the expected answer", NULL, RUN | CHECK,
     OPTION_TEXT, AT(task.reference), .common = CHECK},
    {"checker", "COMMAND",
     "is given the files of input, output and expected answer, and accepts by exit 0",
     "tokens must be equal", RUN | CHECK, OPTION_TEXT, AT(task.checker)},
    {"tolerance", "ERROR", "numbers in such an answer may have this absolute or relative error",
     NULL, RUN | CHECK, OPTION_REAL, AT(task.tolerance), WITHIN(0, 0.5)},
    {"n", "LIST", "size of a case: a grid's rows, the largest pile, or your problem's n",
     "1000 rows, or piles to 500; at most the judge's limit with --cmd", RUN | GEN | GATE,
     OPTION_COUNTS, AT(workload.n), WITHIN(1, KR_MAX_PILE), .common = RUN | GEN},
    {"n", "LOW..HIGH", "the sizes at which to hunt through your own problem",
     "1 to its default; to 100 with --gen", CHECK, OPTION_SPAN, AT(check.n),
     WITHIN(1, KR_MAX_PILE)},
    {"m", "M", "in that hunt, only this m", "many", CHECK, OPTION_COUNTS, AT(workload.m),
     WITHIN(1, KR_MAX_SIDE)},
    {"shape", "NAME", "likewise, only this shape", "all", CHECK, OPTION_NAMES, AT(workload.shapes)},
    {"density", "D", "likewise, only this density", "many", CHECK, OPTION_REALS,
     AT(workload.densities), WITHIN(0, 1)},
    {"m", "LIST", "a grid's columns, or your problem's m", "as many as rows", RUN | GEN | GATE,
     OPTION_COUNTS, AT(workload.m), WITHIN(1, KR_MAX_SIDE)},
    {"batch", "K", "cases in the batch",
     "about two million cells; for triples, a small batch for all variants and 2^20 for the closed "
     "forms",
     RUN | GATE, OPTION_COUNT, AT(workload.batch), WITHIN(1, 1 << 30)},
    {"batch", "K", "cases to write", "1", GEN, OPTION_COUNT, AT(workload.batch),
     WITHIN(1, 1 << 30)},
    {"shape", "LIST", "the generator; bench list names them", "random", RUN | GEN | GATE,
     OPTION_NAMES, AT(workload.shapes), .common = GEN},
    {"density", "LIST", "the share of land, from 0 to 1", "0.5", RUN | GEN | GATE, OPTION_REALS,
     AT(workload.densities), WITHIN(0, 1)},
    {"seed", "S", "the same seed gives the same cases; at most 15 digits", "1",
     RUN | GEN | CHECK | GATE, OPTION_COUNT, AT(workload.seed), WITHIN(0, 1e15 - 1)},
    {"input", "FILE",
     "cases from a file, or for your own problem its slices; may be repeated. With --commands, "
     "their "
     "standard input",
     NULL, RUN | GEN | GATE, OPTION_TEXTS, AT(workload.inputs), .common = RUN},
    {"input", "FILE", "hunt through your own problem on slices of this file", NULL, CHECK,
     OPTION_TEXTS, AT(workload.inputs)},
    {"header", NULL, "each grid in a file starts with its N M line", "detected",
     RUN | GEN | SOLVE | CHECK | GATE, OPTION_SETTING, AT(workload.reading.header),
     .least = HEADER_PRESENT},
    {"no-header", NULL, "a file is one grid without an N M line", NULL,
     RUN | GEN | SOLVE | CHECK | GATE, OPTION_SETTING, AT(workload.reading.header),
     .least = HEADER_ABSENT},
    {"row-labels", NULL, "each row in a file starts with a label, which is skipped", "detected",
     RUN | GEN | SOLVE | CHECK | GATE, OPTION_SETTING, AT(workload.reading.columns),
     .least = COLUMNS_LABELLED},
    {"no-row-labels", NULL, "every column in a file holds cells", NULL,
     RUN | GEN | SOLVE | CHECK | GATE, OPTION_SETTING, AT(workload.reading.columns),
     .least = COLUMNS_PLAIN},
    {"xyz", NULL, "a file is one grid, with a line X Y Z for each cell", NULL,
     RUN | GEN | SOLVE | CHECK | GATE, OPTION_SETTING, AT(workload.reading.columns),
     .least = COLUMNS_XYZ},
    {"land", "0|1", "the value in a file whose regions are counted", "0", RUN | GEN | SOLVE | GATE,
     OPTION_CHOICE, AT(workload.reading.land)},
    {"shard", "I/N", "do only part I, from 1, of N parts", "1/1", RUN | CHECK | GATE, OPTION_SHARD,
     AT(shard), WITHIN(1, 1e6)},
    {0},
};

static const struct option_spec selection[] = {
    {"variant", "LIST", "names or globs", "all", RUN | CHECK | GATE, OPTION_NAMES,
     AT(selection.variants), .common = RUN},
    {"variant", "V", "the variant that solves", "the fastest", SOLVE, OPTION_NAMES,
     AT(selection.variants)},
    {"isa", "LIST", "instruction sets: auto (the best), all, or names", "auto", RUN | GATE,
     OPTION_NAMES, AT(selection.isas)},
    {"isa", "LIST", "instruction sets: auto (the best), all, or names", "all", CHECK, OPTION_NAMES,
     AT(selection.isas)},
    {"isa", "I", "the instruction set", "auto", SOLVE, OPTION_NAMES, AT(selection.isas)},
    {"threads", "LIST", "threads to spread cases over; an -omp variant uses them within a case",
     "1 and all available; 1 for a plugin", RUN | CHECK, OPTION_COUNTS, AT(selection.threads),
     WITHIN(1, 1024), .common = RUN},
    {"threads", "LIST", "threads for each row", "1; an -omp variant also on all available", GATE,
     OPTION_COUNTS, AT(selection.threads), WITHIN(1, 1024)},
    {"peers", NULL, "add the outside implementations that were built", NULL, RUN | CHECK,
     OPTION_FLAG, AT(selection.peers)},
    {"plugin", "FILE", "add your own function, as C or C++ source or a shared object", NULL,
     RUN | CHECK, .type = OPTION_PLUGIN, .common = RUN | CHECK},
    {"cmd", "COMMAND", "add your own program, which reads one case and prints its answer", NULL,
     RUN | CHECK, .type = OPTION_COMMAND, .common = CHECK},
    {"program", "PATH", "add such a program as C, C++, Java or Python source, or a folder of them",
     NULL, RUN | CHECK, .type = OPTION_PROGRAM, .common = CHECK},
    {"name", "NAME", "name the plugin, program or command before it", "its file or command",
     RUN | CHECK, OPTION_DETAIL, .field = offsetof(struct contestant_spec, name)},
    {"cc", "COMPILER",
     "compile the --plugin or --program before it with this; given first, all sources, a --problem "
     "too",
     "$CC or $CXX", RUN | CHECK | GATE, OPTION_DETAIL,
     .field = offsetof(struct contestant_spec, compiler)},
    {"cflags", "FLAGS", "likewise, flags that follow bench's own -O3, or -O2 for a program",
     "$CFLAGS or $CXXFLAGS", RUN | CHECK | GATE, OPTION_DETAIL,
     .field = offsetof(struct contestant_spec, flags)},
    {"ldflags", "FLAGS", "likewise, the libraries to link, such as '-Llib -lz'", "$LDFLAGS",
     RUN | CHECK | GATE, OPTION_DETAIL, .field = offsetof(struct contestant_spec, link_flags)},
    {"baseline", "NAME", "the variant or contestant that speed-ups are over",
     "the reference, or the first command", RUN, OPTION_TEXT, AT(selection.baseline)},
    {"limits", "judge|full", "keep cases within the judge's limits, or use all that bench accepts",
     "judge with --cmd, else full", RUN | CHECK, OPTION_CHOICE, AT(selection.case_limits),
     .least = LIMITS_JUDGE},
    {0},
};

static const struct option_spec measuring[] = {
    {"metric", "time|instructions", "what to measure; instructions are counted under Valgrind",
     "time", RUN | COMPARE, OPTION_CHOICE, AT(selection.metric), .least = METRIC_TIME},
    {"metric", "LIST",
     "what may fail, each in a row of its own: time, cpu, memory, or instructions under Valgrind",
     "time", GATE, OPTION_NAMES, AT(gate_metrics)},
    {"explain", NULL, "name the functions that made each slower row slower", NULL, GATE,
     OPTION_FLAG, AT(selection.explain), .common = GATE},
    {"precision", "PERCENT", "sample until each speed-up is known this well", "1", RUN, OPTION_REAL,
     AT(selection.precision_percent), WITHIN(DBL_MIN, 100)},
    {"precision", "PERCENT", "measure each commit until its change is known this well",
     "1; for bisect, enough to place it", HISTORY | BISECT, OPTION_REAL,
     AT(selection.precision_percent), WITHIN(DBL_MIN, 100)},
    {"budget", "SECONDS", "stop sampling after this time, once each row has 7 samples",
     "10, and 2 for each further workload; 60 for each with --precision", RUN, OPTION_REAL,
     AT(selection.budget_seconds), DURATION, .common = RUN},
    {"explain", NULL,
     "name the functions that take each row's time; with Valgrind, add simulated counts", NULL, RUN,
     OPTION_FLAG, AT(selection.explain)},
    {"repetitions", "R", "exactly this many samples for each row", NULL, RUN, OPTION_COUNT,
     AT(selection.repetitions), WITHIN(1, 10000)},
    {"repetitions", "R", "least pairs of processes for each row", "as few as decide it", GATE,
     OPTION_COUNT, AT(selection.repetitions), WITHIN(1, 10000)},
    {"min-time", "SECONDS", "least time for each sample", "0.01", RUN, OPTION_REAL,
     AT(selection.min_time_seconds), WITHIN(0, 3600)},
    {"min-time", "SECONDS", "least time for each turn",
     "0.001; 0.0005 with --quick; 0.015 with --gbench; one run of a command", GATE, OPTION_REAL,
     AT(selection.min_time_seconds), WITHIN(0, 3600)},
    {"time-limit", "SECONDS", "for one pass, or one case of a program", "10", RUN | CHECK | GATE,
     OPTION_REAL, AT(selection.limits.seconds), DURATION},
    {"memory-limit", "SIZE", "for whatever is held in memory, such as 512M or 2G",
     "80% of what is allowed", RUN | GEN | SOLVE | CHECK | GATE, OPTION_SIZE,
     AT(selection.limits.memory_bytes)},
    {0},
};

static const struct option_spec checking[] = {
    {"seconds", "S", "how long to hunt, shared among problems and contestants",
     "10, and at least 100 cases each", CHECK, OPTION_REAL, AT(check.seconds), DURATION,
     .common = CHECK},
    {"count", "K", "stop after this many cases; given alone, there is no time limit", NULL, CHECK,
     OPTION_COUNT, AT(check.count), WITHIN(1, 1e15)},
    {"cases", "DIR", "run a folder's NAME.in files, or one, against NAME.out or NAME.ans", NULL,
     CHECK, OPTION_TEXT, AT(check.cases_folder), .common = CHECK},
    {"out", "DIR", "where failing cases are saved", "results/failures", CHECK, OPTION_TEXT,
     AT(check.out_folder)},
    {0},
};

static const struct option_spec gating[] = {
    {"base", "X", "the old side: a git revision, or a file", NULL, GATE_ALONE, OPTION_TEXT,
     AT(gate.base), .common = GATE},
    {"head", "Y", "the new side", "this executable; with --build, the working tree", GATE_ALONE,
     OPTION_TEXT, AT(gate.head)},
    {"gbench", NULL, "OLD and NEW are Google Benchmark executables; with --build, PATH is one",
     NULL, GATE, OPTION_FLAG, AT(gate.gbench), .common = GATE},
    {"filter", "REGEX", "with --gbench, only the benchmarks that match", "all", GATE, OPTION_TEXT,
     AT(gate.filter)},
    {"quick", NULL, "at most 8 single-threaded rows, with short passes", NULL, GATE, OPTION_FLAG,
     AT(gate.quick)},
    {"budget", "SECONDS", "end a gate after this time, with exit 4 if a row may still be slower",
     "about 75, or 12 with --quick, and more for rows that look slower", GATE, OPTION_REAL,
     AT(selection.budget_seconds), DURATION},
    {"max-commits", "K", "of a longer range, measure this many, evenly spaced", "30", HISTORY,
     OPTION_COUNT, AT(most_commits), WITHIN(1, 1e6)},
    {"threshold", "PERCENT", "the slowdown that fails", "5; 1 for instructions", GATE, OPTION_REAL,
     AT(verdict.threshold_percent), WITHIN(0, 1e6), .common = GATE},
    {"threshold", "PERCENT", "the slowdown that fails", "15; 1 for instructions", COMPARE,
     OPTION_REAL, AT(verdict.threshold_percent), WITHIN(0, 1e6), .common = COMPARE},
    {"threshold-for", "GLOB=PERCENT",
     "the threshold of the rows that match; may be repeated, and the last wins", NULL, GATE,
     OPTION_THRESHOLDS, AT(gate.thresholds), WITHIN(0, 1e6)},
    {"rename", "OLD=NEW", "compare the base's row OLD with the head's NEW; may be repeated", NULL,
     GATE, OPTION_RENAMES, AT(gate.renames)},
    {"strict", NULL, "an inconclusive or missing row is exit 4", NULL, COMPARE | GATE, OPTION_FLAG,
     AT(verdict.strict)},
    {"allow", "GLOB", "report these rows without failing: a list of VARIANT or PROBLEM/VARIANT",
     NULL, COMPARE | GATE, OPTION_NAMES, AT(verdict.allowed)},
    {0},
};

static const struct option_spec project[] = {
    {"commands", NULL, "race the shell commands that follow, each in quotes", NULL, RUN,
     OPTION_FLAG, AT(gate.project.commands), .common = RUN},
    {"param", "NAME=LIST", "run them with each value in place of {NAME}; may be repeated", NULL,
     RUN, OPTION_PARAMETER, AT(selection.parameters), .common = RUN},
    {"ok-exit", "LIST", "exit statuses of a measured command that are no failure, besides 0", NULL,
     RUN | GATE, OPTION_COUNTS, AT(ok_exits), WITHIN(0, 255)},
    {"same-output", NULL, "commands must print the same as the first, or exit 3", NULL, RUN,
     OPTION_FLAG, AT(gate.project.same_output)},
    {"cwd", "DIR", "where the commands run", "here", RUN, OPTION_TEXT, AT(gate.project.folder)},
    {"commands", NULL, "OLD and NEW are shell commands", NULL, GATE_ALONE, OPTION_FLAG,
     AT(gate.project.commands), .common = GATE},
    {"build", "COMMAND", "builds each side, at the root of a clean copy of this git repository",
     NULL, GATE, OPTION_TEXT, AT(gate.project.build), .common = GATE},
    {"cmd", "COMMAND", "with --build, a command to measure in each side; may be repeated", NULL,
     GATE, .type = OPTION_COMMAND, .common = GATE},
    {"name", "NAME", "name the row of the --cmd before it", "its command", GATE, OPTION_DETAIL,
     .field = offsetof(struct contestant_spec, name)},
    {"prepare", "COMMAND", "run this, untimed, before each run of a command", NULL, RUN | GATE,
     OPTION_TEXT, AT(gate.project.prepare)},
    {"same-output", NULL, "the first runs of the sides must print the same, or exit 3",
     "only if each side repeats its own output", GATE, OPTION_FLAG, AT(gate.project.same_output)},
    {"any-output", NULL, "the sides may print different things", NULL, GATE, OPTION_FLAG,
     AT(gate.project.any_output)},
    {"figure", "REGEX",
     "in place of a command's time, the number that it prints in the last group; a group before "
     "that names the row",
     NULL, GATE, OPTION_TEXT, AT(gate.project.figure)},
    {"higher-is-better", NULL, "that figure is a rate", NULL, GATE, OPTION_FLAG,
     AT(gate.project.higher_is_better)},
    {"arg", "WORD", "an argument for a Google Benchmark program; may be repeated", NULL, GATE,
     OPTION_TEXTS, AT(gate.project.arguments)},
    {"cwd", "DIR", "where the sides run", "here; with --build, each side's root", GATE, OPTION_TEXT,
     AT(gate.project.folder)},
    {0},
};

static const struct option_spec output[] = {
    {"csv", "FILE", "save the CSV here", "a new file under results/runs/", RUN, OPTION_TEXT,
     AT(output.csv), .common = RUN},
    {"csv", "FILE", "write CSV", NULL, COMPARE | GATE | REPORT, OPTION_TEXT, AT(output.csv)},
    {"csv", "FILE", "write the closing table as CSV", NULL, CHECK, OPTION_TEXT, AT(output.csv)},
    {"markdown", "FILE", "write it as Markdown", NULL, CHECK, OPTION_TEXT, AT(output.markdown)},
    {"junit", "FILE", "write it as JUnit XML, with a case for each contestant", NULL, CHECK,
     OPTION_TEXT, AT(output.junit)},
    {"no-csv", NULL, "save no CSV", NULL, RUN | COMPARE | GATE | REPORT, OPTION_FLAG,
     AT(output.no_csv)},
    {"json", "FILE", "write JSON in Google Benchmark's schema", NULL, RUN | REPORT, OPTION_TEXT,
     AT(output.json)},
    {"json", "FILE", "write the comparison as JSON", NULL, COMPARE | GATE, OPTION_TEXT,
     AT(output.json)},
    {"json-rows", "FILE", "write that JSON with one entry for each row, for tools that track them",
     NULL, RUN | REPORT, OPTION_TEXT, AT(output.json_rows)},
    {"junit", "FILE", "write the comparison as JUnit XML, with a case for each row", NULL,
     COMPARE | GATE | REPORT, OPTION_TEXT, AT(output.junit)},
    {"markdown", "FILE", "write Markdown", NULL, RUN | COMPARE | GATE | REPORT, OPTION_TEXT,
     AT(output.markdown), .common = COMPARE | GATE | REPORT},
    {"html", "FILE", "write one self-contained page with charts", NULL,
     RUN | COMPARE | GATE | REPORT, OPTION_TEXT, AT(output.html), .common = EVERY},
    {"output", "FILE", "write the cases here", "standard output", GEN, OPTION_TEXT, AT(gen_file),
     .letter = 'o', .common = GEN},
    {0},
};

static const struct option_spec general[] = {
    {"help", NULL, "show the command's options and examples", NULL, EVERY, OPTION_HELP,
     .letter = 'h'},
    {"version", NULL, "show the version, commit and compiler", NULL, EVERY, .type = OPTION_VERSION},
    {0},
};

const struct option_group option_groups[] = {
    {"Workload", workload}, {"Selection", selection}, {"Measuring", measuring},
    {"Checking", checking}, {"Gating", gating},       {"Commands and projects", project},
    {"Output", output},     {"General", general},     {0},
};

struct option_set options_of(enum command_id command) {
    struct option_set set = {0};
    for (const struct option_group *group = option_groups; group->title != NULL; group++) {
        for (const struct option_spec *option = group->options; option->name != NULL; option++) {
            if (option_applies(option, command) && set.count < MAX_OPTIONS) {
                set.items[set.count++] = option;
            }
        }
    }
    return set;
}

size_t option_set_find(const struct option_set *set, const char *name) {
    size_t place = 0;
    while (place < set->count && strcmp(set->items[place]->name, name) != 0) {
        place++;
    }
    return place;
}
