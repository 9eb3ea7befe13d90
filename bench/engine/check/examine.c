#include "bench/engine/check/examine.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct sitting {
    const struct examination *examination;
    struct oracle *oracle;
    const struct planned_entry *entry;
    const kr_variant *variant; // the entry's, or NULL for a guest or a peer
    size_t *chosen;            // the cases that the entry can afford
    uint64_t *answers;
    bool *passed; // for each case of the batch: whether some entry answered it
    uint64_t left_out;
    struct flaw *flaw;
    struct failure *failure;
};

// Fills in what is expected of `cases`, and the first that was answered otherwise.
static bool compare(const struct sitting *sitting, const size_t *cases, size_t count,
                    struct flaw *flaw) {
    for (size_t i = 0; i < count; i++) {
        struct oracle_answer expected;
        if (!oracle_ask(sitting->oracle, cases[i], sitting->variant, &expected, sitting->failure)) {
            return false;
        }
        flaw->expected[i] = expected.value;
        if (flaw->status == ROW_OK && sitting->answers[i] != expected.value) {
            flaw->status = ROW_WRONG;
            flaw->index = (int64_t)i;
            snprintf(flaw->detail, sizeof flaw->detail, "answered %" PRIu64, sitting->answers[i]);
        }
        if (flaw->index == (int64_t)i) {
            flaw->authority = expected.authority->name;
        }
    }
    return true;
}

// Leaves in `flaw` the cases and how they went, even if that was well.
static bool run_cases(struct sitting *sitting, const size_t *cases, size_t count,
                      struct flaw *flaw) {
    struct contestant *contestant = sitting->examination->contestant;
    struct attempt attempt;
    *flaw = (struct flaw){.expected = calloc(count, sizeof(uint64_t)), .entry = sitting->entry};
    if (!flaw->expected) {
        return fail_out_of_memory(sitting->failure);
    }
    if (!batch_select(sitting->oracle->batch, cases, count, &flaw->batch, sitting->failure) ||
        !contestant->type->load(contestant, &flaw->batch, sitting->failure) ||
        !contestant->type->answers(contestant, &sitting->entry->entry,
                                   &sitting->examination->suspect->limits, sitting->answers,
                                   &attempt, sitting->failure)) {
        return false;
    }
    flaw->status = attempt.status;
    flaw->index = count == 1 ? 0 : attempt.failed_case;
    snprintf(flaw->detail, sizeof flaw->detail, "%s", attempt.detail);
    return compare(sitting, cases, count, flaw);
}

// A built-in variant may be too slow for a large grid. On a small case, it must be stuck.
static bool is_excused(const struct sitting *sitting, const struct flaw *result) {
    enum { LARGE_CELLS = 1 << 16 };
    return result->status == ROW_SKIPPED ||
           (sitting->variant && result->status == ROW_TIMEOUT && result->batch.cases == 1 &&
            result->batch.items >= LARGE_CELLS);
}

// Sets `*too_slow` and records nothing if several cases together pass the time limit.
static bool judge_cases(struct sitting *sitting, const size_t *cases, size_t count,
                        bool *too_slow) {
    struct flaw result;
    bool ran = run_cases(sitting, cases, count, &result);
    *too_slow = ran && result.status == ROW_TIMEOUT && count > 1 &&
                !suspect_is_command(sitting->examination->suspect);
    if (ran && result.status == ROW_OK) {
        for (size_t i = 0; i < count; i++) {
            sitting->passed[cases[i]] = true;
        }
    } else if (ran && is_excused(sitting, &result)) {
        sitting->left_out += count;
    } else if (ran && !*too_slow) {
        flaw_move(&result, sitting->flaw);
    }
    flaw_free(&result);
    return ran;
}

static bool judge_entry(struct sitting *sitting) {
    const struct suspect *suspect = sitting->examination->suspect;
    const struct batch *batch = sitting->oracle->batch;
    const struct entry *entry = &sitting->entry->entry;
    sitting->variant =
        suspect->guest ? NULL : kr_variant_find(batch->problem->variants, entry->variant);
    size_t count = 0;
    for (size_t i = 0; i < batch->cases; i++) {
        if (!sitting->variant || hunt_affords(batch, i, sitting->variant, entry->threads,
                                              suspect->limits.memory_bytes)) {
            sitting->chosen[count++] = i;
        }
    }
    sitting->left_out += batch->cases - count;
    bool too_slow = false, unused;
    bool ran = count == 0 || judge_cases(sitting, sitting->chosen, count, &too_slow);
    // How cases are grouped here is no fault of the contestant's, so each gets the limit to itself.
    for (size_t i = 0; ran && too_slow && i < count && !flaw_exists(sitting->flaw); i++) {
        ran = judge_cases(sitting, &sitting->chosen[i], 1, &unused);
    }
    return ran;
}

static void count_passed(const struct sitting *sitting, struct tally *tally) {
    const struct batch *batch = sitting->oracle->batch;
    tally->left_out += sitting->left_out;
    for (size_t i = 0; i < batch->cases; i++) {
        if (sitting->passed[i]) {
            struct case_size size = case_size(batch, i);
            tally_add(tally, &(struct tally){1, size.rank, size.n, size.m, 0});
        }
    }
}

static bool judge_entries(struct sitting *sitting) {
    const struct examination *examination = sitting->examination;
    const struct entry_list *entries = &examination->suspect->entries;
    struct contestant *contestant = examination->contestant;
    bool ran = contestant->type->open(contestant, sitting->failure);
    for (size_t i = 0; ran && i < entries->count && !flaw_exists(sitting->flaw); i++) {
        sitting->entry = &entries->items[i];
        if (!examination->only || examination->only == sitting->entry) {
            ran = judge_entry(sitting);
        }
    }
    contestant->type->close(contestant);
    return ran;
}

bool examine(const struct examination *examination, struct oracle *oracle, struct flaw *flaw,
             struct tally *tally, struct failure *failure) {
    size_t cases = oracle->batch->cases;
    size_t *chosen = calloc(cases, sizeof *chosen);
    uint64_t *answers = calloc(cases, sizeof *answers);
    bool *passed = calloc(cases, sizeof *passed);
    struct sitting sitting = {.examination = examination,
                              .oracle = oracle,
                              .chosen = chosen,
                              .answers = answers,
                              .passed = passed,
                              .flaw = flaw,
                              .failure = failure};
    bool ran = false;
    if (!chosen || !answers || !passed) {
        fail_out_of_memory(failure);
    } else {
        ran = judge_entries(&sitting);
    }
    if (ran && !flaw_exists(flaw)) {
        count_passed(&sitting, tally);
    }
    free(chosen);
    free(answers);
    free(passed);
    return ran;
}

bool examine_batch(const struct examination *examination, const struct batch *batch,
                   struct flaw *flaw, struct tally *tally, struct failure *failure) {
    struct oracle oracle;
    bool ran = oracle_create(batch, &oracle, failure) &&
               examine(examination, &oracle, flaw, tally, failure);
    oracle_free(&oracle);
    return ran;
}
