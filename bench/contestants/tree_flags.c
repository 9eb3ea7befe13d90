#include "bench/contestants/tree_flags.h"

#include "bench/base/escape.h"
#include "bench/base/memory.h"
#include "bench/os/process.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { WORDS_LIMIT = 1 << 20 };

// The length of the option before a path: 0 for a word of its own, and -1 if it has no path.
static int option_length(const char *word) {
    static const char *const options[] = {"-I",       "-iquote",  "-isystem", "-idirafter",
                                          "-include", "-imacros", "-L"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (strncmp(word, options[i], strlen(options[i])) == 0) {
            return (int)strlen(options[i]);
        }
    }
    return word[0] == '-' ? -1 : 0;
}

// A word that comes from the environment is left out unless it moves: the compiler knows it anyway.
static void write_word(const char *word, bool is_from_environment, const char *root,
                       const char *tree, struct buffer *line, struct buffer *fallbacks) {
    const int option = option_length(word);
    const size_t length = strlen(root);
    char path[PATH_MAX], moved[2 * PATH_MAX];
    struct stat status;
    bool moves = option >= 0 && realpath(word + option, path) != NULL &&
                 strncmp(path, root, length) == 0 && (path[length] == '/' || !path[length]) &&
                 snprintf(moved, sizeof moved, "%s%s", tree, path + length) < (int)sizeof moved &&
                 stat(moved, &status) == 0;
    if (is_from_environment && !moves) {
        return;
    }
    buffer_printf(line, " %.*s", moves ? option : 0, word);
    escape_shell(line, moves ? moved : word);
    if (moves && S_ISDIR(status.st_mode)) {
        buffer_puts(fallbacks, " -idirafter ");
        escape_shell(fallbacks, path);
        buffer_puts(fallbacks, " -L");
        escape_shell(fallbacks, path);
    }
}

bool tree_flags_write(const char *flags, const char *root, const char *tree, struct buffer *line,
                      struct failure *failure) {
    struct buffer script = {0}, fallbacks = {0};
    struct process_result result = {0};
    buffer_printf(&script,
                  "for word in %s\ndo [ -z \"$word\" ] || printf '%%s\\0' \"$word\"; done; printf "
                  "'\\0'; IFS=:\n"
                  "for folder in $CPATH; do printf '%%s\\0' \"-I${folder:-.}\"; done\n"
                  "for folder in $C_INCLUDE_PATH $CPLUS_INCLUDE_PATH\n"
                  "do printf '%%s\\0' \"-isystem${folder:-.}\"; done",
                  flags);
    const struct process_spec spec = {
        .argv = (const char *const[]){"/bin/sh", "-c", buffer_text(&script), NULL},
        .output_limit = WORDS_LIMIT};
    bool ok = buffer_check(&script, failure) && process_run(&spec, NULL, &result, failure) &&
              (process_succeeded(&result) ||
               fail_with(failure, OUTCOME_BAD_INPUT, "the shell cannot read the flags %s", flags));
    bool is_from_environment = false; // after the empty word
    for (size_t at = 0; ok && at < result.output.length;
         at += strlen(result.output.data + at) + 1) {
        is_from_environment |= result.output.data[at] == '\0';
        write_word(result.output.data + at, is_from_environment, root, tree, line, &fallbacks);
    }
    buffer_puts(line, buffer_text(&fallbacks));
    buffer_free_into(&fallbacks, line);
    process_result_free(&result);
    buffer_free(&script);
    return ok;
}
