#include "gen/text/array/array.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MASK_ONE = 255 };
// Stands for any value that is not a whole number of 32 bits.
#define UNFIT UINT32_MAX

static double half_value(uint64_t bits) {
    // The same bits in a double's fields are smaller by the difference of the exponents' biases.
    uint64_t moved = (bits & 0x7fff) << 42;
    double value;
    memcpy(&value, &moved, sizeof value);
    value = (bits & 0x7c00) != 0x7c00 ? value * 0x1p1008 : (bits & 0x3ff) != 0 ? NAN : INFINITY;
    return bits & 0x8000 ? -value : value;
}

static inline double element_value(const struct array_layout *layout, const uint8_t *bytes,
                                   size_t size) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte is the lowest");
    uint64_t bits = 0;
    size_t unused = 64 - 8 * size;
    memcpy(&bits, bytes, size);
    bits = layout->big_endian ? __builtin_bswap64(bits) >> unused : bits;
    if (layout->element != ELEMENT_FLOAT) {
        return layout->element == ELEMENT_SIGNED ? (double)((int64_t)(bits << unused) >> unused)
                                                 : (double)bits;
    }
    float single;
    double full;
    memcpy(&single, &bits, sizeof single);
    memcpy(&full, &bits, sizeof full);
    return size == 2 ? half_value(bits) : size == 4 ? single : full;
}

static inline void convert_sized(const struct array_layout *layout, const uint8_t *bytes,
                                 size_t size, uint32_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double value = element_value(layout, bytes + i * size, size);
        bool whole = value >= 0 && value < UNFIT && value == (uint32_t)value;
        values[i] = whole ? (uint32_t)value : UNFIT;
    }
}

static void convert(const struct array_layout *layout, const uint8_t *restrict bytes,
                    uint32_t *restrict values, size_t count) {
    if (layout->element == ELEMENT_BIT) {
        for (size_t i = 0; i < count; i++) {
            values[i] = bytes[i / 8] >> (7 - i % 8) & 1;
        }
    } else if (layout->size == 1 && layout->element != ELEMENT_SIGNED) {
        // NumPy takes any byte but 0 for true.
        uint8_t most = layout->element == ELEMENT_BOOL ? 1 : UINT8_MAX;
        for (size_t i = 0; i < count; i++) {
            values[i] = bytes[i] < most ? bytes[i] : most;
        }
    } else if (layout->size == 8) { // a constant size makes each element one load
        convert_sized(layout, bytes, 8, values, count);
    } else if (layout->size == 4) {
        convert_sized(layout, bytes, 4, values, count);
    } else if (layout->size == 2) {
        convert_sized(layout, bytes, 2, values, count);
    } else {
        convert_sized(layout, bytes, 1, values, count);
    }
}

static bool is_text(const struct array_layout *layout) {
    return layout->element == ELEMENT_DIGIT || layout->element == ELEMENT_DECIMAL;
}

static bool refuse_cut(struct array *array) {
    const struct array_layout *layout = &array->layout;
    return source_fail(array->source, NOWHERE,
                       "the %s is cut off after %" PRIu64 " whole %s%s, or its header claims too "
                       "much: %" PRIu64 " rows of %" PRIu64 " columns; write the file again",
                       layout->name, array->run, layout->by_columns ? "column" : "row",
                       array->run == 1 ? "" : "s", layout->rows, layout->cols);
}

static bool refuse_value(struct array *array, double value) {
    const struct array_layout *layout = &array->layout;
    bool mask = array->range->max == 1, image = layout->max != UNFIT;
    char at_most[64];
    snprintf(at_most, sizeof at_most, "at most %" PRIu32 " as its header says", layout->max);
    const char *expected = image && value > layout->max ? at_most
                           : mask                       ? "a mask of 0 and 1, or of 0 and 255"
                                                        : array->range->name;
    const char *image_remedy = mask ? "threshold it with pgmtopbm -threshold, which makes black 1"
                                    : "scale it with pamdepth 255";
    const char *array_remedy = mask ? "threshold it, as in numpy.save('mask.npy', a > 0)"
                                    : "round and clip it with numpy.rint and numpy.clip";
    return source_fail(array->source, NOWHERE,
                       "found %.17g in row %" PRIu64 ", column %" PRIu64
                       " of the %s, expected %s; %s",
                       value, 1 + (layout->by_columns ? array->index : array->run),
                       1 + (layout->by_columns ? array->run : array->index), layout->name, expected,
                       image ? image_remedy : array_remedy);
}

// Returns the index of the first value that is not allowed, or `count`.
static size_t find_unfit(struct array *array, const uint32_t *values, size_t count) {
    uint32_t most = array->range->max < array->layout.max ? array->range->max : array->layout.max;
    for (size_t i = 0; array->range->max == 1 && array->one == 0 && i < count; i++) {
        array->one =
            values[i] == MASK_ONE && array->layout.max >= MASK_ONE ? MASK_ONE : values[i] != 0;
    }
    // Outside a mask `one` stays 0.
    uint32_t one = array->one, any_unfit = 0;
    most = one != 0 ? 0 : most;
    for (size_t i = 0; i < count; i++) {
        any_unfit |= (uint32_t)(values[i] > most) & (uint32_t)(values[i] != one);
    }
    size_t index = any_unfit ? 0 : count;
    while (index < count && (values[index] <= most || values[index] == one)) {
        index++;
    }
    return index;
}

