// What a race tells the user while it runs.
#include "bench/engine/run/race.h"

#include "bench/base/text.h"

#include <errno.h>
#include <stdlib.h>

void race_free(struct race_state *race) {
    for (size_t i = 0; i < race->rows.count; i++) {
        contestant_close(race->rows.items[i].contestant);
        samples_free(&race->rows.items[i].samples);
    }
    contestant_close(race->build);
    free(race->rows.items);
    verifier_free(&race->verifier);
    race->rows = (struct row_list){0};
}

void race_progress(const struct race_state *race, double share, const char *verb,
                   const char *name) {
    observer_progress(race->request->observer, race->share_before + share * race->share,
                      phrase_of("%s: %s %s", race->workload->problem->name, verb, name).text);
}

void race_note(const struct race_state *race, const char *remark) {
    AUTO(buffer) text = {0};
    if (race->batch != NULL) {
        workload_write_options(race->workload, &race->request->workload->reading, &text);
        buffer_puts(&text, ": ");
    }
    buffer_puts(&text, remark);
    observer_note(race->request->observer, buffer_text(&text));
}

static void write_replay(const struct race_state *race, const struct row_state *row,
                         struct buffer *out) {
    // Beside another contestant, the fastest variant is the one that costs least to time.
    const struct catalog *catalog = race->build->catalog;
    const struct catalog_item *variant =
        row->contestant == race->build ? row->variant : catalog->items;
    for (size_t i = 0; row->contestant != race->build && i < catalog->count; i++) {
        const struct catalog_item *item = &catalog->items[i];
        if (item->fastest && catalog_item_solves(item, race->workload->problem->name)) {
            variant = item;
        }
    }
    struct workload workload = *race->workload;
    if (race->whole.batch != NULL && row->failed_case >= (int64_t)race->batch->cases) {
        workload.recipe.batch = race->whole.indices[row->failed_case] + 1;
    }
    escape_shell(out, program_invocation_name);
    buffer_putc(out, ' ');
    workload_write_options(&workload, &race->request->workload->reading, out);
    escape_option(out, "--variant", workload.problem->has_kernels ? variant->name : NULL);
    if (row->variant->vector) {
        buffer_printf(out, " --isa %s", row->entry.isa);
    }
    buffer_printf(out, " --threads %d", row->entry.threads);
    if (row->contestant != race->build) {
        contestant_write_options(&race->build->spec, out);
    }
    contestant_write_options(&row->contestant->spec, out);
    bool is_full = race->request->selection->case_limits == LIMITS_FULL;
    buffer_puts(out, is_full && contestant_is_users(row->contestant) ? " --limits full" : "");
    buffer_puts(out, " --no-csv");
}

void race_explain_failure(const struct race_state *race, const struct verifier *verifier,
                          struct row_state *row) {
    AUTO(buffer) text = {0};
    if (row->failed_case != UNKNOWN_COUNT) {
        size_t index = (size_t)row->failed_case;
        if (row->differs) {
            buffer_printf(&text, ", but %s answers ", verifier->expected->variants[index]->name);
            buffer_puts(
                &text,
                answers_describe(&verifier->expected->answers, index, row->failed_byte).text);
        }
        row_set_status(row, row->status, "case %zu: %s%s",
                       1 + (race->whole.batch != NULL ? race->whole.indices[index] : index),
                       row->detail, buffer_text(&text));
        buffer_truncate(&text, 0);
    }
    if (row->status == ROW_WRONG) {
        buffer_printf(&text, "%s is wrong: %s. To see it again:\n  ", row->name, row->detail);
        write_replay(race, row, &text);
        observer_note(race->request->observer, buffer_text(&text));
    }
}
