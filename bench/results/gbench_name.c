#include "bench/results/gbench_name.h"

#include "bench/base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// 0 if no setting starts at `text`. A time has the decimal mark of the program's locale.
static size_t setting_length(const char *text) {
    static const char *const settings[] = {
        "/min_time:", "/min_warmup_time:", "/iterations:", "/repeats:", "/real_time"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        size_t length = strlen(settings[i]);
        if (strncmp(text, settings[i], length) == 0) {
            size_t end = length + strspn(text + length, "0123456789.,");
            bool takes_value = text[length - 1] == ':';
            return (end > length) == takes_value && strchr("/#", text[end]) != NULL ? end : 0;
        }
    }
    return 0;
}

void gbench_name_strip_settings(const char *name, struct buffer *out) {
    while (*name != '\0') {
        size_t length = setting_length(name);
        if (length == 0) {
            length = 1 + strcspn(name + 1, "/");
            buffer_append(out, name, length);
        }
        name += length;
    }
}

// A build from git has a version such as v1.8.5-12-gabc, which may lie on either side of the
// change.
enum threaded_time gbench_threaded_time(const char *version) {
    if (strcmp(version, GBENCH_UNSTATED_VERSION) == 0) {
        return THREADED_DIVIDED;
    }
    version += *version == 'v';
    char *end = NULL;
    long major = strtol(version, &end, 10);
    if (major < 1 || *end != '.' || !isdigit((unsigned char)end[1])) {
        return THREADED_UNKNOWN;
    }
    if (major > 1 || strtol(end + 1, NULL, 10) >= 9) {
        return THREADED_WHOLE;
    }
    return strncmp(version, "1.8.5-", strlen("1.8.5-")) == 0 ? THREADED_UNKNOWN : THREADED_DIVIDED;
}
