#include "bench/render/content/simulation.h"

#include "bench/render/content/pairs.h"
#include "bench/render/document/table.h"

#include <math.h>
#include <string.h>

enum { COUNTERS = 3 };
static const char *const counter_names[COUNTERS] = {"instructions", "mispredicted branches",
                                                    "cache misses"};
// For one item, a smaller count is too small to show or to compare.
static const double LEAST_COUNT = 0.0005;
// Counts that are closer than this share are called alike.
static const double ALIKE = 0.01;

static double per_item(const struct row *row, size_t counter) {
    const int64_t counts[COUNTERS] = {row->instructions, row->mispredicts, row->cache_misses};
    return counts[counter] < 0 ? NAN : (double)counts[counter] * row->ns_per_item / row->median_ns;
}

static bool is_simulated(const struct row *row) {
    return isfinite(per_item(row, 0) + per_item(row, 1) + per_item(row, 2));
}

static struct phrase simulated_isa(const struct row *row) {
    const char *found = strstr(row->detail, SIMULATED_ON);
    const char *isa = found != NULL ? found + strlen(SIMULATED_ON) : row->isa;
    return phrase_of("%.*s", (int)strcspn(isa, " .,;:"), isa);
}

bool point_is_simulated(const struct sweep_point *point) {
    for (size_t i = 0; i < point->measured; i++) {
        if (is_simulated(point->rows[i])) {
            return true;
        }
    }
    return false;
}

static void write_counts(const struct document *document, const struct race *race,
                         const struct sweep_point *point) {
    struct table table = {0};
    table_text_column(&table, "variant");
    table_text_column(&table, race_has_isas(race) ? "simulated on" : "");
    for (size_t counter = 0; counter < COUNTERS; counter++) {
        table_figure_column(&table, counter_names[counter]);
    }
    size_t order[MOST_CONTESTANTS];
    size_t count = point_users_first(point, point->measured, order, MOST_CONTESTANTS);
    for (size_t i = 0; i < count; i++) {
        const struct row *row = point->rows[order[i]];
        if (!is_simulated(row)) {
            continue;
        }
        struct phrase isa = simulated_isa(row);
        table_cell(&table, TONE_PLAIN, race_name(race, row).text);
        table_cell(&table, strcmp(isa.text, row->isa) == 0 ? TONE_FAINT : TONE_DOUBT, isa.text);
        for (size_t counter = 0; counter < COUNTERS; counter++) {
            double value = per_item(row, counter);
            table_cell(&table, TONE_PLAIN,
                       value < LEAST_COUNT ? "<0.001" : figure_compact(value).text);
        }
    }
    table_finish(&table, document);
}

// It states the counts, and leaves open which of them costs the time.
static void say_contrast(const struct document *document, const struct race *race,
                         const struct row *row, const struct row *other) {
    bool same_code = strcmp(row->variant, other->variant) == 0 &&
                     strcmp(simulated_isa(row).text, simulated_isa(other).text) == 0;
    if (!is_simulated(row) || !is_simulated(other) || same_code) {
        return;
    }
    struct phrase text =
        phrase_of("Against %s, %s has ", race_name(race, other).text, race_name(race, row).text);
    for (size_t counter = 0; counter < COUNTERS; counter++) {
        double own = per_item(row, counter), others = per_item(other, counter);
        const char *name = counter_names[counter];
        struct phrase part = phrase_count_change(own / others, name);
        if (fmax(own, others) < LEAST_COUNT) {
            part = phrase_of("hardly any %s either", name);
        } else if (fabs(own / others - 1) < ALIKE) {
            part = phrase_of("about as many %s", name);
        }
        phrase_list(&text, counter, COUNTERS, part.text);
    }
    document_say(document, TONE_PLAIN, phrase_of("%s.", text.text).text);
}

void write_simulation(const struct document *document, const struct race *race,
                      const struct sweep_point *point, const char *place) {
    if (!point_is_simulated(point)) {
        return;
    }
    struct phrase title = phrase_of("Per %s, simulated by Valgrind", item_name(race->first));
    phrase_join(&title, place);
    document_heading(document, title.text);
    write_counts(document, race, point);
    if (point->ranked > 1) {
        say_contrast(document, race, point->rows[0], point->rows[1]);
    }
    struct pair pairs[MOST_PAIRS];
    size_t count = point_pairs(race, point, pairs);
    for (const struct pair *pair = pairs; pair < pairs + count; pair++) {
        bool is_said = (pair->row == point->rows[0] && pair->other == point->rows[1]) ||
                       (pair->row == point->rows[1] && pair->other == point->rows[0]);
        if (!is_said) {
            say_contrast(document, race, pair->row, pair->other);
        }
    }
    document_say(document, TONE_FAINT,
                 "Valgrind's branch predictor and caches are simpler than a real CPU's, and it "
                 "simulates no AVX-512.");
    document_gap(document);
}
