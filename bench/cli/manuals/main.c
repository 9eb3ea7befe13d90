// Writes the documents that come from the tables of commands and options. Only the build runs it.
#include "bench/base/build_info.h"
#include "bench/cli/options/options.h"

#include <stdio.h>
#include <string.h>

// Hyphens and quotes are escaped so that a command copied from the page still works.
static void write_line(const char *text) {
    printf("%s", *text == '.' ? "\\&" : "");
    for (; *text != '\0'; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                                             : NULL;
        printf("%s", escape != NULL ? escape : (char[]){*text, '\0'});
    }
    putchar('\n');
}

static void write_item(const char *label, const char *text) {
    printf(".TP\n.B ");
    write_line(label);
    write_line(text);
}

static void write_command(enum command_id id) {
    printf(".SS %s\n", command_table[id].name);
    write_line(command_table[id].description);
    for (const struct example *example = examples; example->line != NULL; example++) {
        if (example->command == id) {
            printf(".PP\n%s:\n.RS\n.EX\n", example->purpose);
            write_line(example->line);
            printf(".EE\n.RE\n");
        }
    }
    for (const struct option_spec *option = option_table; option < option_table_end; option++) {
        if (option_applies(option, id)) {
            write_item(help_option_label(option).text, option->help);
        }
        if (option_applies(option, id) && option->fallback != NULL) {
            printf(".br\nDefault: ");
            write_line(option->fallback);
        }
    }
}

static void write_man_page(void) {
    printf(".TH BENCH 1 \"\" \"kernelrace %s\"\n.nh\n.ad l\n.SH NAME\nbench \\- %s\n",
           build_info.version, program_summary);
    printf(".SH SYNOPSIS\n.nf\n");
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        printf("\\fBbench\\fR ");
        write_line(command_table[id].usage);
    }
    printf(".fi\n.PP\n");
    write_line(value_syntax);
    printf(".SH PROBLEMS\n");
    for (size_t i = 0; i < problem_count; i++) {
        write_item(problems[i]->name, problems[i]->summary);
    }
    printf(".SH COMMANDS\n");
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        write_command(id);
    }
    printf(".SH EXIT STATUS\n");
    for (const struct exit_code *exit = exit_codes; exit->code != NULL; exit++) {
        write_item(exit->code, exit->meaning);
    }
    printf(".PP\nWhere several apply, the order is: signal, 2, 3, 1, 4.\n"
           ".SH ENVIRONMENT\n");
    write_item("NO_COLOR", "turns colour off");
    write_item("OMP_NUM_THREADS", "caps the default number of threads");
    write_item("CC, CFLAGS, CXX, CXXFLAGS, LDFLAGS", "compile and link your sources");
    printf(".SH SEE ALSO\nThe manual, which starts at share/doc/kernelrace/README.md.\n");
}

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

static void write_names(const char *option, const struct problem *problem) {
    struct known_names names = known_names(option, problem);
    printf("    *:--%s:%s) choices='%s' ;;\n", option, problem != NULL ? problem->name : "*",
           known_names_join(&names, " ").text);
}

static void write_values(const struct option_spec *option) {
    size_t name_count = known_names(option->name, NULL).count;
    if (option->type == OPTION_CHOICE) {
        printf("    *:--%s:*) choices='%s'; choices=${choices//|/ } ;;\n", option->name,
               option->value);
    } else if (name_count > 0) {
        for (size_t i = 0; option->type == OPTION_NAMES && i < problem_count; i++) {
            if (known_names(option->name, problems[i]).count < name_count) {
                write_names(option->name, problems[i]);
            }
        }
        write_names(option->name, NULL);
    } else if (option->value != NULL) {
        printf("    *:--%s:*) ;;\n", option->name);
    }
}

static void write_options(enum command_id id) {
    printf("    %s:*)\n        if [[ $word == -* ]]; then choices='", command_table[id].name);
    for (const struct option_spec *option = option_table; option < option_table_end; option++) {
        if (option_applies(option, id)) {
            printf(" --%s", option->name);
        }
    }
    if (id == COMMAND_RUN) {
        printf("'\n        elif ((COMP_CWORD == 1)); then choices='help");
        for (enum command_id other = 0; other < COMMAND_COUNT; other++) {
            printf(" %s", command_table[other].name);
        }
    }
    printf("'; fi ;;\n");
}

static void write_bash_completion(void) {
    fputs(opening, stdout);
    for (const struct option_spec *option = option_table; option < option_table_end; option++) {
        if (option->name != NULL &&
            (option[-1].name == NULL || strcmp(option->name, option[-1].name) != 0)) {
            write_values(option);
        }
    }
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        write_options(id);
    }
    fputs(closing, stdout);
}

static void write_row(const struct option_spec *option) {
    struct phrase label = help_option_label(option);
    printf("| `");
    for (const char *next = label.text; *next != '\0'; next++) {
        printf("%s%c", *next == '|' ? "\\" : "", *next);
    }
    printf("` |");
    const char *separator = " ";
    for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
        if (option_applies(option, id)) {
            printf("%s%s", separator, command_table[id].name);
            separator = ", ";
        }
    }
    printf(" | %s | %s |\n", option->help, option->fallback != NULL ? option->fallback : "");
}

// The tables that end docs/command-line.md.
static void write_option_tables(void) {
    printf("## Options\n\n"
           "<!-- From here on, `./dev manual` writes this page from "
           "bench/cli/options/table.c. -->\n");
    for (const struct option_spec *option = option_table; option < option_table_end; option++) {
        if (option->heading != NULL) {
            printf("\n### %s\n\n", option->heading);
            printf("| Option | Commands | Meaning | Default |\n|---|---|---|---|\n");
        } else {
            write_row(option);
        }
    }
}

int main(int argc, char **argv) {
    const char *form = argc == 2 ? argv[1] : "";
    if (strcmp(form, "man") == 0) {
        write_man_page();
    } else if (strcmp(form, "completion") == 0) {
        write_bash_completion();
    } else if (strcmp(form, "markdown") == 0) {
        write_option_tables();
    } else {
        fputs("usage: write-manual man|completion|markdown\n", stderr);
        return OUTCOME_BAD_INPUT;
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? OUTCOME_DONE : OUTCOME_CANNOT;
}
