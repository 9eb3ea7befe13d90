// Quantities as people read them. Returned by value, for use as `units_time(ns).text`.
// The text is ASCII, with three significant digits; an unknown (NAN) quantity is "-".
#pragma once

#include <stdint.h>

struct short_text {
    char text[32];
};

struct short_text units_time(double nanoseconds); // "1.23 ms"
struct short_text units_bytes(double bytes);      // "4.50 MiB"
struct short_text units_count(uint64_t count);    // "1,048,576"
