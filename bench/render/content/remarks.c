#include "bench/render/content/remarks.h"

#include "bench/render/content/simulation.h"
#include "bench/results/caveat.h"
#include "bench/results/key.h"

#include <string.h>

enum { MOST_REMARKS = 24, MOST_SUBJECTS = 8 };

// One of the things that a row's detail says.
struct clause {
    const char *text;
    size_t length;
};

// Rows of which the same is said.
struct remark {
    struct clause clause;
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
    return row_has_failed(row)                            ? TONE_BAD
           : row_is_doubted(row) || row_is_flattered(row) ? TONE_DOUBT
           : row->status == ROW_SKIPPED                   ? TONE_FAINT
                                                          : TONE_PLAIN;
}

static void say_clause(const struct document *document, const char *subject, const struct row *row,
                       struct clause clause) {
    struct buffer text = {0};
    buffer_puts(&text, subject);
    if (row->status != ROW_OK) {
        buffer_printf(&text, ": %s", row_status_name(row->status));
    }
    if (clause.length > 0) {
        buffer_puts(&text, ": ");
        buffer_append(&text, clause.text, clause.length);
    }
    document_say(document, status_tone(row), buffer_text(&text));
    document->out->failed |= text.failed;
    buffer_free(&text);
}

void say_detail(const struct document *document, const char *subject, const struct row *row) {
    say_clause(document, subject, row, (struct clause){row->detail, strlen(row->detail)});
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
static bool belongs(const struct race *race, const struct remark *remark, const struct row *row,
                    struct clause clause) {
    const struct row *first = remark->subjects[0];
    bool is_sweep = race_is_sweep(race);
    if (row->status != first->status || (!is_sweep && row_order_workload(row, first) != 0)) {
        return false;
    }
    if (clause.length == remark->clause.length &&
        memcmp(clause.text, remark->clause.text, clause.length) == 0) {
        return remark->subject_count < MOST_SUBJECTS || names(remark, row);
    }
    return (is_sweep ? !row_is_measured(row) : row->status == ROW_SKIPPED) && names(remark, row);
}

static void add_remark(struct remarks *remarks, const struct sweep_point *point,
                       const struct row *row, struct clause clause) {
    struct remark *remark = remarks->items;
    while (remark < remarks->items + remarks->count &&
           !belongs(remarks->race, remark, row, clause)) {
        remark++;
    }
    if (remark == remarks->items + MOST_REMARKS) {
        remarks->left_out++;
        return;
    }
    if (remark == remarks->items + remarks->count) {
        remarks->items[remarks->count++] = (struct remark){.clause = clause, .point = point};
    }
    remark->rows++;
    if (!names(remark, row)) {
        remark->subjects[remark->subject_count++] = row;
    }
}

static bool holds(struct clause clause, const char *place) {
    return place != NULL && place >= clause.text && place <= clause.text + clause.length;
}

// The busy warning, the closing line and the simulated counts say these for all the rows at once.
static bool is_said_elsewhere(const struct row *row, struct clause clause) {
    return holds(clause, caveat_find(row, CAVEAT_BUSY)) ||
           holds(clause, caveat_find(row, CAVEAT_VERIFIED_ON)) ||
           strncmp(clause.text, SIMULATED_ON, strlen(SIMULATED_ON)) == 0;
}

// Each caveat is a remark of its own, since rows share some and not others.
static void add_clauses(struct remarks *remarks, const struct sweep_point *point,
                        const struct row *row) {
    for (const char *rest = row->detail; rest != NULL;) {
        const char *end = row_is_measured(row) ? strstr(rest, CAVEAT_SEPARATOR) : NULL;
        struct clause clause = {rest, end != NULL ? (size_t)(end - rest) : strlen(rest)};
        if (row_has_failed(row) || (clause.length > 0 && !is_said_elsewhere(row, clause))) {
            add_remark(remarks, point, row, clause);
        }
        rest = end != NULL ? end + strlen(CAVEAT_SEPARATOR) : NULL;
    }
}

static void collect(struct remarks *remarks, bool failures) {
    const struct race *race = remarks->race;
    for (const struct sweep_point *point = race->points; point < race->points + race->count;
         point++) {
        for (size_t i = 0; i < point->count; i++) {
            if (row_has_failed(point->rows[i]) == failures) {
                add_clauses(remarks, point, point->rows[i]);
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

static bool are_compiled_alike(const struct row *one, const struct row *other) {
    return strcmp(one->compiler, other->compiler) == 0 && strcmp(one->flags, other->flags) == 0;
}

static void say_compilers(const struct document *document, const struct race *race) {
    // The variants of a user's problem are one file, and need one line.
    bool are_one = race->contestant_count > 1;
    for (size_t i = 0; i < race->contestant_count; i++) {
        are_one &= row_has_own_compiler(race->contestants[i]) &&
                   are_compiled_alike(race->contestants[i], race->contestants[0]);
    }
    for (size_t i = 0; i < (are_one ? 1 : race->contestant_count); i++) {
        const struct row *row = race->contestants[i];
        if (row_has_own_compiler(row)) {
            document_say(document, TONE_FAINT,
                         phrase_of("%s: compiled by %s%s%s",
                                   are_one ? "all" : race_name(race, row).text, row->compiler,
                                   row->flags[0] != '\0' ? " with " : "", row->flags)
                             .text);
        }
    }
}

void say_remarks(const struct document *document, const struct race *race) {
    struct remarks remarks = {.race = race};
    collect(&remarks, true);
    collect(&remarks, false);
    for (size_t i = 0; i < remarks.count; i++) {
        const struct remark *remark = &remarks.items[i];
        say_clause(document, subject_of(race, remark).text, remark->subjects[0], remark->clause);
    }
    say_compilers(document, race);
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

void say_if_busy(const struct document *document, const struct report *report) {
    for (size_t i = 0; i < report->count; i++) {
        if (caveat_find(&report->rows[i], CAVEAT_BUSY) != NULL) {
            document_say(
                document, TONE_DOUBT,
                "Warning: the machine was busy, so the times are less sure, above all on several "
                "threads, and no parallel efficiency is given. Stop other programs and run again.");
            return;
        }
    }
}
