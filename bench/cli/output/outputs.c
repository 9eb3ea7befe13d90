#include "bench/cli/output/outputs.h"

#include "bench/cli/output/journal.h"
#include "bench/cli/output/messages.h"
#include "bench/cli/output/paths.h"
#include "bench/cli/output/previews.h"
#include "bench/cli/output/progress.h"
#include "bench/formats/write.h"
#include "bench/os/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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
    struct journal journal;
    size_t saved_rows;
    struct previews previews;
    // What is being written: one of these.
    const struct report *report;
    const struct comparison *comparison;
    const struct gradebook *gradebook;
};

// The steps of a GitHub job share this file, and each adds to it.
static bool open_form(struct outputs *outputs, enum form form, const char *path,
                      struct failure *failure) {
    const char *summary = getenv("GITHUB_STEP_SUMMARY");
    bool appends = summary != NULL && strcmp(path, "-") != 0 && paths_collide(path, summary);
    outputs->table = paths_collide(path, "-") ? stderr : outputs->table;
    return (appends ? output_open_appending : output_open)(path, &outputs->files[form], failure);
}

static bool open_default_csv(struct outputs *outputs, const struct problem *problem,
                             struct failure *failure) {
    time_t now = time(NULL);
    struct tm utc = {0};
    char date[32] = "";
    gmtime_r(&now, &utc);
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", &utc);
    char stem[128];
    snprintf(stem, sizeof stem, "%s/%s-%s", RUNS_FOLDER, date,
             problem != NULL ? problem->name : "all");
    struct failure cause = {0};
    outputs->default_csv = true;
    return (folder_create(RUNS_FOLDER, &cause) &&
            output_open_new(stem, ".csv", &outputs->files[FORM_CSV], &cause)) ||
           fail_with(failure, cause.outcome, "%s; use --csv FILE or --no-csv", cause.message);
}

struct outputs *outputs_open(const struct options *options, enum outputs_use use,
                             struct failure *failure) {
    struct outputs *outputs = malloc(sizeof *outputs);
    if (outputs == NULL) {
        fail_out_of_memory(failure);
        return NULL;
    }
    const struct output_options *wanted = &options->output;
    const char *paths[FILE_FORMS] = {wanted->csv,   wanted->json,     wanted->json_rows,
                                     wanted->junit, wanted->markdown, wanted->html};
    *outputs = (struct outputs){.table = stdout};
    bool opened = true;
    for (enum form form = 0; opened && form < FILE_FORMS; form++) {
        opened = paths[form] == NULL || open_form(outputs, form, paths[form], failure);
    }
    if (opened && use == OUTPUTS_RUN && wanted->csv == NULL && !wanted->no_csv) {
        opened = open_default_csv(outputs, options->workload.problem, failure);
    }
    if (!opened) {
        outputs_close(outputs);
        return NULL;
    }
    return outputs;
}

bool outputs_save(struct outputs *outputs, const struct report *report, struct failure *failure) {
    struct output_file *file = outputs->files[FORM_CSV];
    if (file == NULL || output_is_direct(file) || report->count == outputs->saved_rows) {
        return true;
    }
    report_write_csv(report, outputs->saved_rows, &outputs->journal.text);
    outputs->saved_rows = report->count;
    return journal_publish(&outputs->journal, file, failure);
}

bool outputs_picture(struct outputs *outputs, const struct batch *batch, struct failure *failure) {
    return outputs->files[FORM_HTML] == NULL || previews_keep(&outputs->previews, batch, failure);
}

static bool render_report(struct outputs *outputs, enum form form, struct buffer *out,
                          struct failure *failure) {
    const struct report *report = outputs->report;
    struct preview_source previews = previews_source(&outputs->previews);
    switch (form) {
    case FORM_CSV:
        report_write_csv(report, 0, out);
        return true;
    case FORM_JSON:
        report_write_json(report, out);
        return true;
    case FORM_JSON_ROWS:
        report_write_json_rows(report, out);
        return true;
    case FORM_MARKDOWN:
        return render_report_markdown(report, out, failure);
    case FORM_HTML:
        return render_report_html(report, &previews, out, failure);
    default:
        return render_report_terminal(report, stream_takes_colour(outputs->table), out, failure);
    }
}

