// Writes a page of every kind into the working folder, for the browser test.
#include "tests/bench/render/samples.h"

#include "bench/base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool picture(void *state, const struct row *row, struct preview *preview) {
    (void)state;
    struct recipe recipe = {.shape = row->shape,
                            .n = (uint64_t)row->n,
                            .m = (uint64_t)row->m,
                            .batch = 1,
                            .density = row->density};
    const struct problem *problem = problem_find(row->problem);
    return problem != NULL && preview_recipe(problem, &recipe, preview, &(struct failure){0});
}

static void save(const char *path, struct buffer *page) {
    FILE *file = fopen(path, "w");
    if (file == NULL || fputs(buffer_text(page), file) < 0 || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    buffer_free(page);
}

// Empties the report.
static void save_report(const char *path, struct report *report) {
    struct buffer page = {0};
    const struct preview_source previews = {.find = picture};
    render_report_html(report, &previews, &page);
    save(path, &page);
    report_free(report);
    *report = (struct report){0};
}

// Three compressors, of which the second is the fastest and the third compresses best.
static void sample_commands(struct report *report) {
    static const char *const patterns[] = {"gzip -{level}", "lz4 -{level}", ODD_NAME};
    for (int i = 0; i < 27; i++) {
        int tool = i / 9, level = 1 + i % 9;
        char name[16], values[16];
        snprintf(name, sizeof name, "pack%d -%d", tool, level);
        snprintf(values, sizeof values, "level=%d", level);
        struct row row = sample_row((struct setup){"", 1000, NAN, 1}, name,
                                    (tool == 1 ? 5e6 : 2e7 - 4e6 * tool) * pow(1.25, level));
        row.problem = COMMANDS_PROBLEM, row.kind = KIND_PROCESS, row.isa = "";
        row.flags = patterns[tool], row.shape = values, row.read_floor_ns = NAN;
        row.output_bytes = (tool == 1 ? 290000 : 220000 - 10000 * tool) + 90000 / level;
        sample_add(report, row);
    }
    sample_rank(report, 0);
}

int main(void) {
    static const char *const shapes[] = {"random",  "blobs",  "empty", "full", "checkerboard",
                                         "stripes", "spiral", "maze",  "seam"};
    struct report report = {0};
    sample_sizes(&report, 1000, 1000);
    save_report("single.html", &report);
    sample_findings(&report);
    save_report("findings.html", &report);
    sample_sizes(&report, 64, 2048);
    save_report("sizes.html", &report);
    sample_sizes(&report, 1, 1 << 24);
    save_report("many-sizes.html", &report);
    for (int tenths = 1; tenths <= 9; tenths++) {
        sample_variants(&report, (struct setup){"random", 256, tenths / 10.0, 1});
    }
    save_report("densities.html", &report);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        sample_variants(&report, (struct setup){shapes[i], 256, i == 0 ? 0.5 : NAN, 1});
    }
    save_report("shapes.html", &report);
    for (int64_t threads = 1; threads <= 16; threads *= 2) {
        sample_variants(&report, (struct setup){"random", 1000, 0.5, threads});
    }
    save_report("threads.html", &report);
    sample_commands(&report);
    save_report("commands.html", &report);
    sample_oddities(&report, 100);
    save_report("odd-single.html", &report);
    sample_oddities(&report, 100);
    sample_oddities(&report, 101);
    sample_oddities(&report, 4000);
    save_report("odd-sizes.html", &report);

    struct comparison comparison = sample_comparison();
    struct buffer page = {0};
    struct move stacks[] = {{"main\n", 1e6, 1e6},
                            {"main\n" ODD_NAME "\n", 2e6, 9e6},
                            {"main\n" ODD_NAME "\nwrite\n", 0, 6e6},
                            {"main\ngone\n", 1e6, 0},
                            {"main\nparse\n" LONG_NAME "\n", 6e6, 4e6}};
    comparison_add_flame(&comparison, (struct flame){ODD_NAME, stacks, .count = COUNT_OF(stacks)});
    render_comparison_html(&comparison, &page);
    save("odd-gate.html", &page);
    comparison_free(&comparison);
    comparison = sample_history();
    render_comparison_html(&comparison, &page);
    save("odd-history.html", &page);
    comparison_free(&comparison);
    return EXIT_SUCCESS;
}
