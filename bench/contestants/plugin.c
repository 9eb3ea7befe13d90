#include "bench/contestants/plugin.h"

#include "bench/base/escape.h"
#include "bench/base/locate.h"
#include "bench/base/memory.h"
#include "bench/contestants/tree_flags.h"
#include "bench/os/machine.h"
#include "bench/os/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COMPILER_OUTPUT_LIMIT = 16 << 20, COMPILER_OUTPUT_SHOWN = 16384, SHELL_NOT_FOUND = 127 };

// Optimised and aligned like the built-in kernels. Bound to itself, a plugin keeps its own `index`
// or `step` rather than getting the C library's, and may inline its own functions.
static const char OWN_FLAGS[] = "-O3 -falign-functions=64 -falign-loops=32";
static const char LIBRARY_FLAGS[] = "-fPIC -fno-semantic-interposition -shared -Wl,-Bsymbolic";
static const char JUDGE_FLAGS[] = "-O2 -DONLINE_JUDGE";
// A source can keep a compiler busy for ever.
static const double COMPILER_SECONDS = 300;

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

static bool is_cxx(const struct contestant_spec *spec) {
    return plugin_form_of(spec->source) == PLUGIN_CXX;
}

// This and the flags are shell text, as in a makefile.
static const char *compiler_of(const struct contestant_spec *spec) {
    const char *usual = is_cxx(spec) ? variable_or("CXX", "c++") : variable_or("CC", "cc");
    return spec->compiler != NULL ? spec->compiler : usual;
}

static const char *flags_of(const struct contestant_spec *spec) {
    const char *usual = variable_or("CFLAGS", "");
    return spec->flags != NULL ? spec->flags
           : is_cxx(spec)      ? variable_or("CXXFLAGS", usual)
                               : usual;
}

static const char *own_flags(const struct contestant_spec *spec) {
    return spec->is_source ? JUDGE_FLAGS : OWN_FLAGS;
}

// The user's flags come later, and so win.
static bool write_compile_line(const struct contestant_spec *spec, const char *library,
                               struct buffer *line, struct failure *failure) {
    const char *source = spec->source;
    struct buffer headers = {0}, flags = {0};
    bool ok = locate_header_folder(&headers, failure);
    // The compiler may come with options, which name headers as the flags do.
    const char *compiler = compiler_of(spec), *options = strstr(compiler, " -");
    options = options != NULL ? options : compiler + strlen(compiler);
    buffer_append(line, compiler, (size_t)(options - compiler));
    buffer_printf(&flags, "%s %s %s -I", options, own_flags(spec),
                  spec->is_source ? "" : LIBRARY_FLAGS);
    escape_shell(&flags, buffer_text(&headers));
    buffer_printf(&flags, " %s", flags_of(spec));
    if (spec->tree != NULL) {
        ok = ok && tree_flags_write(buffer_text(&flags), spec->root, spec->tree, line, failure);
    } else {
        buffer_puts(line, buffer_text(&flags));
    }
    buffer_free_into(&flags, line);
    buffer_puts(line, " -o ");
    escape_shell(line, library);
    buffer_puts(line, source[0] == '-' || source[0] == '@' ? " ./" : " "); // not an option
    escape_shell(line, source);
    buffer_printf(line, " %s -lm%s", variable_or("LDFLAGS", ""),
                  is_cxx(spec) && spec->compiler != NULL ? " -lstdc++"
                                                         : ""); // --cc may be a C driver
    buffer_free(&headers);
    return ok && buffer_check(line, failure);
}

// It is a compiler's first errors that matter.
static void keep_messages(const struct process_result *result, struct buffer *notes) {
    buffer_printf(notes, "%.*s%s%s", COMPILER_OUTPUT_SHOWN, buffer_text(&result->output),
                  result->output.length > COMPILER_OUTPUT_SHOWN ? "...\n" : "",
                  buffer_text(&result->errors));
}

bool compiler_run(const struct buffer *line, const char *source, const char *remedy,
                  struct buffer *notes, struct failure *failure) {
    struct buffer script = {0};
    struct process_result result = {0};
    buffer_printf(&script, "exec 2>&1; %s", buffer_text(line));
    const struct process_spec spec = {
        .argv = (const char *const[]){"/bin/sh", "-c", buffer_text(&script), NULL},
        .output_limit = COMPILER_OUTPUT_LIMIT,
        .private_tmpdir = true};
    const struct process_limits limits = {COMPILER_SECONDS, machine_memory_budget()};
    bool compiled = buffer_check(line, failure) && buffer_check(&script, failure) &&
                    process_run(&spec, &limits, &result, failure);
    keep_messages(&result, notes);
    if (compiled && result.end == PROCESS_EXITED && result.code == SHELL_NOT_FOUND) {
        compiled = fail_with(failure, OUTCOME_CANNOT, "no compiler for %s: %s", source, remedy);
    } else if (compiled && !process_succeeded(&result)) {
        if (result.end != PROCESS_EXITED) {
            buffer_puts(notes, "error: the compiler ");
            process_describe(&result, notes);
        }
        compiled = fail_with(failure, OUTCOME_BAD_INPUT, "%s does not compile", source);
    }
    process_result_free(&result);
    buffer_free(&script);
    return compiled;
}

bool plugin_compile(const struct contestant_spec *spec, const char *library, struct buffer *notes,
                    struct failure *failure) {
    struct buffer line = {0};
    const char *remedy = is_cxx(spec) ? "install one, or name it with --cc or CXX"
                                      : "install one, or name it with --cc or CC";
    bool compiled = write_compile_line(spec, library, &line, failure) &&
                    compiler_run(&line, spec->source, remedy, notes, failure);
    buffer_free(&line);
    return compiled;
}

bool plugin_describe_build(const struct contestant_spec *spec, struct catalog *catalog,
                           struct failure *failure) {
    // The compiler's own macros tell what `cc` or a wrapper really is.
    static const char probe[] = "#ifdef __clang__\n"
                                "=clang __clang_major__ __clang_minor__ __clang_patchlevel__\n"
                                "#elif defined __GNUC__\n"
                                "=gcc __GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__\n"
                                "#endif\n";
    struct buffer line = {0};
    struct process_result result = {0};
    buffer_printf(&line, "%s -E -P -x c -", compiler_of(spec));
    const struct process_spec asking = {
        .argv = (const char *const[]){"/bin/sh", "-c", buffer_text(&line), NULL},
        .input = probe,
        .input_size = sizeof probe - 1,
        .output_limit = COMPILER_OUTPUT_LIMIT};
    bool ok = buffer_check(&line, failure) && process_run(&asking, NULL, &result, failure);
    const char *found = strchr(buffer_text(&result.output), '=');
    char words[4][16];
    if (found &&
        sscanf(found, "=%15s %15s %15s %15s", words[0], words[1], words[2], words[3]) == 4) {
        snprintf(catalog->compiler, sizeof catalog->compiler, "%s %s.%s.%s", words[0], words[1],
                 words[2], words[3]);
    } else {
        snprintf(catalog->compiler, sizeof catalog->compiler, "%s", compiler_of(spec));
    }
    const char *flags = flags_of(spec);
    snprintf(catalog->flags, sizeof catalog->flags, "%s%s%s", own_flags(spec), *flags ? " " : "",
             flags);
    process_result_free(&result);
    buffer_free(&line);
    return ok;
}
