// The batches of a task, and the task itself.
#include "bench/problems/text/text.h"

#include <inttypes.h>
#include <math.h>

// Each case costs several processes.
enum { DEFAULT_CASES = 4, DEFAULT_N = 1000 };

static bool complete_recipe(const struct problem *problem, struct recipe complete[MAX_RECIPES],
                            struct failure *failure) {
    (void)problem, (void)failure;
    complete[0].batch = complete[0].batch != 0 ? complete[0].batch : DEFAULT_CASES;
    return true;
}

// Its answer, with a NUL, waits in `answers` until all inputs are placed.
static bool add_case(struct batch_builder *builder, const struct case_view *view,
                     struct buffer *answers, struct failure *failure) {
    const struct layout_text entry = {view->recipe.n,
                                      view->recipe.seed,
                                      {builder->size, view->size},
                                      {answers->length, view->answer_size}};
    buffer_append(answers, view->answer != NULL ? view->answer : (const void *)"",
                  view->answer_size);
    buffer_putc(answers, '\0');
    return builder_append(builder, builder->size, view->bytes, view->size, failure) &&
           builder_add_record(builder, &entry, sizeof entry, failure) &&
           memory_admits((double)(builder->size + answers->length), builder->memory_limit,
                         "the batch", failure);
}

static bool pack(struct batch_builder *builder, const struct case_view *cases, size_t count,
                 struct failure *failure) {
    const struct text_task *task = task_of(builder->problem);
    AUTO(buffer) answers = {0};
    bool ok = true, has_answers = true;
    for (size_t i = 0; ok && i < count; i++) {
        AUTO(text_case) made = {0};
        // A reference that has run out of time is not asked again.
        ok = cases[i].bytes != NULL || (text_generate(task, &cases[i], &made, failure) &&
                                        (!has_answers || text_answer(task, &made, failure)));
        struct case_view view = cases[i].bytes != NULL ? cases[i] : text_view(&made);
        has_answers &= view.answer != NULL;
        ok = ok && add_case(builder, &view, &answers, failure);
    }
    size_t offset = layout_align(builder->size);
    builder->header.offsets[2] = has_answers ? offset : 0;
    return ok && builder_append(builder, offset, answers.data, answers.length, failure) &&
           builder_place_records(builder, failure);
}

static bool load(struct batch_builder *builder, const char *path, struct failure *failure) {
    AUTO(text_case) made = {0};
    bool ok =
        text_load(path, &made, failure) && text_answer(task_of(builder->problem), &made, failure);
    struct case_view view = text_view(&made);
    builder->memory_limit = UINT64_MAX; // TASK_TEXT_LIMIT has bounded the files
    return ok && pack(builder, &view, 1, failure);
}

static const struct layout_text *entry_at(const struct batch *batch, size_t index) {
    return (const struct layout_text *)layout_section(batch, 0) + index;
}

// This process made the batch, so its layout needs no check. An empty input counts as an item.
static bool check_layout(struct batch *batch) {
    for (size_t i = 0; i < batch->cases; i++) {
        batch->items += clamp(entry_at(batch, i)->input.size, 1, UINT64_MAX);
    }
    return true;
}

static struct answer_place answer_place(const struct batch *batch, size_t index) {
    return entry_at(batch, index)->answer;
}

static struct case_view view_at(const struct batch *batch, size_t index) {
    const struct layout_text *entry = entry_at(batch, index);
    const uint8_t *answers = batch_expected(batch);
    return (struct case_view){.items = clamp(entry->input.size, 1, UINT64_MAX),
                              .recipe = {.n = entry->n, .seed = entry->seed},
                              .bytes = (const uint8_t *)batch->bytes + entry->input.offset,
                              .size = entry->input.size,
                              .answer = answers != NULL ? answers + entry->answer.offset : NULL,
                              .answer_size = entry->answer.size};
}

static void add_to_digest(const struct case_view *view, XXH3_state_t *digest) {
    const uint64_t size = view->size;
    XXH3_64bits_update(digest, &size, sizeof size);
    XXH3_64bits_update(digest, view->bytes, view->size);
}

static void write_input(const struct case_view *view, struct buffer *text) {
    buffer_append(text, view->bytes, view->size);
}

struct phrase text_describe(const struct case_view *view) {
    return view->recipe.n != 0
               ? phrase_of("n = %" PRIu64 ", seed %" PRIu64, view->recipe.n, view->recipe.seed)
               : phrase_of("%s", units_bytes((double)view->size).text);
}

static struct phrase describe_answer(const uint8_t *answer, size_t size, size_t byte) {
    return tokens_quote((struct tokens){(const char *)answer + byte, (const char *)answer + size});
}

// No kernel solves a text, and it has no picture.
static const struct case_kind text_kind = {
    .layout = LAYOUT_TEXTS,
    .complete = complete_recipe,
    .load = load,
    .pack = pack,
    .check_layout = check_layout,
    .view = view_at,
    .digest = add_to_digest,
    .write = write_input,
    .describe = text_describe,
    .answer_place = answer_place,
    .describe_answer = describe_answer,
    .judge = task_judge,
    .hunt = &text_hunt,
};

void task_init(struct text_task *task) {
    static const struct gen_shape shape = {.name = "default", .summary = "what --gen prints"};
    static const struct gen_shapes shapes = {.items = &shape, .count = 1};
    const struct bounds any = {.min_side = 1, .max_side = KR_MAX_PILE};
    task->problem = (struct problem){.name = "task",
                                     .source = "task",
                                     .item_name = "byte",
                                     .reference = TASK_REFERENCE_NAME,
                                     .reference_command = task->programs.reference,
                                     .shapes = &shapes,
                                     .kind = &text_kind,
                                     .has_text = true,
                                     .has_tolerance = task->asked.checker != NULL ||
                                                      !isnan(task->asked.tolerance),
                                     .has_checker = task->asked.checker != NULL,
                                     .trusts_answer_files = task->asked.reference == NULL,
                                     .output_limit = TASK_TEXT_LIMIT,
                                     .default_n = DEFAULT_N,
                                     .accepted = any,
                                     .judge = any};
}

const struct text_task *task_of(const struct problem *problem) {
    return problem != NULL && problem->kind == &text_kind ? (const struct text_task *)problem
                                                          : NULL;
}
