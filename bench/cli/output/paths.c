#include "bench/cli/output/outputs.h"

#include "bench/os/output_file.h"

#include <string.h>

// Goes by how help shows the value, so that no option can escape the guard against overwriting.
static bool names_file(const struct option_spec *option) {
    static const char *kinds[] = {"FILE", "PATH", "X", "Y"};
    return option->value != NULL &&
           name_list_has(&(struct name_list){kinds, COUNT_OF(kinds)}, option->value);
}

static bool is_output(const struct option_spec *option) {
    return names_file(option) &&
           option->field - offsetof(struct options, output) < sizeof(struct output_options);
}

static bool check_output(const struct options *options, const struct given_option *output,
                         struct failure *failure) {
    bool is_standard = strcmp(output->value, "-") == 0;
    for (const struct given_option *other = options->given.items; other < output; other++) {
        // Nothing is lost in /dev/null, but two dashes are a mistake wherever they lead.
        if (is_output(other->spec) && paths_are_same(other->value, output->value) &&
            (!paths_are_same(output->value, "/dev/null") ||
             (is_standard && strcmp(other->value, "-") == 0))) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "--%s and --%s both write to %s; give each a file of its own",
                             other->spec->name, output->spec->name,
                             is_standard ? "standard output" : output->value);
        }
    }
    return true;
}

// Declares either the outputs that may replace an operand, or the others.
static void declare_outputs(const struct options *options, bool merging) {
    for (size_t i = 0; i < options->given.count; i++) {
        const struct option_spec *option = options->given.items[i].spec;
        bool keeps_rows = strcmp(option->name, "csv") == 0 || strcmp(option->name, "json") == 0;
        if (is_output(option) && (options->command == COMMAND_REPORT && keeps_rows) == merging) {
            output_declare(option->name, options->given.items[i].value);
        }
    }
}

bool paths_check(const struct options *options, struct failure *failure) {
    bool ok = true;
    declare_outputs(options, false);
    for (size_t i = 0; ok && i < options->operands.count; i++) {
        ok = output_refuse_input(options->operands.items[i], failure);
    }
    declare_outputs(options, true);
    for (size_t i = 0; ok && i < options->given.count; i++) {
        const struct given_option *given = &options->given.items[i];
        ok = is_output(given->spec)
                 ? check_output(options, given, failure)
                 : !names_file(given->spec) || output_refuse_input(given->value, failure);
    }
    return ok && output_refuse_input("/proc/self/exe", failure);
}
