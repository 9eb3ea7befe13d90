// The hunt through a task. Only the generator knows which texts are valid, so a smaller case is
// found by asking it for other sizes and seeds, never by editing one.
#include "bench/problems/dice.h"
#include "bench/problems/minimizer.h"
#include "bench/problems/text/text.h"

#include <math.h>

enum {
    SMALL_SIZES = 12,
    SEEDS_FOR_SMALL = 4,
    // Minimizing ends once so many cases in a row were no better.
    FRUITLESS_TRIES = 100,
};

static bool make(const struct hunt *hunt, uint64_t n, enum hunt_stream stream, uint64_t index,
                 struct owned_case *owned, struct failure *failure) {
    const struct text_task *task = task_of(hunt->problem);
    struct text_case made = {0};
    n = clamp(n, hunt->bounds->min_side, hunt->bounds->max_side);
    bool ok = text_generate(task, n, hunt_random(hunt->seed, stream), index, &made, failure) &&
              text_answer(task, &made, failure);
    return text_finish(&made, ok, owned, failure);
}

// From the least n to the most, in equal ratios.
static bool opening_case(const struct hunt *hunt, uint64_t index, struct owned_case *owned,
                         struct failure *failure) {
    double least = (double)hunt->bounds->min_side, most = (double)hunt->bounds->max_side;
    double n = round(least * pow(most / least, (double)index / (OPENING_CASES - 1)));
    return make(hunt, (uint64_t)n, HUNT_OPENING, index, owned, failure);
}

static uint64_t small_length(const struct hunt *hunt) {
    return SEEDS_FOR_SMALL *
           clamp(hunt->bounds->max_side - hunt->bounds->min_side + 1, 1, SMALL_SIZES);
}

static bool small_case(const struct hunt *hunt, uint64_t index, struct owned_case *owned,
                       struct failure *failure) {
    uint64_t n = hunt->bounds->min_side + index % (small_length(hunt) / SEEDS_FOR_SMALL);
    return make(hunt, n, HUNT_EXHAUSTIVE, index, owned, failure);
}

static bool mixed_case(const struct hunt *hunt, uint64_t index, struct owned_case *owned,
                       struct failure *failure) {
    uint64_t least = hunt->bounds->min_side, sizes = hunt->bounds->max_side - least + 1;
    struct dice dice = {hunt_random(~hunt->seed, index), 0};
    return make(hunt, least - 1 + dice_size(&dice, 1, sizes), HUNT_MIXED, index, owned, failure);
}

const struct hunt_source text_hunt = {
    .makers = {opening_case, small_case, mixed_case},
    .exhaustive_length = small_length,
    .at_once = {1, 1, 1},
};

struct search {
    struct minimizer *minimizer;
    uint64_t n; // of the best case so far
    size_t size;
    uint64_t tries, last_success;
};

// Tries a new seed. At the best n so far, only a shorter input is worth running.
static bool try_n(struct search *search, uint64_t n) {
    struct minimizer *minimizer = search->minimizer;
    const struct text_task *task = task_of(minimizer->hunt->problem);
    struct text_case made = {0};
    struct owned_case candidate = {0};
    if (minimizer->stopped) {
        return false;
    }
    bool ok = text_generate(task, n, hunt_random(minimizer->hunt->seed, HUNT_STREAMS),
                            search->tries++, &made, minimizer->failure);
    if (ok && n == search->n && made.input.length >= search->size) {
        buffer_free(&made.input);
        return false;
    }
    ok = ok && text_answer(task, &made, minimizer->failure);
    if (!minimizer_try(minimizer, &candidate,
                       text_finish(&made, ok, &candidate, minimizer->failure))) {
        return false;
    }
    *search =
        (struct search){minimizer, n, minimizer->best.view.size, search->tries, search->tries};
    return true;
}

// Each round climbs from the least n, for a fault that few inputs show, and then halves the way to
// the best n, for one that begins at some size.
void text_minimize(struct minimizer *minimizer, const struct case_view *failing) {
    struct search search = {minimizer, failing->recipe.n, failing->size, 0, 0};
    uint64_t least = minimizer->hunt->bounds->min_side;
    while (search.n != 0 && !minimizer->stopped &&
           search.tries - search.last_success < FRUITLESS_TRIES) {
        uint64_t low = least;
        for (uint64_t n = least; n < search.n && !try_n(&search, n); n += 1 + (n - least) / 2) {
            low = n + 1;
        }
        while (low < search.n) {
            uint64_t middle = low + (search.n - low) / 2;
            low = try_n(&search, middle) ? low : middle + 1;
        }
        try_n(&search, search.n);
    }
}
