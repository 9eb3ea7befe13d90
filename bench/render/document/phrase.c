#include "bench/render/document/document.h"

#include "bench/problems/problem.h"
#include "bench/results/ranking.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void phrase_join(struct phrase *phrase, const char *part) {
    if (part[0] != '\0') {
        phrase_add(phrase, "%s%s", phrase->text[0] != '\0' ? " · " : "", part);
    }
}

struct phrase phrase_pair(const char *first, const char *second) {
    struct phrase phrase = phrase_of("%s", first);
    phrase_join(&phrase, second);
    return phrase;
}

bool short_list_has(const struct short_list *list, const char *name) {
    bool found = false;
    for (size_t i = 0; i < list->named; i++) {
        found |= strcmp(list->names[i].text, name) == 0;
    }
    return found;
}

void short_list_add(struct short_list *list, const char *name) {
    list->rows++;
    if (!short_list_has(list, name) && list->named < MOST_NAMED) {
        list->names[list->named++] = phrase_of("%s", name);
    }
    list->is_cut |= !short_list_has(list, name);
}

struct phrase phrase_list(const struct short_list *list, const char *conjunction) {
    struct phrase text = list->names[0];
    for (size_t i = 1; i < list->named; i++) {
        bool is_last = i + 1 == list->named && !list->is_cut;
        phrase_add(&text, is_last ? " %s %s" : "%s %s", is_last ? conjunction : ",",
                   list->names[i].text);
    }
    if (list->is_cut) {
        phrase_add(&text, " %s %s", conjunction,
                   phrase_count((int64_t)(list->rows - list->named), "more row").text);
    }
    return text;
}

struct phrase phrase_count(int64_t count, const char *noun) {
    if (count < 0) {
        return (struct phrase){0};
    }
    return phrase_of("%s %s%s", units_count((uint64_t)count).text, noun, count == 1 ? "" : "s");
}

struct phrase phrase_workload(const struct row *row) {
    struct phrase phrase = phrase_pair(row->problem, row->input);
    if (row_is_command(row)) {
        return phrase;
    }
    phrase_join(&phrase, row->shape);
    if (row->n >= 0 && row->m >= 0) {
        phrase_join(&phrase, phrase_of("%lld × %lld", (long long)row->n, (long long)row->m).text);
    } else if (row->n >= 0) {
        phrase_join(&phrase, phrase_of("n = %lld", (long long)row->n).text);
    }
    if (!isnan(row->density)) {
        phrase_join(&phrase, phrase_of("density %g", row->density).text);
    }
    phrase_join(&phrase, phrase_count(row->batch, "case").text);
    return phrase;
}

struct phrase phrase_bar(double share, size_t columns) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    struct phrase bar = {0};
    if (!(share > 0)) {
        return bar;
    }
    size_t length = (size_t)fmax(1, round(fmin(share, 1) * 8 * (double)columns));
    for (size_t i = 0; i < length / 8; i++) {
        phrase_add(&bar, "█");
    }
    phrase_add(&bar, "%s", eighths[length % 8]);
    return bar;
}

static struct short_text figure(double value, int decimals, const char *unit) {
    struct short_text result = {"-"};
    if (isfinite(value) && fabs(value) >= 1e9) {
        snprintf(result.text, sizeof result.text, "%.0e%s", value, unit);
    } else if (isfinite(value)) {
        snprintf(result.text, sizeof result.text, "%.*f%s", decimals, value, unit);
    }
    return result;
}

static struct short_text three_digits(double value, const char *unit) {
    return figure(value, value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3, unit);
}

struct short_text figure_compact(double value) {
    static const char prefixes[] = "kMGT";
    char prefix[2] = "";
    for (size_t i = 0; prefixes[i] != '\0' && value >= 999.5; i++) {
        value /= 1000;
        prefix[0] = prefixes[i];
    }
    return three_digits(value, prefix);
}

struct short_text figure_ratio(double ratio) {
    if (!(ratio >= 999.5 && ratio < 1e9)) {
        return three_digits(ratio, "×");
    }
    double step = pow(10, floor(log10(ratio)) - 2);
    struct short_text result = units_count((uint64_t)(round(ratio / step) * step));
    memcpy(result.text + strlen(result.text), "×", sizeof "×");
    return result;
}

struct short_text figure_share(double share) {
    double percent = 100 * share;
    if (percent > 0 && percent < 0.01) {
        return (struct short_text){"<0.01%"};
    }
    return figure(percent, percent >= 9.95 ? 0 : percent >= 0.095 ? 1 : 2, "%");
}

struct short_text figure_change(double ratio) {
    double percent = 100 * (ratio - 1);
    struct short_text size = figure(fabs(percent), fabs(percent) >= 99.95 ? 0 : 1, "%");
    if (fabs(percent) >= 0.05 && isfinite(percent)) {
        memmove(size.text + 1, size.text, sizeof size.text - 1);
        size.text[0] = percent < 0 ? '-' : '+';
    }
    return size;
}

struct short_text figure_cost(double cost, enum metric metric) {
    if (metric == METRIC_FIGURE || metric == METRIC_FIGURE_RATE) {
        struct short_text text = {""};
        snprintf(text.text, sizeof text.text, isnan(cost) ? "-" : "%.4g", cost);
        return cost >= 1e4 ? figure_compact(cost) : text;
    }
    if (metric != METRIC_INSTRUCTIONS) {
        return metric == METRIC_MEMORY ? units_bytes(cost) : units_time(cost);
    }
    return cost >= 0 && cost < 1e13 ? units_count((uint64_t)round(cost)) : figure_compact(cost);
}

struct short_text figure_uncertainty(double share) {
    struct short_text result = {"-"};
    if (isfinite(share)) {
        snprintf(result.text, sizeof result.text, share >= 1 ? "wide" : "±%.20s",
                 figure_share(fmax(share, 0.001)).text);
    }
    return result;
}

const char *row_item_name(const struct row *row) {
    const struct problem *problem = problem_find(row->problem);
    return problem != NULL ? problem->item_name : *row->item_name != '\0' ? row->item_name : "item";
}

static double wider_side(double middle, double low, double high) {
    return fmax(high - middle, middle - low) / middle;
}

double row_uncertainty(const struct row *row) {
    return wider_side(row_cost(row, METRIC_TIME), row->ci_low_ns, row->ci_high_ns);
}

// The baseline's own speed-up is exactly 1, though the estimator gives it a narrow interval.
double row_speedup_uncertainty(const struct row *row) {
    return row_is_baseline(row) ? NAN
                                : wider_side(row->speedup, row->speedup_low, row->speedup_high);
}

double row_memory(const struct row *row) {
    return count_value(row->resident_bytes >= 0 ? row->resident_bytes : row->memory_bytes);
}
