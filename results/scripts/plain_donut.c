// The usual solution of the judge's problem, with scanf and a breadth-first search: what
// `bench solve` is measured against as a whole process.
#include <stdio.h>

enum { MOST = 1000 };

static int closed[MOST][MOST]; // forest, or land that a search has reached
static int queue[MOST * MOST][2];
static int rows, cols;

static void flood(int start_row, int start_col) {
    static const int steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    int back = 0;
    closed[start_row][start_col] = 1;
    queue[back][0] = start_row;
    queue[back++][1] = start_col;
    for (int front = 0; front < back; front++) {
        for (int direction = 0; direction < 4; direction++) {
            int row = (queue[front][0] + steps[direction][0] + rows) % rows;
            int col = (queue[front][1] + steps[direction][1] + cols) % cols;
            if (!closed[row][col]) {
                closed[row][col] = 1;
                queue[back][0] = row;
                queue[back++][1] = col;
            }
        }
    }
}

static int read_number(int *number) {
    return scanf("%d", number) == 1; // NOLINT(cert-err34-c): scanf is what is being measured
}

int main(void) {
    if (!read_number(&rows) || !read_number(&cols) || rows > MOST || cols > MOST) {
        return 2;
    }
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            if (!read_number(&closed[row][col])) {
                return 2;
            }
        }
    }
    int regions = 0;
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            if (!closed[row][col]) {
                flood(row, col);
                regions++;
            }
        }
    }
    return printf("%d\n", regions) < 0;
}
