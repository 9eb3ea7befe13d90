// The table with which `check` ends, for the terminal and Markdown.
#pragma once

#include "bench/render/document/document.h"
#include "bench/results/gradebook.h"

void write_grades(const struct document *document, const struct gradebook *book);
