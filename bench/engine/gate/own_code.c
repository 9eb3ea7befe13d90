// Whether each side runs its own code, as the traces of their first runs show.
#include "bench/engine/gate/internal.h"
#include "bench/os/files.h"
#include "bench/os/output_file.h"

#include <fts.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

static bool has_copy(const struct sides *sides, enum side side) {
    return sides->builds[side].folder[0] != '\0';
}

// `name` is empty or starts with a slash. A head without a copy is the user's own tree.
static uint64_t digest_in(const struct sides *sides, enum side side, const char *name) {
    const struct build *copy = &sides->builds[side];
    return has_copy(sides, side)
               ? file_digest(path_format("%s%s", copy->root, name).text, copy->folder)
               : file_digest(path_format("%s%s", sides->repository.root.text, name).text, NULL);
}

// The side whose copy holds the path, or SIDE_COUNT.
static enum side owner_of(const struct sides *sides, const char *path) {
    enum side side = SIDE_BASE;
    while (side < SIDE_COUNT &&
           !(has_copy(sides, side) && path_within(sides->builds[side].folder, path))) {
        side++;
    }
    return side;
}

static bool is_input_file(const struct trace *trace, const char *path, struct stat *facts) {
    return use_is_input(trace_uses(trace, path)) && stat(path, facts) == 0 &&
           S_ISREG(facts->st_mode);
}

// Over the names of a side's inputs, and the bytes of those in its copy. A file that was opened for
// writing before it was read, as by touch, may well have kept its bytes.
static uint64_t digest_inputs(const char *folder, const struct trace *trace) {
    uint64_t sum = 0;
    for (struct traced_file file = {0}; trace_next_file(trace, &file);) {
        const char *name = path_within(folder, file.path) ? file.path + strlen(folder) : file.path;
        bool is_read = (file.uses & (USE_READ | USE_ABSENT)) == USE_READ;
        if (is_read || use_is_input(file.uses)) {
            bool has_bytes = name != file.path && (is_read || !path_is_folder(file.path));
            sum += XXH3_64bits_withSeed(name, strlen(name),
                                        has_bytes ? file_digest(file.path, folder) : 0);
        }
    }
    return sum;
}

