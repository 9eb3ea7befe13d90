// Small grids that wait until a kernel can take many of one size at once.
#pragma once

#include "bench/problems/stream.h"
#include "gen/text/reader.h"

// Starts as {solver}.
struct grid_queue {
    const struct stream_solver *solver;
    struct queue_memory *memory; // taken for the first grid
    size_t count, used;          // grids, and the bytes of their cells
};

// Whether the grid, of which this is the first band, is one for the queue.
bool grid_queue_takes(const struct grid_queue *queue, const struct text_band *band);
// Copies the grid, after a flush if there is no room.
bool grid_queue_add(struct grid_queue *queue, const struct text_band *band,
                    struct failure *failure);
// Forgets the grid that was added last.
void grid_queue_drop_last(struct grid_queue *queue);
// Writes the answers of all that wait, in the order in which they came.
bool grid_queue_flush(struct grid_queue *queue, struct failure *failure);
void grid_queue_free(struct grid_queue *queue);
