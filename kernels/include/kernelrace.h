/* libkernelrace: regions on a torus, the surface of stacked cubes, and three piles of stones.
 *
 * Each function runs the fastest variant for this CPU, keeps no state, and may be called from many
 * threads at once. Inputs need no alignment or padding and are never written. Outputs are valid
 * only after KR_OK. */
#ifndef KERNELRACE_H
#define KERNELRACE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define KR_API __attribute__((visibility("default")))
#else
#define KR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* These numbers never change. */
typedef enum kr_status { KR_OK = 0, KR_BAD_ARGUMENT = 1, KR_NO_MEMORY = 2 } kr_status;

/* A grid's row r starts r * stride bytes in. KR_BAD_ARGUMENT: a null pointer, a side of 0 or above
 * 2^24, or a stride below cols. */

/* Counts the 4-connected regions of zero cells in a grid that wraps at all four edges.
 * Working memory is proportional to cols; KR_NO_MEMORY if it cannot be had. */
KR_API kr_status kr_donut_count(const uint8_t *cells, size_t rows, size_t cols, size_t stride,
                                uint64_t *regions);

/* The surface area, underside included, of stacks of unit cubes. Allocates nothing. */
KR_API kr_status kr_surface_area(const uint8_t *heights, size_t rows, size_t cols, size_t stride,
                                 uint64_t *area);

/* The same for `count` grids of one size, which follow each other without gaps: answer i is for the
 * grid that starts i * rows * cols bytes in. On small grids this is many times faster than a call
 * for each, and donut takes up to 1 MiB for it. A count of 0 is fine, with any pointers. */
KR_API kr_status kr_donut_count_batch(const uint8_t *cells, size_t rows, size_t cols, size_t count,
                                      uint64_t *regions);
KR_API kr_status kr_surface_area_batch(const uint8_t *heights, size_t rows, size_t cols,
                                       size_t count, uint64_t *areas);

/* Sets possible[i] to 1 if piles a[i], b[i] and c[i] can be made equal by moves that take X < Y to
 * 2X and Y - X, and to 0 if not. Allocates nothing. KR_BAD_ARGUMENT: a pile above 10^9, or a null
 * pointer while count is not 0. */
KR_API kr_status kr_stones_solve(const uint32_t *a, const uint32_t *b, const uint32_t *c,
                                 size_t count, uint8_t *possible);

/* The same on up to `threads` threads, the caller's included; 0 means OpenMP's default, and a
 * negative count is KR_BAD_ARGUMENT. The answers do not depend on the count. Small inputs use fewer
 * threads, and so does a call where OpenMP would not nest another parallel region.
 *
 * The threads start and end within the call, so it works in the child of a fork too. If the system
 * refuses some or all of them, the others and the caller do their share: the call is slower, but it
 * neither fails for that reason nor ends the program. */
KR_API kr_status kr_donut_count_mt(const uint8_t *cells, size_t rows, size_t cols, size_t stride,
                                   uint64_t *regions, int threads);
KR_API kr_status kr_surface_area_mt(const uint8_t *heights, size_t rows, size_t cols, size_t stride,
                                    uint64_t *area, int threads);
KR_API kr_status kr_stones_solve_mt(const uint32_t *a, const uint32_t *b, const uint32_t *c,
                                    size_t count, uint8_t *possible, int threads);

/* A plugin for `bench --plugin` defines one or more of these; the library does not. Declared here
 * so that the compiler checks their signatures and C++ gives them C names. */
KR_API kr_status kr_user_donut(const uint8_t *cells, size_t rows, size_t cols, size_t stride,
                               uint64_t *regions);
KR_API kr_status kr_user_surface(const uint8_t *heights, size_t rows, size_t cols, size_t stride,
                                 uint64_t *area);
KR_API kr_status kr_user_stones(const uint32_t *a, const uint32_t *b, const uint32_t *c,
                                size_t count, uint8_t *possible);

#ifdef __cplusplus
}
#endif

#endif
