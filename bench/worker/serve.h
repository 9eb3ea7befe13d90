// The worker's side: `bench` started again, to run kernels for the process that started it.
#pragma once

#include <stdbool.h>

// main asks this first, before it parses options or handles signals...
bool worker_is_wanted(int argc, char **argv);
// ...and if so returns this, the exit code.
int worker_serve(int argc, char **argv);
