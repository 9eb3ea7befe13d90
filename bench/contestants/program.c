#include "bench/contestants/compile.h"

#include "bench/os/files.h"
#include "bench/os/machine.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

// Java's main thread does not get the process's stack. A judge's solution has one thread, for which
// the serial collector is the quickest to start and the smallest.
#define JAVA "exec java "
#define JAVA_OPTIONS                                                                               \
    "-Xss512m -XX:+UseSerialGC -XX:-UsePerfData -Dfile.encoding=UTF-8 -DONLINE_JUDGE=true"
// What Java holds beside its heap.
static const uint64_t JAVA_OVERHEAD_BYTES = 56 << 20;

// Runs a script with its folder last on the path of modules, not first. Otherwise a solution that
// is called statistics.py would take the library's place for all the solutions beside it.
static const char PYTHON[] =
    "exec python3 -B -c 'import sys; __file__ = sys.argv[0] = sys.argv.pop(1); "
    "sys.path[:] = [*filter(None, sys.path), __file__.rpartition(\"/\")[0]]; del sys\n"
    "exec(compile(open(__file__, \"rb\").read(), __file__, \"exec\"))'";

enum language language_of(const char *path) {
    enum plugin_form form = plugin_form_of(path);
    const char *ending = strrchr(path, '.');
    return form == PLUGIN_C || form == PLUGIN_CXX           ? LANGUAGE_C_OR_CXX
           : ending != NULL && strcmp(ending, ".java") == 0 ? LANGUAGE_JAVA
           : ending != NULL && strcmp(ending, ".py") == 0   ? LANGUAGE_PYTHON
                                                            : LANGUAGE_NONE;
}

static bool compile_python(const char *source, struct buffer *line, struct buffer *notes,
                           struct failure *failure) {
    AUTO(buffer) check = {0};
    buffer_puts(&check, "python3 -I -c 'import sys; sys.tracebacklimit = 0; "
                        "compile(open(sys.argv[1], \"rb\").read(), sys.argv[1], \"exec\")'");
    write_path(source, &check);
    bool ok = compiler_run(check.data, source, "install python3", NULL, notes, failure);
    buffer_puts(line, PYTHON);
    write_path(path_real(source).text, line); // since it runs in another folder
    return ok;
}

// Compiles a copy that is called `name`, without the byte-order mark that javac refuses.
static bool run_javac(const char *source, const char *name, const char *folder,
                      struct buffer *notes, struct failure *failure) {
    AUTO(buffer) line = {0};
    escape_command(&line, "folder=%s name=./%s; LC_ALL=C sed '1s/^\xEF\xBB\xBF//'", folder, name);
    write_path(source, &line);
    buffer_puts(
        &line,
        " >\"$folder/$name\" && cd \"$folder\" && "
        "javac -J-XX:TieredStopAtLevel=1 -J-Duser.language=en -encoding UTF-8 -d . \"$name\"");
    return compiler_run(line.data, source, "install a JDK", NULL, notes, failure);
}

// Appends the class that has a main method: the one named like `file` if there are several.
static bool write_main_class(const char *folder, const char *file, struct buffer *line,
                             struct buffer *notes, struct failure *failure) {
    // Both as a class file's constant pool has them.
    static const char name[] = "\1\0\4main", signature[] = "([Ljava/lang/String;)V";
    AUTO(file_list) classes = {0};
    char *found = NULL;
    bool ok = file_list_find("--program", folder, ".class", &classes, failure);
    for (size_t i = 0; ok && i < classes.count; i++) {
        AUTO(buffer) bytes = {0};
        ok = file_read(classes.paths[i], UINT32_MAX, &bytes, failure);
        if (memmem(buffer_text(&bytes), bytes.length, name, sizeof name - 1) &&
            memmem(buffer_text(&bytes), bytes.length, signature, sizeof signature - 1) &&
            (found == NULL ||
             strncmp(basename(classes.paths[i]), file, strlen(file) - strlen("java")) == 0)) {
            found = classes.paths[i] + strlen(folder) + 1;
        }
    }
    if (found != NULL) {
        found[strlen(found) - strlen(".class")] = '\0';
        write_path(found, line);
    } else if (ok) {
        buffer_printf(notes, "%s: error: no class has a main(String[])\n", file);
        ok = fail_with(failure, OUTCOME_BAD_INPUT, "%s does not compile", file);
    }
    return ok;
}

// Solutions are named after their authors, whatever their public class is called.
static bool compile_java(const char *source, const char *folder, struct buffer *line,
                         struct buffer *notes, struct failure *failure) {
    static const char misnamed[] = " is public, should be declared in a file named ";
    struct path name = path_format("%s", basename(source));
    struct failure first = {0};
    bool ok = run_javac(source, name.text, folder, notes, &first);
    const char *wanted = ok ? NULL : strstr(buffer_text(notes), misnamed);
    if (wanted != NULL) {
        wanted += strlen(misnamed);
        name = path_format("%.*s", (int)strcspn(wanted, "/\n"), wanted);
        buffer_truncate(notes, 0);
        ok = run_javac(source, name.text, folder, notes, failure);
    } else if (!ok) {
        fail_with(failure, first.outcome, "%s", first.message);
    }
    escape_command(line, JAVA JAVA_OPTIONS " -cp %s", folder);
    return ok && write_main_class(folder, name.text, line, notes, failure);
}

bool program_compile(const struct contestant_spec *spec, const char *folder, struct buffer *line,
                     struct buffer *notes, struct failure *failure) {
    enum language language = language_of(spec->source);
    if (language == LANGUAGE_JAVA) {
        return compile_java(spec->source, folder, line, notes, failure);
    }
    if (language == LANGUAGE_PYTHON) {
        return compile_python(spec->source, line, notes, failure);
    }
    struct path executable = path_format("%s/program", folder);
    escape_command(line, "exec %s", executable.text);
    return plugin_compile(spec, executable.text, notes, failure);
}

// Java collects garbage only as its heap fills, so the heap must fit the limit. A large array needs
// most of that heap for the old generation.
void program_write_line(const char *compiled, uint64_t memory_limit, struct buffer *line) {
    if (memory_limit > 0 && strncmp(compiled, JAVA, strlen(JAVA)) == 0) {
        uint64_t heap = MAX(memory_limit, JAVA_OVERHEAD_BYTES + (8 << 20)) - JAVA_OVERHEAD_BYTES;
        heap = MIN(heap, machine_memory_bytes());
        buffer_printf(line, JAVA "-Xmx%" PRIu64 "m -XX:NewRatio=8 ", heap >> 20);
        compiled += strlen(JAVA);
    }
    buffer_puts(line, compiled);
}

const char *program_refusal(const char *notes, struct arena **arena) {
    const char *start = strcasestr(notes, "error:");
    start = start != NULL ? start : notes;
    while (start > notes && start[-1] != '\n') {
        start--;
    }
    // A linker names the cause before its line that says "error".
    const char *unlinked = strstr(notes, "undefined reference");
    start = unlinked != NULL && unlinked < start ? unlinked : start;
    return arena_printf(arena, "does not compile%s%.*s", *start != '\0' ? ": " : "",
                        (int)strcspn(start, "\n"), start);
}
