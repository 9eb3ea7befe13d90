#include "bench/render/races/contestant.h"

#include "bench/problems/problem.h"
#include "bench/results/caveat.h"

#include <string.h>

bool row_competes(const struct row *row) {
    return row->problem[0] != '\0';
}

bool row_is_doubted(const struct row *row) {
    return row_competes(row) && row->status == ROW_UNVERIFIED;
}

bool same_contestant(const struct row *first, const struct row *second) {
    return strcmp(first->variant, second->variant) == 0 && strcmp(first->isa, second->isa) == 0;
}

const kr_variant *row_variant(const struct row *row) {
    const struct problem *problem = row->kind == KIND_KERNEL ? problem_find(row->problem) : NULL;
    return problem != NULL && problem->variants != NULL
               ? kr_variant_find(problem->variants, row->variant)
               : NULL;
}

bool row_is_users(const struct row *row) {
    return row_competes(row) && row_variant(row) == NULL &&
           strcmp(row->variant, row->kind == KIND_KERNEL ? "opencv" : "bench solve") != 0;
}

bool row_has_own_compiler(const struct row *row) {
    return row->compiler[0] != '\0' && row->build_type[0] == '\0' && row_is_users(row);
}

bool row_is_flattered(const struct row *row) {
    return caveat_find(row, CAVEAT_TOO_FAST) != NULL || caveat_find(row, CAVEAT_LEARNT) != NULL;
}

struct phrase phrase_setting(const struct row *row) {
    struct phrase phrase = {0};
    phrase_join(&phrase, row->cpu);
    phrase_join(&phrase, row_has_own_compiler(row) ? "" : row->compiler);
    phrase_join(&phrase, row->build_type);
    phrase_join(&phrase, row->commit);
    return phrase;
}
