// Text for a terminal, with its control characters made visible.
#pragma once

#include "bench/render/document/document.h"

// With no line end.
void terminal_span(const struct document *document, enum tone tone, const char *text);
// Wrapped into whole lines.
void terminal_wrap(const struct document *document, enum tone tone, const char *text,
                   size_t indent);
// An empty line, unless one is already there.
void terminal_gap(const struct document *document);
