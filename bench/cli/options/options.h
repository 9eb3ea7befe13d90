// The command line, parsed and checked.
#pragma once

#include "bench/engine/check/check.h"
#include "bench/engine/gate/gate.h"
#include "bench/problems/text/task.h"

// NULL where not asked for; "-" is standard output.
struct output_options {
    const char *csv, *json, *json_rows, *junit, *markdown, *html;
    bool no_csv;
};

// For `gate` and `compare`.
struct verdict_options {
    double threshold_percent; // NAN for the default
    bool strict;
    struct name_list allowed;
};

// An option's value that is or may be the path of a file.
struct named_file {
    const char *option, *path;
    bool is_output;
};

struct options {
    struct workload_request workload;
    bool problem_given, has_memory_limit;
    struct task_programs task;
    bool has_task; // in place of a --problem
    struct selection selection;
    struct count_list ok_exits; // as given; the selection's limits have them as a table
    struct shard shard;
    struct output_options output;
    struct verdict_options verdict;
    struct gate_request gate; // gate_request_from completes it
    struct name_list gate_metrics;
    uint64_t most_commits; // for `history`; 0 for the default
    struct check_options check;
    const char *gen_file; // -o
    struct named_file *files;
    size_t file_count;
    struct name_list operands;
    const char *command_line; // quoted for a shell, for reports
    struct arena *arena;      // holds the lists and texts
};

static inline struct request options_request(const struct options *options,
                                             const struct observer *observer) {
    return (struct request){&options->workload, &options->selection, options->shard, observer};
}
