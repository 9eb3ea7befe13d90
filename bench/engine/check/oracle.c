#include "bench/engine/check/oracle.h"

#include "bench/os/machine.h"
#include "bench/problems/hunt.h"

#include <stdlib.h>
#include <string.h>

bool oracle_create(const struct batch *batch, struct oracle *oracle, struct failure *failure) {
    *oracle = (struct oracle){.batch = batch,
                              .memory_bytes = machine_memory_bytes() / 2,
                              .answers = calloc(batch->cases, 2 * sizeof *oracle->answers),
                              .written = calloc(batch->cases, batch->problem->answer_size)};
    return (oracle->answers && oracle->written) || fail_out_of_memory(failure);
}

// The plainest variant that can afford the case, and if possible has another method than `rival`.
static const kr_variant *choose(const struct oracle *oracle, size_t index,
                                const kr_variant *rival) {
    const kr_variant_table *table = oracle->batch->problem->variants;
    const kr_variant *related = NULL;
    for (const kr_variant *variant = table->variants; variant < table->variants + table->count;
         variant++) {
        if (variant == rival ||
            !hunt_affords(oracle->batch, index, variant, 1, oracle->memory_bytes)) {
            continue;
        }
        if (!rival || strcmp(variant->method, rival->method) != 0) {
            return variant;
        }
        related = related ? related : variant;
    }
    return related;
}

static bool solve(struct oracle *oracle, size_t index, const kr_variant *variant,
                  struct oracle_answer *answer, struct failure *failure) {
    const struct problem *problem = oracle->batch->problem;
    const struct solver solver = {.kernel = kr_variant_kernel(variant, KR_ISA_PORTABLE)};
    const kr_context context = kr_heap_context(1);
    if (batch_solve(&solver, &context, oracle->batch, (struct span){index, 1}, oracle->written) !=
        KR_OK) {
        return fail_with(failure, OUTCOME_CANNOT, "%s ran out of memory for an expected answer",
                         variant->name);
    }
    *answer = (struct oracle_answer){.authority = variant};
    // Answers are little-endian, so a narrow one widens by being copied over zeros.
    memcpy(&answer->value, (const char *)oracle->written + index * problem->answer_size,
           problem->answer_size);
    return true;
}

bool oracle_ask(struct oracle *oracle, size_t index, const kr_variant *suspect,
                struct oracle_answer *answer, struct failure *failure) {
    struct oracle_answer *known = &oracle->answers[2 * index];
    const kr_variant *authority = known->authority ? known->authority : choose(oracle, index, NULL);
    if (authority && suspect && strcmp(authority->method, suspect->method) == 0) {
        known++;
        authority = choose(oracle, index, suspect);
    }
    if (!authority) {
        return fail_with(failure, OUTCOME_CANNOT,
                         "no variant can work out an expected answer in the memory that there is");
    }
    if (known->authority != authority && !solve(oracle, index, authority, known, failure)) {
        return false;
    }
    *answer = *known;
    return true;
}

void oracle_free(struct oracle *oracle) {
    free(oracle->answers);
    free(oracle->written);
}
