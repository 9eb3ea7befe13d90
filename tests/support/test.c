#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

void assert_contains_at(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part) == NULL) {
        fail_msg("%s:%d: \"%s\" is not in:\n%s", file, line, part, text);
    }
}

bool sampling(void) {
    return getenv("KR_TEST_SAMPLE") != NULL;
}
