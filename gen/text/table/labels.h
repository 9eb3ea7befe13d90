// Tells from the top of a file whether its rows start with labels, as pandas and R write them.
#pragma once

#include "gen/text/source.h"

// How each row starts.
struct labels {
    size_t count;      // fields to pass; 0 for a file without labels
    uint8_t separator; // that ends a label, or 0 if it may be any
    size_t cols;       // as many as there are names, or 0 if that is not known
};

// Called at the start of the input. If the rows have labels, it passes the lines above them, and
// enters both in the report. It fails where the first columns may or may not be cells.
bool labels_find(struct source *source, const struct text_format *format, bool triples,
                 struct labels *labels);
