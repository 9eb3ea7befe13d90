#include "bench/engine/gate/internal.h"

#include <stdlib.h>
#include <string.h>

// `option` is GLOB=PERCENT.
static bool glob_matches(const char *option, const struct row *row) {
    char *glob = xcheck(strndup(option, (size_t)(strrchr(option, '=') - option)));
    bool matches = row_matches_any(row, (const char *const[]){glob}, 1);
    free(glob);
    return matches;
}

void apply_own_threshold(const struct gate_request *request, struct change *change) {
    const struct row_thresholds *thresholds = &request->thresholds;
    for (size_t i = 0; i < thresholds->options.count; i++) {
        if (glob_matches(thresholds->options.items[i], &change->row)) {
            change->has_threshold = true;
            change->threshold_percent = thresholds->percents.items[i];
        }
    }
}

// The length of OLD, if OLD=NEW covers the name, or else 0. A name may itself hold an equals sign.
static size_t covered_length(const char *rename, const char *name) {
    for (const char *sign = rename; (sign = strchr(sign + 1, '=')) != NULL;) {
        size_t length = (size_t)(sign - rename);
        if (strncmp(name, rename, length) == 0 && (name[length] == '\0' || name[length] == '/')) {
            return length;
        }
    }
    return 0;
}

const char *find_rename(const struct gate_request *request, const char *name, size_t *covered) {
    const char *found = NULL;
    *covered = 0;
    for (size_t i = 0; i < request->renames.count; i++) {
        size_t length = covered_length(request->renames.items[i], name);
        if (length > *covered) {
            *covered = length;
            found = request->renames.items[i] + length + 1;
        }
    }
    return found;
}

void note_unused_options(const struct gate_request *request, const struct catalog *base,
                         struct comparison *comparison) {
    bool is_whole = request->only_count == 0 && request->common.shard.count <= 1;
    for (size_t i = 0; is_whole && i < request->thresholds.options.count; i++) {
        const char *option = request->thresholds.options.items[i];
        bool matches = false;
        for (size_t row = 0; !matches && row < comparison->count; row++) {
            matches = glob_matches(option, &comparison->changes[row].row);
        }
        if (!matches) {
            comparison_note(comparison, "--threshold-for %s matches no row.", option);
        }
    }
    for (size_t i = 0; i < request->renames.count; i++) {
        const char *option = request->renames.items[i];
        bool matches = false;
        for (size_t item = 0; item < base->count; item++) {
            matches |= covered_length(option, base->items[item].name) > 0;
        }
        if (!matches) {
            comparison_note(comparison, "--rename %s names no row of the base.", option);
        }
    }
}
