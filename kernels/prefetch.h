// Addresses here are integers because they may run past the input, where a prefetch does no harm.
#pragma once

#include "kernels/inline.h"

#include <stddef.h>
#include <stdint.h>

enum { KR_CACHE_LINE = 64 };

// NOLINTBEGIN(performance-no-int-to-ptr): see above

// For what is read within a few hundred cycles.
KR_INLINE void kr_prefetch_soon(uintptr_t address) {
    __builtin_prefetch((const void *)address, 0, 3);
}

// Only to the second-level cache, which can wait for many more lines at once than the first.
KR_INLINE void kr_prefetch_later(uintptr_t address) {
    __builtin_prefetch((const void *)address, 0, 2);
}

// NOLINTEND(performance-no-int-to-ptr)

// Brings the next lines to the second-level cache, and moves `address` past them.
KR_INLINE void kr_prefetch_next(uintptr_t *address, size_t lines) {
    for (size_t line = 0; line < lines; line++) {
        kr_prefetch_later(*address + line * KR_CACHE_LINE);
    }
    *address += lines * KR_CACHE_LINE;
}
