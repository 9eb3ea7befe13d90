#pragma once

#include "bench/render/document/table.h"

void terminal_table(const struct document *document, const struct table *table);
