#include "bench/base/memory.h"
#include "bench/cli/manuals/manuals.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    void (*write)(struct buffer *out);
} forms[] = {
    {"man", write_man_page},
    {"completion", write_bash_completion},
    {"markdown", write_option_tables},
};

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 2 && i < COUNT_OF(forms); i++) {
        if (strcmp(argv[1], forms[i].name) == 0) {
            struct buffer out = {0};
            forms[i].write(&out);
            bool ok = fputs(buffer_text(&out), stdout) >= 0 && fflush(stdout) == 0;
            if (!ok) {
                perror(argv[0]);
            }
            buffer_free(&out);
            return ok ? OUTCOME_DONE : OUTCOME_CANNOT;
        }
    }
    fputs("usage: write-manual man|completion|markdown\n", stderr);
    return OUTCOME_BAD_INPUT;
}
