#include "bench/cli/manuals/manuals.h"
#include "bench/cli/options/parser.h"

#include <string.h>

static const char opening[] =
    "# Bash completion for bench, generated from its table of options.\n"
    "_bench() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local command=${COMP_WORDS[1]} problem='' before='' choices='' i\n"
    "    # Bash splits --option=value into three words.\n"
    "    if [[ $word == = ]]; then word=''; fi\n"
    "    if [[ $option == = ]]; then option=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
    "    if [[ $command == -* || $COMP_CWORD == 1 ]]; then command=run; fi\n"
    "    for ((i = 1; i < ${#COMP_WORDS[@]}; i++)); do\n"
    "        if [[ $before == --problem ]]; then problem=${COMP_WORDS[i]}; fi\n"
    "        if [[ ${COMP_WORDS[i]} != = ]]; then before=${COMP_WORDS[i]}; fi\n"
    "    done\n"
    "    case $command:$option:$problem in\n";

static const char closing[] =
    "    esac\n"
    "    # Only the last item of a list is completed. With no choices, bash offers files.\n"
    "    local last=${word##*,}\n"
    "    mapfile -t COMPREPLY < <(compgen -P \"${word%\"$last\"}\" -W \"$choices\" -- \"$last\")\n"
    "}\n"
    "complete -o default -F _bench bench\n";

static void write_names(const char *option, const struct problem *problem, struct buffer *out) {
    struct known_names names = known_names(option, problem);
    buffer_printf(out, "    *:--%s:%s) choices='%s' ;;\n", option,
                  problem != NULL ? problem->name : "*", known_names_join(&names, " ").text);
}

static void write_values(const struct option_spec *option, struct buffer *out) {
    size_t name_count = known_names(option->name, NULL).count;
    if (option->type == OPTION_CHOICE) {
        buffer_printf(out, "    *:--%s:*) choices='%s'; choices=${choices//|/ } ;;\n", option->name,
                      option->value);
    } else if (name_count > 0) {
        for (size_t i = 0; option->type == OPTION_NAMES && i < problem_count; i++) {
            if (known_names(option->name, problems[i]).count < name_count) {
                write_names(option->name, problems[i], out);
            }
        }
        write_names(option->name, NULL, out);
    } else if (option->value != NULL) {
        buffer_printf(out, "    *:--%s:*) ;;\n", option->name);
    }
}

static void write_options(enum command_id id, struct buffer *out) {
    struct option_set set = options_of(id);
    buffer_printf(out, "    %s:*)\n        if [[ $word == -* ]]; then choices='",
                  command_table[id].name);
    for (size_t i = 0; i < set.count; i++) {
        buffer_printf(out, "%s--%s", i > 0 ? " " : "", set.items[i]->name);
    }
    if (id == COMMAND_RUN) {
        buffer_puts(out, "'\n        elif ((COMP_CWORD == 1)); then choices='help");
        for (enum command_id other = 0; other < COMMAND_COUNT; other++) {
            buffer_printf(out, " %s", command_table[other].name);
        }
    }
    buffer_puts(out, "'; fi ;;\n");
}

void write_bash_completion(struct buffer *out) {
    buffer_puts(out, opening);
    for (const struct option_group *group = option_groups; group->title != NULL; group++) {
        for (const struct option_spec *option = group->options; option->name != NULL; option++) {
            if (option == group->options || strcmp(option->name, option[-1].name) != 0) {
                write_values(option, out);
            }
        }
    }
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        write_options(id, out);
    }
    buffer_puts(out, closing);
}
