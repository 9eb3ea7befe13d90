#include "bench/engine/gate/internal.h"

#include "bench/base/text.h"
#include "bench/contestants/valgrind.h"

#include <string.h>

enum { FUNCTIONS_SHOWN = 5, LONGEST_NAME = 160 };
// A function has moved if its change is this share of the base's total, and of the largest change.
static const double SHARE_OF_TOTAL = 0.002, SHARE_OF_LARGEST = 0.02;

struct move {
    const char *function;
    double base, head;
};

static double size_of(struct move move) {
    return fabs(move.head - move.base);
}

// `largest` is in falling order of size.
static void keep_if_large(struct move move, struct move largest[FUNCTIONS_SHOWN]) {
    for (size_t i = 0; i < FUNCTIONS_SHOWN; i++) {
        if (size_of(move) > size_of(largest[i])) {
            struct move displaced = largest[i];
            largest[i] = move;
            move = displaced;
        }
    }
}

static void find_largest_moves(const struct profile *base, const struct profile *head,
                               struct move largest[FUNCTIONS_SHOWN]) {
    for (size_t i = 0, j = 0; i < base->count || j < head->count;) {
        int order = i == base->count   ? 1
                    : j == head->count ? -1
                                       : strcmp(base->functions[i].name, head->functions[j].name);
        struct move move = {order <= 0 ? base->functions[i].name : head->functions[j].name, 0, 0};
        move.base = order <= 0 ? base->functions[i++].instructions : 0;
        move.head = order >= 0 ? head->functions[j++].instructions : 0;
        keep_if_large(move, largest);
    }
}

static struct short_text rounded(double instructions) {
    return units_count((uint64_t)llround(instructions));
}

static void describe_move(struct move move, struct buffer *text) {
    bool is_long = strlen(move.function) > LONGEST_NAME;
    buffer_printf(text, "%.*s%s %c%s", LONGEST_NAME, move.function, is_long ? "..." : "",
                  move.head > move.base ? '+' : '-', rounded(size_of(move)).text);
    if (move.base == 0 || move.head == 0) {
        buffer_puts(text, move.base == 0 ? " (new)" : " (gone)");
    } else {
        buffer_printf(text, " (%+.1f%%)", 100 * (move.head / move.base - 1));
    }
}

static void describe_profiles(const struct profile *base, const struct profile *head,
                              struct buffer *text) {
    struct move largest[FUNCTIONS_SHOWN] = {{0}};
    find_largest_moves(base, head, largest);
    double least = SHARE_OF_TOTAL * base->instructions;
    if (size_of(largest[0]) <= least) {
        buffer_printf(text,
                      "instruction counts did not move (%s to %s), so look at waiting, memory "
                      "access, branches or the place of the code",
                      rounded(base->instructions).text, rounded(head->instructions).text);
        return;
    }
    buffer_printf(text, "instructions went from %s to %s (%+.1f%%), most in ",
                  rounded(base->instructions).text, rounded(head->instructions).text,
                  100 * (head->instructions / base->instructions - 1));
    least = fmax(least, SHARE_OF_LARGEST * size_of(largest[0]));
    for (size_t i = 0;
         i < FUNCTIONS_SHOWN && largest[i].function != NULL && size_of(largest[i]) > least; i++) {
        buffer_puts(text, i > 0 ? "; " : "");
        describe_move(largest[i], text);
    }
}

static void name_row(const struct gate_row *row, struct buffer *text) {
    const struct row *columns = &row->change.row;
    if (row->workload == NULL) {
        buffer_printf(text, "%s: ", columns->variant);
    } else if (*columns->input != '\0') {
        buffer_printf(text, "%s/%s on %s: ", columns->problem, columns->variant, columns->input);
    } else {
        buffer_printf(text, "%s/%s on %s, n = %lld: ", columns->problem, columns->variant,
                      columns->shape, (long long)columns->n);
    }
}

bool explain_row(const struct gate_row *row, struct comparison *comparison,
                 struct failure *failure) {
    struct profile profiles[SIDE_COUNT] = {{0}, {0}};
    struct attempt attempt = attempt_blank();
    struct buffer text = {0};
    bool ok = true;
    for (enum side side = SIDE_BASE; ok && attempt.status == ROW_OK && side < SIDE_COUNT; side++) {
        struct contestant *contestant = row->sides[side].contestant;
        struct task task = row_task(&row->sides[side], row->batch);
        task.profile = &profiles[side];
        task.entry.threads = 1;
        // Valgrind cannot run AVX-512.
        task.entry.isa = strcmp(task.entry.isa, "avx512") == 0 ? "avx2" : task.entry.isa;
        ok = contestant->type->count(contestant, &task, &attempt, failure);
    }
    name_row(row, &text);
    if (strcmp(row->change.row.isa, "avx512") == 0) {
        buffer_puts(&text, "counted on avx2, ");
    }
    if (ok && attempt.status == ROW_OK) {
        describe_profiles(&profiles[SIDE_BASE], &profiles[SIDE_HEAD], &text);
    } else {
        buffer_printf(&text, "instructions could not be counted: %s", attempt.detail);
    }
    if (ok) {
        comparison_note(comparison, "%s.", text.data);
    }
    profile_free(&profiles[SIDE_BASE]);
    profile_free(&profiles[SIDE_HEAD]);
    buffer_free(&text);
    return ok;
}
