// cmocka, after the headers that it needs first.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Fails, showing both texts, unless `part` stands somewhere in `text`.
#define assert_contains(text, part) assert_contains_at((text), (part), __FILE__, __LINE__)
void assert_contains_at(const char *text, const char *part, const char *file, int line);

// Whether KR_TEST_SAMPLE asks to thin the large sets, as emulated and sanitized runs do.
bool sampling(void);
