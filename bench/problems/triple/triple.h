// Cases that are three piles of stones.
//
// A batch has three arrays of 32-bit piles, A, B and C, at the three offsets.
#pragma once

#include "bench/problems/internal.h"

static inline kr_triples triples_in(const struct batch *batch, struct span span) {
    const uint32_t *a = layout_section(batch, 0), *b = layout_section(batch, 1);
    const uint32_t *c = layout_section(batch, 2);
    return (kr_triples){a + span.first, b + span.first, c + span.first, span.count};
}

static inline uint32_t largest_pile(const uint32_t piles[3]) {
    uint32_t larger = piles[0] > piles[1] ? piles[0] : piles[1];
    return larger > piles[2] ? larger : piles[2];
}

void triple_fill(const struct generator *generator, size_t index, uint32_t piles[3]);
// Ends the layout with the sections for `cases` cases, for triple_set to fill.
bool triple_add_piles(struct batch_builder *builder, size_t cases, struct failure *failure);
void triple_set(struct batch_builder *builder, size_t index, const uint32_t piles[3]);

// The members of triple_kind that have files of their own.
bool triple_generate(struct batch_builder *builder, const struct recipe *recipe,
                     struct failure *failure);
bool triple_pack(struct batch_builder *builder, const struct case_view *cases, size_t count,
                 struct failure *failure);
bool triple_check_layout(struct batch *batch);
void triple_write(const struct case_view *triple, struct buffer *text);
bool triple_read(struct batch_builder *builder, struct input *input, struct failure *failure);
char *triple_write_piece(const struct generator *generator, struct gen_piece piece, uint8_t *cells,
                         char *text);
bool triple_stream_solve(const struct stream_solver *solver, struct input *input,
                         struct failure *failure);
extern const struct hunt_source triple_hunt;
void triple_minimize(struct minimizer *minimizer, const struct case_view *failing);
