// Everything that `run`, `check`, `report`, `compare` and `gate` write: the table, CSV, JSON,
// JUnit, Markdown and HTML. Open first, so that a bad path fails before any measuring.
#pragma once

#include "bench/cli/options/options.h"
#include "bench/engine/request.h"
#include "bench/results/comparison.h"

#include <stdio.h>

enum outputs_use {
    OUTPUTS_RUN,        // a report; its CSV goes under ./results/runs/ unless told otherwise
    OUTPUTS_REPORT,     // stored reports or comparisons
    OUTPUTS_COMPARISON, // for `compare` and `gate`
    OUTPUTS_GRADEBOOK,  // for `check`
};

struct outputs;

// NULL on failure. No existing file is changed yet. `options` is borrowed.
struct outputs *outputs_open(const struct options *options, enum outputs_use use,
                             struct failure *failure);

// For `run`, after each workload: has the report's new rows in the CSV within a second, so that
// they outlive kill -9. Rows must not change once saved. After a failure, stop measuring and still
// call outputs_write_report.
bool outputs_save(struct outputs *outputs, const struct report *report, struct failure *failure);
// For `run`: keeps a picture of a workload that was read from a file, if an output will show it.
// Generated workloads are pictured from their rows.
void outputs_picture(struct outputs *outputs, const struct batch *batch);

// Each writes the table and every output, and goes on to the others when one fails. Call one of
// them, once; also after a stop signal. A report without rows changes no file.
void outputs_write_report(struct outputs *outputs, const struct report *report,
                          struct failure *failure);
// For a shard without a workload: a CSV or JSON that was asked for by name is written without
// rows, so that the merge finds every shard's file, and no stale one.
void outputs_write_empty(struct outputs *outputs, struct failure *failure);
// The table ends with comparison_outcome's sentence.
void outputs_write_comparison(struct outputs *outputs, const struct comparison *comparison,
                              struct failure *failure);
void outputs_write_gradebook(struct outputs *outputs, const struct gradebook *book,
                             struct failure *failure);

// Where text for people goes: standard output, unless an output has taken that.
FILE *outputs_stream(const struct outputs *outputs);

// Removes what was opened but not written. Takes NULL.
void outputs_close(struct outputs *outputs);

// Keeps every command from overwriting a user's file.

// Fails if two outputs are one file, or if one is an input: a file that an operand or an option
// names, or bench itself. With `merges`, an output that keeps every row may replace an operand.
bool paths_check(const struct options *options, bool merges, struct failure *failure);

// Messages on standard error, as "bench: note: ...". They may hold users' text and several lines,
// and need no final newline: control characters other than newlines are made visible.
void message_print(const char *label, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define message_note(...) message_print("note: ", __VA_ARGS__)
#define message_warning(...) message_print("warning: ", __VA_ARGS__)
#define message_error(...) message_print("", __VA_ARGS__)

// One note for each line of `lines`, which may be empty.
void message_notes(const char *lines);

// Shows the engine's progress and notes on standard error, from any thread. The bar appears only on
// a terminal, and reckons the time left from this call.
const struct observer *progress_start(void);
// Takes the bar off the screen: call it before printing to standard output. A later step redraws
// it.
void progress_clear(void);

// Whether `stream` is a terminal that shows colour, and NO_COLOR is not set.
bool stream_takes_colour(FILE *stream);

// Prints the results of `check` as they come. The listener borrows both.
struct check_listener check_printer_start(const struct options *given, FILE *stream);
