// Uses the library as another project would. Valid as C and as C++.
#include <kernelrace.h>

#include <stdio.h>

int main(void) {
    const uint8_t checkerboard[] = {0, 1, 1, 0};
    const uint8_t heights[] = {1, 3, 4, 2, 2, 3, 1, 2, 4};
    const uint32_t a[] = {10, 3}, b[] = {15, 3}, c[] = {35, 6};
    uint64_t regions = 0, area = 0, each[] = {0, 0};
    uint8_t possible[] = {0, 1};
    if (kr_donut_count(checkerboard, 2, 2, 2, &regions) != KR_OK || regions != 2 ||
        kr_surface_area_mt(heights, 3, 3, 3, &area, 2) != KR_OK || area != 60 ||
        kr_donut_count_batch(checkerboard, 1, 2, 2, each) != KR_OK || each[0] + each[1] != 2 ||
        kr_surface_area_batch(heights, 1, 1, 2, each) != KR_OK || each[0] != 6 || each[1] != 14 ||
        kr_stones_solve(a, b, c, 2, possible) != KR_OK || possible[0] != 1 || possible[1] != 0) {
        fputs("the library gave a wrong answer\n", stderr);
        return 1;
    }
    return 0;
}
