// Each shape is what its name says.
#include "gen/generator.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CELLS = 512 * 512 };
static uint8_t cells[MAX_CELLS];

static struct gen_case make(const struct gen_shapes *shapes, const char *name, size_t rows,
                            size_t cols, uint64_t land) {
    struct gen_case grid = {.seed = 7, .index = rows, .rows = rows, .cols = cols, .land = land};
    gen_fill(gen_shape_find(shapes, name), &grid, &(struct gen_band){cells, 0, rows, cols});
    return grid;
}

struct census {
    size_t land, regions, links, most_neighbours;
};

static size_t root_of(size_t *parents, size_t cell) {
    while (parents[cell] != cell) {
        cell = parents[cell] = parents[parents[cell]];
    }
    return cell;
}

static struct census take_census(size_t rows, size_t cols, bool wrap) {
    static size_t parents[MAX_CELLS], neighbours[MAX_CELLS];
    struct census census = {0};
    for (size_t i = 0; i < rows * cols; i++) {
        parents[i] = i;
        neighbours[i] = 0;
    }
    for (size_t i = 0; i < 2 * rows * cols; i++) {
        size_t cell = i / 2, row = cell / cols + i % 2, col = cell % cols + 1 - i % 2;
        size_t other = row % rows * cols + col % cols;
        if (cells[cell] == 0 && cells[other] == 0 && other != cell &&
            (wrap || (row < rows && col < cols))) {
            parents[root_of(parents, cell)] = root_of(parents, other);
            census.links++;
            neighbours[cell]++;
            neighbours[other]++;
        }
    }
    for (size_t i = 0; i < rows * cols; i++) {
        census.land += cells[i] == 0;
        census.regions += cells[i] == 0 && parents[i] == i;
        census.most_neighbours =
            neighbours[i] > census.most_neighbours ? neighbours[i] : census.most_neighbours;
    }
    return census;
}

static struct census donut(const char *name, size_t rows, size_t cols, uint64_t land) {
    make(&gen_donut_shapes, name, rows, cols, land);
    return take_census(rows, cols, true);
}

static void any_band_matches_the_whole(void **state) {
    (void)state;
    const struct gen_shapes *tables[] = {&gen_donut_shapes, &gen_surface_shapes};
    enum { ROWS = 75, COLS = 101 };
    for (size_t t = 0; t < 2; t++) {
        for (size_t s = 0; s < tables[t]->count; s++) {
            const struct gen_shape *shape = &tables[t]->items[s];
            struct gen_case grid = make(tables[t], shape->name, ROWS, COLS, GEN_ALL_LAND / 3);
            for (size_t first = 0; first < ROWS - 5; first++) {
                size_t cols = COLS - first * 13 % COLS;
                uint8_t *band = malloc(5 * cols);
                gen_fill(shape, &grid, &(struct gen_band){band, first, 5, cols});
                for (size_t row = 0; row < 5; row++) {
                    assert_memory_equal(band + row * cols, cells + (first + row) * COLS, cols);
                }
                free(band);
            }
        }
    }
}

static void density_is_the_share_of_land(void **state) {
    (void)state;
    // Five standard deviations either way.
    assert_in_range(donut("random", 512, 512, GEN_ALL_LAND / 10).land, 25446, 26982);
    assert_in_range(donut("random", 512, 512, GEN_ALL_LAND / 1000).land, 181, 343);
    assert_in_range(donut("blobs", 512, 512, GEN_ALL_LAND / 4).land, 57700, 73300);
    assert_int_equal(donut("random", 99, 99, 0).land, 0);
    assert_int_equal(donut("random", 99, 99, GEN_ALL_LAND).land, 99 * 99);
    // The known 0.06577 regions a cell needs independent cells.
    assert_in_range(donut("random", 512, 512, GEN_ALL_LAND / 2).regions, 16600, 17900);
}

static void plain_shapes_have_their_counts(void **state) {
    (void)state;
    assert_int_equal(donut("empty", 6, 10, 0).land, 0);
    assert_int_equal(donut("full", 6, 10, 0).land, 60);
    assert_int_equal(donut("checkerboard", 6, 10, 0).regions, 30);
    assert_int_equal(donut("stripes", 6, 10, 0).regions, 5);
}

static void mazes_are_trees_and_spirals_are_paths(void **state) {
    (void)state;
    static const size_t sides[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 31, 32, 33, 34, 35, 64, 67, 130};
    const size_t count = sizeof sides / sizeof sides[0];
    for (size_t i = 0; i < count * count; i++) {
        size_t rows = sides[i / count], cols = sides[i % count];
        struct census maze = donut("maze", rows, cols, 0), spiral = donut("spiral", rows, cols, 0);
        assert_int_equal(maze.regions, 1);
        assert_int_equal(maze.links, maze.land - 1);
        assert_true(maze.land + 1 >= 2 * (rows / 2) * (cols / 2));
        assert_int_equal(spiral.regions, 1);
        assert_true(2 * spiral.land >= (rows - 1) * (cols - 1));
        if (rows % 2 == 0 && cols % 2 == 0) { // otherwise the middle may be two cells thick
            assert_true(spiral.most_neighbours <= 2);
            assert_int_equal(spiral.links, spiral.land - 1);
        }
    }
}

