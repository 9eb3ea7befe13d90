// For project-trials.sh: `work STEPS MEGABYTES` multiplies STEPS times and touches that much
// memory.
#include <stdint.h>
#include <stdlib.h>

enum { PAGE = 4096 };

int main(int argc, char **argv) {
    if (argc != 3) {
        return 2;
    }
    size_t size = strtoul(argv[2], NULL, 10) * 1000000;
    volatile char *memory = malloc(size + 1);
    if (memory == NULL) {
        return 1;
    }
    for (size_t i = 0; i < size; i += PAGE) {
        memory[i] = 1;
    }
    uint64_t value = 1;
    for (uint64_t steps = strtoull(argv[1], NULL, 10); steps > 0; steps--) {
        value = value * value + steps;
    }
    memory[0] = (char)value;
    free((void *)memory);
    return 0;
}
