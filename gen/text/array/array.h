// Netpbm images and NumPy arrays: a header that says how many values there are, and the values.
#pragma once

#include "gen/text/source.h"

// The letters are NumPy's.
enum element {
    ELEMENT_BOOL = 'b',
    ELEMENT_UNSIGNED = 'u',
    ELEMENT_SIGNED = 'i',
    ELEMENT_FLOAT = 'f',
    ELEMENT_BIT = 1, // eight to a byte, the highest first; each row starts a new byte
    ELEMENT_DIGIT,   // text: 0 or 1, with or without blanks between
    ELEMENT_DECIMAL, // text: numbers between blanks
};

// What a header says.
struct array_layout {
    const char *name; // for messages: "image" or "array"
    uint64_t rows, cols;
    enum element element;
    size_t size; // of a binary element, in bytes
    bool big_endian;
    bool by_columns; // as Fortran stores it
    uint32_t max;    // no value may be larger
    bool exact_end;  // not even a line end may follow the values
};

// Netpbm's bitmaps and greymaps, plain and raw: P1, P2, P4 and P5.
// Whether an image of any Netpbm kind starts at the reader's place.
bool netpbm_starts(struct source *source);
bool netpbm_read_header(struct source *source, struct array_layout *layout);
// Passes blanks and comments, and tells whether anything follows them.
bool netpbm_skip_space(struct source *source);
// The next number of a header or a plain image. At the end of the input it returns false and leaves
// the error to the caller.
bool netpbm_number(struct source *source, bool one_digit, uint32_t *value);

// NumPy's .npy files, versions 1 to 3.
// Whether one starts at the reader's place.
bool npy_starts(struct source *source);
bool npy_read_header(struct source *source, struct array_layout *layout);

// A row is read in chunks that fit the source's buffer, and end on a byte when they are bits.
enum { ARRAY_CHUNK = 2048 };

struct array {
    struct array_layout layout;
    struct source *source;
    const struct value_range *range;
    size_t width;        // of a value as it is handed out: 1 byte for a cell, 4 for a pile
    uint64_t rows, cols; // as they are handed out
    uint64_t rows_read;
    uint64_t run, index; // of the next value; a run is a row or a column, as the file stores them
    uint32_t one;        // what stands for 1 in a mask: 1 or 255, or 0 while that is not known
    uint8_t *whole; // all values, where they come by columns and go out by rows; the owner frees it
    uint32_t chunk[ARRAY_CHUNK];
};

// Begins the array whose header was just read, in place of any before it.
bool array_start(struct array *array, struct array_layout layout, const struct text_format *format,
                 bool triples);
// Stores the next rows, which the array must have, without gaps.
bool array_read(struct array *array, void *values, size_t rows);
