#include "bench/cli/output/paths.h"

#include "bench/base/memory.h"
#include "bench/os/output_file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A file; or, if `name` is not empty, the folder in which a file of that name would be made.
struct identity {
    struct stat status;
    char name[PATH_MAX];
};

static char *last_part(char *path) {
    char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static bool identify(const char *path, struct identity *identity) {
    identity->name[0] = '\0';
    if (strcmp(path, "-") == 0) {
        return fstat(STDOUT_FILENO, &identity->status) == 0;
    }
    if (stat(path, &identity->status) == 0) {
        return true;
    }
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s", path) >= PATH_MAX || !path_follow_links(folder)) {
        return false;
    }
    char *name = last_part(folder);
    memcpy(identity->name, name, strlen(name) + 1);
    *name = '\0';
    return stat(name == folder ? "." : folder, &identity->status) == 0;
}

static bool same_identity(const char *first, const char *second) {
    struct identity a;
    struct identity b;
    return identify(first, &a) && identify(second, &b) && a.status.st_dev == b.status.st_dev &&
           a.status.st_ino == b.status.st_ino && strcmp(a.name, b.name) == 0;
}

bool paths_collide(const char *first, const char *second) {
    if (strcmp(first, "-") == 0 && strcmp(second, "-") == 0) {
        return true;
    }
    return same_identity(first, second) && !same_identity(first, "/dev/null");
}

// A report may well be kept beside cases or sources, so only those count as the folder's inputs.
static bool is_input_within(const char *output, const char *folder) {
    static const char *const endings[] = {".in",  ".out", ".ans", ".c",   ".cc", ".cpp", ".cxx",
                                          ".c++", ".C",   ".h",   ".hpp", ".py", ".java"};
    char file[PATH_MAX];
    char root[PATH_MAX];
    if (realpath(output, file) == NULL || realpath(folder, root) == NULL ||
        strncmp(file, root, strlen(root)) != 0 || file[strlen(root)] != '/') {
        return false;
    }
    const char *ending = strrchr(file, '.');
    for (size_t i = 0; ending != NULL && i < COUNT_OF(endings); i++) {
        if (strcmp(ending, endings[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_answer_to(const char *output, const char *input) {
    static const char *const endings[] = {".ans", ".out"};
    const char *ending = strrchr(input, '.');
    bool found = false;
    for (size_t i = 0; ending != NULL && strcmp(ending, ".in") == 0 && i < COUNT_OF(endings); i++) {
        char answer[PATH_MAX];
        snprintf(answer, sizeof answer, "%.*s%s", (int)(ending - input), input, endings[i]);
        found |= access(answer, F_OK) == 0 && same_identity(output, answer);
    }
    return found;
}

// Only a regular file can be lost. As an input, "-" is whatever standard input was opened on.
static bool replaces(const char *output, const char *input) {
    struct stat read;
    struct stat written;
    if ((strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &read) : stat(input, &read)) != 0) {
        return false;
    }
    if (S_ISDIR(read.st_mode)) {
        return is_input_within(output, input);
    }
    return S_ISREG(read.st_mode) && stat(output, &written) == 0 &&
           ((read.st_dev == written.st_dev && read.st_ino == written.st_ino) ||
            is_answer_to(output, input));
}

// `input` may be a command, whose program and arguments are inputs too.
static bool check_spares(const struct named_file *output, const char *input,
                         struct failure *failure) {
    static const char separators[] = " \t\n;&|<>()=,";
    if (strcmp(output->text, "-") == 0) {
        return true;
    }
    bool replaced = replaces(output->text, input);
    const char *word = access(input, F_OK) == 0 ? "" : input;
    while (!replaced && *(word += strspn(word, separators)) != '\0') {
        char path[PATH_MAX];
        size_t length = 0;
        for (char quote = '\0'; *word != '\0' && (quote || !strchr(separators, *word)); word++) {
            if (quote ? *word == quote : *word == '"' || *word == '\'') {
                quote = (char)(quote ? '\0' : *word);
            } else if (length + 1 < sizeof path) {
                word += *word == '\\' && !quote && word[1] != '\0';
                path[length++] = *word;
            }
        }
        path[length] = '\0';
        replaced = strcmp(path, "-") != 0 && replaces(output->text, path);
    }
    return !replaced || fail_with(failure, OUTCOME_BAD_INPUT,
                                  "--%s would overwrite %s, which is an input; choose another file",
                                  output->option, output->text);
}

bool paths_spare(const struct options *options, const char *input, struct failure *failure) {
    for (size_t i = 0; i < options->file_count; i++) {
        if (options->files[i].is_output && !check_spares(&options->files[i], input, failure)) {
            return false;
        }
    }
    return true;
}

static bool check_output(const struct options *options, const struct named_file *output,
                         bool merges, struct failure *failure) {
    for (const struct named_file *other = options->files; other < output; other++) {
        if (other->is_output && paths_collide(other->text, output->text)) {
            return fail_with(failure, OUTCOME_BAD_INPUT,
                             "--%s and --%s both write to %s; give each a file of its own",
                             other->option, output->option,
                             strcmp(output->text, "-") == 0 ? "standard output" : output->text);
        }
    }
    bool keeps_rows = strcmp(output->option, "csv") == 0 || strcmp(output->option, "json") == 0;
    for (size_t i = 0; !(merges && keeps_rows) && i < options->operands.count; i++) {
        if (!check_spares(output, options->operands.items[i], failure)) {
            return false;
        }
    }
    return true;
}

bool paths_check(const struct options *options, bool merges, struct failure *failure) {
    for (size_t i = 0; i < options->file_count; i++) {
        const struct named_file *file = &options->files[i];
        if (!(file->is_output ? check_output(options, file, merges, failure)
                              : paths_spare(options, file->text, failure))) {
            return false;
        }
    }
    return paths_spare(options, "/proc/self/exe", failure);
}
