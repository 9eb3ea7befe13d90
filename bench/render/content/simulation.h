// What --explain adds to timed rows: Valgrind's counts for each item, and how they differ.
#pragma once

#include "bench/render/document/document.h"
#include "bench/render/races/race.h"

// Opens the part of a row's detail that names the instruction set, if that is not the row's own.
#define SIMULATED_ON "simulated on "

bool point_is_simulated(const struct sweep_point *point);
// A heading, a table and sentences; or nothing, unless the point is simulated. `place` may be
// empty.
void write_simulation(const struct document *document, const struct race *race,
                      const struct sweep_point *point, const char *place);
