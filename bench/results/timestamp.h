// The order of two stored times.
#pragma once

#include <stdbool.h>

// Sets `order` as strcmp would. False if the texts cannot tell, as when a spreadsheet has rewritten
// them to 9/10/2026, or has dropped the seconds that differ. Only dates that start with their year
// are read, in UTC unless they give an offset.
bool timestamps_order(const char *first, const char *second, int *order);
