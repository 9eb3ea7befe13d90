// What `bench check` prints.
#pragma once

#include "bench/cli/options/options.h"
#include "bench/cli/output/progress.h"

#include <stdio.h>

struct check_printer {
    const struct options *options;
    struct progress progress;
};

// Call this first.
void check_print_to(FILE *chosen);

// It borrows the printer.
struct check_listener check_printer_listener(struct check_printer *printer);

// A line that starts with a status. It may hold users' text.
void check_print_line(const char *status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
