// Whether each side runs its own code, as the traces of their first runs show.
#include "bench/engine/gate/internal.h"
#include "bench/os/files.h"
#include "bench/os/output_file.h"

#include <fts.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

static bool has_copy(const struct sides *sides, enum side side) {
    return sides->builds[side].folder[0] != '\0';
}

// `name` is empty or starts with a slash. A head without a copy is the user's own tree.
static char *path_in(const struct sides *sides, enum side side, const char *name) {
    const char *root = has_copy(sides, side) ? sides->builds[side].root : sides->repository.root;
    return xasprintf("%s%s", root, name);
}

static uint64_t digest_in(const struct sides *sides, enum side side, const char *name) {
    char *path = path_in(sides, side, name);
    uint64_t digest = file_digest(path, has_copy(sides, side) ? sides->builds[side].folder : NULL);
    free(path);
    return digest;
}

static bool is_outside_copies(const struct sides *sides, const char *path) {
    return !(has_copy(sides, SIDE_BASE) && path_within(sides->builds[SIDE_BASE].folder, path)) &&
           !(has_copy(sides, SIDE_HEAD) && path_within(sides->builds[SIDE_HEAD].folder, path));
}

static bool is_input_file(const struct trace *trace, const char *path, struct stat *facts) {
    return use_is_input(trace_uses(trace, path)) && stat(path, facts) == 0 &&
           S_ISREG(facts->st_mode);
}

// Tools keep their settings and caches in these, and do without them.
static bool is_incidental(const char *name) {
    return strstr(name, "/.") != NULL || strstr(name, "/__pycache__") != NULL;
}

// Over the names of a side's inputs, and the bytes of those in its copy.
static uint64_t digest_inputs(const struct sides *sides, enum side side,
                              const struct trace *trace) {
    const char *folder = sides->builds[side].folder, *path;
    uint64_t sum = 0;
    json_t *uses;
    json_object_foreach(trace->files, path, uses) {
        const char *name = path_within(folder, path) ? path + strlen(folder) : path;
        struct stat facts;
        bool is_listed = trace_uses(trace, path) & USE_READ;
        if (use_is_input(trace_uses(trace, path))) {
            bool has_bytes = name != path && (is_listed || is_input_file(trace, path, &facts));
            sum +=
                XXH3_64bits_withSeed(name, strlen(name), has_bytes ? file_digest(path, folder) : 0);
        }
    }
    return sum;
}