// A folder at the top of the tree from which a program ran holds a tool, as .venv does.
static bool belongs_to_tool(const struct trace *trace, const char *path, const char *name) {
    size_t length = (size_t)(name - path) + 1 + strcspn(name + 1, "/") + 1;
    for (struct traced_file file = {0}; trace_next_file(trace, &file);) {
        if (file.uses & USE_EXECUTED && strncmp(file.path, path, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_users_file(const struct sides *sides, const struct trace *trace, const char *path,
                             struct failure *failure) {
    const char *name = path_within(sides->repository.root.text, path);
    struct stat facts;
    if (name == NULL || !is_input_file(trace, path, &facts)) {
        return true;
    }
    uint64_t base = digest_in(sides, SIDE_BASE, name);
    if (base == 0) {
        return sides->runs_in_copies || sides->builds_nothing || !file_is_machine_code(path) ||
               belongs_to_tool(trace, path, name) ||
               fail_with(failure, OUTCOME_BAD_INPUT,
                         "both sides would link your own %s, which the base has not built; add "
                         "--build with the command that makes it, or --build true if no change can "
                         "touch it",
                         path);
    }
    uint64_t head = digest_in(sides, SIDE_HEAD, name);
    bool is_product = file_is_machine_code(path) && file_digest(path, NULL) != head;
    return head == 0 || (base == head && !is_product) ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "both sides use your own %s, and not each its own version. Reach it by a "
                     "relative path (.%s), also in variables such as PATH, PYTHONPATH and "
                     "LD_LIBRARY_PATH; or if both should use it, keep it outside the repository",
                     path, name);
}

// The first file that matches the pattern, or "". Unless `is_any`, it must be one that may be data.
static struct path find_data(const char *root, const char *pattern, bool is_any) {
    AUTO(buffer) whole = {0};
    for (const char *at = root; *at != '\0'; at++) {
        buffer_printf(&whole, "%s%c", *at != '/' ? "\\" : "", *at);
    }
    buffer_puts(&whole, pattern);
    struct path found = {0};
    glob_t matches = {0};
    glob(whole.data, 0, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc && found.text[0] == '\0'; i++) {
        const char *path = matches.gl_pathv[i];
        struct path inner = path_format("%s/", path + strlen(root));
        // Tools keep their settings and caches in hidden files, and do without them.
        if (is_any || !(strstr(inner.text, "/.") || strstr(inner.text, "__pycache__/") ||
                        file_is_machine_code(path) || is_in_build_folder(root, inner.text + 1))) {
            found = path_format("%s", path);
        }
    }
    globfree(&matches);
    return found;
}

// A run that finds no data in the copies may do no work. A shell's pattern that matches nothing is
// looked up as it stands.
static bool check_missing_data(const struct sides *sides, const char *name, unsigned uses,
                               bool have_worked, struct failure *failure) {
    if (!have_worked && (uses & (USE_ABSENT | USE_READ)) == (USE_ABSENT | USE_READ) &&
        digest_in(sides, SIDE_BASE, name) == 0 && digest_in(sides, SIDE_HEAD, name) != 0) {
        comparison_note(
            sides->comparison,
            "The base lacks %s. If both sides should use yours, give its absolute path.", name + 1);
    }
    if (uses & USE_CHANGED || !(uses & (USE_ABSENT | USE_READ))) {
        return true;
    }
    const char *root = sides->repository.root.text;
    struct path pattern = path_format("%s%s", name, uses & USE_ABSENT ? "" : "/*");
    struct path found = find_data(root, pattern.text, uses & USE_EXECUTED && !have_worked);
    return found.text[0] == '\0' ||
           find_data(sides->builds[SIDE_BASE].root, pattern.text, true).text[0] != '\0' ||
           find_data(sides->builds[SIDE_HEAD].root, pattern.text, true).text[0] != '\0' ||
           fail_with(
               failure, OUTCOME_BAD_INPUT,
               "the sides look for %s and lack it, since what git ignores is not copied; give "
               "its absolute path, %s, or have --build make or copy it",
               found.text + strlen(root) + 1, found.text);
}

static bool refuse_shared(const char *path, const char *cause, const char *name,
                          struct failure *failure) {
    return fail_with(failure, OUTCOME_BAD_INPUT,
                     "both sides use %s, %s%s; build or install it inside the tree, and reach it "
                     "by a relative path",
                     path, cause, name);
}

static bool check_side(struct sides *sides, enum side side, const struct trace *trace,
                       bool have_worked, struct failure *failure) {
    struct build *build = &sides->builds[side];
    bool ok = true, is_changed = trace->facts.is_void || trace->facts.is_partial;
    for (struct traced_file file = {0}; trace_next_file(trace, &file);) {
        enum side owner = owner_of(sides, file.path);
        const char *name = path_within(build->root, file.path);
        bool is_read = use_is_input(file.uses) && file.uses & USE_READ;
        is_changed |= owner == side && file.uses & USE_CHANGED;
        if (owner == side && is_read && !(file.uses & USE_CHANGED) &&
            file_is_machine_code(file.path)) {
            placements_add(&build->placements, file.path);
        }
        if (owner == SIDE_COUNT) {
            ok = ok && check_users_file(sides, trace, file.path, failure);
        } else if (owner != side && is_read && sides->runs_in_copies) {
            ok = ok &&
                 refuse_shared(file.path, "which only one side's build has installed", "", failure);
        } else if (name != NULL) {
            struct path original = path_format("%s%s", sides->repository.root.text, name);
            ok = ok && (!is_read || output_refuse_input(original.text, failure)) &&
                 (!sides->runs_in_copies || trace_uses(trace, original.text) != 0 ||
                  check_missing_data(sides, name, file.uses, have_worked, failure));
        }
    }
    if (is_changed) {
        build->commit.text[0] = '\0';
    }
    return ok;
}

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static bool was_written_by_build(const struct sides *sides, const struct stat *facts) {
    return nanoseconds(facts->st_ctim) > nanoseconds(sides->build_start) &&
           nanoseconds(facts->st_ctim) <= nanoseconds(sides->build_end);
}

// A library's name without its version.
static struct path stem_of(const char *path) {
    const char *name = basename(path), *version = strstr(name, ".so.");
    return path_format("%.*s", (int)(version != NULL ? (size_t)(version - name) + 3 : strlen(name)),
                       name);
}

// Whether most of a file's text is in lines that the original has too, as git tells a renamed file.
static bool is_edit_of(const char *path, const char *original) {
    enum { LARGEST_SOURCE = 1 << 24 };
    AUTO(buffer) old = {0}, new = {0};
    json_auto_t *known = json_object();
    size_t shared = 0;
    if (file_read(original, LARGEST_SOURCE, &old, &(struct failure){0}) &&
        file_read(path, LARGEST_SOURCE, &new, &(struct failure){0})) {
        for (char *rest = old.data; rest != NULL;) {
            json_object_set_new_nocheck(known, strsep(&rest, "\n"), json_true());
        }
        for (char *rest = new.data, *line; (line = strsep(&rest, "\n")) != NULL;) {
            shared += json_object_get(known, line) != NULL ? strlen(line) : 0;
        }
    }
    return shared > new.length / 2;
}

// `path` lies outside the copies, and has the name of a file in them that the sides do not use.
static bool check_namesake(const struct sides *sides, const char *path, const char *name,
                           bool are_same, struct failure *failure) {
    uint64_t base = digest_in(sides, SIDE_BASE, name), head = digest_in(sides, SIDE_HEAD, name);
    struct stat facts;
    if (base == 0 || base == head || stat(path, &facts) != 0) {
        return true;
    }
    uint64_t own = file_digest(path, NULL);
    bool is_version = was_written_by_build(sides, &facts) || own == base || own == head;
    // Where nothing else differs, less evidence will do: it is a program, lies in a package of the
    // same name, or has much the same text.
    if (are_same && !is_version) {
        const char *package = memrchr(name, '/', (size_t)(strrchr(name, '/') - name));
        is_version =
            file_is_machine_code(path) || (package != NULL && strstr(path, package) != NULL) ||
            is_edit_of(path, path_format("%s%s", sides->builds[SIDE_BASE].root, name).text);
    }
    return !is_version || refuse_shared(path, "in place of their own .", name, failure);
}

// `shared` has, for each stem, the paths outside the copies that both sides use.
static bool check_namesakes(const struct sides *sides, const struct trace *trace, json_t *shared,
                            bool are_same, struct failure *failure) {
    char *root = sides->builds[SIDE_HEAD].root;
    FTS *walk = xcheck(fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk)) != NULL;) {
        const char *name = entry->fts_path + strlen(root), *path;
        json_t *paths = json_object_get(shared, stem_of(name).text), *unused;
        if (strcmp(entry->fts_name, ".git") == 0 || strcmp(entry->fts_name, "__pycache__") == 0) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F && trace_uses(trace, entry->fts_path) == 0) {
            json_object_foreach(paths, path, unused) {
                ok = ok && check_namesake(sides, path, name, are_same, failure);
            }
        }
    }
    fts_close(walk);
    return ok;
}

