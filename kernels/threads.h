// The threads that stripes run on.
#pragma once

#include "kernels/context.h"

// Runs the job once for each of `count` stripes, on as many threads, and waits for them all.
void kr_run_stripes(const kr_context *context, kr_stripe_job *job, void *shared, size_t count);

// The same without OpenMP, whose threads are lost in a fork and which ends the program if one
// cannot start. These live for one call, and the caller does the stripes of any that the system
// refuses.
void kr_run_on_new_threads(kr_stripe_job *job, void *shared, size_t count);
