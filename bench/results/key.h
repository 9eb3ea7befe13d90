// Orders of rows, which also say when two are equal.
#pragma once

#include "bench/results/report.h"

// What to order by, in any combination. The table of columns says which belong to each part.
enum row_part {
    BY_RECIPE = 1 << 8,      // what was asked for, which is known before any input is made
    BY_WORKLOAD = 1 << 9,    // the problem and the input's hash, or without a hash the recipe
    BY_CONTESTANT = 1 << 10, // the variant and the instruction set
    BY_KIND = 1 << 11,
    BY_THREADS = 1 << 12,
    BY_CPU = 1 << 13,
    BY_BUILD = 1 << 14, // the compiler and the build type
    BY_COMMIT = 1 << 15,
    BY_DATE = 1 << 16,
    BY_COMMAND = 1 << 17,
    BY_ALL = 1 << 18, // unknown columns too, but not the speed-up, which depends on other rows

    BY_PEERS = BY_KIND | BY_THREADS, // rows must agree in these to share a baseline
    BY_KEY = BY_WORKLOAD | BY_PEERS | BY_CONTESTANT,
    BY_SETTING = BY_CPU | BY_BUILD | BY_COMMIT,
    BY_RUN = BY_DATE | BY_COMMAND,
};

// A total order, as strcmp is.
int row_order(const struct row *first, const struct row *second, unsigned by);
// Sorts pointers into one array of rows. Equal rows keep the order of that array.
void rows_sort(const struct row **rows, size_t count, unsigned by);
// Pointers to all of `rows`, sorted so, for the caller to free.
const struct row **rows_sorted(const struct row *rows, size_t count, unsigned by);
// How many of the first rows are equal to rows[0]. `count` is at least 1.
size_t rows_leading_equal(const struct row *const *rows, size_t count, unsigned by);

// Whether two measured rows of one workload have different answers. That happens where no reference
// could judge them, or in merged reports, which were each verified alone.
bool report_digests_differ(const struct report *report);
