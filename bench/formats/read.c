#include "bench/formats/read.h"

#include "bench/formats/readers.h"
#include "bench/os/files.h"
#include "gen/text/decode.h"

#include <string.h>

static const uint64_t MAX_FILE_BYTES = UINT64_C(1) << 30;

static bool decode(const char *name, const char *bytes, size_t size, struct buffer *text,
                   struct failure *failure) {
    struct decoding decoding = {.bytes = bytes, .size = size};
    if (decode_mark(&decoding) != ENCODING_UTF8 && size % 2 != 0) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: the file is cut off inside a character",
                         name);
    }
    return buffer_append_decoded(text, bytes, size, failure);
}

static bool read_text(struct report *report, const char *name, const struct buffer *decoded,
                      struct failure *failure) {
    const char *text = buffer_text(decoded);
    if (strlen(text) < decoded->length) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s", name,
                         strncmp(text, "PK\3\4", 4) == 0
                             ? "this is a workbook or an archive, not a report; save it as CSV"
                             : "this is a binary file, not a report in CSV or JSON");
    }
    char first = text[strspn(text, " \t\r\n")];
    if (first == '\0') {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: the file is empty", name);
    }
    return (first == '{' ? read_json : read_csv)(report, name, text, failure);
}

static bool read_bytes(struct report *report, const char *name, const char *bytes, size_t size,
                       struct failure *failure) {
    struct buffer text = {0};
    bool read = decode(name, bytes, size, &text, failure) && buffer_check(&text, failure) &&
                read_text(report, name, &text, failure);
    buffer_free(&text);
    return read;
}

static const char *name_of(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static bool fail_without_rows(const char *name, struct failure *failure) {
    return fail_with(failure, OUTCOME_BAD_INPUT, "%s: no rows: the file is empty or cut off", name);
}

bool report_read(struct report *report, const char *name, const char *bytes, size_t size,
                 struct failure *failure) {
    size_t before = report->count;
    return read_bytes(report, name, bytes, size, failure) &&
           (report->count > before || fail_without_rows(name, failure));
}

bool report_read_shard(struct report *report, const char *path, struct failure *failure) {
    struct buffer bytes = {0};
    bool read = file_read(path, MAX_FILE_BYTES, &bytes, failure) &&
                read_bytes(report, name_of(path), buffer_text(&bytes), bytes.length, failure);
    buffer_free(&bytes);
    return read;
}

bool report_read_file(struct report *report, const char *path, struct failure *failure) {
    size_t before = report->count;
    return report_read_shard(report, path, failure) &&
           (report->count > before || fail_without_rows(name_of(path), failure));
}
