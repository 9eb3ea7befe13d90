// What the header of a Netpbm image or a NumPy array says about the values that follow it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum element {
    ELEMENT_BOOL,
    ELEMENT_UNSIGNED,
    ELEMENT_SIGNED,
    ELEMENT_FLOAT,
    ELEMENT_BIT,     // eight to a byte, the highest first; each row starts a new byte
    ELEMENT_DIGIT,   // text: 0 or 1, with or without blanks between
    ELEMENT_DECIMAL, // text: numbers between blanks
};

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
