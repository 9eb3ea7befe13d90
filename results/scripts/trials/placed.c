// A program that does 30% more work if its function starts at one of the four places in a cache
// line. With an argument it prints that function's place.
#include <stdint.h>
#include <stdio.h>

#ifndef UNUSED
#define UNUSED 0 // bytes of code before the function
#define PERCENT 100
#define SLOW_PLACE 0
#endif
#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)

__asm__(".text\n.balign 16\n.fill " TEXT_OF(UNUSED));

static volatile uint64_t percent = PERCENT, slow_place = SLOW_PLACE;

__attribute__((noinline, aligned(16))) static uint64_t work(uint64_t steps) {
    uint64_t value = 1;
    for (; steps > 0; steps--) {
        value = (value ^ value >> 29) * 0x9E3779B97F4A7C15U;
    }
    return value;
}

int main(int argc, char **argv) {
    (void)argv;
    volatile uintptr_t address = (uintptr_t)work;
    if (argc > 1) {
        return printf("%d\n", (int)(address % 64)) < 0;
    }
    return work(percent * (address % 64 == slow_place ? 130000 : 100000)) == 0;
}
