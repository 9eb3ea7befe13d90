// The readers behind report_read. Each takes UTF-8 text, and `name` for its messages.
#pragma once

#include "bench/results/report.h"

struct json_t;

bool read_csv(struct report *report, const char *name, const char *text, struct failure *failure);
bool read_json(struct report *report, const char *name, const char *text, struct failure *failure);
// JSON that another program's Google Benchmark wrote.
bool read_gbench(struct report *report, const char *name, const struct json_t *root,
                 struct failure *failure);
