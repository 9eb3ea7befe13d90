// Solutions with one common mistake each: `mistaken_solution PROBLEM MISTAKE`. An array that is too
// small is modelled by what it would overlap, so that the outcome is defined.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *mistake;

static bool makes(const char *name) {
    return strcmp(mistake, name) == 0;
}

static int read_number(void) {
    int character = getchar(), number = 0;
    for (; character >= '0'; character = getchar()) {
        number = number * 10 + character - '0';
    }
    return number;
}

enum { SIDE = 1000 };
static char forest[SIDE][SIDE];
static int stack[SIDE * SIDE];

static void flood(int rows, int cols, int start) {
    static const int steps[8][2] = {{0, 1}, {0, -1}, {1, 0},  {-1, 0},
                                    {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    static int directions, wraps_rows, wraps_cols, wraps_back, by_rows;
    if (directions == 0) {
        directions = makes("diagonals") ? 8 : 4;
        wraps_rows = !makes("no-wrap") && !makes("wraps-only-columns");
        wraps_cols = !makes("no-wrap") && !makes("wraps-only-rows");
        wraps_back = !makes("wraps-only-forward");
        by_rows = makes("columns-by-rows");
    }
    int depth = 0, width = by_rows ? rows : cols;
    forest[start / SIDE][start % SIDE] = 1;
    for (stack[depth++] = start; depth > 0;) {
        int cell = stack[--depth];
        for (int i = 0; i < directions; i++) {
            int row = cell / SIDE + steps[i][0], col = cell % SIDE + steps[i][1];
            row = wraps_rows ? (row + wraps_back * rows) % rows : row;
            col = wraps_cols ? (col + wraps_back * width) % width : col;
            if (row >= 0 && row < rows && col >= 0 && col < cols && !forest[row][col]) {
                forest[row][col] = 1;
                stack[depth++] = row * SIDE + col;
            }
        }
    }
}

static long donut(void) {
    int rows = read_number();
    int cols = read_number();
    for (int cell = 0; cell < rows * cols; cell++) {
        forest[cell / cols][cell % cols] = (char)read_number();
    }
    if (makes("short-array")) { // the last row lands on an array that is cleared next
        memset(forest[SIDE - 1], 0, SIDE);
    }
    long regions = 0;
    for (int cell = 0; cell < rows * cols; cell++) {
        if (!forest[cell / cols][cell % cols]) {
            flood(rows, cols, cell / cols * SIDE + cell % cols);
            regions++;
        }
    }
    return regions;
}

static long surface(void) {
    int first = read_number();
    int second = read_number();
    int cols = makes("swapped") ? first : second, cells = first * second;
    int faces = makes("no-underside") ? 1 : 2, top_of_empty = makes("top-on-empty");
    int *height = calloc((size_t)cells + 1, sizeof *height);
    long area = 0;
    for (int cell = 0; height && cell < cells; cell++) {
        int here = height[cell] = read_number();
        area += here > 0 ? faces : top_of_empty;
        area += abs(here - (cell % cols > 0 ? height[cell - 1] : 0));
        area += abs(here - (cell >= cols ? height[cell - cols] : 0));
        area += (cell % cols == cols - 1 ? here : 0) + (cell + cols >= cells ? here : 0);
    }
    free(height);
    return makes("16-bit") ? (uint16_t)area : area;
}

// Gives up on a state whose piles lie beyond `table`.
static bool search(int a, int b, int c, int table) {
    enum { MOST = 1501 };
    static char seen[MOST][MOST];
    static int states[3 * MOST * MOST / 2][2];
    int sum = a + b + c, depth = 1;
    states[0][0] = a;
    states[0][1] = b;
    while (depth-- > 0) {
        int piles[3] = {states[depth][0], states[depth][1], 0};
        piles[2] = sum - piles[0] - piles[1];
        if (piles[0] == piles[1] && piles[1] == piles[2]) {
            return true;
        }
        for (int move = 0; move < 9; move++) {
            int x = piles[move / 3], y = piles[move % 3];
            if (x < y && 2 * x < table && y - x < table && !seen[2 * x][y - x]) {
                seen[2 * x][y - x] = 1;
                states[depth][0] = 2 * x;
                states[depth++][1] = y - x;
            }
        }
    }
    return false;
}

static long stones(void) {
    int a = read_number();
    int b = read_number();
    int c = read_number();
    int odd_part = (a + b + c) / 3;
    if (makes("always-0") || (a + b + c) % 3 != 0 || odd_part == 0) {
        return 0;
    }
    while (odd_part % 2 == 0) {
        odd_part /= 2;
    }
    if (makes("forgets-3-3-6")) {
        return a % odd_part == 0 && b % odd_part == 0;
    }
    return makes("sum-divides") || search(a, b, c, makes("small-table") ? 501 : 1501);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        return 2;
    }
    mistake = argv[2];
    bool is_donut = strcmp(argv[1], "donut") == 0, is_surface = strcmp(argv[1], "surface") == 0;
    printf("%ld\n", is_donut ? donut() : is_surface ? surface() : stones());
    return 0;
}
