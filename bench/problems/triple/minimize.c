// Every move takes stones away. Most keep what decides the answer: the piles' ratios, the states
// that the game can reach, or the sum's remainder by 3.
#include "bench/problems/triple/triple.h"

// Small enough to work through by hand.
enum { SMALL_PILE = 20, SMALL_TRIPLES = 6 * 6 * 6 };

static bool try_piles(struct minimizer *minimizer, const int64_t piles[3]) {
    struct owned_case triple = {0};
    for (int i = 0; i < 3; i++) {
        if (piles[i] < (int64_t)minimizer->hunt->bounds->min_value ||
            piles[i] > (int64_t)minimizer->hunt->bounds->max_value) {
            return false;
        }
        triple.view.piles[i] = (uint32_t)piles[i];
    }
    return minimizer_try(minimizer, triple);
}

static bool try_divided(struct minimizer *minimizer, uint32_t divisor) {
    const uint32_t *piles = minimizer->best.view.piles;
    return largest_pile(minimizer->best.view.piles) > 0 &&
           try_piles(minimizer,
                     (const int64_t[]){piles[0] / divisor, piles[1] / divisor, piles[2] / divisor});
}

static bool divide_by_common_primes(struct minimizer *minimizer) {
    uint32_t common = 0;
    for (int i = 0; i < 3; i++) {
        for (uint32_t other = minimizer->best.view.piles[i]; other != 0;) {
            uint32_t remainder = common % other;
            common = other;
            other = remainder;
        }
    }
    bool divided = false;
    for (uint32_t prime = 2; prime * prime <= common; prime++) {
        for (; common % prime == 0; common /= prime) {
            divided |= try_divided(minimizer, prime);
        }
    }
    return (common > 1 && try_divided(minimizer, common)) || divided;
}

// A move on two odd piles makes both even, and if the third is too, all can be halved.
static bool move_and_halve(struct minimizer *minimizer) {
    const uint32_t *piles = minimizer->best.view.piles;
    for (int small = 0; small < 3; small++) {
        for (int large = 0; large < 3; large++) {
            int64_t next[3] = {piles[0], piles[1], piles[2]};
            next[large] -= piles[small];
            next[small] += piles[small];
            if (piles[small] < piles[large] && (next[0] | next[1] | next[2]) % 2 == 0 &&
                try_piles(minimizer, (const int64_t[]){next[0] / 2, next[1] / 2, next[2] / 2})) {
                return true;
            }
        }
    }
    return false;
}

// Takes ever fewer stones (... 12, 6, 3, 1), first from all the piles and then from each alone.
static bool take_away(struct minimizer *minimizer) {
    static const int64_t choices[][3] = {{1, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const uint32_t *piles = minimizer->best.view.piles;
    bool taken = false;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        for (int64_t amount = INT64_C(3) << 29; amount > 0; amount /= 2) {
            taken |= try_piles(minimizer, (const int64_t[]){piles[0] - choices[i][0] * amount,
                                                            piles[1] - choices[i][1] * amount,
                                                            piles[2] - choices[i][2] * amount});
        }
    }
    return taken;
}

void triple_minimize(struct minimizer *minimizer, const struct case_view *failing) {
    minimizer->best.view = *failing;
    while (divide_by_common_primes(minimizer) || move_and_halve(minimizer) ||
           try_divided(minimizer, 2) || take_away(minimizer)) {
    }
    // A small triple may fail too, though no move leads to it.
    for (uint64_t i = 0; i < SMALL_TRIPLES && largest_pile(minimizer->best.view.piles) > SMALL_PILE;
         i++) {
        minimizer_try(minimizer, triple_hunt.makers[HUNT_EXHAUSTIVE](minimizer->hunt, i));
    }
}
