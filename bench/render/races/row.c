// What a row tells about the contestant behind it, and its name and cost within a race.
#include "bench/problems/problem.h"
#include "bench/render/races/races.h"

#include <math.h>
#include <string.h>

const kr_variant *row_variant(const struct row *row) {
    return row->kind == KIND_KERNEL ? problem_variant(problem_find(row->problem), row->variant)
                                    : NULL;
}

bool row_competes(const struct row *row) {
    return row->problem[0] != '\0';
}

bool row_is_doubted(const struct row *row) {
    return row_competes(row) && !row_is_command(row) && row->status == ROW_UNVERIFIED;
}

bool row_is_users(const struct row *row) {
    return row_competes(row) && !row_is_command(row) && row_variant(row) == NULL &&
           strcmp(row->variant, row->kind == KIND_KERNEL ? "opencv" : "bench solve") != 0;
}

bool row_has_own_compiler(const struct row *row) {
    return row->compiler[0] != '\0' && row->build_type[0] == '\0' && row_is_users(row);
}

bool row_is_flattered(const struct row *row) {
    return row_has_caveat(row, CAVEAT_TOO_FAST) || row_has_caveat(row, CAVEAT_LEARNT);
}

struct phrase row_setting(const struct row *row) {
    struct phrase phrase = phrase_pair(row->cpu, row_has_own_compiler(row) ? "" : row->compiler);
    phrase_join(&phrase, row->build_type);
    phrase_join(&phrase, row->commit);
    return phrase;
}

// A plugin is named by its path, and perhaps its compiler after a space.
static const char *without_folders(const struct row *row) {
    const char *slash = row->kind == KIND_KERNEL && row_competes(row)
                            ? memrchr(row->variant, '/', strcspn(row->variant, " "))
                            : NULL;
    return slash != NULL && slash[1] != '\0' ? slash + 1 : row->variant;
}

struct phrase race_name(const struct race *race, const struct row *row) {
    const char *name = without_folders(row);
    bool with_isa = false, with_folders = false;
    for (size_t i = 0; i < race->contestant_count; i++) {
        const struct row *other = race->contestants[i];
        bool same_variant = strcmp(other->variant, row->variant) == 0;
        with_isa |= same_variant && row->isa[0] != '\0' && strcmp(other->isa, row->isa) != 0;
        with_folders |= !same_variant && strcmp(without_folders(other), name) == 0;
    }
    return phrase_of("%s%s%s", with_folders ? row->variant : name, with_isa ? " " : "",
                     with_isa ? row->isa : "");
}

double race_rate(const struct race *race, const struct row *row) {
    double cost = row_cost(row, race->metric);
    if (isnan(cost) || race->is_per_pass) {
        return cost;
    }
    double per_case = row->batch > 0 ? cost / (double)row->batch : NAN;
    return race->is_over_bytes           ? 1000 / row->ns_per_item
           : race->metric == METRIC_TIME ? row->ns_per_item
                                         : per_case;
}
