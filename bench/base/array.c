#include "bench/base/array.h"

#include <stdint.h>
#include <stdlib.h>

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (wanted <= *capacity) {
        return items;
    }
    size_t doubled = *capacity <= SIZE_MAX / 2 ? *capacity * 2 : wanted;
    size_t grown = doubled > wanted ? doubled : wanted;
    void *moved = reallocarray(items, grown, item_size);
    if (moved != NULL) {
        *capacity = grown;
    }
    return moved;
}