// Reads the next values of a run into the chunk.
static bool read_chunk(struct array *array, size_t count) {
    const struct array_layout *layout = &array->layout;
    struct source *source = array->source;
    uint32_t *values = array->chunk;
    size_t bytes = layout->element == ELEMENT_BIT ? (count + 7) / 8 : count * layout->size;
    for (size_t i = 0; is_text(layout) && i < count; i++) {
        if (!netpbm_number(source, layout->element == ELEMENT_DIGIT, &values[i])) {
            return refuse_cut(array);
        }
    }
    if (!is_text(layout)) {
        if (source_peek(source, bytes - 1) == SOURCE_END) {
            return refuse_cut(array);
        }
        convert(layout, source->at, values, count);
    }
    size_t unfit = find_unfit(array, values, count);
    array->index += unfit;
    if (unfit < count) {
        return refuse_value(
            array, is_text(layout)
                       ? values[unfit]
                       : element_value(layout, source->at + unfit * layout->size, layout->size));
    }
    source->at += bytes;
    return true;
}

// Stores the next values in the file's own order.
static bool read_values(struct array *array, uint8_t *restrict out, size_t count) {
    const uint64_t run_length = array->layout.by_columns ? array->layout.rows : array->layout.cols;
    const uint32_t *values = array->chunk, kept_bits = array->range->max == 1 ? 1 : UINT8_MAX;
    for (size_t part; count > 0; count -= part, out += part * array->width) {
        part = (size_t)MIN(MIN(count, ARRAY_CHUNK), run_length - array->index);
        if (!read_chunk(array, part)) {
            return false;
        }
        if (array->width == sizeof *values) {
            memcpy(out, values, part * sizeof *values);
        } else {
            for (size_t i = 0; i < part; i++) {
                out[i] = (uint8_t)(values[i] & kept_bits);
            }
        }
        if (array->index == run_length) {
            array->run++;
            array->index = 0;
        }
    }
    return true;
}

// Memory follows the data that has arrived, in case the header claims too much.
static bool read_whole(struct array *array, uint64_t memory_limit) {
    const uint64_t total = array->rows * array->cols;
    size_t capacity = 0;
    bool ok = true;
    for (uint64_t done = 0; ok && done < total; done += ARRAY_CHUNK) {
        size_t count = (size_t)MIN(total - done, ARRAY_CHUNK);
        uint64_t bytes = (done + count) * array->width;
        ok = (memory_limit == 0 || bytes <= memory_limit ||
              source_set_error(array->source, TEXT_OVER_LIMIT)) &&
             source_reserve(array->source, &array->whole, &capacity, bytes) &&
             read_values(array, array->whole + done * array->width, count);
    }
    return ok;
}

bool array_start(struct array *array, struct array_layout layout, const struct text_format *format,
                 bool triples) {
    free(array->whole);
    bool transposes = layout.by_columns && format->may_transpose && !triples;
    *array = (struct array){.layout = layout,
                            .source = array->source,
                            .range = array->range,
                            .width = triples ? sizeof(uint32_t) : 1,
                            .rows = transposes ? layout.cols : layout.rows,
                            .cols = transposes ? layout.rows : layout.cols};
    bool fits = triples ? layout.cols == 3 && layout.rows <= UINT64_MAX / 16
                        : layout.rows <= TEXT_MAX_SIDE && layout.cols <= TEXT_MAX_SIDE;
    if (!fits || layout.rows == 0 || layout.cols == 0) {
        char sides[48];
        snprintf(sides, sizeof sides, "sides from 1 to %zu", TEXT_MAX_SIDE);
        return source_fail(
            array->source, NOWHERE,
            "the %s's header claims %" PRIu64 " rows of %" PRIu64 " columns, expected %s",
            layout.name, layout.rows, layout.cols,
            triples ? "a row of 3 piles for each case; reshape it to (-1, 3)" : sides);
    }
    return !layout.by_columns || transposes || read_whole(array, format->memory_limit);
}

static void copy_transposed(const struct array *array, uint8_t *out, size_t rows) {
    const size_t cols = (size_t)array->cols, width = array->width;
    for (size_t col = 0; col < cols; col++) {
        const uint8_t *column = array->whole + (col * array->rows + array->rows_read) * width;
        for (size_t row = 0; row < rows; row++) {
            for (size_t byte = 0; byte < width; byte++) {
                out[(row * cols + col) * width + byte] = column[row * width + byte];
            }
        }
    }
}

bool array_read(struct array *array, void *values, size_t rows) {
    if (array->whole != NULL) {
        copy_transposed(array, values, rows);
    } else if (!read_values(array, values, rows * (size_t)array->cols)) {
        return false;
    }
    array->rows_read += rows;
    return true;
}
