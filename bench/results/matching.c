// Rows match by key, and Google Benchmark's also where their names differ only in settings.
#include "bench/results/compare.h"

#include "bench/base/text.h"
#include "bench/results/gbench_name.h"
#include "bench/results/key.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// The seconds that a timestamp may stand for, from `start` to just before `end`.
struct period {
    time_t start, end;
};

// Only dates that start with their year are read, in UTC unless they give an offset.
static bool read_period(const char *text, struct period *period) {
    int parts[6] = {0, 1, 1}, length = 0;
    if (strspn(text, DIGITS) != 4) {
        return false;
    }
    int count = // NOLINTNEXTLINE(cert-err34-c): the widths rule out an overflow
        sscanf(text, "%4d%n%*1[-/.]%2d%n%*1[-/.]%2d%n%*1[T ]%2d%n:%2d%n:%2d%n%*1[.]%*[0-9]%n",
               &parts[0], &length, &parts[1], &length, &parts[2], &length, &parts[3], &length,
               &parts[4], &length, &parts[5], &length, &length);
    text += length;
    struct tm zone = {0};
    const char *rest =
        *text == '\0' || strcmp(text, " UTC") == 0 ? "" : strptime(text, "%z", &zone);
    if (rest == NULL || *rest != '\0') {
        return false;
    }
    time_t *ends[] = {&period->start, &period->end};
    for (size_t i = 0; i < COUNT_OF(ends); i++, parts[count - 1]++) {
        *ends[i] = timegm(&(struct tm){.tm_year = parts[0] - 1900,
                                       .tm_mon = parts[1] - 1,
                                       .tm_mday = parts[2],
                                       .tm_hour = parts[3],
                                       .tm_min = parts[4],
                                       .tm_sec = parts[5]}) -
                   zone.tm_gmtoff;
    }
    return true;
}

// A merged report can hold a key twice. Only where the setting is the same is "the latest" surely
// what the user means. Within one second, it is the one further down.
static bool keep_latest(const char *name, const struct row **latest, const struct row *next,
                        struct failure *failure) {
    if (row_order(*latest, next, BY_SETTING) != 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT,
                         "%s holds %.200s on one input from more than one machine, build or "
                         "commit; compare the reports that it was merged from",
                         name, next->variant);
    }
    struct period a;
    struct period b;
    if (!read_period((*latest)->timestamp, &a) || !read_period(next->timestamp, &b) ||
        (a.start < b.end && b.start < a.end && (a.end - a.start > 1 || b.end - b.start > 1))) {
        return fail_with(
            failure, OUTCOME_BAD_INPUT,
            "%s holds %.200s twice, and the dates \"%.60s\" and \"%.60s\" do not tell "
            "which is the later; write `timestamp` as 2026-12-31T23:59:59Z, or compare "
            "the reports that it was merged from",
            name, next->variant, (*latest)->timestamp, next->timestamp);
    }
    *latest = a.start <= b.start ? next : *latest;
    return true;
}

struct candidate {
    const struct row *row;
    struct row stem; // the row, without a foreign name's settings and namesake number
    struct match *place;
    bool is_head;
};

static const char *stem_of(const struct row *row, struct arena **arena) {
    if (row->problem[0] != '\0') {
        return row->variant;
    }
    AUTO(buffer) stem = {0};
    gbench_name_strip_settings(row->variant, &stem);
    const char *mark = strrchr(buffer_text(&stem), '#');
    if (mark != NULL && mark[1] != '\0' && mark[1 + strspn(mark + 1, DIGITS)] == '\0') {
        buffer_truncate(&stem, (size_t)(mark - stem.data));
    }
    const char *kept = arena_text(arena, stem.data);
    return kept;
}

// Adds the latest row of each key to the candidates, and puts it in its place.
static bool add_candidates(const struct report *report, bool is_head, struct match *places,
                           struct candidate **end, struct comparison *comparison,
                           struct failure *failure) {
    const char *name = is_head ? comparison->head_name : comparison->base_name;
    const struct row **sorted = rows_sorted(report->rows, report->count, BY_KEY);
    bool ok = true;
    for (size_t i = 0; ok && i < report->count;) {
        const struct row *latest = sorted[i];
        while (ok && ++i < report->count && row_order(latest, sorted[i], BY_KEY) == 0) {
            if (row_order(latest, sorted[i], BY_ALL) != 0) {
                ok = keep_latest(name, &latest, sorted[i], failure);
                comparison_note(comparison, "%s repeats rows; the latest of each was compared.",
                                name);
            }
        }
        struct match *place = &places[latest - report->rows];
        *(is_head ? &place->head : &place->base) = latest;
        struct row stem = *latest;
        stem.variant = stem_of(latest, &comparison->arena);
        *(*end)++ = (struct candidate){latest, stem, place, is_head};
    }
    free(sorted);
    return ok;
}

// The head's rows and then the base's, each in the order of their report.
static int order_places(const void *first, const void *second) {
    const struct candidate *a = first;
    const struct candidate *b = second;
    return (a->place > b->place) - (a->place < b->place);
}

static int order_names(const void *first, const void *second) {
    const struct candidate *a = first;
    const struct candidate *b = second;
    int order = row_order(&a->stem, &b->stem, BY_KEY);
    order = order != 0 ? order : strcmp(a->row->variant, b->row->variant);
    return order != 0 ? order : order_places(a, b);
}

static void join(const struct candidate *head, const struct candidate *base) {
    head->place->base = base->row;
    base->place->base = NULL;
}

// Equal names match, and the rest in their order. But where both sides have as many rows and a name
// has changed, a namesake's number may have moved to another row, so there only the order counts.
static void match_stem(struct candidate *rows, size_t count) {
    size_t heads = 0;
    size_t equal_names = 0;
    for (size_t i = 0; i < count; i++) {
        heads += rows[i].is_head;
        equal_names += i > 0 && strcmp(rows[i - 1].row->variant, rows[i].row->variant) == 0;
    }
    for (size_t i = 1; i < count && (2 * heads != count || equal_names == heads); i++) {
        if (strcmp(rows[i - 1].row->variant, rows[i].row->variant) == 0) {
            join(&rows[i - 1], &rows[i]);
        }
    }
    qsort(rows, count, sizeof *rows, order_places);
    for (size_t head = 0, base = heads; head < heads && base < count;) {
        if (rows[head].place->base != NULL) {
            head++;
        } else if (rows[base].place->base == NULL) {
            base++;
        } else {
            join(&rows[head], &rows[base]);
        }
    }
}

bool match_rows(const struct report *base, const struct report *head, struct match *matches,
                struct comparison *comparison, struct failure *failure) {
    struct candidate *all = xcalloc(base->count + head->count, sizeof *all);
    struct candidate *end = all;
    bool ok = add_candidates(base, false, matches + head->count, &end, comparison, failure) &&
              add_candidates(head, true, matches, &end, comparison, failure);
    qsort(all, (size_t)(end - all), sizeof *all, order_names);
    for (struct candidate *first = all, *next = all; first < end; first = next) {
        while (next < end && row_order(&first->stem, &next->stem, BY_KEY) == 0) {
            next++;
        }
        match_stem(first, (size_t)(next - first));
    }
    free(all);
    return ok;
}
