// simd on a grid that arrives in bands: only the last row is kept. Before the first band that row
// is all zeros, which stands for the outside.
#include "kernels/surface/surface.h"

#include <string.h>

typedef struct {
    kr_context context;
    kr_surface_band *band_area;
    size_t cols;
    uint64_t area;
    uint8_t last_row[];
} surface_stream;

static kr_status open_stream(const kr_context *context, kr_isa isa, size_t cols, void **state) {
    static kr_surface_band *const band_areas[KR_ISA_COUNT] =
        KR_BY_ISA(kr_surface_band_portable, kr_surface_band_avx2, kr_surface_band_avx512,
                  kr_surface_band_neon);
    if (!kr_isa_supported(isa)) {
        return KR_BAD_ARGUMENT;
    }
    surface_stream *stream = kr_allocate_zeroed(context, 1, sizeof *stream + cols);
    if (stream == NULL) {
        return KR_NO_MEMORY;
    }
    stream->context = *context;
    stream->band_area = band_areas[isa];
    stream->cols = cols;
    *state = stream;
    return KR_OK;
}

static void feed_stream(void *state, const kr_grid *band) {
    surface_stream *stream = state;
    if (band->rows > 0) {
        stream->area += stream->band_area(band, stream->last_row);
        memcpy(stream->last_row, band->cells + (band->rows - 1) * band->stride, stream->cols);
    }
}

static uint64_t finish_stream(void *state) {
    surface_stream *stream = state;
    return stream->area + kr_surface_wall(stream->last_row, stream->cols);
}

static void close_stream(void *state) {
    surface_stream *stream = state;
    kr_context context = stream->context;
    kr_release(&context, stream, 1, sizeof *stream + stream->cols);
}

const kr_stream kr_surface_stream = {open_stream, feed_stream, finish_stream, close_stream};
