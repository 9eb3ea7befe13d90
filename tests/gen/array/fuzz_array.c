// The Netpbm and .npy readers must not crash, must hand out only values in range, and must read the
// same cells whether or not they may transpose, however the input is cut into chunks.
#include "tests/gen/transcript.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The sum of all cells, or UINT64_MAX after an error.
static uint64_t sum_cells(struct arriving_text text, struct text_format format) {
    struct text_reader *reader = text_open((struct text_input){read_arriving, &text}, format);
    uint64_t sum = 0;
    while (reader != NULL && text_next_grid(reader)) {
        for (struct text_band band; text_next_band(reader, &band);) {
            for (size_t i = 0; i < band.rows * band.cols; i++) {
                if (band.cells[i] > format.max_value) {
                    abort();
                }
                sum += band.cells[i];
            }
        }
    }
    sum = reader != NULL && text_report(reader)->error == TEXT_OK ? sum : UINT64_MAX;
    text_close(reader);
    return sum;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint32_t max_values[] = {DONUT, SURFACE, STONES};
    if (size == 0 || (data[0] != 'P' && data[0] != 0x93)) {
        return 0;
    }
    struct arriving_text text = {(const char *)data, size, 1 + size % 67};
    for (size_t i = 0; i < 3; i++) {
        struct text_format format = {.max_value = max_values[i]}, either_way = format;
        either_way.may_transpose = true;
        if (!transcript_is_sound(text, format) ||
            (format.max_value != STONES &&
             sum_cells(text, format) != sum_cells(text, either_way))) {
            abort();
        }
    }
    return 0;
}
