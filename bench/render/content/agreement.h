// The closing line of a report: whether its answers agree.
#pragma once

#include "bench/render/document/document.h"
#include "bench/results/report.h"

void say_agreement(const struct document *document, const struct report *report);
