// The hunt through a task. Only the generator knows which texts are valid, so a smaller case is
// found by asking it for other sizes and seeds, never by editing one.
#include "bench/problems/text/text.h"

#include <math.h>

enum {
    SMALL_SIZES = 12,
    SEEDS_FOR_SMALL = 4,
    // Minimizing ends once so many cases in a row were no better.
    FRUITLESS_TRIES = 100,
};

static struct owned_case make(const struct hunt *hunt, uint64_t n, enum hunt_stream stream,
                              uint64_t index) {
    n = clamp(n, hunt->bounds->min_side, hunt->bounds->max_side);
    return (struct owned_case){
        .view = {.recipe = {.n = n, .seed = hunt_random(hunt->seed, stream)}, .index = index}};
}

// From the least n to the most, in equal ratios.
static struct owned_case opening_case(const struct hunt *hunt, uint64_t index) {
    double least = (double)hunt->bounds->min_side, most = (double)hunt->bounds->max_side;
    double n = round(least * pow(most / least, (double)index / (OPENING_CASES - 1)));
    return make(hunt, (uint64_t)n, HUNT_OPENING, index);
}

static uint64_t small_length(const struct hunt *hunt) {
    return SEEDS_FOR_SMALL *
           clamp(hunt->bounds->max_side - hunt->bounds->min_side + 1, 1, SMALL_SIZES);
}

static struct owned_case small_case(const struct hunt *hunt, uint64_t index) {
    uint64_t n = hunt->bounds->min_side + index % (small_length(hunt) / SEEDS_FOR_SMALL);
    return make(hunt, n, HUNT_EXHAUSTIVE, index);
}

static struct owned_case mixed_case(const struct hunt *hunt, uint64_t index) {
    uint64_t least = hunt->bounds->min_side, sizes = hunt->bounds->max_side - least + 1;
    struct dice dice = {hunt_random(~hunt->seed, index), 0};
    return make(hunt, least - 1 + dice_size(&dice, 1, sizes), HUNT_MIXED, index);
}

struct descent {
    struct minimizer *minimizer;
    uint64_t n; // of the best case so far
    size_t size;
    uint64_t tries, last_success;
};

// Tries a new seed. At the best n so far, only a shorter input is worth running.
static bool try_n(struct descent *descent, uint64_t n) {
    struct minimizer *minimizer = descent->minimizer;
    const struct text_task *task = task_of(minimizer->hunt->problem);
    if (minimizer->stopped) {
        return false;
    }
    struct case_view wanted = make(minimizer->hunt, n, HUNT_STREAMS, descent->tries++).view;
    AUTO(text_case) made = {0};
    bool ok = text_generate(task, &wanted, &made, minimizer->failure);
    bool is_better = n < descent->n || made.input.length < descent->size;
    ok = ok && (!is_better || text_answer(task, &made, minimizer->failure));
    minimizer->stopped = !ok;
    bool fails =
        is_better && minimizer_try(minimizer, (struct owned_case){.view = text_view(&made)});
    if (fails) {
        *descent =
            (struct descent){minimizer, n, made.input.length, descent->tries, descent->tries};
    }
    return fails;
}

// Each round climbs from the least n, for a fault that few inputs show, and then halves the way to
// the best n, for one that begins at some size.
static void minimize(struct minimizer *minimizer, const struct case_view *failing) {
    struct descent descent = {minimizer, failing->recipe.n, failing->size, 0, 0};
    uint64_t least = minimizer->hunt->bounds->min_side;
    while (descent.n != 0 && !minimizer->stopped &&
           descent.tries - descent.last_success < FRUITLESS_TRIES) {
        uint64_t low = least;
        for (uint64_t n = least; n < descent.n && !try_n(&descent, n); n += 1 + (n - least) / 2) {
            low = n + 1;
        }
        while (low < descent.n) {
            uint64_t middle = low + (descent.n - low) / 2;
            low = try_n(&descent, middle) ? low : middle + 1;
        }
        try_n(&descent, descent.n);
    }
}

const struct hunt_source text_hunt = {
    .makers = {opening_case, small_case, mixed_case},
    .exhaustive_length = small_length,
    .at_once = {1, 1, 1},
    .minimize = minimize,
};
