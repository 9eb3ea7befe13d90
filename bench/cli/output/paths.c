#include "bench/cli/output/outputs.h"

#include "bench/os/output_file.h"

#include <string.h>
#include <sys/stat.h>

// Only a regular file can be lost. As an input, "-" is whatever standard input was opened on.
static bool refuse_overwrite(const struct named_file *output, const char *input,
                             struct failure *failure) {
    struct stat facts;
    const char *path = strcmp(input, "-") == 0 ? "/proc/self/fd/0" : input;
    return strcmp(output->path, "-") == 0 || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) ||
           !paths_are_same(output->path, path) ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "--%s would overwrite %s, which is an input; choose another file",
                     output->option, output->path);
}

bool paths_refuse_overwrite(const struct options *options, const char *input,
                            struct failure *failure) {
    bool ok = true;
    for (size_t i = 0; ok && i < options->file_count; i++) {
        ok = !options->files[i].is_output || refuse_overwrite(&options->files[i], input, failure);
    }
    return ok;
}

static bool check_output(const struct options *options, const struct named_file *output,
                         bool merges, struct failure *failure) {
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
    bool keeps_rows = strcmp(output->option, "csv") == 0 || strcmp(output->option, "json") == 0;
    bool ok = true;
    for (size_t i = 0; ok && !(merges && keeps_rows) && i < options->operands.count; i++) {
        ok = refuse_overwrite(output, options->operands.items[i], failure);
    }
    return ok;
}

bool paths_check(const struct options *options, bool merges, struct failure *failure) {
    bool ok = true;
    for (size_t i = 0; ok && i < options->file_count; i++) {
        const struct named_file *file = &options->files[i];
        ok = file->is_output ? check_output(options, file, merges, failure)
                             : paths_refuse_overwrite(options, file->path, failure);
    }
    return ok && paths_refuse_overwrite(options, "/proc/self/exe", failure);
}
