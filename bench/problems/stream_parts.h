// What the kinds of case build their streams from.
#pragma once

#include "bench/problems/recipe.h"
#include "bench/problems/stream.h"

// Writes the cases of a piece to `text`, and returns the end. `cells` has room for its rows.
typedef char *piece_writer(const struct generator *generator, struct gen_piece piece,
                           uint8_t *cells, char *text);

bool stream_pieces(struct generator generator, struct gen_cut cut, size_t cols,
                   piece_writer *write_piece, int threads, struct sink sink,
                   struct failure *failure);

// Turns a kernel's status into a failure.
bool stream_check_status(const struct stream_solver *solver, kr_status status,
                         struct failure *failure);
// Refuses a case for which the variant would pass the memory limit.
bool stream_admits(const struct stream_solver *solver, kr_extent extent, struct failure *failure);
