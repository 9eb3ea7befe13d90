#include "bench/results/columns.h"

#include "bench/results/key.h"

#include <math.h>

#define MEMBER(member) .name = #member, offsetof(struct row, member)

enum { KEY = COLUMN_REQUIRED | COLUMN_COMPARED, RECIPE = COLUMN_COMPARED | BY_RECIPE };

static const char *const KIND_NAMES[] = {"kernel", "process", NULL};
const char *const STATUS_NAMES[] = {"ok",      "wrong",      "crashed", "timeout",
                                    "skipped", "unverified", NULL};

const struct column columns[] = {
    {MEMBER(problem), COLUMN_TEXT, KEY | BY_WORKLOAD | BY_RECIPE},
    {MEMBER(variant), COLUMN_TEXT, KEY | BY_CONTESTANT},
    {MEMBER(kind), COLUMN_WORD, KEY | BY_KIND, KIND_NAMES},
    {MEMBER(isa), COLUMN_TEXT, KEY | BY_CONTESTANT},
    {MEMBER(threads), COLUMN_COUNT, KEY | BY_THREADS},
    {MEMBER(shape), COLUMN_TEXT, RECIPE},
    {MEMBER(n), COLUMN_COUNT, RECIPE},
    {MEMBER(m), COLUMN_COUNT, RECIPE},
    {MEMBER(density), COLUMN_REAL, RECIPE | COLUMN_EXACT},
    {MEMBER(batch), COLUMN_COUNT, RECIPE},
    {MEMBER(seed), COLUMN_COUNT, RECIPE},
    {MEMBER(input), COLUMN_TEXT, RECIPE},
    {MEMBER(status), COLUMN_WORD, COLUMN_REQUIRED | COLUMN_COMPARED, STATUS_NAMES},
    {MEMBER(detail), COLUMN_TEXT, COLUMN_COMPARED},
    {MEMBER(median_ns), COLUMN_REAL, 0},
    {MEMBER(ci_low_ns), COLUMN_REAL, 0},
    {MEMBER(ci_high_ns), COLUMN_REAL, 0},
    {MEMBER(min_ns), COLUMN_REAL, 0},
    {MEMBER(cpu_ns), COLUMN_REAL, 0},
    {MEMBER(read_floor_ns), COLUMN_REAL, 0},
    {MEMBER(ns_per_case), COLUMN_REAL, 0},
    {MEMBER(ns_per_item), COLUMN_REAL, 0},
    {MEMBER(speedup), COLUMN_REAL, COLUMN_RELATIVE},
    {MEMBER(baseline), COLUMN_TEXT, COLUMN_RELATIVE},
    {MEMBER(memory_bytes), COLUMN_COUNT, 0},
    {MEMBER(instructions), COLUMN_COUNT, 0},
    {MEMBER(input_hash), COLUMN_HASH, KEY | BY_WORKLOAD},
    {MEMBER(answer_hash), COLUMN_HASH, 0},
    {MEMBER(samples_ns), COLUMN_SAMPLES, 0},
    {MEMBER(cpu), COLUMN_TEXT, BY_CPU},
    {MEMBER(compiler), COLUMN_TEXT, BY_BUILD},
    {MEMBER(build_type), COLUMN_TEXT, BY_BUILD},
    {MEMBER(commit), COLUMN_TEXT, BY_COMMIT},
    {MEMBER(timestamp), COLUMN_TEXT, BY_DATE},
    {MEMBER(command), COLUMN_TEXT, BY_COMMAND},
    {MEMBER(item_name), COLUMN_TEXT, COLUMN_ADDED},
    {MEMBER(speedup_low), COLUMN_REAL, COLUMN_ADDED | COLUMN_RELATIVE},
    {MEMBER(speedup_high), COLUMN_REAL, COLUMN_ADDED | COLUMN_RELATIVE},
    {MEMBER(resident_bytes), COLUMN_COUNT, COLUMN_ADDED},
    {MEMBER(mispredicts), COLUMN_COUNT, COLUMN_ADDED},
    {MEMBER(cache_misses), COLUMN_COUNT, COLUMN_ADDED},
    {MEMBER(flags), COLUMN_TEXT, COLUMN_ADDED},
    {MEMBER(answer_mean), COLUMN_REAL, COLUMN_ADDED},
    {MEMBER(mean_ns), COLUMN_REAL, COLUMN_ADDED},
    {MEMBER(user_ns), COLUMN_REAL, COLUMN_ADDED},
    {MEMBER(system_ns), COLUMN_REAL, COLUMN_ADDED},
    {MEMBER(output_bytes), COLUMN_COUNT, COLUMN_ADDED},
};

const size_t column_count = COUNT_OF(columns);

void columns_clear(const struct column *table, size_t count, struct row *row) {
    for (const struct column *column = table; column < table + count; column++) {
        void *place = column_place(column, row);
        if (column_holds_text(column)) {
            *(const char **)place = "";
        } else if (column->type == COLUMN_COUNT) {
            *(int64_t *)place = UNKNOWN_COUNT;
        } else if (column->type == COLUMN_REAL) {
            *(double *)place = NAN;
        }
    }
}
