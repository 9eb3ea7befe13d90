#include "bench/formats/read.h"

#include "bench/formats/internal.h"
#include "bench/os/files.h"
#include "gen/text/decode.h"

#include <stdio.h>
#include <string.h>

static const uint64_t MAX_FILE_BYTES = UINT64_C(1) << 30;

bool reader_check_utf8(struct row_reader *reader, const char *text, size_t line) {
    for (const char *end = text + strlen(text); text < end;) {
        struct character next = decode_character(text, (size_t)(end - text));
        if (next.stray) {
            snprintf(reader->place, sizeof reader->place, ":%zu", line);
            return reader_refuse(
                reader,
                "the byte 0x%02x is not UTF-8; save the file as UTF-8, unless it is cut off",
                (unsigned char)*text);
        }
        line += text[0] == '\n' || (text[0] == '\r' && text[1] != '\n');
        text += next.length;
    }
    return true;
}

static bool read_text(struct row_reader *reader, const struct buffer *decoded) {
    const char *text = buffer_text(decoded);
    if (strlen(text) < decoded->length) {
        return reader_refuse(reader, "this is a binary file; if it is a workbook, save it as CSV");
    }
    char first = text[strspn(text, " \t\r\n")];
    if (first == '\0') {
        return reader_refuse(reader, "the file is empty");
    }
    // Google Benchmark passes a name's bytes on as they are.
    bool is_ours = strstr(text, "\"kernelrace\":") != NULL;
    return first == '{'
               ? (!is_ours || reader_check_utf8(reader, text, 1)) && read_json(reader, text)
               : read_csv(reader, text);
}

static bool read_bytes(struct row_reader *reader, const char *bytes, size_t size) {
    AUTO(buffer) text = {0};
    size_t before = reader->report->count;
    bool read =
        (buffer_append_decoded(&text, bytes, size) ||
         reader_refuse(reader, "the file is UTF-16, but cut off or broken inside a character")) &&
        read_text(reader, &text) &&
        (reader->comparison != NULL || reader->report->count > before ||
         reader_refuse(reader, "no rows: the file lists none, or is cut off"));
    arena_free(&reader->cells);
    return read;
}

static bool read_file(struct row_reader *reader, const char *path) {
    AUTO(buffer) bytes = {0};
    reader->name = strcmp(path, "-") == 0 ? "standard input" : path;
    return file_read(path, MAX_FILE_BYTES, &bytes, reader->failure) &&
           read_bytes(reader, buffer_text(&bytes), bytes.length);
}

bool report_read(struct report *report, const char *name, const char *bytes, size_t size,
                 struct failure *failure) {
    struct row_reader reader = {.report = report, .name = name, .failure = failure};
    return read_bytes(&reader, bytes, size);
}

bool report_read_file(struct report *report, const char *path, struct failure *failure) {
    return read_file(&(struct row_reader){.report = report, .failure = failure}, path);
}

bool stored_read_file(struct stored *stored, const char *path, struct failure *failure) {
    struct row_reader reader = {
        .report = &stored->report, .comparison = &stored->comparison, .failure = failure};
    bool read = read_file(&reader, path);
    stored->foreign = reader.foreign;
    stored->comparison.extra_names = stored->report.extra_names;
    stored->comparison.extra_count = stored->report.extra_count;
    return read;
}

void stored_free(struct stored *stored) {
    comparison_free(&stored->comparison);
    report_free(&stored->report);
}