static bool render_comparison(const struct outputs *outputs, enum form form, struct buffer *out,
                              struct failure *failure) {
    const struct comparison *comparison = outputs->comparison;
    switch (form) {
    case FORM_CSV:
        comparison_write_csv(comparison, out);
        return true;
    case FORM_JSON:
        comparison_write_json(comparison, out);
        return true;
    case FORM_JUNIT:
        comparison_write_junit(comparison, out);
        return true;
    case FORM_MARKDOWN:
        return render_comparison_markdown(comparison, out, failure);
    case FORM_HTML:
        return render_comparison_html(comparison, out, failure);
    default:
        return render_comparison_terminal(comparison, stream_takes_colour(outputs->table), out,
                                          failure);
    }
}

static bool render_gradebook(const struct outputs *outputs, enum form form, struct buffer *out) {
    const struct gradebook *book = outputs->gradebook;
    if (form == FORM_CSV) {
        gradebook_write_csv(book, out);
    } else if (form == FORM_JUNIT) {
        gradebook_write_junit(book, out);
    } else if (form == FORM_MARKDOWN) {
        render_gradebook_markdown(book, out);
    } else {
        render_gradebook_terminal(book, stream_takes_colour(outputs->table), out);
    }
    return true;
}

static bool deliver(const struct outputs *outputs, enum form form, const struct buffer *text,
                    struct failure *failure) {
    if (form == FORM_TABLE) {
        return (fwrite(buffer_text(text), 1, text->length, outputs->table) == text->length &&
                fflush(outputs->table) == 0) ||
               fail_with_errno(failure, "cannot write the table");
    }
    return output_write(outputs->files[form], buffer_text(text), text->length, failure) &&
           output_commit(outputs->files[form], failure);
}

// `failure` has room for one message, so any further one is printed here.
static bool write_form(struct outputs *outputs, enum form form, struct failure *failure) {
    struct buffer text = {0};
    struct failure own = {0};
    bool written = (outputs->gradebook != NULL ? render_gradebook(outputs, form, &text)
                    : outputs->report != NULL  ? render_report(outputs, form, &text, &own)
                                               : render_comparison(outputs, form, &text, &own)) &&
                   buffer_check(&text, &own) && deliver(outputs, form, &text, &own);
    buffer_free(&text);
    if (!written && failure->outcome == OUTCOME_DONE) {
        *failure = own;
    } else if (!written && strcmp(own.message, failure->message) != 0) {
        message_error("%s", own.message);
    }
    return written;
}

// Files go first, since a pipe whose reader has left may end the process.
static bool write_all(struct outputs *outputs, struct failure *failure) {
    bool written[FILE_FORMS] = {false};
    bool all = true;
    for (int direct = 0; direct <= 1; direct++) {
        for (enum form form = 0; form < FILE_FORMS; form++) {
            if (outputs->files[form] != NULL && output_is_direct(outputs->files[form]) == direct) {
                written[form] = write_form(outputs, form, failure);
                all &= written[form];
            }
        }
    }
    all &= write_form(outputs, FORM_TABLE, failure);
    if (outputs->default_csv && written[FORM_CSV]) {
        message_note("the report is in %s", output_path(outputs->files[FORM_CSV]));
    }
    return all;
}

bool outputs_write_report(struct outputs *outputs, const struct report *report,
                          struct failure *failure) {
    journal_free(&outputs->journal); // its hidden copy may hold the last of the disk
    outputs->report = report;
    return report->count == 0 || write_all(outputs, failure);
}

bool outputs_write_empty(struct outputs *outputs, struct failure *failure) {
    static const struct report empty = {0};
    outputs->report = &empty;
    bool all = true;
    for (enum form form = FORM_CSV; form <= FORM_JSON_ROWS; form++) {
        all &= outputs->files[form] == NULL || (form == FORM_CSV && outputs->default_csv) ||
               write_form(outputs, form, failure);
    }
    return all;
}

bool outputs_write_comparison(struct outputs *outputs, const struct comparison *comparison,
                              struct failure *failure) {
    outputs->comparison = comparison;
    return write_all(outputs, failure);
}

bool outputs_write_gradebook(struct outputs *outputs, const struct gradebook *book,
                             struct failure *failure) {
    outputs->gradebook = book;
    return write_all(outputs, failure);
}

FILE *outputs_stream(const struct outputs *outputs) {
    return outputs->table;
}

void outputs_close(struct outputs *outputs) {
    if (outputs == NULL) {
        return;
    }
    journal_free(&outputs->journal);
    previews_free(&outputs->previews);
    for (enum form form = 0; form < FILE_FORMS; form++) {
        output_close(outputs->files[form]);
    }
    free(outputs);
}
