#include "bench/problems/grid/grid.h"

#include "gen/text/writer.h"

#include <string.h>

// A grid of up to MAX_SIDE x MAX_SIDE has an answer of 32 bits. The cells stay in a core's cache.
enum { MAX_SIDE = 64, SIZES = MAX_SIDE * MAX_SIDE, MAX_GRIDS = 16384, MAX_CELLS = 1 << 20 };

// Only the pages that a file needs are ever touched.
struct queue_memory {
    uint16_t sizes[MAX_GRIDS];  // in the order of arrival, as size_index gives them
    uint32_t places[MAX_GRIDS]; // of each grid among the sorted ones
    uint64_t answers[MAX_GRIDS];
    struct bucket {
        uint32_t count, next_place, next_cell;
    } buckets[SIZES];
    uint8_t arrived[MAX_CELLS], sorted[MAX_CELLS];
    char text[MAX_GRIDS * TEXT_LINE_BYTES];
};

static uint16_t size_index(const struct text_band *band) {
    return (uint16_t)((band->rows - 1) * MAX_SIDE + band->cols - 1);
}

static kr_grids grids_of_size(size_t size) {
    size_t rows = size / MAX_SIDE + 1, cols = size % MAX_SIDE + 1;
    return (kr_grids){.rows = rows, .cols = cols, .pitch = rows * cols};
}

bool grid_queue_takes(const struct grid_queue *queue, const struct text_band *band) {
    return queue->solver->many_at_once != NULL && band->last && band->rows <= MAX_SIDE &&
           band->cols <= MAX_SIDE;
}

bool grid_queue_add(struct grid_queue *queue, const struct text_band *band,
                    struct failure *failure) {
    size_t cells = band->rows * band->cols;
    queue->memory = queue->memory != NULL ? queue->memory : xcalloc(1, sizeof *queue->memory);
    if ((queue->count == MAX_GRIDS || queue->used + cells > MAX_CELLS) &&
        !grid_queue_flush(queue, failure)) {
        return false;
    }
    memcpy(queue->memory->arrived + queue->used, band->cells, cells);
    queue->memory->sizes[queue->count++] = size_index(band);
    queue->used += cells;
    return true;
}

void grid_queue_drop_last(struct grid_queue *queue) {
    queue->used -= grids_of_size(queue->memory->sizes[--queue->count]).pitch;
}

// A counting sort, which puts the grids of each size side by side. Returns how many sizes there
// are.
static size_t sort_by_size(struct queue_memory *memory, size_t count, uint16_t sizes[SIZES]) {
    size_t size_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (memory->buckets[memory->sizes[i]].count++ == 0) {
            sizes[size_count++] = memory->sizes[i];
        }
    }
    for (uint32_t i = 0, place = 0, cell = 0; i < size_count; i++) {
        struct bucket *bucket = &memory->buckets[sizes[i]];
        *bucket = (struct bucket){bucket->count, place, cell};
        place += bucket->count;
        cell += bucket->count * (uint32_t)grids_of_size(sizes[i]).pitch;
    }
    const uint8_t *cells = memory->arrived;
    for (size_t i = 0; i < count; i++) {
        struct bucket *bucket = &memory->buckets[memory->sizes[i]];
        size_t bytes = grids_of_size(memory->sizes[i]).pitch;
        memcpy(memory->sorted + bucket->next_cell, cells, bytes);
        memory->places[i] = bucket->next_place++;
        bucket->next_cell += (uint32_t)bytes;
        cells += bytes;
    }
    return size_count;
}

bool grid_queue_flush(struct grid_queue *queue, struct failure *failure) {
    const struct stream_solver *solver = queue->solver;
    struct queue_memory *memory = queue->memory;
    const size_t count = queue->count;
    if (count == 0) {
        return true;
    }
    queue->count = queue->used = 0;
    uint16_t sizes[SIZES];
    size_t size_count = sort_by_size(memory, count, sizes);
    const uint8_t *cells = memory->sorted;
    uint64_t *answers = memory->answers;
    for (size_t i = 0; i < size_count; i++) {
        kr_grids grids = grids_of_size(sizes[i]);
        grids.cells = cells;
        grids.count = memory->buckets[sizes[i]].count;
        memory->buckets[sizes[i]].count = 0;
        if (!stream_check_status(solver, solver->many_at_once(solver->context, &grids, answers),
                                 failure)) {
            return false;
        }
        cells += grids.count * grids.pitch;
        answers += grids.count;
    }
    char *end = memory->text;
    for (size_t i = 0; i < count; i++) {
        end = text_write_line(end, &(uint32_t){(uint32_t)memory->answers[memory->places[i]]}, 1);
    }
    return stream_print(memory->text, (size_t)(end - memory->text), failure);
}
