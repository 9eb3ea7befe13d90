// Writes cases in the judge's form. Each function returns the end of what it wrote, without a NUL.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The room that `text` must have: for a line of up to three numbers, and for each cell.
enum { TEXT_LINE_BYTES = 33, TEXT_CELL_BYTES = 4 };

// A header or a triple.
char *text_write_line(char *text, const uint32_t *numbers, size_t count);
char *text_write_rows(char *text, const uint8_t *cells, size_t rows, size_t cols);