// Looks for an installed version of the project.
static bool check_installed(const struct sides *sides, const struct trace traces[SIDE_COUNT],
                            bool are_same, struct failure *failure) {
    json_auto_t *shared = json_object();
    const char *written = NULL;
    bool is_code = false, links_own = false;
    for (struct traced_file file = {0}; trace_next_file(&traces[SIDE_HEAD], &file);) {
        const char *path = file.path;
        struct stat facts;
        if (owner_of(sides, path) != SIDE_COUNT) {
            links_own = links_own || file_is_machine_code(path);
        } else if (!(file.uses & USE_CHANGED) && is_input_file(&traces[SIDE_BASE], path, &facts) &&
                   facts.st_size > 0) {
            struct path stem = stem_of(path);
            if (!is_code && was_written_by_build(sides, &facts) && !strstr(path, "/__pycache__/")) {
                written = path;
                is_code = file.uses & USE_EXECUTED || strstr(stem.text, ".so") != NULL;
            }
            if (json_object_get(shared, stem.text) == NULL) {
                json_object_set_new_nocheck(shared, stem.text, json_object());
            }
            json_object_set_new_nocheck(json_object_get(shared, stem.text), path, json_true());
        }
    }
    // What a build wrote may be data, unless it is all that could tell an interpreter's sides
    // apart.
    bool is_installed = is_code || (written != NULL && are_same && !links_own);
    are_same |= !sides->runs_in_copies && !links_own; // as far as their libraries go
    return check_namesakes(sides, &traces[SIDE_HEAD], shared, are_same, failure) &&
           (!is_installed ||
            refuse_shared(written, "written by a build outside its copy", "", failure));
}

