#include "bench/engine/gate/project_sides.h"

#include "bench/contestants/shell.h"
#include "bench/os/clock.h"
#include "bench/os/files.h"
#include "bench/os/libraries.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool resolve(const struct repository *repository, const struct gate_request *request,
                    enum side side, struct sides *sides, struct failure *failure) {
    const char *text = side == SIDE_BASE ? request->base : request->head;
    struct commit_hash hash;
    if (!repository_resolve(repository, side_option(side),
                            text == NULL ? "HEAD" : side_revision(text), &hash, failure)) {
        return false;
    }
    buffer_puts(&sides->commits[side], hash.text);
    return buffer_check(&sides->commits[side], failure);
}

// What follows the repository's root in an absolute path within it, or NULL.
static const char *within(const char *root, const char *path) {
    size_t length = strlen(root);
    return length > 0 && strncmp(path, root, length) == 0 && strchr("/", path[length]) != NULL
               ? path + length
               : NULL;
}

// Whether an absolute path is within the user's tree, and the head's copy has it too. The copy
// lacks what git ignores and the build does not make, such as data or an interpreter.
static bool is_in_copy(const struct sides *sides, const char *path) {
    const char *rest = within(sides->repository.root, path);
    char copied[2 * PATH_MAX];
    snprintf(copied, sizeof copied, "%s%s", sides->builds[SIDE_HEAD].root,
             rest != NULL ? rest : "");
    return rest != NULL && access(copied, F_OK) == 0;
}

// Such a command would compare the user's own build with itself, unless it is a script that starts
// what it finds in the current folder. A later word may also be a program's input.
static bool check_absolute_paths(const struct gate_request *request, const char *command,
                                 const struct sides *sides, struct failure *failure) {
    static const char advice[] =
        "a --cmd names a program in your own tree, which is the same for both sides; start its "
        "path with ./ to run what each side has built";
    for (const char *word = command; *word != '\0'; word += strspn(word, " \t")) {
        char program[PATH_MAX];
        const int length = (int)strcspn(word, " \t");
        snprintf(program, sizeof program, "%.*s", length, word);
        if (is_in_copy(sides, program) && program_is_at(program)) {
            if (word == command && file_is_machine_code(program)) {
                return fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s", program, advice);
            }
            observer_note(request->common.observer, advice);
        }
        word += length;
    }
    return true;
}

static bool build_sides(const struct gate_request *request, struct sides *sides,
                        struct failure *failure) {
    struct repository *repository = &sides->repository;
    if (!repository_open(repository, failure) ||
        !resolve(repository, request, SIDE_BASE, sides, failure) ||
        !resolve(repository, request, SIDE_HEAD, sides, failure)) {
        return false;
    }
    const struct build_recipe recipe = {.command = request->project.build};
    bool ok = true;
    for (enum side side = SIDE_BASE; ok && side < SIDE_COUNT; side++) {
        bool is_working_tree = side == SIDE_HEAD && request->head == NULL;
        ok = build_open(repository, is_working_tree ? NULL : sides->commits[side].data, &recipe,
                        request->common.observer, &sides->builds[side], failure);
    }
    const struct selection *selection = request->common.selection;
    for (size_t i = 0; ok && i < selection->contestant_count; i++) {
        ok = check_absolute_paths(request, selection->contestants[i].source, sides, failure);
    }
    return ok;
}

// Where the side has a tree, a relative path starts at its root, and one into the user's own tree
// means the same place in the side's.
static bool place(const struct sides *sides, enum side side, const char *path,
                  struct buffer *placed, struct failure *failure) {
    const char *tree = sides->builds[side].root, *rest = within(sides->repository.root, path);
    bool is_relative = tree[0] != '\0' && path[0] != '/';
    buffer_printf(placed, "%s%s%s", is_relative || rest != NULL ? tree : "", is_relative ? "/" : "",
                  rest != NULL ? rest : path);
    return buffer_check(placed, failure);
}

static bool find_folder(const struct gate_request *request, enum side side, struct sides *sides,
                        struct failure *failure) {
    const char *asked = request->project.folder != NULL ? request->project.folder : ".";
    struct stat facts;
    bool stays = asked[0] == '/' && !is_in_copy(sides, asked);
    buffer_puts(&sides->folders[side], stays ? asked : "");
    return (stays ? buffer_check(&sides->folders[side], failure)
                  : place(sides, side, asked, &sides->folders[side], failure)) &&
           ((stat(sides->folders[side].data, &facts) == 0 && S_ISDIR(facts.st_mode)) ||
            fail_with(failure, OUTCOME_BAD_INPUT, "--cwd: %s is not a folder",
                      sides->folders[side].data));
}

static bool find_program(const struct gate_request *request, enum side side, const char *text,
                         struct sides *sides, struct failure *failure) {
    if (request->project.build == NULL) {
        buffer_puts(&sides->paths[side], text);
        return buffer_check(&sides->paths[side], failure) &&
               side_check_executable("--gbench", text, false, failure);
    }
    const char *path = request->project.benchmarks;
    if (!place(sides, side, path, &sides->paths[side], failure)) {
        return false;
    }
    sides->builds[side].is_broken = !program_is_at(sides->paths[side].data);
    return !sides->builds[side].is_broken ||
           fail_with(failure, OUTCOME_BAD_INPUT,
                     "--gbench: the %s's build has made no executable %s in %s",
                     side == SIDE_BASE ? "base" : "head", path, sides->builds[side].root);
}

static bool add_side(const struct gate_request *request, enum side side, struct sides *sides,
                     struct failure *failure) {
    const struct project_request *project = &request->project;
    const struct selection *selection = request->common.selection;
    const char *text = side == SIDE_BASE ? request->base : request->head;
    if (!find_folder(request, side, sides, failure) ||
        (request->gbench && !find_program(request, side, text, sides, failure))) {
        return false;
    }
    struct program_spec *program = &sides->programs[side];
    *program = (struct program_spec){.folder = sides->folders[side].data,
                                     .arguments = project->arguments.items,
                                     .argument_count = project->arguments.count,
                                     .commands = selection->contestants,
                                     .command_count = selection->contestant_count,
                                     .prepare = project->prepare};
    if (project->commands) {
        // One name makes them one row, and one way of starting them keeps it fair.
        sides->commands[side] = (struct contestant_spec){.source = text, .name = request->head};
        program->commands = &sides->commands[side];
        program->command_count = 1;
        program->needs_shell = !shell_is_simple(request->base) || !shell_is_simple(request->head);
    }
    struct contestant_spec spec = {.kind = request->gbench ? CONTESTANT_GBENCH : CONTESTANT_SHELL,
                                   .source = sides->paths[side].data,
                                   .program = program};
    bool ok = sides_add(sides, side, spec, failure);
    // A base that crashes leaves nothing to compare with, but is no fault of the head's.
    if (!ok && side == SIDE_BASE && failure->outcome == OUTCOME_WRONG) {
        failure->outcome = OUTCOME_CANNOT;
    }
    return ok;
}

bool project_sides_prepare(const struct gate_request *request, struct sides *sides,
                           struct failure *failure) {
    bool ok = request->project.build == NULL || build_sides(request, sides, failure);
    sides->ready_at = clock_seconds();
    return ok && add_side(request, SIDE_BASE, sides, failure) &&
           add_side(request, SIDE_HEAD, sides, failure);
}
