// The readers behind read.h. Each takes UTF-8 text.
#pragma once

#include "bench/formats/cell.h"

struct json_t;

bool read_csv(struct row_reader *reader, const char *text, struct failure *failure);
bool read_json(struct row_reader *reader, const char *text, struct failure *failure);
// JSON that another program's Google Benchmark wrote. `name` is for messages.
bool read_gbench(struct report *report, const char *name, const struct json_t *root,
                 struct failure *failure);
