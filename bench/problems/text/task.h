// A problem made of programs, as a judge's task is. Its cases and answers are bytes, which come
// from a generator and a reference or from files.
#pragma once

#include "bench/os/files.h"
#include "bench/problems/answers.h"

// The most bytes in an input or an output.
enum { TASK_TEXT_LIMIT = 256 << 20 };

// What the expected answers are said to come from, and the name of the reference's row.
#define TASK_REFERENCE_NAME "reference"

// The commands are shell text, and any may be NULL.
struct task_programs {
    const char *generator, *reference, *checker;
    double tolerance; // NAN if tokens must be equal
};

struct text_task {
    struct problem problem;        // first, so that task_of can find the rest
    struct task_programs asked;    // as the user gave them
    struct task_programs programs; // as they are run
    double seconds;                // the contestants' time limit
    bool needs_answers;            // if not, a batch may be made without them
};

// Sets `problem` from the other members.
void task_init(struct text_task *task);
// NULL for any other problem, and for NULL.
const struct text_task *task_of(const struct problem *problem);

// The path with another ending, such as ".ans", if that file exists; or else "".
struct path stored_sibling(const char *path, const char *ending);
// Removes the UTF-8 byte-order mark and the CRs of line ends from a stored case, if it is text.
void stored_text_clean(struct buffer *file);

// answers_read_output for a task: by token, or through the checker.
bool task_judge(const struct batch *batch, size_t index, const struct buffer *output,
                struct answers *answers, struct buffer *complaint, struct failure *failure);
