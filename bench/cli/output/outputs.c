#include "bench/cli/output/outputs.h"

#include "bench/formats/write.h"
#include "bench/os/files.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum form {
    FORM_CSV,
    FORM_JSON,
    FORM_JSON_ROWS,
    FORM_JUNIT,
    FORM_MARKDOWN,
    FORM_HTML,
    FILE_FORMS,
    FORM_TABLE = FILE_FORMS,
};

static const char RUNS_FOLDER[] = "results/runs";

struct outputs {
    struct output_file *files[FILE_FORMS];
    FILE *table;
    bool default_csv;
    size_t saved_rows;
    struct results results; // while they are written
};

// How each form starts in every release, also after a spreadsheet or a JSON tool has saved it: as a
// pattern for the text's ASCII without spaces, quotes and CRs.
#define JSON_START                                                                                 \
    "^\\{[\n\t]*(context:\\{[\n\t]*executable:bench,|exit_code:[0-9],[\n\t]*summary:)"
static const struct {
    const char *option, *name, *start;
    // NULL where no command takes that form. A report's CSV and page need further arguments.
    void (*write_report)(const struct report *, struct buffer *);
    void (*write_comparison)(const struct comparison *, struct buffer *);
    void (*write_gradebook)(const struct gradebook *, struct buffer *);
} forms[FILE_FORMS] = {
    {"csv", "CSV",
     "^(sep=.\n)?([^\n]*format[,;\t][^\n]*input_hash|problem.contestant.verdict.passed)[,;\t]",
     NULL, comparison_write_csv, gradebook_write_csv},
    {"json", "JSON", JSON_START, report_write_json, comparison_write_json, NULL},
    {"json-rows", "JSON", JSON_START, report_write_json_rows, NULL, NULL},
    {"junit", "JUnit XML", "^<\\?xml[^\n]*\n<testsuitesname=kernelrace", NULL,
     comparison_write_junit, gradebook_write_junit},
    {"markdown", "Markdown",
     "^(###.*|\\|contestant\\|(problem\\|)?verdict\\|[^\n]*)\n\\|(:--|--:)\\|",
     render_report_markdown, render_comparison_markdown, render_gradebook_markdown},
    {"html", "HTML", "^<!DOCTYPEhtml>.*kernelrace</title>", NULL, render_comparison_html, NULL},
};

static bool starts_as(const char *path, enum form form) {
    char start[64 * 1024];
    size_t length = 0;
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return false;
    }
    // Without its NULs and its mark, UTF-16 reads as ASCII too.
    for (int byte, left = sizeof start - 1; left > 0 && (byte = getc(file)) != EOF; left--) {
        start[length] = (char)byte;
        length += byte < 0x80 && strchr(" \"\r", byte) == NULL;
    }
    start[length] = '\0';
    fclose(file);
    regex_t pattern;
    if (regcomp(&pattern, forms[form].start, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0) {
        die_out_of_memory();
    }
    bool matches = regexec(&pattern, start, 0, NULL, 0) == 0;
    regfree(&pattern);
    return matches;
}

// Not every file that a build or a command reads is seen in a trace. So an output replaces
// only an empty file, an earlier output of its form, or one of the files that it `merges`.
static bool check_replaceable(const char *path, enum form form, struct name_list merges,
                              struct failure *failure) {
    struct stat facts;
    bool may = stat(path, &facts) != 0 || facts.st_size == 0 || starts_as(path, form);
    for (size_t i = 0; !may && i < merges.count; i++) {
        may = paths_are_same(path, merges.items[i]);
    }
    return may || fail_with(failure, OUTCOME_BAD_INPUT,
                            "--%s would overwrite %s, which is not %s that bench wrote; choose "
                            "another file, or remove this one",
                            forms[form].option, path, forms[form].name);
}

static bool open_form(struct outputs *outputs, enum form form, const char *path,
                      struct name_list merges, struct failure *failure) {
    // The steps of a GitHub job share this file, and each adds to it.
    const char *summary = getenv("GITHUB_STEP_SUMMARY");
    bool is_standard = strcmp(path, "-") == 0;
    bool appends = summary != NULL && !is_standard && paths_are_same(path, summary);
    if (is_standard || (paths_are_same(path, "-") && !paths_are_same(path, "/dev/null"))) {
        outputs->table = stderr;
    }
    return (appends ? output_open_appending : output_open)(path, &outputs->files[form], failure) &&
           (output_target(outputs->files[form]) == NULL ||
            check_replaceable(path, form, merges, failure));
}

static bool open_default_csv(struct outputs *outputs, const struct options *options,
                             struct failure *failure) {
    const struct problem *problem = options->workload.problem;
    const char *otherwise = options->gate.project.commands ? COMMANDS_PROBLEM : "all";
    time_t now = time(NULL);
    char date[32] = "";
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", gmtime_r(&now, &(struct tm){0}));
    struct phrase path =
        phrase_of("%s/%s-%s.csv", RUNS_FOLDER, date, problem != NULL ? problem->name : otherwise);
    struct failure cause = {0};
    outputs->default_csv = true;
    return (folder_create(RUNS_FOLDER, &cause) &&
            output_open_new(path.text, &outputs->files[FORM_CSV], &cause)) ||
           fail_with(failure, cause.outcome, "%s; use --csv FILE or --no-csv", cause.message);
}

