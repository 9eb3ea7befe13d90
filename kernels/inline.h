#pragma once

// For shared code whose constant arguments must fold away, as if it had been written out in place.
#define KR_INLINE static inline __attribute__((always_inline))
