// Scales and their ticks: chart.h declares them.
#include "bench/render/html/chart.h"

#include <math.h>
#include <stdio.h>

// Stored reports may hold anything; beyond these a figure is drawn at the scale's end.
static const double LEAST = 1e-6, GREATEST = 1e18;
static const double MARGIN_PERCENT = 2;

struct scale scale_empty(void) {
    return (struct scale){NAN, NAN, true};
}

void scale_include(struct scale *scale, double value) {
    if (scale->logarithmic && value > 0) {
        value = fmin(fmax(value, LEAST), GREATEST);
    } else if (scale->logarithmic || !isfinite(value)) {
        return;
    }
    scale->low = fmin(scale->low, value);
    scale->high = fmax(scale->high, value);
}

// Any range of six-fold holds two of the ticks 1, 2, 5, 10.
void scale_pad(struct scale *scale) {
    if (isnan(scale->low)) {
        scale->low = scale->high = 1;
    }
    double range = scale->high / scale->low;
    double margin = fmax(pow(range, 0.03), sqrt(6 / range));
    scale->low /= margin;
    scale->high *= margin;
}

double scale_share(const struct scale *scale, double value) {
    if (!(scale->high > scale->low)) {
        return 0.5;
    }
    double share = scale->logarithmic ? log(value / scale->low) / log(scale->high / scale->low)
                                      : (value - scale->low) / (scale->high - scale->low);
    return fmin(fmax(share, 0), 1);
}

double scale_across(const struct scale *scale, double value) {
    return MARGIN_PERCENT + (100 - 2 * MARGIN_PERCENT) * scale_share(scale, value);
}

void ticks_add(struct ticks *ticks, double value, const char *label) {
    if (ticks->count < MOST_TICKS && !isnan(value)) {
        ticks->values[ticks->count] = value;
        snprintf(ticks->labels[ticks->count++].text, sizeof ticks->labels->text, "%.31s", label);
    }
}

struct ticks ticks_round(const struct scale *scale, bool as_times) {
    static const double multiples[] = {1, 5, 2};
    int first = (int)floor(log10(scale->low)), last = (int)floor(log10(scale->high));
    size_t kinds = scale->high / scale->low < 100 ? 3 : 1;
    struct ticks ticks = {0};
    for (size_t kind = 0; kind < kinds; kind++) {
        for (int power = first; power <= last; power++) {
            double value = multiples[kind] * pow(10, power);
            if (value >= scale->low && value <= scale->high) {
                ticks_add(&ticks, value, (as_times ? units_time : figure_compact)(value).text);
            }
        }
    }
    return ticks;
}
