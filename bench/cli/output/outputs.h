// Everything that `run`, `check`, `report`, `compare` and `gate` write: the table, CSV, JSON,
// JUnit, Markdown and HTML. Open first, so that a bad path fails before any measuring.
#pragma once

#include "bench/cli/options/options.h"
#include "bench/os/output_file.h"
#include "bench/render/render.h"

#include <stdio.h>

// What a command has to write: one of these.
struct results {
    const struct report *report;
    const struct comparison *comparison;
    const struct gradebook *gradebook;
};

struct outputs;

// NULL on failure. No existing file is changed yet. `options` is borrowed. The CSV of `run` goes
// under ./results/runs/ unless told otherwise.
struct outputs *outputs_open(const struct options *options, struct failure *failure);

// Listens to `run` after each workload: has the report's new rows in the CSV within a second, so
// that they outlive kill -9. Rows must not change once saved. After a failure, stop measuring and
// still call outputs_write.
bool outputs_save(void *state, const struct workload *workload, const struct batch *batch,
                  const struct report *report, struct failure *failure);

// Writes the table and every output, and goes on to the others when one fails. Call it once; also
// after a stop signal. A report or a gradebook without rows changes no file.
void outputs_write(struct outputs *outputs, struct results results, struct failure *failure);
// For a shard without a workload: a CSV or JSON that was asked for by name is written without
// rows, so that the merge finds every shard's file, and no stale one.
void outputs_write_empty(struct outputs *outputs, struct failure *failure);

// Where text for people goes: standard output, unless an output has taken that.
FILE *outputs_stream(const struct outputs *outputs);

// Removes what was opened but not written. Takes NULL.
void outputs_close(struct outputs *outputs);

// Keeps every command from overwriting a user's file.

// Fails if two outputs are one file, or if one is an input: a file that an operand or an option
// names, or bench itself. For `report`, an output that keeps every row may replace an operand.
bool paths_check(const struct options *options, struct failure *failure);

// Messages on standard error, as "bench: note: ...". They may hold users' text and several lines,
// and need no final newline: control characters other than newlines are made visible.
void message_print(const char *label, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define message_note(...) message_print("note: ", __VA_ARGS__)
#define message_warning(...) message_print("warning: ", __VA_ARGS__)
#define message_error(...) message_print("", __VA_ARGS__)

// Shows the engine's progress and notes on standard error, from any thread. The bar appears only on
// a terminal, and reckons the time left from this call.
const struct observer *progress_start(void);
// Takes the bar off the screen until the next step. Call it before printing to standard output.
void progress_clear(void);

// Whether `stream` is a terminal that shows colour, and NO_COLOR is not set.
bool stream_takes_colour(FILE *stream);

// The parts of outputs.c that have files of their own.

// Keeps a file up to date with a growing text, and replaces it at most once a second. A call of
// exit saves the text too. There is one such file at a time, which is borrowed until
// autosave_finish. False once a save has failed.
bool autosave_add(struct output_file *file, const struct buffer *more, struct failure *failure);
// Saves what is left, if it can.
void autosave_finish(void);

void previews_keep(const struct batch *batch);
// Finds a kept picture, or else generates one from the row's recipe.
bool previews_find(void *unused, const struct row *row, struct preview *preview);
