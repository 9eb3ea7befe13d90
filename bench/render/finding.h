// What the rows show, in words that claim no more than they do.
#pragma once

#include "bench/render/document.h"
#include "bench/render/race.h"

struct finding {
    struct phrase verdict; // "shrink wins", without a full stop
    struct phrase margin;  // sentences, such as "It is 2.90× as fast as runs."; may be empty
};

struct finding heat_finding(const struct race *race, const struct heat *heat);
// The same as sentences, after `place` and a colon unless that is empty.
struct phrase finding_at(const struct race *race, const struct heat *heat, const char *place);
// Who leads at most of a sweep's points, without a full stop.
struct phrase sweep_verdict(const struct race *race);

// Whether the report's answers agree.
void say_agreement(const struct document *document, const struct report *report);
// Why rows were skipped or failed, and whatever else a reader must know to compare them fairly.
void say_remarks(const struct document *document, const struct race *race);
// "name crashed: why", with nothing cut off.
void say_detail(const struct document *document, const char *subject, const struct row *row);
enum tone status_tone(const struct row *row);
