// Commands' times along their first parameter, and against the size of their output.
#include "bench/render/html/chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Outputs that differ by less than this factor, or are as small as a message, get no chart.
static const double LEAST_OUTPUT_RANGE = 1.01, LEAST_OUTPUT_BYTES = 1000;

// Rows that differ only in their first parameter form a series. NULL if there are too many.
static struct series *series_of(struct line_chart *chart, const struct race *race,
                                const struct row *row) {
    struct phrase name = phrase_of("%s%s", row->shape[0] != '\0' ? row->flags : row->variant,
                                   strchrnul(row->shape, ','));
    size_t i = 0;
    while (i < chart->count && strcmp(chart->series[i].name, name.text) != 0) {
        i++;
    }
    if (i == chart->count && i < MOST_SERIES) {
        chart->series[chart->count++] =
            (struct series){arena_text(race->arena, name.text), i, 0,
                            arena_allocate(race->arena, race->points->count, sizeof(struct mark))};
    }
    return i < chart->count ? &chart->series[i] : NULL;
}

// Times are in milliseconds. `parameters` gets the names of those that lie along the chart.
static struct line_chart plan_command_chart(const struct race *race, bool by_output,
                                            struct short_list *parameters) {
    struct line_chart chart = {.along = {NAN, NAN, by_output}, .up = EMPTY_SCALE};
    for (const struct placing *each = race->points->placings; each < race->points->end; each++) {
        const struct row *row = each->row;
        int length = (int)strcspn(row->shape, "=");
        const char *value = row->shape + length + (row->shape[length] != '\0');
        value = arena_printf(race->arena, "%.*s", (int)strcspn(value, ","), value);
        char *end;
        double x = by_output ? (double)row->output_bytes : strtod(value, &end),
               y = each->cost / 1e6;
        bool has_place = y > 0 && (by_output ? x > 0 : end > value && *end == '\0' && isfinite(x));
        struct series *series = has_place ? series_of(&chart, race, row) : NULL;
        if (series != NULL) {
            const char *tooltip = arena_printf(race->arena, "%s: %s, %s of output", row->variant,
                                               units_time(each->cost).text,
                                               units_bytes((double)row->output_bytes).text);
            series->marks[series->count++] =
                (struct mark){x, y, tooltip, .label = by_output ? value : NULL};
            scale_include(&chart.along, x);
            scale_include(&chart.up, y);
            short_list_add(parameters, phrase_of("%.*s", length, row->shape).text);
        }
    }
    chart.up.high *= 1.1; // room for a label
    scale_pad(&chart.up);
    chart.levels = ticks_round(&chart.up, false);
    return chart;
}

void plot_commands(struct page *page, const struct race *race) {
    struct short_list parameters = {0};
    struct line_chart chart = plan_command_chart(race, true, &(struct short_list){0});
    double low = chart.along.low, high = chart.along.high;
    if (high > fmax(low * LEAST_OUTPUT_RANGE, LEAST_OUTPUT_BYTES)) {
        const double places[] = {low, high, sqrt(low * high)};
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            ticks_add(&chart.places, places[i], units_bytes(places[i]).text);
        }
        card_open(page, "Time against output",
                  "In milliseconds and bytes, on log axes: the lower left is fast and small.");
        write_line_chart(page, &chart, "output");
        series_legend(page, &chart);
        card_close(page);
    }
    chart = plan_command_chart(race, false, &parameters);
    low = chart.along.low, high = chart.along.high;
    if (high > low) {
        chart.along.logarithmic = low > 0 && high >= 32 * low;
        ticks_add(&chart.places, high, phrase_of("%g", high).text);
        for (const struct series *each = chart.series + chart.count; each-- > chart.series;) {
            for (size_t i = 0; i < each->count; i++) {
                ticks_add(&chart.places, each->marks[i].x, phrase_of("%g", each->marks[i].x).text);
            }
        }
        struct phrase axis = phrase_list(&parameters, "or");
        card_open(page, phrase_of("Time by %s", axis.text).text,
                  "In milliseconds, on a log axis: less is better.");
        write_line_chart(page, &chart, axis.text);
        series_legend(page, &chart);
        card_close(page);
    }
}
