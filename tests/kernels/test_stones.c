#include "tests/kernels/harness.h"
#include "tests/support/test.h"

#include <string.h>

static const kr_variant_table *const table = &kr_stones_variants;

enum { MOST = 1024 };

struct piles {
    uint32_t a[MOST], b[MOST], c[MOST];
    size_t count;
};

static void add(struct piles *piles, uint32_t a, uint32_t b, uint32_t c) {
    piles->a[piles->count] = a;
    piles->b[piles->count] = b;
    piles->c[piles->count++] = c;
}

static kr_triples view(const struct piles *piles) {
    return (kr_triples){piles->a, piles->b, piles->c, piles->count};
}

// Checks that the contenders, with or without the searches, agree. Returns how many are solvable.
static size_t agreed_count(kr_triples triples, bool with_searches) {
    kr_context context = kr_heap_context(1);
    static uint8_t answers[2][MOST + 1];
    size_t asked = 0;
    for (struct contender each = {0}; next_contender(table, &each);) {
        if (!with_searches && strcmp(each.variant->method, table->variants[0].method) == 0) {
            continue;
        }
        uint8_t *possible = memset(answers[asked++ > 0], 0xEE, triples.count + 1);
        assert_int_equal(each.kernel->triples(&context, &triples, possible), KR_OK);
        assert_int_equal(possible[triples.count], 0xEE);
        if (memcmp(possible, answers[0], triples.count) != 0) {
            fail_msg("%s (%s) disagrees in the batch from %u %u %u", each.variant->name,
                     kr_isa_name(each.isa), triples.a[0], triples.b[0], triples.c[0]);
        }
    }
    assert_true(asked >= 2);
    size_t solvable = 0;
    for (size_t i = 0; i < triples.count; i++) {
        solvable += answers[0][i];
    }
    return solvable;
}

static size_t solvable_between(uint32_t least, uint32_t most, uint32_t step, bool with_searches) {
    size_t solvable = 0;
    struct piles piles;
    for (uint32_t a = least; a <= most; a += step) {
        for (uint32_t b = least; b <= most; b += step) {
            piles.count = 0;
            for (uint32_t c = least; c <= most; c++) {
                add(&piles, a, b, c);
            }
            solvable += agreed_count(view(&piles), with_searches);
        }
    }
    return solvable;
}

static void known_triples_have_the_known_answers(void **state) {
    (void)state;
    static const uint32_t known[][4] = {{10, 15, 35, 1}, {1, 1, 2, 0}, {3, 3, 6, 0}, {0, 0, 0, 1},
                                        {0, 1, 2, 0},    {0, 0, 3, 0}, {1, 2, 3, 1}, {7, 7, 7, 1}};
    for (size_t i = 0; i < COUNT(known); i++) {
        kr_triples triple = {&known[i][0], &known[i][1], &known[i][2], 1};
        assert_int_equal(agreed_count(triple, true), known[i][3]);
    }
}

static void all_agree_on_piles_from_0_to_30(void **state) {
    (void)state;
    assert_true(solvable_between(0, sampling() ? 12 : 30, 1, true) > 0);
}

static void closed_forms_find_the_known_count_up_to_500(void **state) {
    (void)state;
    if (sampling()) {
        assert_true(solvable_between(1, 500, 23, false) > 0);
    } else {
        assert_int_equal(solvable_between(1, 500, 1, false), 308939);
    }
}

// Random moves backward from equal piles, so solvable by construction. No pile passes `most`.
static void add_solvable(struct piles *piles, uint32_t most, uint64_t *seed) {
    uint32_t start = 1 + (uint32_t)random_below(seed, most);
    uint32_t power = (uint32_t)random_below(seed, 30);
    start = start >> power > 0 ? start >> power << power : start;
    uint32_t pile[3] = {start, start, start};
    for (int move = 0; move < 60; move++) {
        size_t from = random_below(seed, 3);
        size_t to = (from + 1 + random_below(seed, 2)) % 3;
        if (pile[from] % 2 == 0 && pile[to] + pile[from] / 2 <= most) {
            pile[from] /= 2;
            pile[to] += pile[from];
        }
    }
    add(piles, pile[0], pile[1], pile[2]);
}

static void try_samples(uint32_t most, size_t count, bool with_searches, uint64_t *seed) {
    struct piles piles = {.count = 0};
    while (piles.count < count) {
        add_solvable(&piles, most, seed);
    }
    assert_int_equal(agreed_count(view(&piles), with_searches), count);
    for (size_t i = 0; i < count; i++) {
        if (piles.b[i] < most) { // a near miss, mostly: the sum stays
            piles.a[i]--;
            piles.b[i]++;
        }
    }
    assert_true(agreed_count(view(&piles), with_searches) < count);
}

static void planted_triples_and_near_misses_are_told_apart(void **state) {
    (void)state;
    uint64_t seed = 7;
    try_samples(500, sampling() ? 8 : 100, true, &seed);
    for (int round = 0; round < (sampling() ? 5 : 100); round++) {
        try_samples(KR_MAX_PILE, MOST, false, &seed);
    }
}

static void the_largest_sums_do_not_overflow(void **state) {
    (void)state;
    struct piles piles = {.count = 0};
    add(&piles, KR_MAX_PILE, KR_MAX_PILE, KR_MAX_PILE);
    add(&piles, 1, KR_MAX_PILE, (3U << 29) - KR_MAX_PILE - 1);
    assert_int_equal(agreed_count(view(&piles), false), 2);
    piles.count = 0;
    add(&piles, KR_MAX_PILE, KR_MAX_PILE, (1U << 31) - 2 * KR_MAX_PILE);
    add(&piles, KR_MAX_PILE, KR_MAX_PILE, KR_MAX_PILE - 3);
    add(&piles, KR_MAX_PILE, KR_MAX_PILE / 2, 0);
    assert_int_equal(agreed_count(view(&piles), false), 0);
}

static void every_count_works_against_a_guard_page(void **state) {
    (void)state;
    for (size_t count = 0; count <= 130; count++) {
        struct guarded memory = guarded_new(count * sizeof(uint32_t), true);
        uint32_t *pile = (uint32_t *)memory.bytes;
        for (size_t i = 0; i < count; i++) {
            pile[i] = (uint32_t)i % 9;
        }
        guarded_freeze(&memory);
        assert_int_equal(agreed_count((kr_triples){pile, pile, pile, count}, true), count);
        guarded_free(&memory);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_triples_have_the_known_answers),
        cmocka_unit_test(all_agree_on_piles_from_0_to_30),
        cmocka_unit_test(closed_forms_find_the_known_count_up_to_500),
        cmocka_unit_test(planted_triples_and_near_misses_are_told_apart),
        cmocka_unit_test(the_largest_sums_do_not_overflow),
        cmocka_unit_test(every_count_works_against_a_guard_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
