// Reads cases from text, Netpbm or .npy, in the forms of docs/text-input.md. A grid comes in bands
// of rows, so memory is proportional to its width.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TEXT_MAX_SIDE ((size_t)1 << 24)

// As read(2): the bytes stored, 0 at the end, or -1 with errno set.
struct text_input {
    ptrdiff_t (*read)(void *state, void *bytes, size_t capacity);
    void *state;
};

enum header_rule { HEADER_DETECT, HEADER_PRESENT, HEADER_ABSENT };

// What the first columns of a table hold.
enum column_rule {
    COLUMNS_DETECT,
    COLUMNS_LABELLED, // a label for the row
    COLUMNS_PLAIN,    // cells, like the others
    COLUMNS_XYZ,      // the coordinates of the cell in the third
};

struct text_format {
    uint32_t max_value; // at most 255 for grids; 1 also allows rows without separators
    enum header_rule header;
    enum column_rule columns;
    // An array that is stored by columns is held whole, in at most `memory_limit` bytes unless that
    // is 0. If the caller accepts the transpose, it gets the columns as rows instead.
    bool may_transpose;
    uint64_t memory_limit;
    bool no_fast_path; // for tests to compare the two paths
};

enum text_error { TEXT_OK, TEXT_MALFORMED, TEXT_READ_FAILED, TEXT_NO_MEMORY, TEXT_OVER_LIMIT };

// From 1. A column counts characters. In binary data both are 0.
struct text_place {
    uint64_t line, column;
};

// The reader's error and remarks. Only the first error is kept, and every call after it fails.
struct text_report {
    enum text_error error;
    int cause;               // errno, for TEXT_READ_FAILED
    struct text_place place; // this and the message are for TEXT_MALFORMED
    char message[400];       // holds no control characters
    uint64_t title_line;     // where a skipped title starts, or 0
    uint64_t title_lines;
    uint64_t labels_line; // where skipped row labels start, or 0
};

// Rows without gaps, which the caller may change. They last until the next call.
struct text_band {
    uint8_t *cells;
    size_t rows, cols;
    bool last; // no band follows; false does not promise that one does
};

struct text_reader;

// NULL for lack of memory.
struct text_reader *text_open(struct text_input input, struct text_format format);
void text_close(struct text_reader *reader);
const struct text_report *text_report(const struct text_reader *reader);

// These return false at the end, and on an error. Input without any case is an error.

// Moves to the next grid, once all bands of the one before were read. Only this call shows that
// the grid before had no row too many.
bool text_next_grid(struct text_reader *reader);
bool text_next_band(struct text_reader *reader, struct text_band *band);

bool text_next_triple(struct text_reader *reader, uint32_t piles[3]);
