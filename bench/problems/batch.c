// Batches and their cases, whatever their kind.
#include "bench/problems/kind.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digests are of little-endian integers");

static bool pack_recipes(struct batch_builder *builder, const struct recipe *recipe,
                         struct failure *failure) {
    struct case_view *cases = xcalloc(recipe->batch, sizeof *cases);
    for (size_t i = 0; i < recipe->batch; i++) {
        cases[i] = (struct case_view){.recipe = *recipe, .index = i};
    }
    bool packed = builder->problem->kind->pack(builder, cases, recipe->batch, failure);
    free(cases);
    return packed;
}

bool batch_generate(const struct problem *problem, const struct recipe *recipe,
                    uint64_t memory_limit, struct batch *batch, struct failure *failure) {
    const struct case_kind *kind = problem->kind;
    struct batch_builder builder;
    bool written =
        builder_open(&builder, problem, memory_limit, failure) &&
        memory_admits(recipe_input_bytes(problem, recipe), memory_limit, "the workload", failure) &&
        (kind->generate != NULL ? kind->generate : pack_recipes)(&builder, recipe, failure);
    return builder_finish(&builder, written, batch, failure);
}

bool batch_from_cases(const struct problem *problem, const struct case_view *cases, size_t count,
                      struct batch *batch, struct failure *failure) {
    struct batch_builder builder;
    bool written = builder_open(&builder, problem, UINT64_MAX, failure) &&
                   problem->kind->pack(&builder, cases, count, failure);
    return builder_finish(&builder, written, batch, failure);
}

struct case_view batch_case(const struct batch *batch, size_t index) {
    return batch->problem->kind->view(batch, index);
}

bool batch_select(const struct batch *from, const size_t *indices, size_t count,
                  struct batch *batch, struct failure *failure) {
    struct case_view *views = xcalloc(count, sizeof *views);
    for (size_t i = 0; i < count; i++) {
        views[i] = batch_case(from, indices[i]);
    }
    bool made = batch_from_cases(from->problem, views, count, batch, failure);
    free(views);
    return made;
}

size_t part_of(size_t whole, double share) {
    return (size_t)fmin((double)whole, fmax(1, round((double)whole * share)));
}

bool batch_miniature(const struct batch *from, size_t index, double share, struct batch *batch,
                     struct failure *failure) {
    struct case_view view = batch_case(from, index);
    struct owned_case small = from->problem->kind->miniature(&view, share);
    bool made = batch_from_cases(from->problem, &small.view, 1, batch, failure);
    free(small.cells);
    return made;
}

kr_status batch_solve(const struct solver *solver, const kr_context *context,
                      const struct batch *batch, struct span span, void *answers) {
    return batch->problem->kind->solve(solver, context, batch, span, answers);
}

bool solver_takes_many(const struct solver *solver, const struct problem *problem) {
    return problem->kind->always_takes_many ||
           (solver->user_function == NULL && solver->kernel != NULL &&
            solver->kernel->grids != NULL);
}

uint8_t batch_read_floor(const struct batch *batch, struct span span) {
    if (batch->problem->kind->read_floor != NULL) {
        return batch->problem->kind->read_floor(batch, span);
    }
    if (span.count == 0) {
        return 0;
    }
    // In one sweep, padding included: a call for each small case would cost more than the reading.
    const uint8_t *start = batch_case(batch, span.first).bytes;
    struct case_view last = batch_case(batch, span.first + span.count - 1);
    return kr_read_floor(start, (size_t)(last.bytes - start) + last.size);
}

kr_extent case_extent(const struct batch *batch, size_t index) {
    struct case_view view = batch_case(batch, index);
    return (kr_extent){view.rows, view.cols,
                       (uint64_t)view.piles[0] + view.piles[1] + view.piles[2]};
}

struct case_size case_size(const struct batch *batch, size_t index) {
    struct case_view view = batch_case(batch, index);
    uint64_t n = view.recipe.n;
    return batch->problem->kind->size != NULL
               ? batch->problem->kind->size(&view)
               : (struct case_size){n != 0 ? n : view.size, n, view.recipe.m};
}

bool value_within(const char *what, uint64_t value, uint64_t low, uint64_t high,
                  struct buffer *reason) {
    bool within = value >= low && value <= high;
    if (!within && reason) {
        buffer_printf(reason, "a %s of %" PRIu64 " is not from %" PRIu64 " to %" PRIu64, what,
                      value, low, high);
    }
    return within;
}

bool case_within(const struct batch *batch, size_t index, const struct bounds *bounds,
                 struct buffer *reason) {
    struct case_view view = batch_case(batch, index);
    return batch->problem->kind->within == NULL ||
           batch->problem->kind->within(&view, bounds, reason);
}

void case_write(const struct batch *batch, size_t index, struct buffer *text) {
    struct case_view view = batch_case(batch, index);
    batch->problem->kind->write(&view, text);
}

struct phrase batch_describe(const struct batch *batch) {
    struct case_view first = batch_case(batch, 0);
    return batch->cases > 1 ? phrase_of("%zu cases", batch->cases)
                            : batch->problem->kind->describe(&first);
}

struct phrase size_describe_limit(const struct problem *problem, struct case_size largest) {
    return problem->kind->describe_limit != NULL ? problem->kind->describe_limit(largest)
           : largest.n != 0 ? phrase_of("up to n = %s", units_count(largest.n).text)
                            : phrase_of("up to %s", units_bytes((double)largest.rank).text);
}

static uint64_t digest_span(const struct batch *batch, struct span span) {
    XXH3_state_t *state = xcheck(XXH3_createState());
    XXH3_64bits_reset(state);
    for (size_t i = span.first; i < span.first + span.count; i++) {
        struct case_view view = batch_case(batch, i);
        batch->problem->kind->digest(&view, state);
    }
    uint64_t digest = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    return digest;
}

uint64_t batch_digest(const struct batch *batch) {
    return digest_span(batch, (struct span){0, batch->cases});
}

uint64_t batch_distinct_items(const struct batch *batch, uint64_t enough) {
    // A hash set of digests, in which 0 is a free slot. Every case has an item, so it stays half
    // empty.
    size_t slots = 2 * clamp(enough, 0, batch->cases);
    uint64_t *seen = xcalloc(slots, sizeof *seen), items = 0;
    for (size_t i = 0; i < batch->cases && items < enough; i++) {
        uint64_t digest = digest_span(batch, (struct span){i, 1}) | 1;
        size_t slot = (digest >> 1) % slots;
        while (seen[slot] != 0 && seen[slot] != digest) {
            slot = (slot + 1) % slots;
        }
        items += seen[slot] == 0 ? batch_case(batch, i).items : 0;
        seen[slot] = digest;
    }
    free(seen);
    return items;
}

const void *batch_expected(const struct batch *batch) {
    const void *answers = layout_section(batch, 2);
    return batch->problem->kind->answer_place != NULL && answers != batch->bytes ? answers : NULL;
}
