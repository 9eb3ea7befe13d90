// The text reader must not crash, must keep control characters out of its messages, and must give
// the same cells and errors on either path, however the input is cut into chunks.
#include "tests/gen/transcript.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint32_t max_values[] = {DONUT, SURFACE, STONES};
    // The settings come from the content, so that seeds stay plain files of cases.
    size_t mix = size;
    for (size_t i = 0; i < size; i++) {
        mix += data[i];
    }
    struct arriving_text text = {size > 0 ? (const char *)data : "", size, 1 + mix % 67};
    enum header_rule header = mix % 4 < 3 ? (enum header_rule)(mix % 4) : HEADER_DETECT;
    enum column_rule columns = mix / 4 % 6 < 4 ? (enum column_rule)(mix / 4 % 6) : COLUMNS_DETECT;
    for (size_t i = 0; i < 3; i++) {
        struct text_format format = {
            .max_value = max_values[i], .header = header, .columns = columns};
        if (!transcript_is_sound(text, format)) {
            abort();
        }
    }
    return 0;
}