// A folder at the top of the tree from which a program ran holds a tool, as .venv does.
static bool belongs_to_tool(const struct trace *trace, const char *path, const char *name) {
    size_t length = (size_t)(name - path) + 1 + strcspn(name + 1, "/") + 1;
    const char *other;
    json_t *uses;
    json_object_foreach(trace->files, other, uses) {
        if (json_integer_value(uses) & USE_EXECUTED && strncmp(other, path, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_users_file(const struct sides *sides, const struct trace *trace, const char *path,
                             struct failure *failure) {
    const char *name = path_within(sides->repository.root, path);
    struct stat facts;
    if (name == NULL || !is_outside_copies(sides, path) || !is_input_file(trace, path, &facts)) {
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

// Whether a file matches the pattern: any, or else one that may be data. `found` gets the first.
static bool find_data(const char *root, const char *pattern, bool is_any, struct buffer *found) {
    struct buffer whole = {0};
    for (const char *at = root; *at != '\0'; at++) {
        buffer_printf(&whole, "%s%c", *at != '/' ? "\\" : "", *at);
    }
    buffer_puts(&whole, pattern);
    glob_t matches = {0};
    glob(whole.data, 0, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc && found->length == 0; i++) {
        const char *path = matches.gl_pathv[i];
        char *inner = xasprintf("%s/", path + strlen(root) + 1);
        if (is_any || !(is_incidental(path + strlen(root)) || file_is_machine_code(path) ||
                        is_in_build_folder(root, inner))) {
            buffer_puts(found, path);
        }
        free(inner);
    }
    globfree(&matches);
    buffer_free(&whole);
    return found->length > 0;
}

// A run that finds no data in the copies may do no work. A shell's pattern that matches nothing is
// looked up as it stands.
static bool check_missing_data(const struct sides *sides, const char *name, unsigned uses,
                               bool have_worked, struct failure *failure) {
    struct buffer in_copy = {0}, found = {0};
    char *pattern = xasprintf("%s%s", name, uses & USE_ABSENT ? "" : "/*");
    bool is_missing =
        !(uses & USE_CHANGED) && uses & (USE_ABSENT | USE_READ) &&
        find_data(sides->repository.root, pattern, uses & USE_EXECUTED && !have_worked, &found) &&
        !find_data(sides->builds[SIDE_BASE].root, pattern, true, &in_copy) &&
        !find_data(sides->builds[SIDE_HEAD].root, pattern, true, &in_copy);
    if (is_missing) {
        fail_with(failure, OUTCOME_BAD_INPUT,
                  "the sides look for %s and lack it, since what git ignores is not copied; give "
                  "its absolute path, %s, or have --build make it",
                  found.data + strlen(sides->repository.root) + 1, found.data);
    }
    free(pattern);
    buffer_free(&in_copy);
    buffer_free(&found);
    return !is_missing;
}

static bool check_side(struct sides *sides, enum side side, const struct trace *trace,
                       bool have_worked, struct failure *failure) {
    struct build *build = &sides->builds[side];
    bool ok = true, is_changed = trace->facts.is_void || trace->facts.is_partial;
    const char *path;
    json_t *value;
    json_object_foreach(trace->files, path, value) {
        unsigned uses = (unsigned)json_integer_value(value);
        const char *name = path_within(build->root, path);
        is_changed |= uses & USE_CHANGED && path_within(build->folder, path) != NULL;
        if (path_within(build->folder, path) != NULL && use_is_input(uses) &&
            (uses & (USE_READ | USE_CHANGED)) == USE_READ && file_is_machine_code(path)) {
            placements_add(&build->placements, path);
        }
        if (name == NULL) {
            ok = ok && check_users_file(sides, trace, path, failure);
            continue;
        }
        char *original = xasprintf("%s%s", sides->repository.root, name);
        ok =
            ok &&
            (!use_is_input(uses) || !(uses & USE_READ) || output_refuse_input(original, failure)) &&
            (!sides->runs_in_copies || check_missing_data(sides, name, uses, have_worked, failure));
        free(original);
    }
    if (is_changed) {
        build->commit.text[0] = '\0';
    }
    return ok;
}

static bool is_later(struct timespec time, struct timespec other) {
    return time.tv_sec != other.tv_sec ? time.tv_sec > other.tv_sec : time.tv_nsec > other.tv_nsec;
}

static bool was_written_by_build(const struct sides *sides, const struct stat *facts) {
    return is_later(facts->st_ctim, sides->build_start) &&
           !is_later(facts->st_ctim, sides->build_end);
}

static bool refuse_installed(const char *path, const char *name, struct failure *failure) {
    return fail_with(failure, OUTCOME_BAD_INPUT,
                     "both sides use %s, which lies outside their copies%s%s; build or install it "
                     "inside the tree, and reach it by a relative path",
                     path,
                     name != NULL ? ", in place of their own ." : " and was written by a build",
                     name != NULL ? name : "");
}

// A library's name without its version.
static char *stem_of(const char *path) {
    const char *name = basename(path), *version = strstr(name, ".so.");
    return xasprintf("%.*s", (int)(version != NULL ? (size_t)(version - name) + 3 : strlen(name)),
                     name);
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
    return !(was_written_by_build(sides, &facts) || own == base || own == head ||
             (are_same && file_is_machine_code(path))) ||
           refuse_installed(path, name, failure);
}

// `shared` has, for each stem, the paths outside the copies that both sides use.
static bool check_namesakes(const struct sides *sides, const struct trace *trace, json_t *shared,
                            bool are_same, struct failure *failure) {
    char *root = sides->builds[SIDE_HEAD].root;
    FTS *walk = xcheck(fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk)) != NULL;) {
        const char *name = entry->fts_path + strlen(root), *path;
        char *stem = stem_of(name);
        json_t *paths = json_object_get(shared, stem), *unused;
        if (is_incidental(name)) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F && trace_uses(trace, entry->fts_path) == 0) {
            json_object_foreach(paths, path, unused) {
                ok = ok && check_namesake(sides, path, name, are_same, failure);
            }
        }
        free(stem);
    }
    fts_close(walk);
    return ok;
}

// Looks for an installed version of the project.
static bool check_installed(const struct sides *sides, const struct trace traces[SIDE_COUNT],
                            bool are_same, struct failure *failure) {
    json_t *shared = json_object(), *value;
    const char *path;
    bool ok = true, links_own = false;
    json_object_foreach(traces[SIDE_HEAD].files, path, value) {
        links_own = links_own || (!is_outside_copies(sides, path) && file_is_machine_code(path));
        json_int_t uses = json_integer_value(value);
        struct stat facts;
        if (!(uses & USE_CHANGED) && is_outside_copies(sides, path) &&
            is_input_file(&traces[SIDE_BASE], path, &facts) && facts.st_size > 0) {
            char *stem = stem_of(path);
            bool is_code = uses & USE_EXECUTED || strstr(stem, ".so") != NULL;
            ok = ok && (!is_code || !was_written_by_build(sides, &facts) ||
                        refuse_installed(path, NULL, failure));
            if (json_object_get(shared, stem) == NULL) {
                json_object_set_new_nocheck(shared, stem, json_object());
            }
            json_object_set_new_nocheck(json_object_get(shared, stem), path, json_true());
            free(stem);
        }
    }
    are_same |= !sides->runs_in_copies && !links_own; // as far as their libraries go
    ok = ok && check_namesakes(sides, &traces[SIDE_HEAD], shared, are_same, failure);
    json_decref(shared);
    return ok;
}

static bool check_uses_copy(const struct build *build, const struct trace *trace,
                            struct failure *failure) {
    const char *path, *program = "the command";
    json_t *uses;
    json_object_foreach(trace->files, path, uses) {
        struct stat facts;
        if (path_within(build->folder, path) != NULL && is_input_file(trace, path, &facts)) {
            return true;
        }
        program = use_is_input(trace_uses(trace, path)) && json_integer_value(uses) & USE_EXECUTED
                      ? path
                      : program;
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
        const char *path;
        json_t *uses;
        json_object_foreach(traces[side].files, path, uses) {
            struct stat facts = {0};
            is_input_file(&traces[side], path, &facts);
            sum += XXH3_64bits_withSeed(
                path, strlen(path), (uint64_t)(json_integer_value(uses) + facts.st_ctim.tv_nsec));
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
                           digest_inputs(sides, SIDE_BASE, &traces[SIDE_BASE]) ==
                               digest_inputs(sides, SIDE_HEAD, &traces[SIDE_HEAD]);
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
