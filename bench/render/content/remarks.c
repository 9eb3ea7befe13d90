// What a reader must know beside the figures. Each thing is said once, for all its rows.
#include "bench/render/content/content.h"

#include <stdlib.h>
#include <string.h>

struct remark {
    const struct row *row; // the first
    char *text;
    struct short_list subjects;
    struct phrase place; // the first row's
};

struct remarks {
    struct remark items[MOST_ITEMS];
    size_t count, most, left_out;
};

enum tone status_tone(const struct row *row) {
    return row_has_failed(row)                            ? TONE_BAD
           : row_is_doubted(row) || row_is_flattered(row) ? TONE_DOUBT
           : row->status == ROW_SKIPPED                   ? TONE_FAINT
                                                          : TONE_PLAIN;
}

// With `once`, the subject's first remark of that status stands for its others.
static void add_remark(struct remarks *remarks, const struct row *row, const char *subject,
                       const char *place, const char *text, bool once) {
    for (struct remark *each = remarks->items; each < remarks->items + remarks->count; each++) {
        if (each->row->status == row->status &&
            (strcmp(each->text, text) == 0 || (once && short_list_has(&each->subjects, subject)))) {
            short_list_add(&each->subjects, subject);
            return;
        }
    }
    if (remarks->count == remarks->most) {
        remarks->left_out++;
        return;
    }
    struct remark *remark = &remarks->items[remarks->count++];
    *remark = (struct remark){.row = row, .text = xstrdup(text), .place = phrase_of("%s", place)};
    short_list_add(&remark->subjects, subject);
}

// Empties them.
static void say_all(const struct document *document, struct remarks *remarks) {
    for (struct remark *each = remarks->items; each < remarks->items + remarks->count; each++) {
        struct phrase subject = phrase_list(&each->subjects, "and");
        if (each->place.text[0] != '\0') {
            phrase_add(&subject, " (%s%s)", each->subjects.rows > 1 ? "first at " : "",
                       each->place.text);
        }
        if (each->row->status != ROW_OK) {
            phrase_add(&subject, ": %s", row_status_name(each->row->status));
        }
        say(document, status_tone(each->row), "%s%s%s", subject.text,
            *each->text != '\0' ? ": " : "", each->text);
        free(each->text);
    }
    if (remarks->left_out > 0) {
        say(document, TONE_FAINT, "--csv writes the details of %s.",
            phrase_count((int64_t)remarks->left_out, "more row").text);
    }
    remarks->count = remarks->left_out = 0;
}

static void add_row(struct remarks *remarks, const struct race *race, const struct point *point,
                    const struct row *row) {
    if (row->detail[0] == '\0' && !row_has_failed(row)) {
        return;
    }
    struct phrase name = race_name(race, row), place = race_place(race, point, DIMENSION_COUNT);
    const char *where = race->is_sweep ? place.text : "";
    if (!row_is_measured(row) || row_is_doubted(row) || row->caveats == 0) {
        // A skip's figures differ with the threads, and in a sweep a failure's at every point.
        bool once = race->is_sweep ? row->status != ROW_OK : row->status == ROW_SKIPPED;
        add_remark(remarks, row, name.text, where, row->detail, once);
        return;
    }
    for (const char *text = row->detail; text != NULL;) {
        const char *end = strstr(text, CAVEAT_SEPARATOR);
        // The closing lines and the simulated counts tell of these.
        if (text != row_find_caveat(row, CAVEAT_BUSY) &&
            text != row_find_caveat(row, CAVEAT_VERIFIED_ON) &&
            text != row_find_caveat(row, CAVEAT_SIMULATED_ON)) {
            add_remark(remarks, row, name.text, where,
                       end != NULL ? phrase_of("%.*s", (int)(end - text), text).text : text,
                       race->is_sweep && text == row_find_caveat(row, CAVEAT_PLACEMENT));
        }
        text = end != NULL ? end + strlen(CAVEAT_SEPARATOR) : NULL;
    }
}

void say_remarks(const struct document *document, const struct race *race) {
    struct remarks remarks = {.most = MOST_ITEMS};
    for (int failures = 1; failures >= 0; failures--) {
        for (const struct point *point = race->points; point < race->points + race->count;
             point++) {
            for (size_t i = 0; i < point->count; i++) {
                if (row_has_failed(point->placings[i].row) == failures) {
                    add_row(&remarks, race, point, point->placings[i].row);
                }
            }
        }
    }
    say_all(document, &remarks);
    const struct row plain = row_blank(); // how a row was compiled does not depend on its status
    for (size_t i = 0; i < race->contestant_count; i++) {
        const struct row *row = race->contestants[i];
        if (strcmp(row->variant, "opencv") == 0) {
            say(document, TONE_FAINT,
                "opencv also writes a label image, so it does more than a count needs.");
        }
        if (row_has_own_compiler(row)) {
            struct phrase text = phrase_of("compiled by %s%s%s", row->compiler,
                                           row->flags[0] != '\0' ? " with " : "", row->flags);
            add_remark(&remarks, &plain, race_name(race, row).text, "", text.text, false);
        }
    }
    say_all(document, &remarks);
}

void say_comparison_remarks(const struct document *document, const struct summary *summary,
                            size_t most) {
    struct remarks remarks = {.most = most < MOST_ITEMS ? most : MOST_ITEMS};
    for (size_t i = 0; i < summary->count; i++) {
        const struct row *row = &summary->changes[i]->row;
        if (row->detail[0] != '\0') {
            add_remark(&remarks, row, change_name(summary->changes[i]).text, "", row->detail,
                       false);
        }
    }
    say_all(document, &remarks);
    size_t notes = summary->comparison->note_count;
    for (size_t i = 0; i < notes && i < most; i++) {
        say(document, TONE_DOUBT, "%s", summary->comparison->notes[i]);
    }
    say_cut(document, most, notes, "notes");
}
