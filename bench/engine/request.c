#include "bench/engine/request.h"

#include <stdlib.h>

bool name_list_add(struct name_list *list, const char *name, struct failure *failure) {
    const char **items = reallocarray(list->items, list->count + 1, sizeof *items);
    if (items == NULL) {
        return fail_out_of_memory(failure);
    }
    items[list->count++] = name;
    list->items = items;
    return true;
}

// A solution written for the judge has arrays of its sizes.
bool keeps_to_judge(enum case_limits limits, bool is_command) {
    return limits == LIMITS_JUDGE || (limits == LIMITS_DEFAULT && is_command);
}
