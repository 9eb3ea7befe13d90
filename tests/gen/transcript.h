// All that the reader makes of a text, as a string that tests and the fuzzer compare. Rows end in
// '/', cases in '|', and an error follows as "LINE:COLUMN: message".
#pragma once

#include "gen/text/reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DONUT = 1, SURFACE = 255, STONES = 1000000000 };

// Arrives `chunk` bytes at a time.
struct arriving_text {
    const char *bytes;
    size_t size, chunk;
};

static inline ptrdiff_t read_arriving(void *state, void *bytes, size_t capacity) {
    struct arriving_text *text = state;
    size_t count = text->size < text->chunk ? text->size : text->chunk;
    count = count < capacity ? count : capacity;
    memcpy(bytes, text->bytes, count);
    text->bytes += count;
    text->size -= count;
    return (ptrdiff_t)count;
}

static inline void transcribe_cases(struct text_reader *reader, bool grids, FILE *out) {
    uint32_t piles[3];
    while (!grids && text_next_triple(reader, piles)) {
        fprintf(out, "%" PRIu32 " %" PRIu32 " %" PRIu32 "|", piles[0], piles[1], piles[2]);
    }
    while (grids && text_next_grid(reader)) {
        for (struct text_band band; text_next_band(reader, &band);) {
            for (size_t i = 0; i < band.rows * band.cols; i++) {
                fprintf(out, "%d%c", band.cells[i], (i + 1) % band.cols == 0 ? '/' : ' ');
            }
        }
        fputc('|', out);
    }
}

// The caller frees it.
static inline char *transcribe(struct arriving_text text, struct text_format format) {
    char *transcript = NULL;
    size_t size;
    FILE *out = open_memstream(&transcript, &size);
    struct text_reader *reader = text_open((struct text_input){read_arriving, &text}, format);
    if (out == NULL || reader == NULL) {
        abort();
    }
    transcribe_cases(reader, format.max_value != STONES, out);
    const struct text_report *report = text_report(reader);
    if (report->error != TEXT_OK) {
        fprintf(out, "%" PRIu64 ":%" PRIu64 ": %s", report->place.line, report->place.column,
                report->message);
    }
    text_close(reader);
    fclose(out);
    return transcript;
}

// The general reader's transcript, or NULL if the fast path or the chunks change it.
static inline char *transcribe_every_way(struct arriving_text text, struct text_format format) {
    struct arriving_text whole = {text.bytes, text.size, SIZE_MAX};
    char *chunked = transcribe(text, format), *fast = transcribe(whole, format);
    format.no_fast_path = true;
    char *general = transcribe(whole, format);
    if (strcmp(chunked, general) != 0 || strcmp(fast, general) != 0) {
        fprintf(stderr, "general: %s\nfast:    %s\nchunked: %s\n", general, fast, chunked);
        free(general);
        general = NULL;
    }
    free(chunked);
    free(fast);
    return general;
}

// What the fuzzers demand: every way of reading agrees, and a message holds only printable ASCII.
static inline bool transcript_is_sound(struct arriving_text text, struct text_format format) {
    char *transcript = transcribe_every_way(text, format);
    bool sound = transcript != NULL;
    for (const char *at = transcript; sound && *at != '\0'; at++) {
        sound = *at >= ' ' && *at <= '~';
    }
    free(transcript);
    return sound;
}
