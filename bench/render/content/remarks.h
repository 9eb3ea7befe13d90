// What a reader must know beside the figures.
#pragma once

#include "bench/render/document/document.h"
#include "bench/render/races/race.h"

// Why rows were skipped or failed, and whatever else a reader must know to compare them fairly.
void say_remarks(const struct document *document, const struct race *race);
// "name crashed: why", with nothing cut off.
void say_detail(const struct document *document, const char *subject, const struct row *row);
enum tone status_tone(const struct row *row);
void say_races_left_out(const struct document *document, const struct races *races);
// One warning for the whole report.
void say_if_busy(const struct document *document, const struct report *report);
