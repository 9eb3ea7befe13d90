// Orders of rows, which also say when two are equal. Each function is a total order, as strcmp is.
#pragma once

#include "bench/results/report.h"

// What was asked for: `problem`, `input`, `shape`, `n`, `m`, `density`, `batch` and `seed`.
int row_order_recipe(const struct row *first, const struct row *second);
// `problem` and `input_hash`. Rows without a hash, whose input was never made, go by their recipe.
int row_order_workload(const struct row *first, const struct row *second);
// `variant` and `isa`.
int row_order_contestant(const struct row *first, const struct row *second);
// `kind` and `threads`, in which rows must agree to share a baseline.
int row_order_peers(const struct row *first, const struct row *second);
// The row's key: its workload, `kind`, `variant`, `isa` and `threads`.
int row_order_key(const struct row *first, const struct row *second);
// Its recipe, `variant`, `isa` and `threads`, which are known before any input is made.
int row_order_request(const struct row *first, const struct row *second);
// Where it was measured: `cpu`, `compiler`, `build_type` and `commit`.
int row_order_setting(const struct row *first, const struct row *second);
// Which run measured it: `timestamp` and `command`.
int row_order_run(const struct row *first, const struct row *second);
// Every column, unknown ones too, except the speed-up, which depends on other rows.
int row_order_whole(const struct row *first, const struct row *second);

typedef int row_order(const struct row *first, const struct row *second);

// Sorts pointers into one array of rows. Equal rows keep the order of that array.
void rows_sort(const struct row **rows, size_t count, row_order *order);
// Pointers to all of `rows`, sorted so, for the caller to free.
const struct row **rows_sorted(const struct row *rows, size_t count, row_order *order);
// How many of the first rows are equal to rows[0]. `count` is at least 1.
size_t rows_leading_equal(const struct row *const *rows, size_t count, row_order *order);

// Whether two measured rows of one workload have different answers. That happens where no reference
// could judge them, or in merged reports, which were each verified alone.
bool report_digests_differ(const struct report *report);
