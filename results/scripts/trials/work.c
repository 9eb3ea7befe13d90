// `work STEPS [ONE_IN]` multiplies STEPS times. By chance, one run in ONE_IN does ONE_IN runs' work
// more, which is twice the work in all.
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>

int main(int argc, char **argv) {
    uint64_t steps = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    uint64_t one_in = argc > 2 ? strtoull(argv[2], NULL, 10) : 0, dice = 1;
    if (one_in > 0 && getrandom(&dice, sizeof dice, 0) > 0 && dice % one_in == 0) {
        steps *= 1 + one_in;
    }
    uint64_t value = 1;
    for (; steps > 0; steps--) {
        value = (value ^ value >> 29) * 0x9E3779B97F4A7C15U;
    }
    return value == 0;
}