static bool check_uses_copy(const struct build *build, const struct trace *trace,
                            struct failure *failure) {
    const char *program = "the command";
    for (struct traced_file file = {0}; trace_next_file(trace, &file);) {
        struct stat facts;
        if (path_within(build->folder, file.path) != NULL &&
            is_input_file(trace, file.path, &facts)) {
            return true;
        }
        program = use_is_input(file.uses) && file.uses & USE_EXECUTED ? file.path : program;
    }
    return fail_with(failure, OUTCOME_BAD_INPUT,
                     "both sides run %s, and use no file of their own copies; start what the build "
                     "makes by a relative path, as in ./prog",
                     program);
}

// The benchmarks of one program mostly use the same files, which need be checked only once.
static uint64_t digest_uses(const struct trace traces[SIDE_COUNT], bool have_worked) {
    uint64_t sum = 1 + have_worked;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (struct traced_file file = {0}; trace_next_file(&traces[side], &file);) {
            struct stat facts = {0};
            is_input_file(&traces[side], file.path, &facts);
            sum += XXH3_64bits_withSeed(file.path, strlen(file.path),
                                        (uint64_t)(file.uses + facts.st_ctim.tv_nsec));
        }
    }
    return sum;
}

bool own_code_check(struct sides *sides, const struct trace traces[SIDE_COUNT], bool have_worked,
                    bool *are_same, struct failure *failure) {
    const struct trace_facts *base = &traces[SIDE_BASE].facts, *head = &traces[SIDE_HEAD].facts;
    uint64_t uses = digest_uses(traces, have_worked);
    bool ok = true, is_seen = have_worked && !base->is_void && !head->is_void;
    if (uses != sides->checked_uses) {
        sides->were_same = is_seen && sides->runs_in_copies &&
                           digest_inputs(sides->builds[SIDE_BASE].folder, &traces[SIDE_BASE]) ==
                               digest_inputs(sides->builds[SIDE_HEAD].folder, &traces[SIDE_HEAD]);
        for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
            ok = ok && (!has_copy(sides, side) ||
                        check_side(sides, side, &traces[side], have_worked, failure));
        }
        ok = ok &&
             (!sides->is_built || check_installed(sides, traces, sides->were_same, failure)) &&
             (!is_seen || !sides->runs_in_copies ||
              check_uses_copy(&sides->builds[SIDE_HEAD], &traces[SIDE_HEAD], failure));
    }
    sides->checked_uses = uses;
    *are_same = sides->were_same && is_seen && !base->is_partial && !head->is_partial;
    return ok;
}
