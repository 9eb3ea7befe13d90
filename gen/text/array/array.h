// The values of a Netpbm image or a NumPy array, whose header has said how many there are.
#pragma once

#include "gen/text/array/layout.h"
#include "gen/text/fields.h"

// A row is read in chunks that fit the source's buffer, and end on a byte when they are bits.
enum { ARRAY_CHUNK = 2048 };

struct array {
    struct array_layout layout;
    struct source *source;
    const struct range *range;
    size_t width;        // of a value as it is handed out: 1 byte for a cell, 4 for a pile
    uint64_t rows, cols; // as they are handed out
    uint64_t rows_read;
    uint32_t one;   // what stands for 1 in a mask: 1 or 255, or 0 while that is not known
    uint8_t *whole; // all values, where they come by columns and go out by rows
    uint32_t chunk[ARRAY_CHUNK];
};

// Begins the array whose header was just read, in place of any before it.
bool array_start(struct array *array, struct array_layout layout, const struct text_format *format,
                 bool triples);
// Stores the next rows, which the array must have, without gaps.
bool array_read(struct array *array, void *values, size_t rows);
void array_free(struct array *array);
