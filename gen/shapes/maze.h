#pragma once

#include "gen/generator.h"

enum { LAND = 0, FOREST = 1 };

void gen_maze_band(const struct gen_case *grid, const struct gen_band *band);
