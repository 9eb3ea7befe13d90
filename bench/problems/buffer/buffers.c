// Batches of buffers: how bench lays them out for a worker to fill, and calls a user's function.
#include "bench/problems/buffer/buffers.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    // As for grids: more than a branch predictor can learn, and two cases for two threads.
    BATCH_BYTES = 1 << 21,
    MAX_PAIRED_BYTES = 1 << 24,
    // Fewer than of the built-in problems, since a small case of a user's may still take long.
    MAX_DEFAULT_CASES = 1 << 12,
};

// No machine has this much, and sums below it cannot overflow.
#define MAX_BYTES ((uint64_t)1 << 60)

static struct layout_buffers *directory_of(const struct batch_builder *builder) {
    return (struct layout_buffers *)(builder->bytes + builder->header.offsets[0]);
}

static struct case_view buffers_view(const struct problem *problem,
                                     const struct layout_buffers *entry) {
    return (struct case_view){.recipe = {problem->shapes->items[entry->shape].name, entry->n,
                                         entry->m, 1, entry->seed, .density = entry->density},
                              .index = entry->index,
                              .items = entry->items};
}

static struct phrase describe(const struct case_view *view) {
    const struct recipe *recipe = &view->recipe;
    struct phrase text = phrase_of("n = %" PRIu64, recipe->n);
    if (recipe->m != 0) {
        phrase_add(&text, ", m = %" PRIu64, recipe->m);
    }
    if (strcmp(recipe->shape, "default") != 0) {
        phrase_add(&text, ", shape %s", recipe->shape);
    }
    if (!isnan(recipe->density)) {
        phrase_add(&text, ", density %g", recipe->density);
    }
    return text;
}

// The problem's own code is at fault, and no contestant.
static bool blame(const struct batch_builder *builder, size_t index, const char *culprit,
                  const char *fault, struct failure *failure) {
    struct case_view view = buffers_view(builder->problem, directory_of(builder) + index);
    return fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s failed at %s: %s",
                     builder->problem->source, culprit, describe(&view).text, fault);
}

static bool fill(struct batch_builder *builder, enum fill_step step, struct failure *failure) {
    struct user_problem *user = user_problem_of(builder->problem);
    uint64_t *progress = (uint64_t *)(builder->bytes + LAYOUT_PROGRESS_OFFSET);
    memcpy(builder->bytes, &builder->header, sizeof builder->header);
    AUTO(buffer) fault = {0};
    bool filled =
        user->fill(user, step, builder->descriptor, builder->header.cases, &fault, failure);
    if (filled && fault.length > 0) {
        struct phrase reference = phrase_of("the reference (%s)", user->problem.reference);
        const char *const culprits[FILL_STEPS] = {"sizes()", "the generator", reference.text};
        filled = blame(builder, clamp(*progress, 0, builder->header.cases - 1), culprits[step],
                       fault.data, failure);
    }
    *progress = 0;
    return filled;
}

// Gives each buffer its place, once the sizes are known.
static bool place_buffers(struct batch_builder *builder, struct failure *failure) {
    struct layout_buffers *directory = directory_of(builder);
    size_t inputs_end = builder->header.offsets[1] = layout_align(builder->size), outputs_end = 0;
    double needed = (double)inputs_end, items = 0;

    for (size_t i = 0; i < builder->header.cases; i++) {
        struct layout_buffers *entry = &directory[i];
        items += (double)entry->items;
        if (entry->input_size > MAX_BYTES || entry->output_size > MAX_BYTES ||
            items > (double)MAX_BYTES) {
            return blame(builder, i, "sizes()",
                         "it gave a size above 2^60, as if one had overflowed", failure);
        }
        if (entry->output_size == 0 || entry->items == 0) {
            return blame(builder, i, "sizes()",
                         entry->items == 0
                             ? "it gave 0 items"
                             : "it gave an output of 0 bytes, which leaves nothing to verify",
                         failure);
        }
        entry->input_offset = inputs_end;
        entry->output_offset = outputs_end;
        inputs_end = layout_align(inputs_end + entry->input_size);
        outputs_end = buffers_output_end(entry);
        // Outputs are held five times: here, as expected and as given, on a sheet and in a worker.
        needed += (double)(inputs_end - entry->input_offset) +
                  5 * (double)(outputs_end - entry->output_offset);
    }
    builder->header.offsets[2] = inputs_end;
    uint64_t limit = MIN(builder->memory_limit, user_problem_of(builder->problem)->memory_limit);
    return memory_admits(needed, limit, "the workload, by its sizes(),", failure) &&
           builder_grow(builder, inputs_end + outputs_end, failure);
}

