// Stored times drift with the machine, by tens of percent. Two yardsticks were timed beside each
// row, and show that drift: the reference and the read floor. Either may also have changed for a
// reason of its own, so a verdict must hold against both. A missing one counts as unchanged.
#include "bench/results/compare.h"

#include "bench/results/caveat.h"
#include "bench/stats/stats.h"

#include <math.h>

// Other work on the same core slows a vectorized loop up to this many times as much as a search.
static const double MOST_SENSITIVITY = 3;

// The logarithms of the factors by which a time may be less and more than was measured.
struct margins {
    double below, above;
};

// From the row's interval, or else from its fastest and slowest sample.
static struct margins margins_of(const struct row *row) {
    double cost = row_cost(row, METRIC_TIME);
    double low = fmin(cost, row->ci_low_ns);
    double high = fmax(cost, row->ci_high_ns);
    for (size_t i = 0; isnan(row->ci_low_ns) && i < row->sample_count; i++) {
        low = fmin(low, row->samples_ns[i]);
        high = fmax(high, row->samples_ns[i]);
    }
    return cost > 0 ? (struct margins){log(cost / low), log(high / cost)} : (struct margins){0, 0};
}

// The speed-up's interval leaves out the noise that the row shares with the reference.
static struct margins paired_margins_of(const struct row *row) {
    return row->speedup_low <= row->speedup && row->speedup <= row->speedup_high
               ? (struct margins){log(row->speedup_high / row->speedup),
                                  log(row->speedup / row->speedup_low)}
               : margins_of(row);
}

static double spread_of(struct match match) {
    struct margins base = margins_of(match.base);
    struct margins head = margins_of(match.head);
    return base.below + base.above + head.below + head.above;
}

// A row that varied twice as much as the reference within the runs drifts twice as far between
// them.
static double drift_by_reference(struct match match, struct match reference) {
    double sensitivity = fmin(fmax(spread_of(match) / spread_of(reference), 1), MOST_SENSITIVITY);
    return pow(row_cost(reference.head, METRIC_TIME) / row_cost(reference.base, METRIC_TIME),
               sensitivity);
}

void judge_times(struct match match, const struct match *reference, struct comparison *comparison,
                 struct change *change) {
    if (match.head->threads > 1 &&
        (row_has_caveat(match.base, CAVEAT_BUSY) || row_has_caveat(match.head, CAVEAT_BUSY))) {
        comparison_note(comparison,
                        "Warning: the machine was busy, so rows on several threads were not "
                        "judged: their times show the other work, not the code.");
        change->ratio = NAN;
        return;
    }
    bool has_floor = match.base->read_floor_ns > 0 && match.head->read_floor_ns > 0;
    double by_floor =
        change->ratio / (has_floor ? match.head->read_floor_ns / match.base->read_floor_ns : 1);
    double by_reference = change->ratio / (reference ? drift_by_reference(match, *reference) : 1);

    // The two runs' errors are independent, so they add as squares.
    struct margins base = (reference ? paired_margins_of : margins_of)(match.base);
    struct margins head = (reference ? paired_margins_of : margins_of)(match.head);
    double low = fmin(by_floor, by_reference) / exp(hypot(head.below, base.above));
    double high = fmax(by_floor, by_reference) * exp(hypot(head.above, base.below));
    change->verdict = verdict_from_interval(low, high, comparison->threshold_percent);
    // A verdict rests on the smaller change. An undecided row shows the median of both changes and
    // the plain one.
    change->ratio = change->verdict == VERDICT_INCONCLUSIVE && reference != NULL
                        ? median_of((const double[]){change->ratio, by_floor, by_reference}, 3)
                    : fabs(log(by_floor)) < fabs(log(by_reference)) ? by_floor
                                                                    : by_reference;

    if (isnan(match.base->ci_low_ns + match.head->ci_low_ns)) {
        comparison_note(comparison, "Rows without an interval have too few samples on a side, and "
                                    "were judged by their fastest and slowest.");
    } else if (low > 0 && isfinite(high)) {
        change->low = low;
        change->high = high;
    }
    if (has_floor || reference != NULL) {
        comparison_note(comparison, "Changes leave out the machine's drift, as the reference and "
                                    "the read floor of each run show it.");
    } else if (change->verdict != VERDICT_SAME) {
        comparison_note(comparison,
                        "Warning: where a row has no reference or read floor, its change includes "
                        "the machine's drift, which can be tens of percent.");
    }
}
