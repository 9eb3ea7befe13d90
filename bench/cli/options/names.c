#include "bench/cli/options/options.h"

#include "bench/base/text.h"

#include <string.h>

static void add(struct known_names *names, const char *name) {
    if (names->count < MAX_KNOWN_NAMES &&
        !name_list_has(&(struct name_list){names->items, names->count}, name)) {
        names->items[names->count++] = name;
    }
}

struct known_names known_names(const char *option, const struct problem *problem) {
    struct known_names names = {0};
    for (size_t p = 0; p < problem_count; p++) {
        const struct problem *each = problems[p];
        if (problem != NULL && problem != each) {
            continue;
        }
        if (strcmp(option, "problem") == 0) {
            add(&names, each->name);
        }
        for (size_t i = 0; strcmp(option, "variant") == 0 && i < each->variants->count; i++) {
            add(&names, each->variants->variants[i].name);
        }
        for (size_t i = 0; strcmp(option, "shape") == 0 && i < each->shapes->count; i++) {
            add(&names, each->shapes->items[i].name);
        }
    }
    if (strcmp(option, "isa") == 0) {
        add(&names, "auto");
        for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
            add(&names, kr_isa_name(isa));
        }
    }
    if (strcmp(option, "isa") == 0 || strcmp(option, "problem") == 0) {
        add(&names, "all");
    }
    return names;
}

struct phrase known_names_join(const struct known_names *names, const char *separator) {
    struct phrase joined = {0};
    for (size_t i = 0; i < names->count; i++) {
        phrase_add(&joined, "%s%s", i > 0 ? separator : "", names->items[i]);
    }
    return joined;
}

bool check_known_names(const char *option, const char *kind, const struct name_list *given,
                       const struct problem *problem, struct failure *failure) {
    struct known_names known = known_names(option + strlen("--"), problem);
    for (size_t i = 0; i < given->count; i++) {
        if (!name_list_has(&(struct name_list){known.items, known.count}, given->items[i])) {
            return fail_unknown_name(failure, option, kind, given->items[i], known.items,
                                     known.count);
        }
    }
    return true;
}
