#include "bench/render/content/remarks.h"

#include "bench/results/key.h"

#include <string.h>

enum { MOST_REMARKS = 24, MOST_SUBJECTS = 8 };

// Rows of which the same is said.
struct remark {
    const struct sweep_point *point; // the first one's
    const struct row *subjects[MOST_SUBJECTS];
    size_t subject_count, rows;
};

struct remarks {
    const struct race *race;
    struct remark items[MOST_REMARKS];
    size_t count, left_out;
};

enum tone status_tone(const struct row *row) {
    return row_has_failed(row)          ? TONE_BAD
           : row_is_doubted(row)        ? TONE_DOUBT
           : row->status == ROW_SKIPPED ? TONE_FAINT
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

static bool names(const struct remark *remark, const struct row *row) {
    for (size_t i = 0; i < remark->subject_count; i++) {
        if (same_contestant(remark->subjects[i], row)) {
            return true;
        }
    }
    return false;
}

// In a sweep the details differ at every point, and a skip's figures with the threads, so a
// contestant's first stands for its others.
static bool belongs(const struct race *race, const struct remark *remark, const struct row *row) {
    const struct row *first = remark->subjects[0];
    bool is_sweep = race_is_sweep(race);
    if (row->status != first->status || (!is_sweep && row_order_workload(row, first) != 0)) {
        return false;
    }
    if (strcmp(row->detail, first->detail) == 0) {
        return remark->subject_count < MOST_SUBJECTS || names(remark, row);
    }
    return (is_sweep ? row->status != ROW_OK : row->status == ROW_SKIPPED) && names(remark, row);
}

static void add_remark(struct remarks *remarks, const struct sweep_point *point,
                       const struct row *row) {
    struct remark *remark = remarks->items;
    while (remark < remarks->items + remarks->count && !belongs(remarks->race, remark, row)) {
        remark++;
    }
    if (remark == remarks->items + MOST_REMARKS) {
        remarks->left_out++;
        return;
    }
    if (remark == remarks->items + remarks->count) {
        remarks->items[remarks->count++] = (struct remark){.point = point};
    }
    remark->rows++;
    if (!names(remark, row)) {
        remark->subjects[remark->subject_count++] = row;
    }
}

static void collect(struct remarks *remarks, bool failures) {
    const struct race *race = remarks->race;
    for (const struct sweep_point *point = race->points; point < race->points + race->count;
         point++) {
        for (size_t i = 0; i < point->count; i++) {
            const struct row *row = point->rows[i];
            if (row_has_failed(row) == failures && (failures || row->detail[0] != '\0')) {
                add_remark(remarks, point, row);
            }
        }
    }
}

static struct phrase subject_of(const struct race *race, const struct remark *remark) {
    struct phrase subject = {0};
    for (size_t i = 0; i < remark->subject_count; i++) {
        phrase_add(&subject, "%s%s", i > 0 ? ", " : "", race_name(race, remark->subjects[i]).text);
    }
    bool is_sweep = race_is_sweep(race);
    struct phrase place =
        race_place(race, remark->point, is_sweep ? DIMENSION_COUNT : DIMENSION_THREADS);
    if (is_sweep && remark->rows > 1) {
        phrase_add(&place, ", and %s more", units_count(remark->rows - 1).text);
    }
    if (place.text[0] != '\0') {
        phrase_add(&subject, " (%s)", place.text);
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

void say_races_left_out(const struct document *document, const struct races *races) {
    if (races->left_out > 0) {
        document_say(document, TONE_DOUBT,
                     phrase_of("Not shown: %s of other problems, machines or commits.",
                               phrase_count((int64_t)races->left_out, "more race").text)
                         .text);
    }
}
