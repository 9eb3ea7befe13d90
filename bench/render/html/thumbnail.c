// A preview as SVG: one path for each colour, made of horizontal runs one unit thick.
#include "bench/render/html/page.h"

enum { SHADES = 24, BACKGROUND = SHADES };

static size_t colour_at(const struct preview *preview, size_t row, size_t col) {
    size_t value = preview->cells[row * preview->cols + col];
    if (preview->style == PREVIEW_LEVELS) {
        return value * SHADES / 256;
    }
    return value == 0 ? BACKGROUND : value % SHADES;
}

// Levels run from dark blue to light yellow. Regions with near numbers get distant hues and a
// different lightness, and the dark background parts them in any case.
static struct phrase stroke_of(const struct preview *preview, size_t colour) {
    return preview->style == PREVIEW_LEVELS
               ? phrase_of("hsl(%zu,65%%,%zu%%)", 250 - colour * 200 / SHADES,
                           20 + colour * 56 / SHADES)
               : phrase_of("hsl(%zu,72%%,%zu%%)", (65 + colour * 137) % 360, 54 + colour % 3 * 10);
}

static void write_runs(struct buffer *out, const struct preview *preview, size_t colour) {
    for (size_t row = 0; row < preview->rows; row++) {
        for (size_t col = 0; col < preview->cols; col++) {
            size_t start = col;
            while (col < preview->cols && colour_at(preview, row, col) == colour) {
                col++;
            }
            if (col > start) {
                buffer_printf(out, "M%zu %zuh%zu", start, row, col - start);
            }
        }
    }
}

void write_thumbnail(struct buffer *out, const struct preview_source *previews,
                     const struct row *row, const char *label) {
    struct preview preview = {0};
    if (previews == NULL || !previews->find(previews->state, row, &preview) || preview.rows == 0 ||
        preview.cols == 0) {
        return;
    }

    buffer_printf(out,
                  "<figure class=\"thumbnail\"><svg viewBox=\"0 -.5 %zu %zu\" role=\"img\" "
                  "aria-label=\"The input\"><rect y=\"-.5\" width=\"%zu\" height=\"%zu\"/>",
                  preview.cols, preview.rows, preview.cols, preview.rows);
    for (size_t colour = 0; colour < SHADES; colour++) {
        html_text(out, "<path stroke=\"", stroke_of(&preview, colour).text, "\" d=\"");
        write_runs(out, &preview, colour);
        buffer_puts(out, "\"/>");
    }
    html_text(out, "</svg><figcaption><b>", label, "</b>");
    html_text(out, "<span>", preview.caption, "</span></figcaption></figure>\n");
}
