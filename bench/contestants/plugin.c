#include "bench/contestants/compile.h"

#include "bench/base/build_info.h"
#include "bench/os/files.h"
#include "bench/os/machine.h"
#include "bench/os/output_file.h"
#include "bench/os/process.h"
#include "bench/project/placements.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

enum { COMPILER_OUTPUT_LIMIT = 16 << 20, COMPILER_OUTPUT_SHOWN = 16384, SHELL_NOT_FOUND = 127 };

// Optimised and aligned like the built-in kernels. Bound to itself, a plugin keeps its own `index`
// or `step` rather than getting the C library's, and may inline its own functions. Without a
// soname, gold would write the output's path into the file, so that it could not be linked again
// elsewhere.
static const char OWN_FLAGS[] = "-O3 -falign-functions=64 -falign-loops=32";
static const char LIBRARY_FLAGS[] =
    "-fPIC -fno-semantic-interposition -shared -Wl,-Bsymbolic,-soname,kr-plugin";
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
    return strstr(basename(path), ".so.") ? PLUGIN_LIBRARY : PLUGIN_NONE;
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

void write_path(const char *path, struct buffer *line) {
    buffer_puts(line, path[0] == '-' || path[0] == '@' ? " ./" : " ");
    escape_shell(line, path);
}

bool compiler_run_script(char *script, const char *input, struct trace *trace,
                         struct process_result *result, struct failure *failure) {
    const struct process_spec spec = {.argv = WORDS("/bin/sh", "-c", script),
                                      .input = input,
                                      .input_size = strlen(input),
                                      .output_limit = COMPILER_OUTPUT_LIMIT,
                                      .private_tmpdir = true,
                                      .trace = trace};
    const struct process_limits limits = {COMPILER_SECONDS, machine_memory_budget()};
    bool ok = process_run(&spec, &limits, result, failure);
    free(script);
    return ok;
}

// The user's flags come later, and so win.
static bool write_compile_line(const struct contestant_spec *spec, const char *library,
                               struct buffer *line, struct failure *failure) {
    struct path header = path_beside_bench("../include", build_info.header_folder, "kernelrace.h");
    if (*header.text == '\0') {
        return fail_with(failure, OUTCOME_CANNOT, "cannot find kernelrace.h in %s/%s",
                         path_parent(path_of_bench().text).text, build_info.header_folder);
    }
    AUTO(buffer) flags = {0};
    // The compiler may come with options, which name headers as the flags do.
    const char *compiler = compiler_of(spec), *options = strstr(compiler, " -");
    options = options != NULL ? options : compiler + strlen(compiler);
    buffer_append(line, compiler, (size_t)(options - compiler));
    buffer_printf(&flags, "%s %s %s -I", options, own_flags(spec),
                  spec->is_source ? "" : LIBRARY_FLAGS);
    escape_shell(&flags, path_parent(header.text).text);
    buffer_printf(&flags, " %s", flags_of(spec));
    escape_option(&flags, "-o", library);
    // By the user's path, so that a header beside it has a fallback too.
    const char *inner = spec->tree != NULL ? path_within(spec->tree, spec->source) : NULL;
    write_path(path_format("%s%s", inner ? spec->root : "", inner ? inner : spec->source).text,
               &flags);
    bool may_be_c_driver = is_cxx(spec) && spec->compiler != NULL;
    buffer_printf(&flags, " %s -lm%s",
                  spec->link_flags != NULL ? spec->link_flags : variable_or("LDFLAGS", ""),
                  may_be_c_driver ? " -lstdc++" : "");
    return flags_write(spec, flags.data, line, failure);
}

const char *link_remedy(const char *complaint) {
    static const char *const remedies[][2] = {
        {"undefined symbol", "; name the library that has it, as in --ldflags '-Llib -lNAME'"},
        {"cannot open shared object", "; name its folder, as in --ldflags '-Llib -lNAME'"},
        {"cannot find -l", "; name the library's folder with -L in --ldflags; in a gate, --build "
                           "must make the library"},
        {"recompile with -fPIC", "; build a static library with -fPIC, or link a shared one"}};
    for (size_t i = 0; i < COUNT_OF(remedies); i++) {
        if (strstr(complaint, remedies[i][0]) != NULL) {
            return remedies[i][1];
        }
    }
    return "";
}

bool compiler_run(const char *line, const char *source, const char *remedy, struct trace *trace,
                  struct buffer *notes, struct failure *failure) {
    AUTO(process_result) result = {0};
    bool compiled =
        compiler_run_script(xasprintf("exec 2>&1; %s", line), "", trace, &result, failure);
    // It is a compiler's first errors that matter.
    buffer_printf(notes, "%.*s%s%s", COMPILER_OUTPUT_SHOWN, buffer_text(&result.output),
                  result.output.length > COMPILER_OUTPUT_SHOWN ? "...\n" : "",
                  buffer_text(&result.errors));
    if (compiled && result.end == PROCESS_EXITED && result.code == SHELL_NOT_FOUND) {
        compiled = fail_with(failure, OUTCOME_CANNOT, "no compiler for %s: %s", source, remedy);
    } else if (compiled && !process_succeeded(&result)) {
        if (result.end != PROCESS_EXITED) {
            buffer_printf(notes, "error: the compiler %s", process_describe(&result).text);
        }
        compiled = fail_with(failure, OUTCOME_BAD_INPUT, "%s does not compile%s", source,
                             link_remedy(buffer_text(&result.output)));
    }
    return compiled;
}

bool plugin_compile(const struct contestant_spec *spec, const char *library, struct buffer *notes,
                    struct failure *failure) {
    AUTO(buffer) line = {0};
    const char *remedy = is_cxx(spec) ? "install one, or name it with --cc or CXX"
                                      : "install one, or name it with --cc or CC";
    // A trace shows whether an output would replace a header, but makes the compiler much slower.
    AUTO(trace) own = {0};
    struct trace *trace = spec->trace != NULL ? spec->trace : output_any_exists() ? &own : NULL;
    struct path links = path_format("%s.links", library);
    bool compiled = (spec->placements == NULL ||
                     placements_record(spec->placements, links.text, links.text, &line, failure)) &&
                    write_compile_line(spec, library, &line, failure) &&
                    compiler_run(line.data, spec->source, remedy, trace, notes, failure);
    struct statvfs mount;
    if (compiled && statvfs(library, &mount) == 0 && (mount.f_flag & ST_NOEXEC) != 0) {
        return fail_with(failure, OUTCOME_CANNOT,
                         "cannot run %s: its folder is mounted noexec; set TMPDIR to another",
                         library);
    }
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
    AUTO(process_result) result = {0};
    bool ok = compiler_run_script(xasprintf("%s -E -P -x c -", compiler_of(spec)), probe, NULL,
                                  &result, failure);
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
    return ok;
}
