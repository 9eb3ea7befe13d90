// An earlier build's `shrink` as a plugin, so that one run times it in turn with today's variants.
// speed.py links this with that build's kernels, and defines ISA as an instruction set's name.
#include "kernels/variant.h"

#ifndef ISA
#define ISA "portable"
#endif

static kr_grid_kernel *kernel;
static kr_context context;

// Chosen once, as bench does. The library's public function would add its own cost to every grid.
__attribute__((constructor)) static void choose_kernel(void) {
    kr_isa isa = KR_ISA_PORTABLE;
    kr_isa_from_name(ISA, &isa);
    kernel = kr_variant_find(&kr_donut_variants, "shrink")->kernels[isa].grid;
    context = kr_heap_context(1);
}

kr_status kr_user_donut(const uint8_t *cells, size_t rows, size_t cols, size_t stride,
                        uint64_t *regions) {
    return kernel(&context, &(kr_grid){cells, rows, cols, stride}, regions);
}
