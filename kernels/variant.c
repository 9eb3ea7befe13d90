#include "kernels/variant.h"

#include <string.h>

double kr_no_memory(kr_extent extent, int threads) {
    (void)extent;
    (void)threads;
    return 0;
}

double kr_cell_count(kr_extent extent) {
    return (double)extent.rows * (double)extent.cols;
}

const kr_variant *kr_variant_find(const kr_variant_table *table, const char *name) {
    for (size_t i = 0; i < table->count; i++) {
        if (strcmp(table->variants[i].name, name) == 0) {
            return &table->variants[i];
        }
    }
    return NULL;
}

const kr_kernel *kr_variant_kernel(const kr_variant *variant, kr_isa isa) {
    const kr_kernel *kernel = &variant->kernels[isa];
    bool exists = kernel->grid != NULL || kernel->triples != NULL;
    return exists && kr_isa_supported(isa) ? kernel : NULL;
}

kr_isa kr_variant_best_isa(const kr_variant *variant) {
    return variant->vector ? kr_isa_best() : KR_ISA_PORTABLE;
}

kr_status kr_one_by_one(kr_grid_kernel *kernel, const kr_context *context, const kr_grids *grids,
                        uint64_t *answers) {
    kr_status status = KR_OK;
    for (size_t i = 0; i < grids->count && status == KR_OK; i++) {
        kr_grid grid = kr_grid_at(grids, i);
        status = kernel(context, &grid, answers + i);
    }
    return status;
}
