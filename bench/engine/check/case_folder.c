// Which files of a --cases folder are cases. Every other file is named to the user.
#include "bench/engine/check/internal.h"

#include "bench/contestants/compile.h"
#include "bench/problems/text/task.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

// How other tools name a case: b.IN, c.in.txt, input3, output/3.txt, 04, 04.a, test5.txt.
static const char CASE_NAME[] =
    "(^|[^a-z])(in|inp|inputs?|out|outputs?|ans|answers?|expected)([^a-z]|$)|"
    "[0-9](\\.(a|txt|dat))?$";

static void name_file(struct phrase *list, const char *path) {
    phrase_add(list, "%s%s", list->text[0] != '\0' ? ", " : "", path);
}

// From the last dot of the file's name, or "".
static const char *ending_of(const char *path) {
    const char *dot = strrchr(basename(path), '.');
    return dot != NULL ? dot : "";
}

static bool has_sibling(const char *path, const char *ending) {
    return stored_sibling(path, ending).text[0] != '\0';
}

// As surface-1.in is, to a check of donut.
static bool is_for_other_problem(const struct problem *problem, const char *path) {
    const char *name = basename(path);
    for (size_t i = 0; i < problem_count && problem_is_built_in(problem); i++) {
        size_t length = strlen(problems[i]->name);
        if (problems[i] != problem && strncmp(name, problems[i]->name, length) == 0 &&
            name[length] == '-') {
            return true;
        }
    }
    return false;
}

static bool is_read_as_answer(const struct problem *problem, const char *path) {
    const char *ending = ending_of(path);
    return strcmp(ending, ".ans") == 0 ||
           (strcmp(ending, ".out") == 0 &&
            !(problem->trusts_answer_files && has_sibling(path, ".ans")));
}

bool case_folder_list(const struct request *request, const char *folder, struct file_list *cases,
                      struct failure *failure) {
    const struct problem *problem = request->workload->problem;
    struct phrase misnamed = {0}, others = {0};
    regex_t case_name;
    if (regcomp(&case_name, CASE_NAME, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0) {
        die_out_of_memory();
    }
    bool ok = file_list_find("--cases", folder, "", cases, failure);
    size_t found = 0, kept = 0;
    for (size_t i = 0; i < cases->count; i++) {
        char *path = cases->paths[i];
        const char *inside = path + strlen(folder);
        bool is_ours = *inside == '\0' || !is_for_other_problem(problem, path);
        if (is_ours && strcmp(ending_of(path), ".in") == 0) {
            if (shard_holds(request->shard, found++)) {
                cases->paths[kept++] = path;
                continue;
            }
        } else if (!has_sibling(path, ".in")) {
            bool is_code = language_of(path) != LANGUAGE_NONE || file_is_machine_code(path);
            bool is_case = is_ours && !is_code && regexec(&case_name, inside, 0, NULL, 0) == 0;
            name_file(is_case ? &misnamed : &others, path);
        } else if (!is_ours || !is_read_as_answer(problem, path)) {
            name_file(&others, path);
        }
        free(path);
    }
    cases->count = kept;
    if (ok && others.text[0] != '\0') {
        observer_note(request->observer, phrase_of("--cases leaves out %s", others.text).text);
    }
    if (ok && misnamed.text[0] != '\0') {
        ok = fail_with(failure, OUTCOME_BAD_INPUT,
                       "--cases: a case is NAME.in with NAME.ans or NAME.out; rename or move what "
                       "looks like a case but would not be run: %s",
                       misnamed.text);
    }
    regfree(&case_name);
    return ok && (found > 0 ||
                  fail_with(failure, OUTCOME_CANNOT, "--cases: there is no NAME.in for %s in %s",
                            problem->name, folder));
}