static void seams_join_what_is_apart_inside(void **state) {
    (void)state;
    for (size_t side = 20; side < 60; side += 3) {
        struct census torus = donut("seam", side, side + side % 5, 0);
        struct census plane = take_census(side, side + side % 5, false);
        assert_true(plane.most_neighbours <= 2);
        assert_true(plane.regions > torus.regions + 3 + side / 8);
    }
}

static void heights_keep_to_their_range(void **state) {
    (void)state;
    static const struct {
        const char *name;
        size_t least_empty, most_empty;
        int highest, steepest;
    } shapes[] = {{"random", 0, 0, 100, 99},
                  {"terrain", 0, 0, 100, 4},
                  {"flat", 0, 0, 100, 0},
                  {"spikes", 20000, 20000, 255, 255},
                  {"sparse", 37250, 37750, 100, 100}};
    for (size_t s = 0; s < sizeof shapes / sizeof shapes[0]; s++) {
        make(&gen_surface_shapes, shapes[s].name, 200, 200, 0);
        size_t empty = 0;
        for (size_t i = 0; i < 200 * 200; i++) {
            empty += cells[i] == 0;
            assert_true(cells[i] <= shapes[s].highest);
            assert_true(i % 200 == 0 || abs(cells[i] - cells[i - 1]) <= shapes[s].steepest);
            assert_true(i < 200 || abs(cells[i] - cells[i - 200]) <= shapes[s].steepest);
        }
        assert_in_range(empty, shapes[s].least_empty, shapes[s].most_empty);
    }
}

static uint64_t gcd(uint64_t first, uint64_t second) {
    while (second != 0) {
        uint64_t rest = first % second;
        first = second;
        second = rest;
    }
    return first;
}

struct tally {
    size_t solvable, tripled, right_sum, large_odd_part;
    uint64_t powers; // a bit for each k met in a solvable sum of 3 * 2^k times the gcd
};

static struct tally tally_triples(const char *name, uint32_t max_pile) {
    struct tally tally = {0};
    for (uint64_t index = 0; index < 3000; index++) {
        uint32_t piles[3];
        gen_shape_find(&gen_stones_shapes, name)
            ->triple(&(struct gen_case){.seed = 3, .index = index, .max_pile = max_pile}, piles);
        uint64_t sum = 0, divisor = 0;
        for (size_t i = 0; i < 3; i++) {
            assert_in_range(piles[i], 1, max_pile);
            sum += piles[i];
            divisor = gcd(divisor, piles[i]);
        }
        uint64_t units = divisor > 0 ? sum / divisor : 0, power = units & -units;
        tally.solvable += units == 3 * power;
        tally.powers |= units == 3 * power ? power : 0;
        tally.large_odd_part += units == 3 * power && divisor % 2 == 1 && divisor > 1000;
        tally.tripled += units == power && divisor % 3 == 0;
        tally.right_sum += units != 3 * power && sum % 3 == 0;
    }
    return tally;
}

static void solvable_triples_are_planted_at_every_scale(void **state) {
    (void)state;
    static const uint32_t scales[] = {1, 2, 3, 4, 5, 6, 7, 9, 20, 500, 65536, 1000000000};
    for (size_t i = 0; i < sizeof scales / sizeof scales[0]; i++) {
        struct tally mixed = tally_triples("random", scales[i]);
        struct tally uniform = tally_triples("uniform", scales[i]);
        assert_int_equal(tally_triples("solvable", scales[i]).solvable, 3000);
        if (scales[i] > 1) { // no near miss is solvable
            assert_in_range(mixed.solvable, 1000, 1050 + uniform.solvable / 3);
        }
        if (scales[i] >= 6) {
            assert_true(mixed.tripled > 400 && mixed.right_sum > mixed.tripled);
        }
    }
    struct tally large = tally_triples("solvable", 1000000000);
    assert_int_equal(large.powers, (1 << 30) - 1);
    assert_true(large.large_odd_part > 1000);
}

static void pieces_cover_a_batch_in_order(void **state) {
    (void)state;
    static const size_t batches[][3] = {{1, 1, 1},       {10000, 3, 3},   {5, 300, 300},
                                        {2, 1000, 1000}, {2, 3, 1 << 24}, {1, 1 << 24, 2}};
    for (size_t i = 0; i < sizeof batches / sizeof batches[0]; i++) {
        size_t rows = batches[i][1], next_row = 0;
        struct gen_cut cut = gen_cut_batch(batches[i][0], rows, batches[i][2]);
        for (uint64_t index = 0; index < cut.pieces; index++) {
            struct gen_piece piece = gen_piece_at(&cut, index);
            assert_int_equal(piece.first_case * rows + piece.first_row, next_row);
            next_row += piece.cases * piece.rows;
        }
        assert_int_equal(next_row, batches[i][0] * rows);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_band_matches_the_whole),
        cmocka_unit_test(density_is_the_share_of_land),
        cmocka_unit_test(plain_shapes_have_their_counts),
        cmocka_unit_test(mazes_are_trees_and_spirals_are_paths),
        cmocka_unit_test(seams_join_what_is_apart_inside),
        cmocka_unit_test(heights_keep_to_their_range),
        cmocka_unit_test(solvable_triples_are_planted_at_every_scale),
        cmocka_unit_test(pieces_cover_a_batch_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
