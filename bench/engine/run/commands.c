// A race of shell commands: its contestants, and what their outputs show.
#include "bench/engine/run/race.h"
#include "bench/os/files.h"
#include "bench/os/trace.h"

#include <string.h>

enum { MOST_COMMANDS = 1000 };

static bool mentions(const char *text, const struct parameter *parameter) {
    return text != NULL && strstr(text, parameter->placeholder) != NULL;
}

static bool uses(const struct run *run, const struct contestant_spec *command,
                 const struct parameter *parameter) {
    return mentions(command->source, parameter) || mentions(run->project->prepare, parameter) ||
           mentions(run->project->folder, parameter);
}

// The text with the chosen value of each parameter in its place. NULL stays NULL.
static const char *fill(struct run *run, const char *text, const size_t *chosen) {
    const struct parameter_list *parameters = &run->request->selection->parameters;
    AUTO(buffer) filled = {0};
    while (text != NULL && *text != '\0') {
        const char *value = (char[]){*text, '\0'}, *next = text + 1;
        for (size_t i = 0; i < parameters->count; i++) {
            const char *placeholder = parameters->items[i].placeholder;
            if (strncmp(text, placeholder, strlen(placeholder)) == 0) {
                value = parameters->items[i].values.items[chosen[i]];
                next = text + strlen(placeholder);
            }
        }
        buffer_puts(&filled, value);
        text = next;
    }
    text = text != NULL ? arena_text(&run->arena, filled.data) : NULL;
    return text;
}

// Makes programs[count]. Its name holds all its values, and a number if an earlier one has the
// same.
static void make_program(struct run *run, const struct contestant_spec *typed, const size_t *chosen,
                         struct program_spec *programs, size_t count) {
    const struct parameter_list *parameters = &run->request->selection->parameters;
    const char *pattern = typed->name != NULL ? typed->name : typed->source;
    AUTO(buffer) name = {0}, values = {0};
    buffer_puts(&name, fill(run, pattern, chosen));
    for (size_t i = 0; i < parameters->count; i++) {
        const struct parameter *parameter = &parameters->items[i];
        const char *value = parameter->values.items[chosen[i]];
        if (uses(run, typed, parameter)) {
            buffer_printf(&values, "%s%s=%s", values.length > 0 ? "," : "", parameter->name, value);
            if (!mentions(pattern, parameter)) {
                buffer_printf(&name, " %s=%s", parameter->name, value);
            }
        }
    }
    for (size_t i = 0, length = name.length, number = 1; i < count; i++) {
        if (strcmp(programs[i].commands->name, name.data) == 0) {
            buffer_truncate(&name, length);
            buffer_printf(&name, " #%zu", ++number);
        }
    }
    struct contestant_spec *command = arena_allocate(&run->arena, 1, sizeof *command);
    command->source = fill(run, typed->source, chosen);
    command->name = arena_text(&run->arena, name.data);
    programs[count] = (struct program_spec){.folder = fill(run, run->project->folder, chosen),
                                            .commands = command,
                                            .command_count = 1,
                                            .prepare = fill(run, run->project->prepare, chosen),
                                            .input = &run->input,
                                            .pattern = pattern,
                                            .values = arena_text(&run->arena, values.data)};
}

// Moves on to the next combination, as an odometer does. False after the last.
static bool choose_next(const struct run *run, const struct contestant_spec *command,
                        size_t *chosen) {
    const struct parameter_list *parameters = &run->request->selection->parameters;
    for (size_t i = parameters->count; i-- > 0; chosen[i] = 0) {
        if (uses(run, command, &parameters->items[i]) &&
            ++chosen[i] < parameters->items[i].values.count) {
            return true;
        }
    }
    return false;
}

bool commands_prepare(struct run *run, struct failure *failure) {
    const struct selection *selection = run->request->selection;
    const struct contestant_spec *commands = selection->contestants,
                                 *end = commands + selection->contestant_count;
    for (size_t i = 0; i < selection->parameters.count; i++) {
        const struct parameter *parameter = &selection->parameters.items[i];
        const struct contestant_spec *user = commands;
        while (user < end && !uses(run, user, parameter)) {
            user++;
        }
        if (user == end) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "--param: no command has {%s}",
                             parameter->name);
        }
    }
    size_t *chosen = arena_allocate(&run->arena, selection->parameters.count, sizeof *chosen),
           count = 0;
    struct program_spec *programs = arena_allocate(&run->arena, MOST_COMMANDS, sizeof *programs);
    bool needs_shell = false;
    for (const struct contestant_spec *typed = commands; typed < end;
         typed += !choose_next(run, typed, chosen)) {
        if (count == MOST_COMMANDS) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "a race has at most %d commands",
                             MOST_COMMANDS);
        }
        make_program(run, typed, chosen, programs, count);
        needs_shell |= !shell_is_simple(programs[count++].commands->source);
    }
    const struct name_list *inputs = &run->request->workload->inputs;
    bool ok = inputs->count == 0 ||
              file_read(inputs->items[0], selection->limits.memory_bytes, &run->input, failure);
    for (size_t i = 0; ok && i < count; i++) {
        programs[i].needs_shell = needs_shell; // one way of starting them keeps it fair
        const struct contestant_spec spec = {.kind = CONTESTANT_SHELL, .program = &programs[i]};
        const char *folder = programs[i].folder;
        ok = (folder == NULL || path_is_folder(folder) ||
              fail_with(failure, OUTCOME_BAD_INPUT, "--cwd: %s is not a folder", folder)) &&
             contestant_set_add(&run->contestants, spec, failure);
    }
    return ok && check_variant_names(selection, NULL, run->contestants.items, count, failure);
}

bool commands_start(const struct run *run, struct race_state *race, struct failure *failure) {
    bool ok = true;
    for (size_t i = 0; ok && i < run->contestants.count; i++) {
        struct contestant *contestant = run->contestants.items[i];
        struct row_state row =
            row_create(contestant, contestant->catalog->items, run->request->selection->limits);
        AUTO(trace) trace = {0};
        race_progress(race, 0, "trying", row.name);
        ok = row_run_once(&row, &trace, failure);
        // The figures are to be of the timed runs.
        row.peak_bytes = 0, row.cpu_ns = row.system_ns = 0;
        row_list_add(&race->rows, &row);
    }
    return ok;
}

void commands_compare(const struct run *run, struct race_state *race) {
    const struct row_state *first = NULL;
    for (struct row_state *row = race->rows.items; row < race->rows.items + race->rows.count;
         row++) {
        if (!row_is_running(row)) {
            continue;
        }
        first = first != NULL ? first : row;
        if (run->project->same_output && row->output_varies) {
            row_set_status(row, ROW_WRONG, "its output changes from run to run");
        } else if (run->project->same_output && row->answer_hash != first->answer_hash) {
            row_set_status(row, ROW_WRONG, "its output differs from that of %s", first->name);
        } else if (row != first && (row->answer_hash != first->answer_hash || row->output_varies)) {
            row->status = ROW_UNVERIFIED;
        }
    }
}
