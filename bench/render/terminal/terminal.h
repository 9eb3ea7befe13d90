// Text for a terminal, with its control characters made visible.
#pragma once

#include "bench/render/document/document.h"
#include "bench/render/render.h"

// With no line end.
void terminal_span(const struct document *document, enum tone tone, const char *text);
// Wrapped into whole lines.
void terminal_wrap(const struct document *document, enum tone tone, const char *text);
void terminal_table(const struct document *document, const struct table *table);
