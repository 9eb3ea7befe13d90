#include "bench/formats/read.h"

#include "bench/base/escape.h"
#include "bench/formats/readers.h"
#include "bench/os/files.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

static const uint64_t MAX_FILE_BYTES = UINT64_C(1) << 30;
static const char UTF8_MARK[] = "\xEF\xBB\xBF";

static bool starts_with(const char *bytes, size_t size, const char *start) {
    return size >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

static bool convert(const char *name, const char *encoding, const char *bytes, size_t size,
                    struct buffer *text, struct failure *failure) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return fail_with_errno(failure, "%s: cannot convert from %s", name, encoding);
    }
    char *input = (char *)bytes; // iconv does not write there
    int cause = E2BIG;
    while (size > 0 && cause == E2BIG) {
        char chunk[4096];
        char *output = chunk;
        size_t room = sizeof chunk;
        cause = iconv(converter, &input, &size, &output, &room) == (size_t)-1 ? errno : 0;
        buffer_append(text, chunk, sizeof chunk - room);
    }
    iconv_close(converter);
    return size == 0 ||
           fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s", name,
                     cause == EINVAL ? "the file is cut off inside a character"
                                     : "the file is not text in UTF-8, UTF-16 or Windows-1252");
}

static bool decode(const char *name, const char *bytes, size_t size, struct buffer *text,
                   struct failure *failure) {
    if (starts_with(bytes, size, "\xFF\xFE") || starts_with(bytes, size, "\xFE\xFF")) {
        return convert(name, "UTF-16", bytes, size, text, failure);
    }
    struct buffer raw = {0};
    buffer_append(&raw, bytes, size);
    escape_utf8(text, buffer_text(&raw));
    bool decoded = buffer_check(&raw, failure);
    if (strlen(buffer_text(&raw)) < raw.length) {
        buffer_putc(text, '\0'); // for the caller to refuse
    } else if (!starts_with(bytes, size, UTF8_MARK) &&
               strcmp(buffer_text(text), buffer_text(&raw)) != 0) {
        buffer_truncate(text, 0); // not UTF-8, so as Excel saves by default
        decoded = decoded && convert(name, "WINDOWS-1252", bytes, size, text, failure);
    }
    buffer_free(&raw);
    return decoded;
}

static bool read_text(struct report *report, const char *name, const struct buffer *decoded,
                      struct failure *failure) {
    const char *text = buffer_text(decoded);
    if (strlen(text) < decoded->length) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s", name,
                         starts_with(text, decoded->length, "PK\3\4")
                             ? "this is a workbook or an archive, not a report; save it as CSV"
                             : "this is a binary file, not a report in CSV or JSON");
    }
    text += starts_with(text, decoded->length, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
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
