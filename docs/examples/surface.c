// A program as one would send it to the judge: one case in, the answer out.
//
//     cc -O2 -o surface surface.c
//     bench check --problem surface --cmd ./surface
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SIDE = 100 };

static long height[MAX_SIDE + 2][MAX_SIDE + 2]; // with a border of zeros

static long read_number(void) {
    char token[16];
    return scanf("%15s", token) == 1 ? strtol(token, NULL, 10) : 0;
}

int main(void) {
    long rows = read_number();
    long cols = read_number();
    long area = 2 * rows * cols; // tops and undersides
    for (long row = 1; row <= rows; row++) {
        for (long col = 1; col <= cols; col++) {
            height[row][col] = read_number();
        }
    }
    for (long row = 0; row <= rows; row++) {
        for (long col = 0; col <= cols; col++) {
            area += labs(height[row][col] - height[row + 1][col]);
            area += labs(height[row][col] - height[row][col + 1]);
        }
    }
    printf("%ld\n", area);
    return 0;
}
