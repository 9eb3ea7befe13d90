#include "bench/cli/output/outputs.h"

#include "bench/os/output_file.h"

#include <string.h>

static bool check_output(const struct options *options, const struct named_file *output,
                         struct failure *failure) {
    bool is_standard = strcmp(output->path, "-") == 0;
    for (const struct named_file *other = options->files; other < output; other++) {
        // Nothing is lost in /dev/null, but two dashes are a mistake wherever they lead.
        bool is_dropped = paths_are_same(output->path, "/dev/null") &&
                          !(is_standard && strcmp(other->path, "-") == 0);
        if (other->is_output && !is_dropped && paths_are_same(other->path, output->path)) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "--%s and --%s both write to %s; give each a file of its own",
                             other->option, output->option,
                             is_standard ? "standard output" : output->path);
        }
    }
    return true;
}

static bool may_merge(const struct named_file *output) {
    return strcmp(output->option, "csv") == 0 || strcmp(output->option, "json") == 0;
}

// Declares either the outputs that may replace an operand, or the others.
static void declare_outputs(const struct options *options, bool merges, bool merging) {
    for (size_t i = 0; i < options->file_count; i++) {
        const struct named_file *file = &options->files[i];
        if (file->is_output && (merges && may_merge(file)) == merging) {
            output_declare(file->option, file->path);
        }
    }
}

bool paths_check(const struct options *options, bool merges, struct failure *failure) {
    bool ok = true;
    declare_outputs(options, merges, false);
    for (size_t i = 0; ok && i < options->operands.count; i++) {
        ok = output_refuse_input(options->operands.items[i], failure);
    }
    declare_outputs(options, merges, true);
    for (size_t i = 0; ok && i < options->file_count; i++) {
        const struct named_file *file = &options->files[i];
        ok = file->is_output ? check_output(options, file, failure)
                             : output_refuse_input(file->path, failure);
    }
    return ok && output_refuse_input("/proc/self/exe", failure);
}
