#include "gen/text/array/array.h"

#include <ctype.h>
#include <inttypes.h>

enum { LARGEST_MAXVAL = 65535 };

// A title such as "P1 P2 P3" has no number after its first word.
bool netpbm_starts(struct source *source) {
    int kind = source_peek(source, 0) == 'P' ? source_peek(source, 1) : 0;
    if ((kind < '1' || kind > '7') && kind != 'f' && kind != 'F') {
        return false;
    }
    size_t ahead = 2;
    for (bool in_comment = false;; ahead++) {
        int byte = source_peek(source, ahead);
        in_comment = byte == '#' || (in_comment && !ends_line(byte));
        if (!in_comment && !isspace(byte)) {
            return byte == SOURCE_END ||
                   (ahead > 2 && (kind == '7' ? byte == 'W' : is_digit(byte)));
        }
    }
}

bool netpbm_skip_space(struct source *source) {
    for (;;) {
        int byte = source_peek(source, 0);
        if (byte == '#') {
            source_skip_rest_of_line(source);
        } else if (!isspace(byte)) {
            return byte != SOURCE_END;
        } else if (byte == ' ' || !source_skip_line_end(source)) {
            source_skip(source, 1);
        }
    }
}

bool netpbm_number(struct source *source, bool one_digit, uint32_t *value) {
    enum { MOST_DIGITS = 32 };
    if (!netpbm_skip_space(source)) {
        return false;
    }
    uint64_t number = 0;
    size_t length = 0, most = one_digit ? 1 : MOST_DIGITS;
    for (; length < most && number <= UINT32_MAX && is_digit(source_peek(source, length));
         length++) {
        number = number * 10 + source->at[length] - '0';
    }
    int next = source_peek(source, length);
    bool ended = one_digit || isspace(next) || next == '#' || next == SOURCE_END;
    if (length == 0 || number > (one_digit ? 1 : UINT32_MAX) || !ended) {
        return refuse_found(source, one_digit ? "0 or 1 in a Netpbm bitmap"
                                              : "a whole number of 32 bits in a Netpbm image");
    }
    source_skip(source, length);
    *value = (uint32_t)number;
    return true;
}

// Exactly one blank stands between the header and raw values, which may look like blanks.
static void start_raw_values(struct source *source, struct array_layout *layout) {
    if (source_peek(source, 0) == '#') {
        source_skip_rest_of_line(source);
    }
    // If the header's lines end in CRLF, the LF would pass for a value and leave one over.
    layout->exact_end = source_peek(source, 0) == '\r' && source_peek(source, 1) == '\n';
    source_skip(source, source_peek(source, 0) != SOURCE_END);
}

bool netpbm_read_header(struct source *source, struct array_layout *layout) {
    int kind = source_peek(source, 1);
    if (kind == '3' || kind >= '6') {
        return source_fail(source, source->place,
                           "found a %sNetpbm image of the kind P%c, expected P1, P2, P4 or P5; "
                           "convert it with %s%sppmtopgm",
                           kind > '6' ? "" : "colour ", kind, kind > '7' ? "pfmtopam | " : "",
                           kind > '6' ? "pamtopnm | " : "");
    }
    source_skip(source, 2);
    bool bitmap = kind == '1' || kind == '4', raw = kind >= '4';
    uint32_t width, height, maxval = 1;
    if (!netpbm_number(source, false, &width) || !netpbm_number(source, false, &height) ||
        (!bitmap && !netpbm_number(source, false, &maxval))) {
        return source_fail(source, source->place,
                           "the Netpbm image is cut off in its header; write the file again");
    }
    if (maxval == 0 || maxval > LARGEST_MAXVAL) {
        return source_fail(source, source->place,
                           "found a maxval of %" PRIu32 " in the Netpbm header, expected 1 to %d",
                           maxval, LARGEST_MAXVAL);
    }
    *layout = (struct array_layout){.name = "image",
                                    .rows = height,
                                    .cols = width,
                                    .element = bitmap ? ELEMENT_DIGIT : ELEMENT_DECIMAL,
                                    .big_endian = true,
                                    .max = maxval};
    if (raw) {
        layout->element = bitmap ? ELEMENT_BIT : ELEMENT_UNSIGNED;
        layout->size = maxval > UINT8_MAX ? 2 : 1;
        start_raw_values(source, layout);
    }
    return !raw || source->encoding == ENCODING_UTF8 ||
           source_fail(source, source->place,
                       "found a raw Netpbm image that was saved as UTF-16, which damages it; write "
                       "it as bytes, or convert it first with pamtopnm -plain");
}
