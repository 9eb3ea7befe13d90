#include "bench/worker/protocol.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

void message_encode(json_t *message, struct buffer *frame) {
    char *text = xcheck(json_dumps(message, JSON_COMPACT));
    json_decref(message);
    size_t length = strlen(text);
    uint32_t prefix = htole32((uint32_t)length);
    buffer_append(frame, &prefix, sizeof prefix);
    buffer_append(frame, text, length);
    free(text);
}

size_t message_length(const uint8_t prefix[MESSAGE_PREFIX_SIZE]) {
    uint32_t length;
    memcpy(&length, prefix, sizeof length);
    return le32toh(length) <= MESSAGE_MAX_SIZE ? le32toh(length) : 0;
}

double message_number(const json_t *message, const char *field, double absent) {
    const json_t *value = json_object_get(message, field);
    return json_is_number(value) ? json_number_value(value) : absent;
}
