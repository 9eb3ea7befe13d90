// The paths in a compiler's flags. A revision needs its own headers and libraries, so a path into
// the user's tree moves to the revision's. What that lacks, such as a header that git ignores, is
// still found where it was.
#include "bench/contestants/compile.h"

#include "bench/os/files.h"
#include "bench/os/process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Prints each word with a zero byte. After an empty one come the folders that variables name.
static const char SPLIT[] =
    "\ndo [ -z \"$word\" ] || printf '%s\\0' \"$word\"; done\n"
    "each() { option=$1; shift; for folder; do printf '%s\\0' \"$option${folder:-.}\"; done; }\n"
    "printf '\\0'; IFS=:; each -I $CPATH; each -L $LIBRARY_PATH\n"
    "each -isystem $C_INCLUDE_PATH $CPLUS_INCLUDE_PATH";

struct search_paths {
    struct buffer libraries;            // folders, each before a colon
    struct buffer fallbacks, users_own; // in the user's tree: as options, and like `libraries`
};

static bool split_flags(const struct contestant_spec *spec, const char *flags,
                        struct process_result *result, struct failure *failure) {
    struct buffer script = {0};
    // Patterns and $(...) must see what the side's build has made.
    char *here = spec->is_built ? path_into(spec->root, ".") : NULL;
    if (here != NULL) {
        escape_command(&script, "here=$PWD; cd %s; PWD=$here\n",
                       path_format("%s%s", spec->tree, here).text);
    }
    buffer_printf(&script, "for word in %s%s", flags, SPLIT);
    free(here);
    return compiler_run_script(script.data, "", NULL, result, failure) &&
           (process_succeeded(result) ||
            fail_with(failure, OUTCOME_BAD_INPUT, "the shell cannot read the flags %s", flags));
}

// Where the path in a compiler's or a linker's word starts, or NULL if it has none.
static const char *path_in_word(const char *word) {
    static const char *const options[] = {
        "-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros", "-L", "-rpath=", "@"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (strncmp(word, options[i], strlen(options[i])) == 0) {
            return word[strlen(options[i])] != '\0' ? word + strlen(options[i]) : NULL;
        }
    }
    return word[0] == '-' || word[0] == '\0' ? NULL : word;
}

// Returns whether the word has moved. `is_for_linker` says that it names a folder of libraries.
static bool place_word(const struct contestant_spec *spec, const char *word, bool is_for_linker,
                       struct search_paths *paths, struct buffer *placed) {
    const char *path = path_in_word(word);
    char *rest = path != NULL && spec->tree != NULL ? path_into(spec->root, path) : NULL;
    struct path moved = rest != NULL ? path_format("%s%s", spec->tree, rest) : (struct path){""};
    bool moves = access(moved.text, F_OK) == 0;
    buffer_printf(placed, "%.*s%s", moves ? (int)(path - word) : 0, word,
                  moves ? moved.text : word);
    char real[PATH_MAX];
    if (path != NULL && (is_for_linker || plugin_form_of(path) == PLUGIN_LIBRARY) &&
        realpath(moves ? moved.text : path, real) != NULL) {
        buffer_printf(&paths->libraries, "%s/:", is_for_linker ? real : path_parent(real).text);
    }
    if (moves && is_for_linker) {
        escape_command(&paths->fallbacks, " -L %s", path_format("%s%s", spec->root, rest).text);
        buffer_printf(&paths->users_own, "%s%s:", spec->root, rest);
    } else if (moves) {
        struct path own = path_format("%s%s", spec->root, rest);
        escape_option(&paths->fallbacks, "-idirafter",
                      path_is_folder(moved.text)
                          ? own.text
                          : path_format("%s/", path_parent(own.text).text).text);
    }
    free(rest);
    return moves;
}

bool flags_write(const struct contestant_spec *spec, const char *flags, struct buffer *line,
                 struct failure *failure) {
    AUTO(process_result) result = {0};
    struct search_paths paths = {0};
    bool ok = split_flags(spec, flags, &result, failure), is_variable = false, follows_l = false;
    for (size_t at = 0; ok && at < result.output.length;) {
        char *parts = result.output.data + at;
        const char *commas = strncmp(parts, "-Wl,", strlen("-Wl,")) == 0 ? "," : "";
        AUTO(buffer) word = {0};
        bool moves = false;
        at += strlen(parts) + 1;
        is_variable |= *parts == '\0';
        for (const char *part; (part = strsep(&parts, commas)) != NULL;) {
            moves |=
                place_word(spec, part, follows_l || strncmp(part, "-L", 2) == 0, &paths, &word);
            buffer_puts(&word, parts != NULL ? "," : "");
            follows_l = strcmp(part, "-L") == 0;
        }
        if (moves || !is_variable) { // the compiler reads the variables itself
            escape_command(line, " %s", word.data);
        }
    }
    buffer_puts(line, buffer_text(&paths.fallbacks));
    buffer_puts(&paths.libraries, buffer_text(&paths.users_own));
    if (paths.libraries.length > 0) {
        buffer_puts(spec->library_path, paths.libraries.data);
        buffer_truncate(&paths.libraries, paths.libraries.length - 1);
        escape_option(line, "-Xlinker -rpath -Xlinker", paths.libraries.data);
    }
    buffer_free(&paths.libraries);
    buffer_free(&paths.fallbacks);
    buffer_free(&paths.users_own);
    return ok;
}
