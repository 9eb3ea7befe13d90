// The batches of a task, and the task itself.
#include "bench/problems/text/text.h"

#include "bench/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Each case costs several processes.
enum { DEFAULT_CASES = 4, DEFAULT_N = 1000 };

static bool complete_recipe(const struct problem *problem, struct recipe complete[MAX_RECIPES],
                            struct failure *failure) {
    (void)problem, (void)failure;
    complete[0].batch = complete[0].batch != 0 ? complete[0].batch : DEFAULT_CASES;
    return true;
}

static bool lay_out(struct batch_builder *builder, const struct case_view *cases, size_t count,
                    struct failure *failure) {
    struct layout_text *entries = builder_add_section(builder, 0, count, sizeof *entries, failure);
    if (entries == NULL) {
        return false;
    }
    size_t inputs = layout_align(builder->size), end = inputs, answers_end = 0;
    bool has_answers = true;
    for (size_t i = 0; i < count; i++) {
        entries[i] = (struct layout_text){cases[i].recipe.n,
                                          cases[i].recipe.seed,
                                          {end, cases[i].size},
                                          {answers_end, cases[i].answer_size}};
        end += cases[i].size;
        answers_end += cases[i].answer_size + 1; // with a NUL
        has_answers &= cases[i].answer != NULL;
    }
    size_t answers = layout_align(end);
    builder->header.offsets[1] = inputs;
    builder->header.offsets[2] = has_answers ? answers : 0;
    if (!builder_grow(builder, answers + layout_align(answers_end), failure)) {
        return false;
    }
    for (size_t i = 0; i < count; inputs += cases[i].size, answers += cases[i++].answer_size + 1) {
        memcpy(builder->bytes + inputs, cases[i].bytes, cases[i].size);
        if (has_answers) {
            memcpy(builder->bytes + answers, cases[i].answer, cases[i].answer_size);
        }
    }
    return true;
}

static bool pack(struct batch_builder *builder, const struct case_view *cases, size_t count,
                 struct failure *failure) {
    if (cases[0].bytes != NULL) {
        return lay_out(builder, cases, count, failure);
    }
    const struct text_task *task = task_of(builder->problem);
    struct text_case *made = xcalloc(count, sizeof *made);
    struct case_view *views = xcalloc(count, sizeof *views);
    bool ok = true;
    double bytes = 0;
    for (size_t i = 0; ok && i < count; i++) {
        // A reference that has run out of time is not asked again.
        ok = text_generate(task, &cases[i], &made[i], failure) &&
             ((i > 0 && !made[i - 1].has_answer) || text_answer(task, &made[i], failure));
        views[i] = text_view(&made[i]);
        bytes += (double)(views[i].size + views[i].answer_size);
        ok = ok && memory_admits(bytes, builder->memory_limit, "the batch", failure);
    }
    ok = ok && lay_out(builder, views, count, failure);
    for (size_t i = 0; i < count; i++) {
        text_free(&made[i]);
    }
    free(made);
    free(views);
    return ok;
}

static bool load(struct batch_builder *builder, const char *path, struct failure *failure) {
    struct text_case made = {0};
    bool ok =
        text_load(path, &made, failure) && text_answer(task_of(builder->problem), &made, failure);
    struct case_view view = text_view(&made);
    ok = ok && lay_out(builder, &view, 1, failure);
    text_free(&made);
    return ok;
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

static void add_to_digest(const struct case_view *view, struct digest *digest) {
    const uint64_t size = view->size;
    digest_add(digest, &size, sizeof size);
    digest_add(digest, view->bytes, view->size);
}

static void write_input(const struct case_view *view, struct buffer *text) {
    buffer_append(text, view->bytes, view->size);
}

void text_describe(const struct case_view *view, struct buffer *text) {
    if (view->recipe.n != 0) {
        buffer_printf(text, "n = %" PRIu64 ", seed %" PRIu64, view->recipe.n, view->recipe.seed);
    } else {
        buffer_puts(text, units_bytes((double)view->size).text);
    }
}

static void describe_answer(const uint8_t *answer, size_t size, size_t byte, struct buffer *text) {
    tokens_quote((struct tokens){(const char *)answer + byte, (const char *)answer + size}, text);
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
    .minimize = text_minimize,
};

void task_init(struct text_task *task) {
    static const struct gen_shape shape = {.name = "default", .summary = "what --gen prints"};
    static const struct gen_shapes shapes = {.shapes = &shape, .count = 1};
    const struct bounds any = {.min_side = 1, .max_side = KR_MAX_PILE};
    task->problem = (struct problem){.name = "task",
                                     .source = "task",
                                     .item_name = "byte",
                                     .reference = TASK_REFERENCE_NAME,
                                     .reference_command = task->programs.reference,
                                     .shapes = &shapes,
                                     .kind = &text_kind,
                                     .has_text = true,
                                     .is_hunted_by_size = true,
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