static bool add_directory(struct batch_builder *builder, const struct case_view *cases,
                          size_t count, struct failure *failure) {
    const struct gen_shapes *shapes = builder->problem->shapes;
    struct layout_buffers *directory =
        builder_add_section(builder, 0, count, sizeof *directory, failure);
    for (size_t i = 0; directory != NULL && i < count; i++) {
        const struct recipe *recipe = &cases[i].recipe;
        uint64_t shape = (uint64_t)(gen_shape_find(shapes, recipe->shape) - shapes->items);
        directory[i] = (struct layout_buffers){recipe->n, recipe->m,    recipe->density,
                                               shape,     recipe->seed, .index = cases[i].index};
    }
    return directory != NULL && fill(builder, FILL_SIZES, failure);
}

// Cases that come from another batch have their bytes, and the others only their recipes.
static bool add_inputs(struct batch_builder *builder, const struct case_view *cases,
                       struct failure *failure) {
    const struct layout_buffers *directory = directory_of(builder);
    if (cases->bytes == NULL) {
        return cases->recipe.input != NULL ? slices_read(builder, cases, directory, failure)
                                           : fill(builder, FILL_INPUTS, failure);
    }
    for (size_t i = 0; i < builder->header.cases; i++) {
        memcpy(builder->bytes + directory[i].input_offset, cases[i].bytes,
               MIN(cases[i].size, directory[i].input_size));
    }
    return true;
}

static bool buffers_pack(struct batch_builder *builder, const struct case_view *cases, size_t count,
                         struct failure *failure) {
    return add_directory(builder, cases, count, failure) && place_buffers(builder, failure) &&
           add_inputs(builder, cases, failure) && fill(builder, FILL_EXPECTED, failure);
}

bool buffers_measure(const struct problem *problem, const struct case_view *view, kr_sizes *sizes,
                     struct failure *failure) {
    struct batch_builder builder;
    bool measured = builder_open(&builder, problem, UINT64_MAX, failure) &&
                    add_directory(&builder, view, 1, failure);
    if (measured) {
        const struct layout_buffers *entry = directory_of(&builder);
        *sizes = (kr_sizes){entry->input_size, entry->output_size, entry->items};
    }
    builder_finish(&builder, false, &(struct batch){0}, failure);
    return measured;
}

static bool buffers_check_layout(struct batch *batch) {
    if (!layout_has_section(batch, 0, sizeof(struct layout_buffers))) {
        return false;
    }
    size_t outputs_end = 0;
    for (size_t i = 0; i < batch->cases; i++) {
        const struct layout_buffers *entry = buffers_at(batch, i);
        if (!layout_holds(batch, entry->input_offset, entry->input_size) ||
            entry->output_offset != outputs_end || entry->output_size > MAX_BYTES ||
            outputs_end > MAX_BYTES) {
            return false;
        }
        outputs_end = buffers_output_end(entry);
        batch->items += entry->items;
    }
    uint64_t expected = ((const struct layout_header *)batch->bytes)->offsets[2];
    return layout_holds(batch, expected, outputs_end);
}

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
    view.bytes = (const uint8_t *)batch->bytes + entry->input_offset;
    view.size = entry->input_size;
    return view;
}

static void add_to_digest(const struct case_view *view, XXH3_state_t *digest) {
    const struct recipe *recipe = &view->recipe;
    const uint64_t sizes[3] = {recipe->n, recipe->m != 0 ? recipe->m : recipe->n, view->size};
    XXH3_64bits_update(digest, sizes, sizeof sizes);
    XXH3_64bits_update(digest, view->bytes, view->size);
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

static struct answer_place answer_place(const struct batch *batch, size_t index) {
    const struct layout_buffers *entry = buffers_at(batch, index);
    return (struct answer_place){entry->output_offset, entry->output_size};
}

// Most integers would be absurdly small or large as floats.
static bool is_likely_real(double value) {
    return fabs(value) > 1e-15 && fabs(value) < 1e15;
}

// The type of an output is not known, so the word that holds the byte is read in each likely way.
static struct phrase describe_answer(const uint8_t *answer, size_t size, size_t byte) {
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
        return phrase_of("nothing at byte %zu of %zu, which it left unwritten", start, size);
    }
    struct phrase text =
        phrase_of("0x%0*" PRIx32 " (int %" PRId32, 2 * (int)length, (uint32_t)integer, integer);
    if (is_likely_real(single) || (isnan(single) && integer % (1 << 22) == 0)) {
        phrase_add(&text, ", float %.9g", single);
    }
    if (is_likely_real(wide)) {
        phrase_add(&text, ", part of double %.17g", wide);
    }
    return phrase_of("%s) at byte %zu of %zu", text.text, start, size);
}

// Buffers have neither a text form nor a picture.
const struct case_kind buffer_kind = {
    .layout = LAYOUT_BUFFERS,
    .complete = complete_recipe,
    .pack = buffers_pack,
    .check_layout = buffers_check_layout,
    .view = view_at,
    .digest = add_to_digest,
    .describe = describe,
    .miniature = miniature,
    .solve = solve,
    .answer_place = answer_place,
    .describe_answer = describe_answer,
    .hunt = &buffers_hunt,
};
