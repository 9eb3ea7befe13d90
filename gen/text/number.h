// Looks at the text ahead, without passing it: what number is there, or what else.
#pragma once

#include "gen/text/source.h"

struct number {
    size_t length;  // 0 if there is no number
    uint64_t value; // its size, if whole; anything above UINT32_MAX means "too large"
    bool negative, fraction, leading_zero;
    bool may_be_thousands; // such as 1.000
};

// Evaluates the decimal digits exactly, so 0.99999999999999999999 is a fraction.
struct number number_scan(struct source *source, size_t ahead, bool decimal_comma);

// Whether a number or a word may end before this.
bool ends_field(struct source *source, size_t ahead);

// Refuses the text ahead: "found "x", expected EXPECTED". Returns false.
bool refuse_found(struct source *source, const char *expected);
// The same for its next `length` bytes: "found "x"REMARK, expected EXPECTED".
bool refuse_text(struct source *source, size_t length, const char *remark, const char *expected);
