// The steps of parsing. Every error is OUTCOME_BAD_INPUT, and names the option.
#pragma once

#include "bench/cli/options/parser.h"

// Returns the `count` items of a list that only this function has grown, with room for one more.
void *list_grow(struct arena **arena, void *items, size_t count, size_t item_size);
#define LIST_ADD(arena, list, item)                                                                \
    ((list)->items = list_grow(arena, (list)->items, (list)->count, sizeof *(list)->items),        \
     (list)->items[(list)->count++] = (item))

// Stores one option's value. `value` is cut apart in place, and the options keep pointers into it.
bool option_store(const struct option_spec *option, char *value, struct options *options,
                  struct failure *failure);
void add_contestant(struct options *options, enum option_type type, const char *source);
// Whether giving it again adds to it.
bool option_repeats(const struct option_spec *option);

// Numbers are read strictly, and checked against the option's range.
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
                       struct arena **arena, struct failure *failure);
bool parse_real_range(const struct option_spec *option, char *item, struct real_list *list,
                      struct arena **arena, struct failure *failure);

// NULL for "all".
bool find_problem(const char *name, const struct problem **problem, struct failure *failure);
// check_known_names for the shapes and instruction sets. Only the engine learns the contestants'
// variants.
bool check_names(const struct options *options, struct failure *failure);

// Whether the options make sense together; it also sets those that follow from others. `given` has
// a bit for each member of `set`.
bool check_rules(struct command_line *invocation, const struct option_set *set, uint64_t given,
                 struct failure *failure);

// Whether --problem names a file, or a gate's sides may be such files.
bool may_be_users_problem(const struct options *options);
