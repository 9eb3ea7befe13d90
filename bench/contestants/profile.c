#include "bench/contestants/valgrind.h"

#include "bench/os/files.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// A file is a series of dumps, each with the counts since the one before, and what triggered it.
struct reader {
    enum profile_scope scope;
    struct profile *profile;
    size_t first;    // the profile's count before this file
    size_t loops[2]; // and before the last two timed loops, the later one second
    bool is_wanted;  // the present dump
    size_t dumps;
    int threads_in_loop;
    bool is_paused, is_threaded;
    const char *events, *object, *function;
    bool is_call; // the next count is a call's, which the function called has too
    bool is_new;  // the function has no item yet
};

static const char *after(const char *line, const char *prefix) {
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

// Returns whether the dump that `trigger` ended was timed.
static bool follow_timed_loop(struct reader *reader, const char *trigger) {
    bool was_timed = reader->threads_in_loop > 0 && !reader->is_paused;
    if (strstr(trigger, "StartKeepRunning") != NULL) {
        reader->is_threaded = reader->threads_in_loop++ > 0;
        reader->is_paused = false;
        if (!reader->is_threaded) {
            reader->loops[0] = reader->loops[1];
            reader->loops[1] = reader->profile->count;
        }
    } else if (strstr(trigger, "FinishKeepRunning") != NULL) {
        reader->threads_in_loop--;
    } else if (!reader->is_threaded) { // one thread's pause is not the others'
        reader->is_paused = strstr(trigger, "PauseTiming") != NULL;
    }
    return was_timed;
}

// Leaves out a C++ function's types, which would fill a line, and so joins its instances.
static void drop_types(char *name) {
    char *out = name;
    int depth = 0;
    for (const char *at = name; *at != '\0'; at++) {
        size_t word = depth == 0 && after(at, "operator") ? 8 + strspn(at + 8, "<>=- ") : 0;
        if (word > 0) {
            out = (char *)memmove(out, at, word) + word;
            at += word - 1;
        } else if (strchr("<(", *at) || (strchr(">)", *at) && depth > 0)) {
            depth += strchr("<(", *at) ? 1 : -1;
        } else if (depth == 0 && *at == ' ') { // before a qualifier, or after the result's type
            size_t qualifier = after(at, " const") ? strlen("const") : strspn(at + 1, "&");
            out = qualifier > 0 ? out : name;
            at += qualifier;
        } else if (depth == 0 && (*at != ':' || out > name)) {
            *out++ = *at;
        }
    }
    *out = '\0';
}

// The name is the caller's to free. The compiler's names for its copies of a function differ from
// build to build.
static char *plain_name(const char *symbol) {
    static const char *const suffixes[] = {" [clone ",    ".constprop", ".isra",     ".part",
                                           ".cold",       ".llvm.",     ".lto_priv", "._omp_fn",
                                           ".localalias", "@"};
    // Linking the C++ library would slow every start of bench.
    static char *(*demangle)(const char *, char *, size_t *, int *);
    if (demangle == NULL && after(symbol, "_Z")) {
        void *found = dlsym(dlopen("libstdc++.so.6", RTLD_LAZY), "__cxa_demangle");
        memcpy(&demangle, &found, sizeof demangle);
    }
    char *name = xstrdup(symbol);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *suffix = strstr(name, suffixes[i]);
        if (suffix != NULL && suffix > name) {
            *suffix = '\0';
        }
    }
    char *demangled = demangle && after(name, "_Z") ? demangle(name, NULL, NULL, NULL) : NULL;
    if (demangled != NULL) {
        free(name);
        name = demangled;
    }
    if (strchr(name, '(') != NULL && !after(name, NO_SYMBOL)) {
        drop_types(name);
    }
    return name;
}

static void add_item(struct profile *profile, const char *name, double cost) {
    profile->functions = array_grow(profile->functions, &profile->capacity, profile->count + 1,
                                    sizeof *profile->functions);
    profile->functions[profile->count++] =
        (struct function_count){arena_text(&profile->arena, name), cost};
}

// `line` is a position, then the counts, of which instructions come first.
static void add_count(struct reader *reader, const char *line) {
    struct profile *profile = reader->profile;
    if (reader->is_new) {
        const char *slash = strrchr(reader->object, '/');
        char *name = after(reader->function, "0x") != NULL || strcmp(reader->function, "???") == 0
                         ? xasprintf(NO_SYMBOL " in %s", slash != NULL ? slash + 1 : "memory")
                         : plain_name(reader->function);
        add_item(profile, name, 0);
        free(name);
        reader->is_new = false;
    }
    profile->functions[profile->count - 1].cost +=
        (double)strtoull(line + strcspn(line, " "), NULL, 10);
}

