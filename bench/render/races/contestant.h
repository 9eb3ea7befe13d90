// What a row tells about the contestant behind it.
#pragma once

#include "bench/render/document/phrase.h"
#include "kernels/variant.h"

// The same variant and instruction set.
bool same_contestant(const struct row *first, const struct row *second);
// NULL unless the row is of a built-in variant.
const kr_variant *row_variant(const struct row *row);
// Rows without a problem are another project's benchmarks: they are listed, but do not compete.
bool row_competes(const struct row *row);
bool row_is_doubted(const struct row *row); // it competes, and is unverified
// A plugin or a command, as opposed to a built-in variant, a peer or `bench solve`.
bool row_is_users(const struct row *row);
// Whether `compiler` and `flags` tell of this row alone, and not of bench's own build.
bool row_has_own_compiler(const struct row *row);
// Whether a caveat says that its time is too good to be ranked.
bool row_is_flattered(const struct row *row);
// The CPU, and the compiler, build type and commit of bench.
struct phrase phrase_setting(const struct row *row);
