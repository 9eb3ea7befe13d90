// A plugin in C++. Including the header gives the function its C name.
//
//     bench check --problem stones --plugin stones_plugin.cpp
#include <kernelrace.h>

#include <utility>

static uint64_t gcd(uint64_t a, uint64_t b) {
    while (b != 0) {
        a = std::exchange(b, a % b);
    }
    return a;
}

static bool can_be_equal(uint64_t a, uint64_t b, uint64_t c) {
    if (a == 0 || b == 0 || c == 0) {
        return a + b + c == 0; // an empty pile stays empty
    }
    uint64_t sum = (a + b + c) / gcd(a, gcd(b, c)), third = sum / 3;
    return sum % 3 == 0 && (third & (third - 1)) == 0;
}

kr_status kr_user_stones(const uint32_t *a, const uint32_t *b, const uint32_t *c, size_t count,
                         uint8_t *possible) {
    for (size_t i = 0; i < count; i++) {
        possible[i] = can_be_equal(a[i], b[i], c[i]);
    }
    return KR_OK;
}
