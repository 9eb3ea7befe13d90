// A whole report as running text and tables, for the terminal and Markdown.
#pragma once

#include "bench/render/document/document.h"
#include "bench/results/report.h"

bool write_report(const struct document *document, const struct report *report,
                  struct failure *failure);
