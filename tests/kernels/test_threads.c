// The library's threaded calls after a fork, and where the system refuses threads.
#include "tests/kernels/harness.h"
#include "tests/support/test.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// The linker sends the library's calls of pthread_create here.
typedef int thread_starter(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
thread_starter real_start __asm__("__real_pthread_create");
thread_starter counted_start __asm__("__wrap_pthread_create");

static int asked, granted;

int counted_start(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                  void *argument) {
    return asked++ < granted ? real_start(thread, attributes, run, argument) : EAGAIN;
}

enum { SIDE = 2600, TRIPLES = 200000, THREADS = 3, CALLS = 3 };
static uint8_t cells[SIDE * SIDE];
static uint32_t piles[TRIPLES + 2];
static uint8_t possible[TRIPLES];
static uint64_t regions, area;

static int solve_on_one_thread(void **state) {
    (void)state;
    uint64_t seed = 30;
    fill_land(cells, (kr_grid){cells, SIDE, SIDE, SIDE}, 55, 2, &seed);
    for (size_t i = 0; i < COUNT(piles); i++) {
        piles[i] = (uint32_t)random_below(&seed, 6);
    }
    return kr_donut_count(cells, SIDE, SIDE, SIDE, &regions) != KR_OK ||
           kr_surface_area(cells, SIDE, SIDE, SIDE, &area) != KR_OK ||
           kr_stones_solve(piles, piles + 1, piles + 2, TRIPLES, possible) != KR_OK;
}

static bool threads_agree(int most_granted) {
    static uint8_t flags[TRIPLES];
    memset(flags, 0xEE, sizeof flags);
    asked = 0;
    granted = most_granted;
    uint64_t answer = 0;
    return kr_donut_count_mt(cells, SIDE, SIDE, SIDE, &answer, THREADS) == KR_OK &&
           answer == regions &&
           kr_surface_area_mt(cells, SIDE, SIDE, SIDE, &answer, THREADS) == KR_OK &&
           answer == area &&
           kr_stones_solve_mt(piles, piles + 1, piles + 2, TRIPLES, flags, THREADS) == KR_OK &&
           memcmp(flags, possible, sizeof flags) == 0;
}

static void large_inputs_get_their_threads(void **state) {
    (void)state;
    assert_true(threads_agree(INT_MAX));
    assert_int_equal(asked, CALLS * (THREADS - 1));
}

static void refused_threads_change_no_answer(void **state) {
    (void)state;
    for (int most = 0; most < CALLS * (THREADS - 1); most++) {
        assert_true(threads_agree(most));
        assert_true(asked > most);
    }
}

// The parent has used both the library's threads and OpenMP's. The alarm ends a child that hangs.
static void a_forked_child_gets_threads_of_its_own(void **state) {
    (void)state;
    if (getenv("KR_TEST_EMULATED") != NULL) {
        skip(); // QEMU 7 aborts when the child of a threaded process starts a thread
    }
    assert_true(threads_agree(INT_MAX));
    int team = 0;
#pragma omp parallel num_threads(2) reduction(+ : team)
    team++;
    assert_true(team > 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        alarm(120);
        _exit(threads_agree(INT_MAX) && asked == CALLS * (THREADS - 1) ? 0 : 3);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_inputs_get_their_threads),
        cmocka_unit_test(refused_threads_change_no_answer),
        cmocka_unit_test(a_forked_child_gets_threads_of_its_own),
    };
    return cmocka_run_group_tests(tests, solve_on_one_thread, NULL);
}
