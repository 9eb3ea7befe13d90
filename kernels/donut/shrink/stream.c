// shrink on a grid that arrives in bands. The sweep ends with the grid's first rows, so those are
// kept.
#include "kernels/donut/donut.h"
#include "kernels/donut/shrink/sweep.h"

#include <string.h>

typedef struct {
    kr_context context;
    kr_sweep *sweep;
    size_t kept_rows;
    uint8_t kept[];
} donut_stream;

static size_t stream_bytes(const kr_sweep *sweep) {
    return sizeof(donut_stream) + KR_OVERLAP * sweep->layout.cols;
}

static kr_status open_stream(const kr_context *context, kr_isa isa, size_t cols, void **state) {
    static const kr_sweep_code *const codes[KR_ISA_COUNT] =
        KR_BY_ISA(&kr_sweep_portable, &kr_sweep_avx2, &kr_sweep_avx512, &kr_sweep_neon);
    if (!kr_isa_supported(isa)) {
        return KR_BAD_ARGUMENT;
    }
    kr_sweep *sweep = kr_sweep_open(codes[isa], context, KR_MAX_SIDE, cols);
    donut_stream *stream = sweep == NULL ? NULL : kr_allocate(context, 1, stream_bytes(sweep));
    if (stream == NULL) {
        kr_sweep_close(context, sweep);
        return KR_NO_MEMORY;
    }
    *stream = (donut_stream){*context, sweep, 0};
    *state = stream;
    return KR_OK;
}

static void feed_stream(void *state, const kr_grid *band) {
    donut_stream *stream = state;
    for (size_t row = 0; row < band->rows && stream->kept_rows < KR_OVERLAP; row++) {
        memcpy(stream->kept + stream->kept_rows++ * band->cols, band->cells + row * band->stride,
               band->cols);
    }
    kr_sweep_feed(stream->sweep, band);
}

static uint64_t finish_stream(void *state) {
    donut_stream *stream = state;
    kr_sweep *sweep = stream->sweep;
    kr_grid top = {stream->kept, stream->kept_rows, sweep->layout.cols, sweep->layout.cols};
    kr_sweep_finish(sweep, &top, 0);
    kr_coast *whole = &sweep->coast;
    return sweep->vanished + kr_coast_regions(&whole, 1);
}

static void close_stream(void *state) {
    donut_stream *stream = state;
    kr_context context = stream->context;
    kr_sweep *sweep = stream->sweep;
    kr_release(&context, stream, 1, stream_bytes(sweep));
    kr_sweep_close(&context, sweep);
}

const kr_stream kr_donut_stream = {open_stream, feed_stream, finish_stream, close_stream};