struct outputs *outputs_open(const struct options *options, struct failure *failure) {
    struct outputs *outputs = xcalloc(1, sizeof *outputs);
    const struct output_options *wanted = &options->output;
    const char *paths[FILE_FORMS] = {wanted->csv,   wanted->json,     wanted->json_rows,
                                     wanted->junit, wanted->markdown, wanted->html};
    struct name_list merges =
        options->command == COMMAND_REPORT ? options->operands : (struct name_list){0};
    outputs->table = stdout;
    bool opened = true;
    for (enum form form = 0; opened && form < FILE_FORMS; form++) {
        opened = paths[form] == NULL || open_form(outputs, form, paths[form], merges, failure);
    }
    if (opened && options->command == COMMAND_RUN && wanted->csv == NULL && !wanted->no_csv) {
        opened = open_default_csv(outputs, options, failure);
    }
    if (!opened) {
        outputs_close(outputs);
        return NULL;
    }
    return outputs;
}

bool outputs_save(void *state, const struct workload *workload, const struct batch *batch,
                  const struct report *report, struct failure *failure) {
    struct outputs *outputs = state;
    // Generated workloads are pictured from their rows.
    if (outputs->files[FORM_HTML] != NULL && workload->input != NULL) {
        previews_keep(batch);
    }
    struct output_file *file = outputs->files[FORM_CSV];
    if (file == NULL || output_target(file) == NULL || report->count == outputs->saved_rows) {
        return true;
    }
    AUTO(buffer) rows = {0};
    report_write_csv(report, outputs->saved_rows, &rows);
    outputs->saved_rows = report->count;
    return autosave_add(file, &rows, failure);
}

static void render_file(struct outputs *outputs, enum form form, struct buffer *out) {
    if (outputs->results.comparison != NULL) {
        forms[form].write_comparison(outputs->results.comparison, out);
    } else if (outputs->results.gradebook != NULL) {
        forms[form].write_gradebook(outputs->results.gradebook, out);
    } else if (form == FORM_CSV) {
        report_write_csv(outputs->results.report, 0, out);
    } else if (form == FORM_HTML) {
        render_report_html(outputs->results.report, &(struct preview_source){NULL, previews_find},
                           out);
    } else {
        forms[form].write_report(outputs->results.report, out);
    }
}

static void render_table(const struct outputs *outputs, struct buffer *out) {
    bool colour = stream_takes_colour(outputs->table);
    if (outputs->results.comparison != NULL) {
        render_comparison_terminal(outputs->results.comparison, colour, out);
    } else if (outputs->results.gradebook != NULL) {
        render_gradebook_terminal(outputs->results.gradebook, colour, out);
    } else {
        render_report_terminal(outputs->results.report, colour, out);
    }
}

// `failure` has room for one message, so any further one is printed here.
static bool write_form(struct outputs *outputs, enum form form, struct failure *failure) {
    AUTO(buffer) text = {0};
    struct failure own = {0};
    bool written;
    progress_clear();
    if (form == FORM_TABLE) {
        render_table(outputs, &text);
        written = (fputs(buffer_text(&text), outputs->table) >= 0 && fflush(outputs->table) == 0) ||
                  fail_with_errno(&own, "cannot write the table");
    } else {
        render_file(outputs, form, &text);
        written = output_write(outputs->files[form], buffer_text(&text), text.length, &own) &&
                  output_commit(outputs->files[form], &own);
    }
    if (!written && failure->outcome == OUTCOME_DONE) {
        *failure = own;
    } else if (!written && strcmp(own.message, failure->message) != 0) {
        message_error("%s", own.message);
    }
    return written;
}

// Files go first, since a pipe whose reader has left may end the process.
void outputs_write(struct outputs *outputs, struct results results, struct failure *failure) {
    autosave_finish();
    if ((results.report != NULL && results.report->count == 0) ||
        (results.gradebook != NULL && results.gradebook->count == 0)) {
        return;
    }
    outputs->results = results;
    bool written[FILE_FORMS] = {false};
    for (int direct = 0; direct <= 1; direct++) {
        for (enum form form = 0; form < FILE_FORMS; form++) {
            const struct output_file *file = outputs->files[form];
            if (file != NULL && (output_target(file) == NULL) == direct) {
                written[form] = write_form(outputs, form, failure);
            }
        }
    }
    write_form(outputs, FORM_TABLE, failure);
    if (outputs->default_csv && written[FORM_CSV]) {
        message_note("the report is in %s", output_target(outputs->files[FORM_CSV]));
    }
}

void outputs_write_empty(struct outputs *outputs, struct failure *failure) {
    static const struct report empty = {0};
    outputs->results.report = &empty;
    for (enum form form = FORM_CSV; form <= FORM_JSON_ROWS; form++) {
        if (outputs->files[form] != NULL && !(form == FORM_CSV && outputs->default_csv)) {
            write_form(outputs, form, failure);
        }
    }
}

FILE *outputs_stream(const struct outputs *outputs) {
    return outputs->table;
}

void outputs_close(struct outputs *outputs) {
    if (outputs == NULL) {
        return;
    }
    autosave_finish();
    for (enum form form = 0; form < FILE_FORMS; form++) {
        output_close(outputs->files[form]);
    }
    free(outputs);
}
