// Triples to and from text.
#include "bench/problems/triple/triple.h"
#include "gen/text/writer.h"

enum { BLOCK_TRIPLES = 1024 };

void triple_write(const struct case_view *triple, struct buffer *text) {
    char line[TEXT_LINE_BYTES];
    buffer_append(text, line, (size_t)(text_write_line(line, triple->piles, 3) - line));
}

bool triple_read(struct batch_builder *builder, struct input *input, struct failure *failure) {
    uint32_t piles[3];
    bool ok = true;
    while (ok && text_next_triple(input->reader, piles)) {
        ok = input_add_record(input, builder, piles, sizeof piles, failure);
    }
    ok = ok && input_check(input, failure) && triple_add_piles(builder, input->cases, failure);
    for (size_t i = 0; ok && i < input->cases; i++) {
        triple_set(builder, i, (const uint32_t *)input->records.data + 3 * i);
    }
    return ok;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is that of write_piece
char *triple_write_piece(const struct generator *generator, struct gen_piece piece, uint8_t *cells,
                         char *text) {
    (void)cells;
    for (size_t i = piece.first_case; i < piece.first_case + piece.cases; i++) {
        uint32_t piles[3];
        triple_fill(generator, i, piles);
        text = text_write_line(text, piles, 3);
    }
    return text;
}

static bool answer_triples(const struct stream_solver *solver, const kr_triples *triples,
                           struct failure *failure) {
    uint8_t possible[BLOCK_TRIPLES];
    char lines[2 * BLOCK_TRIPLES];
    kr_triples_kernel *kernel = solver->variant->kernels[solver->isa].triples;
    if (!stream_check_status(solver, kernel(solver->context, triples, possible), failure)) {
        return false;
    }
    for (size_t i = 0; i < triples->count; i++) {
        lines[2 * i] = (char)('0' + possible[i]);
        lines[2 * i + 1] = '\n';
    }
    return stream_print(lines, 2 * triples->count, failure);
}

bool triple_stream_solve(const struct stream_solver *solver, struct input *input,
                         struct failure *failure) {
    uint32_t a[BLOCK_TRIPLES], b[BLOCK_TRIPLES], c[BLOCK_TRIPLES], piles[3];
    kr_triples block = {a, b, c, 0};
    bool fits = true;
    uint64_t admitted = 0; // every sum below this fits, since memory grows with the stones
    do {
        block.count = 0;
        while (fits && block.count < BLOCK_TRIPLES && text_next_triple(input->reader, piles)) {
            a[block.count] = piles[0];
            b[block.count] = piles[1];
            c[block.count] = piles[2];
            uint64_t stones = (uint64_t)piles[0] + piles[1] + piles[2];
            if (stones >= admitted) {
                fits = stream_admits(solver, (kr_extent){.stones = stones}, failure);
                admitted = stones + 1;
            }
            block.count += fits;
        }
        if (block.count > 0 && !answer_triples(solver, &block, failure)) {
            return false;
        }
    } while (block.count == BLOCK_TRIPLES);
    return fits && input_check(input, failure);
}
