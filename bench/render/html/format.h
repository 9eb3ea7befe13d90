// Headings, paragraphs and tables as HTML.
#pragma once

#include "bench/render/document/document.h"

extern const struct format html_format;

const char *tone_class(enum tone tone);
