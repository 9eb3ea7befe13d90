// Differential flame graphs, as boxes within boxes, whose labels the browser cuts to fit.
#include "bench/render/html/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Shares of the head's time: the narrowest box, and what keeps a narrow one from turning red by
// chance.
static const double LEAST_SHARE = 0.005, NOISE_SHARE = 0.05;

// Adds up the stacks from `first` on that begin like it, and returns their end.
static const struct move *sum_alike(const struct move *first, const struct move *end, size_t length,
                                    struct move *sum) {
    const struct move *next = first;
    for (; next < end && strncmp(next->name, first->name, length) == 0; next++) {
        sum->base += next->base;
        sum->head += next->head;
    }
    return next;
}

// The stacks have `known` bytes in common. Their functions from there on share a box of `width` ns.
// NOLINTNEXTLINE(misc-no-recursion): as deep as a sampled stack, which has a limit
static void write_callees(struct buffer *out, const struct move *first, const struct move *end,
                          size_t known, double width, double total) {
    while (first < end) {
        const char *name = first->name + known;
        size_t length = strcspn(name, "\n");
        struct move sum = {0};
        const struct move *next = sum_alike(first, end, known + length + 1, &sum);
        if (length > 0 && sum.head >= LEAST_SHARE * total) {
            double growth = sum.head - sum.base;
            double heat = fabs(growth) / (fmax(sum.base, sum.head) + NOISE_SHARE * total);
            char *label = xasprintf("%.*s %c%s", (int)length, name, growth < 0 ? '-' : '+',
                                    units_time(fabs(growth)).text);
            buffer_printf(
                out, "<div style=\"width:%.2f%%\"><p style=\"--heat:%.0f%%\" class=\"%s\"",
                floor(1e4 * sum.head / width) / 100, 100 * heat, growth < 0 ? "shrunk" : "grown");
            html_text(out, " title=\"", label, ": ");
            buffer_printf(out, "from %s to %s\">", units_time(sum.base).text,
                          units_time(sum.head).text);
            html_text(out, "", label, "</p>");
            free(label);
            write_callees(out, first, next, known + length + 1, sum.head, total);
            buffer_puts(out, "</div>");
        }
        first = next;
    }
}

void plot_flames(struct page *page, const struct comparison *comparison) {
    for (const struct flame *flame = comparison->flames; flame != NULL; flame = flame->next) {
        struct move all = {0};
        const struct move *end = sum_alike(flame->stacks, flame->stacks + flame->count, 0, &all);
        card_open(
            page, phrase_of("Where the time went: %s", flame->title).text,
            "Each function lies below its caller, and is as wide as its time in the head. The "
            "redder it is, the more of that time is new; blue has shrunk.");
        buffer_puts(page->out, "<div class=\"flame\">");
        write_callees(page->out, flame->stacks, end, 0, all.head, all.head);
        buffer_puts(page->out, "</div>\n");
        card_close(page);
    }
}
