// After the magic string come the version, the header's length, and the header, which is a Python
// dictionary: {'descr': '<i8', 'fortran_order': False, 'shape': (3, 4), }
#include "gen/text/array/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
#define WRITE_AGAIN "write it again with numpy.save"
#define DAMAGED "the .npy file's header is damaged, cut off or too long; " WRITE_AGAIN

// NumPy itself refuses a longer header by default.
enum { MAGIC_BYTES = sizeof MAGIC - 1, LONGEST_HEADER = 10000 };

bool npy_starts(struct source *source) {
    return source_begins(source, MAGIC, MAGIC_BYTES);
}

static const char *after_spaces(const char *text) {
    return text + strspn(text, " \t\n");
}

// The text of the key's value, or "".
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    if (at == NULL || (at[strlen(key)] != '\'' && at[strlen(key)] != '"')) {
        return "";
    }
    at = after_spaces(at + strlen(key) + 1);
    return *at == ':' ? after_spaces(at + 1) : "";
}

static bool read_type(struct source *source, const char *descr, struct array_layout *layout) {
    char order = '?', letter = '?', size = '?', quote;
    bool simple = sscanf(descr, "%*1['\"]%c%c%c%c", &order, &letter, &size, &quote) == 4 &&
                  quote == descr[0] && strchr("<>|=", order) != NULL;
    const char *sizes = letter == ELEMENT_BOOL ? "1" : letter == ELEMENT_FLOAT ? "248" : "1248";
    if (simple && strchr("buif", letter) != NULL && strchr(sizes, size) != NULL) {
        layout->element = (enum element)letter;
        layout->size = (size_t)(size - '0');
        layout->big_endian = order == '>';
        return true;
    }
    char name[16] = "records";
    sscanf(descr, "%*1['\"]%15[]<>|=[a-zA-Z0-9]", name);
    return source_fail(
        source, NOWHERE,
        "found a NumPy array of %s, expected booleans, integers or floats of up to 64 "
        "bits; convert it with numpy.save('grid.npy', a.astype(int))",
        name);
}

static bool read_shape(struct source *source, const char *shape, struct array_layout *layout) {
    size_t dimensions = 0;
    const char *at = after_spaces(shape + 1);
    for (char *end; is_digit(*at); dimensions++) {
        *(dimensions == 0 ? &layout->rows : &layout->cols) = strtoull(at, &end, 10);
        at = after_spaces(end + (*end == 'L')); // as Python 2 wrote it
        at = *at == ',' ? after_spaces(at + 1) : at;
    }
    if (*at != ')') {
        return source_fail(source, NOWHERE, DAMAGED);
    }
    return dimensions == 2 ||
           source_fail(source, NOWHERE, "found a NumPy array of %zu dimension%s, expected 2; %s",
                       dimensions, dimensions == 1 ? "" : "s",
                       dimensions > 2 ? "save one slice of it, such as a[0] or a[:, :, 0]"
                                      : "save a.reshape(rows, columns)");
}

bool npy_read_header(struct source *source, struct array_layout *layout) {
    int version = source_peek(source, MAGIC_BYTES);
    size_t length_at = MAGIC_BYTES + 2, start = length_at + (version == 1 ? 2 : 4), length = 0;
    if (source_peek(source, start - 1) == SOURCE_END) {
        return source_fail(source, NOWHERE, DAMAGED);
    }
    if (version < 1 || version > 3) {
        return source_fail(source, NOWHERE,
                           "found a .npy file of version %d, expected 1 to 3; " WRITE_AGAIN,
                           version);
    }
    for (size_t at = start; at-- > length_at;) {
        length = length << 8 | source->at[at];
    }
    if (length > LONGEST_HEADER || source_peek(source, start + length - 1) == SOURCE_END) {
        return source_fail(source, NOWHERE, DAMAGED);
    }
    char header[LONGEST_HEADER + 1];
    *(char *)mempcpy(header, source->at + start, length) = '\0';
    source_skip(source, start + length);

    const char *descr = value_of(header, "descr"), *shape = value_of(header, "shape");
    const char *order = value_of(header, "fortran_order");
    *layout = (struct array_layout){.name = "array",
                                    .by_columns = strncmp(order, "True", 4) == 0,
                                    .max = UINT32_MAX,
                                    .exact_end = true};
    if (*descr == '\0' || *shape != '(' ||
        !(layout->by_columns || strncmp(order, "False", 5) == 0)) {
        return source_fail(source, NOWHERE, DAMAGED);
    }
    return read_type(source, descr, layout) && read_shape(source, shape, layout);
}
