#include "bench/engine/request.h"

#include <stdlib.h>
#include <string.h>

void name_list_add(struct name_list *list, const char *name) {
    list->items = xcheck(reallocarray(list->items, list->count + 1, sizeof name));
    list->items[list->count++] = name;
}

bool name_list_has(const struct name_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

// A solution written for the judge has arrays of its sizes.
bool keeps_to_judge(enum case_limits limits, const struct contestant_spec *contestant) {
    return limits == LIMITS_JUDGE ||
           (limits == LIMITS_DEFAULT && contestant->kind == CONTESTANT_COMMAND);
}

const char *reference_program_name(const struct problem *problem) {
    return problem == NULL || problem->has_kernels ? "bench solve" : problem_reference(problem);
}

bool shard_holds(struct shard shard, uint64_t index) {
    return shard.count == 0 || index % shard.count == shard.index - 1;
}
