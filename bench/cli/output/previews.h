// The thumbnails of an HTML report.
#pragma once

#include "bench/render/render.h"

// Pictures of workloads that were read from files. Starts as {0}.
struct previews {
    struct kept_preview *items;
    size_t count, capacity;
};

bool previews_keep(struct previews *previews, const struct batch *batch, struct failure *failure);
// Finds a kept picture, or else generates one from the row's recipe.
struct preview_source previews_source(struct previews *previews);
void previews_free(struct previews *previews);
