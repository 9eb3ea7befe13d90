#include "bench/cli/commands/commands.h"
#include "bench/cli/output/outputs.h"
#include "bench/os/stop.h"

enum outcome command_check(const struct options *options, struct failure *failure) {
    if (!stop_catch_signals(failure)) {
        return failure->outcome;
    }
    struct outputs *outputs = outputs_open(options, OUTPUTS_GRADEBOOK, failure);
    if (outputs == NULL) {
        return failure->outcome;
    }
    struct request request = options_request(options, progress_start());
    struct check_listener listener = check_printer_start(options, outputs_stream(outputs));
    struct gradebook book = {0};
    enum outcome outcome = check_run(&request, &options->check, &listener, &book, failure);
    // A check that has graded nobody changes no file.
    if (book.count > 0) {
        outputs_write_gradebook(outputs, &book, failure);
    }
    gradebook_free(&book);
    outputs_close(outputs);
    return outcome;
}
