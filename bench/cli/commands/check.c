#include "bench/cli/commands/commands.h"
#include "bench/os/stop.h"

enum outcome command_check(struct options *options, struct failure *failure) {
    if (!stop_catch_signals(failure)) {
        return failure->outcome;
    }
    struct outputs *outputs = outputs_open(options, failure);
    if (outputs == NULL) {
        return failure->outcome;
    }
    struct request request = options_request(options);
    struct check_listener listener = check_printer_start(options, outputs_stream(outputs));
    struct gradebook book = {0};
    enum outcome outcome = check_run(&request, &options->check, &listener, &book, failure);
    outputs_write(outputs, (struct results){.gradebook = &book}, failure);
    gradebook_free(&book);
    outputs_close(outputs);
    return outcome;
}