// `events` names the numbers in `totals`, which leaves out zeros at its end. Adds up those of two.
static int64_t total_of(const char *events, const char *totals, const char *first,
                        const char *second) {
    int64_t total = UNKNOWN_COUNT;
    int skipped = 0;
    for (const char *at = events; (at = strchr(at, ' ')) != NULL; at++) {
        skipped++;
        if (after(at + 1, first) || after(at + 1, second)) {
            total = MAX(total, 0) + (int64_t)system_file_number(totals, skipped);
        }
    }
    return total;
}

static void read_line(struct reader *reader, const char *line) {
    const char *value;
    if (isdigit((unsigned char)line[0])) {
        if (!reader->is_call && reader->is_wanted) {
            add_count(reader, line);
        }
    } else if ((value = after(line, "desc: Trigger:")) != NULL) {
        reader->is_wanted = reader->scope >= PROFILE_LAST_LOOP
                                ? follow_timed_loop(reader, value)
                                : reader->scope == PROFILE_WHOLE || reader->dumps == 0;
        reader->dumps++;
        reader->is_new = true;
    } else if ((value = after(line, "events:")) != NULL) {
        reader->events = value;
    } else if ((value = after(line, "totals:")) != NULL && reader->dumps == 1) {
        reader->profile->first_dump =
            (struct counts){total_of(reader->events, value, "Ir", "Ir"),
                            total_of(reader->events, value, "Bcm", "Bim"),
                            total_of(reader->events, value, "D1mr", "D1mw"), 0};
    } else if ((value = after(line, "ob=")) != NULL) {
        reader->object = value;
    } else if ((value = after(line, "fn=")) != NULL) {
        reader->function = value;
        reader->is_new = true;
    }
    reader->is_call = after(line, "calls=") != NULL;
}

static void keep_one_loop(const struct reader *reader) {
    struct profile *profile = reader->profile;
    bool is_last = reader->scope == PROFILE_LAST_LOOP;
    size_t end = is_last ? profile->count : reader->loops[1];
    profile->count = reader->first;
    for (size_t i = reader->loops[is_last]; i < end; i++) {
        profile->functions[profile->count++] = profile->functions[i];
    }
}

static int by_name(const void *first, const void *second) {
    return strcmp(((const struct function_count *)first)->name,
                  ((const struct function_count *)second)->name);
}

static void merge_namesakes(struct profile *profile) {
    struct function_count *functions = profile->functions;
    if (profile->count > 0) {
        qsort(functions, profile->count, sizeof *functions, by_name);
    }
    size_t kept = 0;
    profile->total = 0;
    for (size_t i = 0; i < profile->count; i++) {
        profile->total += functions[i].cost;
        if (kept > 0 && by_name(&functions[kept - 1], &functions[i]) == 0) {
            functions[kept - 1].cost += functions[i].cost;
        } else {
            functions[kept++] = functions[i];
        }
    }
    profile->count = kept;
}

bool profile_read(const char *path, enum profile_scope scope, struct profile *profile,
                  struct failure *failure) {
    struct reader reader = {.scope = scope,
                            .profile = profile,
                            .first = profile->count,
                            .loops = {profile->count, profile->count},
                            .events = "",
                            .object = "",
                            .function = "???"};
    AUTO(buffer) text = {0};
    bool ok = file_read(path, UINT32_MAX, &text, failure);
    for (char *rest = text.data; ok && rest != NULL;) {
        read_line(&reader, strsep(&rest, "\n"));
    }
    if (scope >= PROFILE_LAST_LOOP) {
        keep_one_loop(&reader);
    }
    merge_namesakes(profile);
    return ok;
}

