#include "bench/contestants/plugin.h"

#include "bench/base/array.h"
#include "bench/base/escape.h"
#include "bench/base/locate.h"
#include "bench/os/process.h"

#include <stdlib.h>
#include <string.h>

enum { COMPILER_OUTPUT_LIMIT = 16 << 20, COMPILER_OUTPUT_SHOWN = 16384, SHELL_NOT_FOUND = 127 };

// Optimised and aligned like the built-in kernels. Bound to itself, a plugin keeps its own `index`
// or `step` rather than getting the C library's, and may inline its own functions.
static const char OWN_FLAGS[] =
    "-O3 -falign-functions=64 -falign-loops=32 -fPIC -fno-semantic-interposition "
    "-shared -Wl,-Bsymbolic";

enum plugin_form plugin_form_of(const char *path) {
    static const struct {
        const char *ending;
        enum plugin_form form;
    } forms[] = {{".c", PLUGIN_C},       {".cc", PLUGIN_CXX},  {".cpp", PLUGIN_CXX},
                 {".cxx", PLUGIN_CXX},   {".c++", PLUGIN_CXX}, {".C", PLUGIN_CXX},
                 {".so", PLUGIN_LIBRARY}};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(forms); i++) {
        if (strcmp(ending, forms[i].ending) == 0) {
            return forms[i].form;
        }
    }
    const char *slash = strrchr(path, '/');
    return strstr(slash ? slash : path, ".so.") ? PLUGIN_LIBRARY : PLUGIN_NONE;
}

static const char *variable_or(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

// The variables are shell text, as in a makefile. The user's flags come later, and so win.
static bool write_compile_line(const char *source, const char *library, struct buffer *line,
                               struct failure *failure) {
    struct buffer headers = {0};
    bool located = locate_header_folder(&headers, failure);
    bool is_cxx = plugin_form_of(source) == PLUGIN_CXX;
    const char *flags = variable_or("CFLAGS", "");
    buffer_printf(line, "exec 2>&1; %s %s -I",
                  is_cxx ? variable_or("CXX", "c++") : variable_or("CC", "cc"), OWN_FLAGS);
    escape_shell(line, buffer_text(&headers));
    buffer_printf(line, " %s -o ", is_cxx ? variable_or("CXXFLAGS", flags) : flags);
    escape_shell(line, library);
    buffer_puts(line, source[0] == '-' || source[0] == '@' ? " ./" : " "); // not an option
    escape_shell(line, source);
    buffer_printf(line, " %s -lm", variable_or("LDFLAGS", ""));
    buffer_free(&headers);
    return located && buffer_check(line, failure);
}

// It is a compiler's first errors that matter.
static void keep_messages(const struct process_result *result, struct buffer *notes) {
    buffer_printf(notes, "%.*s%s%s", COMPILER_OUTPUT_SHOWN, buffer_text(&result->output),
                  result->output.length > COMPILER_OUTPUT_SHOWN ? "...\n" : "",
                  buffer_text(&result->errors));
}

bool plugin_compile(const char *source, const char *library, struct buffer *notes,
                    struct failure *failure) {
    struct buffer line = {0};
    struct process_result result = {0};
    bool compiled = write_compile_line(source, library, &line, failure);
    const struct process_spec spec = {
        .argv = (const char *const[]){"/bin/sh", "-c", buffer_text(&line), NULL},
        .output_limit = COMPILER_OUTPUT_LIMIT,
        .private_tmpdir = true};
    compiled = compiled && process_run(&spec, NULL, &result, failure);
    keep_messages(&result, notes);
    if (compiled && result.end == PROCESS_EXITED && result.code == SHELL_NOT_FOUND) {
        compiled = fail_with(failure, OUTCOME_CANNOT, "no compiler for %s: install one, or set %s",
                             source, plugin_form_of(source) == PLUGIN_CXX ? "CXX" : "CC");
    } else if (compiled && !process_succeeded(&result)) {
        compiled = fail_with(failure, OUTCOME_BAD_INPUT, "%s does not compile", source);
    }
    process_result_free(&result);
    buffer_free(&line);
    return compiled;
}
