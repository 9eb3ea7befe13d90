// Numbers on the command line, read strictly and checked against the option's range. Every error
// is OUTCOME_BAD_INPUT and names the option.
#pragma once

#include "bench/cli/options/table.h"
#include "bench/engine/request.h"

// Digits, with an optional exponent: 1000000 or 1e6.
bool parse_count(const struct option_spec *option, const char *text, uint64_t *count,
                 struct failure *failure);
bool parse_real(const struct option_spec *option, const char *text, double *real,
                struct failure *failure);
// Bytes, or a number with K, M, G or T, which are powers of 1024 and may be followed by B or iB.
bool parse_size(const struct option_spec *option, const char *text, uint64_t *bytes,
                struct failure *failure);

// One number, or FIRST..LAST. It cuts `item` apart.
bool parse_count_span(const struct option_spec *option, char *item, struct count_span *span,
                      struct failure *failure);

// These append one number, or those of FIRST..LAST or FIRST..LAST:STEP. They cut `item` apart.
bool parse_count_range(const struct option_spec *option, char *item, struct count_list *list,
                       struct failure *failure);
bool parse_real_range(const struct option_spec *option, char *item, struct real_list *list,
                      struct failure *failure);
