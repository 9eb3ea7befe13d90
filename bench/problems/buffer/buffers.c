// The size and defaults of a case of buffers, and how a user's function is called on a batch.
#include "bench/problems/buffer/buffers.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    // As for grids: more than a branch predictor can learn, and two cases for two threads.
    BATCH_BYTES = 1 << 21,
    MAX_PAIRED_BYTES = 1 << 24,
    // Fewer than of the built-in problems, since a small case of a user's may still take long.
    MAX_DEFAULT_CASES = 1 << 12,
};

static bool complete_recipe(const struct problem *problem, struct recipe complete[MAX_RECIPES],
                            struct failure *failure) {
    struct recipe *recipe = &complete[0];
    kr_sizes sizes;
    if (recipe->input != NULL) {
        return slices_complete(problem, recipe, failure);
    }
    if (recipe->batch == 0 &&
        buffers_measure(problem, &(struct case_view){.recipe = *recipe}, &sizes, failure)) {
        double weight =
            fmax(1, fmax((double)sizes.input + (double)sizes.output, (double)sizes.items));
        recipe->batch =
            weight > (double)MAX_PAIRED_BYTES
                ? 1
                : clamp((uint64_t)((double)BATCH_BYTES / weight) / 2 * 2, 2, MAX_DEFAULT_CASES);
    }
    return recipe->batch != 0;
}

static struct case_view view_at(const struct batch *batch, size_t index) {
    const struct layout_buffers *entry = buffers_at(batch, index);
    struct case_view view = buffers_view(batch->problem, entry);
    view.items = entry->items;
    view.bytes = (const uint8_t *)batch->bytes + entry->input_offset;
    view.size = entry->input_size;
    return view;
}

static void add_to_digest(const struct case_view *view, struct digest *digest) {
    const struct recipe *recipe = &view->recipe;
    const uint64_t sizes[3] = {recipe->n, recipe->m != 0 ? recipe->m : recipe->n, view->size};
    digest_add(digest, sizes, sizeof sizes);
    digest_add(digest, view->bytes, view->size);
}

void buffers_describe(const struct case_view *view, struct buffer *text) {
    const struct recipe *recipe = &view->recipe;
    buffer_printf(text, "n = %" PRIu64, recipe->n);
    if (recipe->m != 0) {
        buffer_printf(text, ", m = %" PRIu64, recipe->m);
    }
    if (strcmp(recipe->shape, "default") != 0) {
        buffer_printf(text, ", shape %s", recipe->shape);
    }
    if (!isnan(recipe->density)) {
        buffer_printf(text, ", density %g", recipe->density);
    }
}

static struct owned_case miniature(const struct case_view *view, double share) {
    struct owned_case small = {.view.recipe = view->recipe};
    small.view.recipe.n = part_of(view->recipe.n, share);
    return small;
}

static kr_status solve(const struct solver *solver, const kr_context *context,
                       const struct batch *batch, struct span span, void *answers) {
    (void)context;
    kr_status (*user)(const kr_case *) = (kr_status(*)(const kr_case *))solver->user_function;
    const struct layout_buffers *entry = buffers_at(batch, span.first), *end = entry + span.count;
    kr_status status = KR_OK;
    for (; status == KR_OK && entry < end; entry++) {
        kr_case one = buffers_case(batch->bytes, entry, answers);
        status = user(&one);
    }
    return status;
}

// In one sweep, padding included: a call for each small input would be no floor.
static uint8_t read_floor(const struct batch *batch, struct span span) {
    if (span.count == 0) {
        return 0;
    }
    const struct layout_buffers *first = buffers_at(batch, span.first),
                                *last = first + span.count - 1;
    return kr_read_floor((const uint8_t *)batch->bytes + first->input_offset,
                         last->input_offset + last->input_size - first->input_offset);
}

static struct answer_place answer_place(const struct batch *batch, size_t index) {
    const struct layout_buffers *entry = buffers_at(batch, index);
    return (struct answer_place){entry->output_offset, entry->output_size};
}

// Most integers would be absurdly small or large as floats.
static bool is_likely_real(double value) {
    return fabs(value) > 1e-15 && fabs(value) < 1e15;
}

// The type of an output is not known, so the word that holds the byte is read in each likely way.
static void describe_answer(const uint8_t *answer, size_t size, size_t byte, struct buffer *text) {
    size_t start = size % sizeof(int32_t) == 0 ? byte - byte % sizeof(int32_t) : byte;
    size_t length = size % sizeof(int32_t) == 0 ? sizeof(int32_t) : 1;
    int32_t integer = 0;
    float single = 0;
    double wide = 0;
    memcpy(&integer, answer + start, length);
    memcpy(&single, &integer, sizeof single);
    if (size % sizeof wide == 0) {
        memcpy(&wide, answer + byte - byte % sizeof wide, sizeof wide);
    }
    if ((uint32_t)integer == OUTPUT_POISON * UINT32_C(0x01010101)) {
        buffer_printf(text, "nothing at byte %zu of %zu, which it left unwritten", start, size);
        return;
    }
    buffer_printf(text, "0x%0*" PRIx32 " (int %" PRId32, 2 * (int)length, (uint32_t)integer,
                  integer);
    if (is_likely_real(single) || (isnan(single) && integer % (1 << 22) == 0)) {
        buffer_printf(text, ", float %.9g", single);
    }
    if (is_likely_real(wide)) {
        buffer_printf(text, ", part of double %.17g", wide);
    }
    buffer_printf(text, ") at byte %zu of %zu", start, size);
}

// Buffers have neither a text form nor a picture.
const struct case_kind buffer_kind = {
    .layout = LAYOUT_BUFFERS,
    .complete = complete_recipe,
    .pack = buffers_pack,
    .check_layout = buffers_check_layout,
    .view = view_at,
    .digest = add_to_digest,
    .describe = buffers_describe,
    .miniature = miniature,
    .solve = solve,
    .read_floor = read_floor,
    .answer_place = answer_place,
    .describe_answer = describe_answer,
    .hunt = &buffers_hunt,
    .minimize = buffers_minimize,
};
