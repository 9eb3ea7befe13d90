// Closes the coastlines that leave a stripe by its top or bottom row, and counts the regions.
#include "kernels/donut/shrink/coast.h"

#define WALKED UINT32_MAX

// Where a coastline meets a stripe's edge. The top row's places come first, then the bottom row's.
typedef struct {
    size_t stripe;
    uint32_t place;
} edge_point;

typedef struct {
    uint64_t loops;
    bool wraps;
    bool corner_is_enclosed; // by an odd number of loops
} coast_totals;

// The spares are no longer needed, and become a table from a strand's number to its place.
static void list_places(kr_coast *coast) {
    kr_tape_rotate(&coast->tape, coast->passed - coast->moved);
    uint32_t place = 0;
    for (; place < coast->top_count; place++) {
        coast->spares[place] = 2 * place;
    }
    for (const kr_strand *strand = coast->tape.read; strand < coast->tape.write; strand++) {
        coast->spares[*strand / 2] = 2 * place++ | (*strand & 1);
    }
}

// Follows a coastline through one stripe. Returns twice the place where it leaves, plus 1 if it
// crossed the seam an odd number of times.
static uint32_t cross_stripe(kr_coast *coast, uint32_t place) {
    kr_strand entry =
        place < coast->top_count ? 2 * place : coast->tape.read[place - coast->top_count];
    kr_strand far_end = coast->far_ends[entry / 2];
    coast->far_ends[entry / 2] = coast->far_ends[far_end / 2] = WALKED;
    return coast->spares[far_end / 2] ^ ((entry ^ far_end) & 1);
}

// Unroll the torus into a plane of copies. A loop that crosses the seam or row 0 an odd number of
// times does not close there: it wraps. One that does close encloses as many copies of the corner,
// modulo 2, as it has crossings of row 0 in odd columns of copies.
static void walk_loop(kr_coast *const *stripes, size_t count, edge_point start,
                      coast_totals *totals) {
    bool odd_column = false;
    bool odd_row = false;
    edge_point at = start;
    do {
        kr_coast *coast = stripes[at.stripe];
        uint32_t leaving = cross_stripe(coast, at.place);
        uint32_t place = leaving / 2;
        odd_column ^= leaving & 1;
        bool crosses_row_0;
        if (place < coast->top_count) {
            crosses_row_0 = at.stripe == 0;
            at.stripe = (crosses_row_0 ? count : at.stripe) - 1;
            at.place = stripes[at.stripe]->top_count + place;
        } else {
            crosses_row_0 = at.stripe == count - 1;
            at.stripe = crosses_row_0 ? 0 : at.stripe + 1;
            at.place = place - coast->top_count;
        }
        odd_row ^= crosses_row_0;
        totals->corner_is_enclosed ^= crosses_row_0 && odd_column;
    } while (at.stripe != start.stripe || at.place != start.place);
    totals->loops++;
    totals->wraps |= odd_column || odd_row;
}

uint64_t kr_coast_regions(kr_coast *const *stripes, size_t count) {
    coast_totals totals = {0};
    int64_t twice_euler = 0;
    for (size_t stripe = 0; stripe < count; stripe++) {
        kr_coast *coast = stripes[stripe];
        list_places(coast);
        totals.loops += coast->loops;
        totals.wraps |= coast->wraps;
        twice_euler += 2 * (int64_t)coast->convex_turns - (int64_t)coast->turns;
    }
    for (size_t stripe = 0; stripe < count; stripe++) {
        for (uint32_t place = 0; place < stripes[stripe]->top_count; place++) {
            if (stripes[stripe]->far_ends[place] != WALKED) {
                walk_loop(stripes, count, (edge_point){stripe, place}, &totals);
            }
        }
    }
    // If no loop wraps, what lies outside them all wraps both ways.
    bool land_wraps_both_ways =
        !totals.wraps && stripes[0]->corner_is_land != totals.corner_is_enclosed;
    return (uint64_t)((twice_euler / 2 + (int64_t)totals.loops) / 2) + land_wraps_both_ways;
}
