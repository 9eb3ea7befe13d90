// The remarks below a race's figures: finding.h declares them.
#include "bench/render/finding.h"

#include <string.h>

enum { MOST_REMARKS = 24, MOST_SUBJECTS = 8 };

// Rows of which the same is said.
struct remark {
    const struct heat *heat; // the first one's
    const struct row *subjects[MOST_SUBJECTS];
    size_t subject_count, rows;
};

struct remarks {
    const struct race *race;
    struct remark items[MOST_REMARKS];
    size_t count, left_out;
};

enum tone status_tone(const struct row *row) {
    return row_has_failed(row)             ? TONE_BAD
           : row->status == ROW_UNVERIFIED ? TONE_DOUBT
           : row->status == ROW_SKIPPED    ? TONE_FAINT
                                           : TONE_PLAIN;
}

void say_detail(const struct document *document, const char *subject, const struct row *row) {
    struct buffer text = {0};
    buffer_puts(&text, subject);
    if (row->status != ROW_OK) {
        buffer_printf(&text, ": %s", row_status_name(row->status));
    }
    if (row->detail[0] != '\0') {
        buffer_printf(&text, ": %s", row->detail);
    }
    document_say(document, status_tone(row), buffer_text(&text));
    document->out->failed |= text.failed;
    buffer_free(&text);
}

// In a sweep the details differ at every point, so each contestant's first stands for the rest.
static bool belongs(const struct race *race, const struct remark *remark, const struct row *row) {
    const struct row *first = remark->subjects[0];
    if (row->status != first->status) {
        return false;
    }
    if (race_is_sweep(race)) {
        return same_contestant(row, first);
    }
    return strcmp(row->detail, first->detail) == 0 && remark->subject_count < MOST_SUBJECTS;
}

static void add_remark(struct remarks *remarks, const struct heat *heat, const struct row *row) {
    struct remark *remark = remarks->items;
    while (remark < remarks->items + remarks->count && !belongs(remarks->race, remark, row)) {
        remark++;
    }
    if (remark == remarks->items + MOST_REMARKS) {
        remarks->left_out++;
        return;
    }
    if (remark == remarks->items + remarks->count) {
        remarks->items[remarks->count++] = (struct remark){.heat = heat};
    }
    remark->rows++;
    for (size_t i = 0; i < remark->subject_count; i++) {
        if (same_contestant(remark->subjects[i], row)) {
            return;
        }
    }
    remark->subjects[remark->subject_count++] = row;
}

static void collect(struct remarks *remarks, bool failures) {
    const struct race *race = remarks->race;
    for (const struct heat *heat = race->heats; heat < race->heats + race->count; heat++) {
        for (size_t i = 0; i < heat->count; i++) {
            const struct row *row = heat->rows[i];
            if (row_has_failed(row) == failures && (failures || row->detail[0] != '\0')) {
                add_remark(remarks, heat, row);
            }
        }
    }
}

static struct phrase subject_of(const struct race *race, const struct remark *remark) {
    struct phrase subject = {0};
    for (size_t i = 0; i < remark->subject_count; i++) {
        phrase_add(&subject, "%s%s", i > 0 ? ", " : "", race_name(race, remark->subjects[i]).text);
    }
    if (race_is_sweep(race)) {
        phrase_add(&subject, " (%s", race_place(race, remark->heat, DIMENSION_COUNT).text);
        if (remark->rows > 1) {
            phrase_add(&subject, ", and %s more", units_count(remark->rows - 1).text);
        }
        phrase_add(&subject, ")");
    }
    return subject;
}

void say_remarks(const struct document *document, const struct race *race) {
    struct remarks remarks = {.race = race};
    collect(&remarks, true);
    collect(&remarks, false);
    for (size_t i = 0; i < remarks.count; i++) {
        const struct remark *remark = &remarks.items[i];
        say_detail(document, subject_of(race, remark).text, remark->subjects[0]);
    }
    if (remarks.left_out > 0) {
        document_say(document, TONE_FAINT,
                     phrase_of("The CSV has the details of %s.",
                               phrase_count((int64_t)remarks.left_out, "more row").text)
                         .text);
    }
    for (size_t i = 0; i < race->contestant_count; i++) {
        if (strcmp(race->contestants[i]->variant, "opencv") == 0) {
            document_say(document, TONE_FAINT,
                         "opencv also writes a label image, so it does more than a count needs.");
            break;
        }
    }
    if (race->first->kind == KIND_PROCESS) {
        document_say(document, TONE_FAINT,
                     "Whole processes are ranked apart: their times include start-up and parsing.");
    }
}
