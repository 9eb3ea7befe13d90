// Cases that are any bytes, each with its expected answer.
//
// A batch has a struct layout_text for each case at offsets[0], which places its input, and the
// expected answers from offsets[2], which is 0 if some are not known. No worker maps it.
#pragma once

#include "bench/os/process.h"
#include "bench/problems/kind.h"
#include "bench/problems/text/task.h"

struct layout_text {
    uint64_t n, seed; // 0 for a file
    struct answer_place input, answer;
};

// A case while it is being made. Starts as {0}.
struct text_case {
    uint64_t n, seed;
    const char *path; // or NULL if it was generated
    struct buffer input, answer;
    bool has_answer;
};

// Borrows from the case.
struct case_view text_view(const struct text_case *made);
void text_case_free(struct text_case *made);

// These three name the program or the file that is at fault.
// Runs the generator on the recipe's n, and on a seed made of the recipe's seed and the index.
bool text_generate(const struct text_task *task, const struct case_view *wanted,
                   struct text_case *made, struct failure *failure);
// Reads a file, and any answer beside it.
bool text_load(const char *path, struct text_case *made, struct failure *failure);
// Runs the reference, if there is one.
bool text_answer(const struct text_task *task, struct text_case *made, struct failure *failure);

// Runs one of the task's own programs. Free the result whatever is returned.
bool text_run(const struct text_task *task, const char *line, const struct buffer *input,
              struct process_result *result, struct failure *failure);
// Whether it has no control character but white space, in whatever encoding.
bool is_plain_text(const void *bytes, size_t size);

struct phrase text_describe(const struct case_view *view);

extern const struct hunt_source text_hunt;
