// `bench solve` for triples, which go to the kernel in blocks.
#include "bench/problems/triple/triple.h"

enum { BLOCK_TRIPLES = 1024 };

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