// The callers of main, and of a worker's pass, are left out, and so is direct recursion.
static void add_stack(char *frames, double ns, struct profile *stacks, struct profile *functions) {
    AUTO(buffer) stack = {0}, function = {0};
    char *last = xstrdup("");
    bool was_own = false, has_own = false;
    for (char *frame; (frame = strsep(&frames, "\n")) != NULL && *frame != '\0';) {
        char *name = plain_name(frame + 1);
        bool is_own = *frame == FRAME_OWN && !after(name, "std::") && !after(name, "__gnu_cxx::");
        bool is_state = strcmp(frame, FRAME_KERNEL) == 0 || strcmp(frame, FRAME_ASLEEP) == 0;
        if (strcmp(name, "main") == 0 || strcmp(last, "job_pass") == 0) {
            buffer_truncate(&stack, 0);
        }
        if (strcmp(name, last) != 0) {
            buffer_printf(&stack, "%s\n", name);
        }
        has_own |= is_own;
        buffer_truncate(&function, is_own || (!has_own && !is_state) ? 0 : function.length);
        if (is_own || was_own || is_state || function.length == 0) {
            buffer_printf(&function, "%s%s",
                          function.length == 0 ? ""
                          : is_state           ? ", "
                                               : " → ",
                          name);
        }
        was_own = is_own;
        free(last);
        last = name;
    }
    if (stack.length > 0) {
        add_item(stacks, stack.data, ns);
        add_item(functions, buffer_text(&function), ns);
    }
    free(last);
}

void profile_add_samples(const struct trace *trace, struct profile *stacks,
                         struct profile *functions) {
    const char *stack;
    json_t *ns;
    json_object_foreach(trace->stacks, stack, ns) {
        char *frames = xstrdup(stack);
        add_stack(frames, json_number_value(ns), stacks, functions);
        free(frames);
    }
    merge_namesakes(stacks);
    merge_namesakes(functions);
}

void profile_divide(struct profile *profile, double divisor) {
    profile->total /= divisor;
    for (size_t i = 0; i < profile->count; i++) {
        profile->functions[i].cost /= divisor;
    }
}

void profile_free(struct profile *profile) {
    free(profile->functions);
    arena_free(&profile->arena);
    *profile = (struct profile){0};
}

bool valgrind_require(const char *option, struct failure *failure) {
    return program_exists("valgrind") ||
           fail_with(failure, OUTCOME_CANNOT,
                     "%s needs Valgrind, which is not in PATH (on Debian and Ubuntu: apt install "
                     "valgrind)",
                     option);
}

bool valgrind_profile(const struct process_spec *program, enum profile_scope scope,
                      struct limits limits, struct profile *profile, struct process_result *result,
                      struct failure *failure) {
    const char *folder = folder_create_scratch(failure);
    *result = (struct process_result){0};
    if (folder == NULL) {
        return false;
    }
    struct path out_file = path_format("--callgrind-out-file=%s/%%p", folder);
    bool is_loop = scope >= PROFILE_LAST_LOOP;
    // Without the dumps, a child would start with its parent's counts, and an exec would drop them.
    const char *whole[] = {CALLGRIND_WORDS,        out_file.text,
                           "--trace-children=yes", "--dump-before=fork",
                           "--dump-before=vfork",  "--dump-before=posix_spawn*",
                           "--dump-before=execve"};
    const char *loop[] = {CALLGRIND_WORDS,
                          out_file.text,
                          "--trace-children=yes",
                          "--dump-after=benchmark::State::StartKeepRunning()",
                          "--dump-before=benchmark::State::FinishKeepRunning()",
                          "--dump-before=benchmark::State::PauseTiming()",
                          "--dump-after=benchmark::State::ResumeTiming()"};
    // Neither threads that spin nor, in a timed loop, the dynamic linker should be counted.
    const char *variables[] = {"OMP_WAIT_POLICY=passive", "LD_BIND_NOW=1"};
    AUTO(trace) trace = {0};
    struct process_spec spec = *program;
    spec.trace = is_loop ? NULL : &trace;
    spec.logs = folder;
    AUTO(arena) *arena = NULL;
    spec.argv = words_join(&arena, is_loop ? loop : whole,
                           is_loop ? COUNT_OF(loop) : COUNT_OF(whole), program->argv);
    spec.environment = words_join(&arena, variables, is_loop ? 2 : 1, program->environment);
    const struct process_limits allowed = {limits.seconds * (double)VALGRIND_SLOWDOWN,
                                           limits.memory_bytes};
    AUTO(file_list) files = {0}; // one for each process
    bool ok = process_run(&spec, &allowed, result, failure) &&
              file_list_find("valgrind", folder, "", &files, failure);
    for (size_t i = 0; ok && i < files.count; i++) {
        ok = profile_read(files.paths[i], scope, profile, failure);
    }
    folder_remove(folder);
    return ok;
}
