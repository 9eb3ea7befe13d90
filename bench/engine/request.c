#include "bench/engine/request.h"

#include <stdlib.h>
#include <string.h>

bool name_list_add(struct name_list *list, const char *name, struct failure *failure) {
    const char **items = reallocarray(list->items, list->count + 1, sizeof *items);
    if (items == NULL) {
        return fail_out_of_memory(failure);
    }
    items[list->count++] = name;
    list->items = items;
    return true;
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

bool shard_holds(struct shard shard, uint64_t index) {
    return shard.count == 0 || index % shard.count == shard.index - 1;
}
