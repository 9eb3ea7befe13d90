// The closed form: positive piles with greatest common divisor g can be made equal exactly when
// sum / g is 3 times a power of two.
//
// Necessary: a move multiplies g by 1 or 2, and equal piles have sum / g = 3.
// Sufficient: divide by g. While the sum is even, exactly two piles are odd, and one move on those
// makes all three even; if they are equal, a move with the third pile comes first. Halve and
// repeat, until the sum is 3.
#include "kernels/stones/stones.h"

static uint32_t gcd(uint32_t a, uint32_t b) {
    while (b != 0) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static bool can_even_out(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t sum = a + b + c;
    if (a == 0 || b == 0 || c == 0) {
        return sum == 0; // an empty pile stays empty
    }
    uint32_t reduced = sum / gcd(gcd(a, b), c);
    uint32_t third = reduced / 3;
    return reduced % 3 == 0 && (third & (third - 1)) == 0;
}

kr_status kr_stones_gcd(const kr_context *context, const kr_triples *triples, uint8_t *possible) {
    (void)context;
    for (size_t i = 0; i < triples->count; i++) {
        possible[i] = can_even_out(triples->a[i], triples->b[i], triples->c[i]);
    }
    return KR_OK;
}
