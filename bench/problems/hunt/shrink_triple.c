// Every move takes stones away. Most keep what decides the answer: the piles' ratios, the states
// that the game can reach, or the sum's remainder by 3.
#include "bench/problems/hunt/bounds.h"
#include "bench/problems/hunt/shrinker.h"

enum { SMALL_TRIPLES = 6 * 6 * 6 };

static bool try_piles(struct shrinker *shrinker, const int64_t piles[3]) {
    struct specimen triple = {0};
    for (int i = 0; i < 3; i++) {
        if (piles[i] < (int64_t)shrinker->hunt->bounds->min_value ||
            piles[i] > (int64_t)shrinker->hunt->bounds->max_value) {
            return false;
        }
        triple.view.piles[i] = (uint32_t)piles[i];
    }
    return shrinker_try(shrinker, &triple, true);
}

static bool try_divided(struct shrinker *shrinker, uint32_t divisor) {
    const uint32_t *piles = shrinker->best.view.piles;
    return case_size(&shrinker->best.view) > 0 &&
           try_piles(shrinker,
                     (const int64_t[]){piles[0] / divisor, piles[1] / divisor, piles[2] / divisor});
}

static bool divide_by_common_primes(struct shrinker *shrinker) {
    uint32_t common = 0;
    for (int i = 0; i < 3; i++) {
        for (uint32_t other = shrinker->best.view.piles[i]; other != 0;) {
            uint32_t remainder = common % other;
            common = other;
            other = remainder;
        }
    }
    bool divided = false;
    for (uint32_t prime = 2; prime * prime <= common; prime++) {
        for (; common % prime == 0; common /= prime) {
            divided |= try_divided(shrinker, prime);
        }
    }
    return (common > 1 && try_divided(shrinker, common)) || divided;
}

// A move on two odd piles makes both even, and if the third is too, all can be halved.
static bool move_and_halve(struct shrinker *shrinker) {
    const uint32_t *piles = shrinker->best.view.piles;
    for (int small = 0; small < 3; small++) {
        for (int large = 0; large < 3; large++) {
            int64_t next[3] = {piles[0], piles[1], piles[2]};
            next[large] -= piles[small];
            next[small] += piles[small];
            if (piles[small] < piles[large] && (next[0] | next[1] | next[2]) % 2 == 0 &&
                try_piles(shrinker, (const int64_t[]){next[0] / 2, next[1] / 2, next[2] / 2})) {
                return true;
            }
        }
    }
    return false;
}

// Takes `amount` from each pile whose bit is set in `which`.
static bool try_less(struct shrinker *shrinker, unsigned which, int64_t amount) {
    int64_t piles[3];
    for (unsigned i = 0; i < 3; i++) {
        piles[i] = shrinker->best.view.piles[i] - (which >> i & 1 ? amount : 0);
    }
    return try_piles(shrinker, piles);
}

static bool take_away(struct shrinker *shrinker) {
    static const unsigned choices[] = {7, 1, 2, 4};
    bool taken = false;
    for (int i = 0; i < 4; i++) {
        for (int64_t amount = INT64_C(3) << 29; amount > 0; amount /= 2) { // ... 12, 6, 3, 1
            taken |= try_less(shrinker, choices[i], amount);
        }
    }
    return taken;
}

void shrink_triple(struct shrinker *shrinker) {
    while (divide_by_common_primes(shrinker) || move_and_halve(shrinker) ||
           try_divided(shrinker, 2) || take_away(shrinker)) {
    }
    // No move may lead from a large failing triple to a small one, though there is one.
    for (uint64_t i = 0; i < SMALL_TRIPLES && case_size(&shrinker->best.view) > SMALL_PILE; i++) {
        struct specimen triple;
        bool made = exhaustive_case(shrinker->hunt, i, &triple, shrinker->failure);
        shrinker_try(shrinker, &triple, made);
    }
}
