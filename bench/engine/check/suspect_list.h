// From the command line's contestants and problems to the suspects that will be checked.
#pragma once

#include "bench/engine/check/suspect.h"

// Starts as {0}.
struct suspect_list {
    struct prepared_guest *guests;
    size_t guest_count;
    struct buffer peer;
    struct suspect *items;
    size_t count;
};

// The built-in variants take part if there is no guest, or if --variant names some. A guest or a
// selection with nothing to run is an error. Compilers' messages are added to `notes`. Free the
// list whatever is returned.
bool suspect_list_create(const struct workload_request *request, const struct selection *selection,
                         struct suspect_list *list, struct buffer *notes, struct failure *failure);
void suspect_list_free(struct suspect_list *list);
