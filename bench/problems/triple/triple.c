// Batches of triples: how they are made, read and written, and how kernels are called on them.
#include "bench/problems/triple/triple.h"
#include "gen/text/writer.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    CLOSED_FORM_TRIPLES = 1 << 20,
    // A search takes time in n^2 for each triple. This gives 64 triples at n = 500.
    SEARCH_WORK = 64 * 500 * 500,
    // Two of each kind that the default shape mixes.
    MIN_SEARCH_TRIPLES = 6,
    MIN_PARALLEL_TRIPLES = 4096,
    // `bench solve` gives the kernel this many at once.
    BLOCK_TRIPLES = 1024,
};

typedef kr_status user_triples_function(const uint32_t *, const uint32_t *, const uint32_t *,
                                        size_t, uint8_t *);

// Without --batch there is a small workload for the searches, and a large one for the closed forms.
static bool complete_recipe(const struct problem *problem, struct recipe complete[MAX_RECIPES],
                            struct failure *failure) {
    uint64_t n = complete[0].n;
    if (!option_within("--n", n, "a pile", problem->accepted.max_value, failure)) {
        return false;
    }
    if (complete[0].batch == 0) {
        complete[1] = complete[0];
        complete[0].batch = clamp(SEARCH_WORK / (n * n), MIN_SEARCH_TRIPLES, MAX_SMALL_CASES);
        complete[1].batch = CLOSED_FORM_TRIPLES;
        complete[1].closed_forms_only = true;
    }
    return true;
}

void triple_fill(const struct generator *generator, size_t index, uint32_t piles[3]) {
    struct gen_case triple = generator->first_case;
    triple.index = index;
    generator->shape->triple(&triple, piles);
}

// Ends the layout with the sections for `cases` cases, for triple_set to fill.
static bool triple_add_piles(struct batch_builder *builder, size_t cases, struct failure *failure) {
    bool added = true;
    for (size_t i = 0; added && i < 3; i++) {
        added = builder_add_section(builder, i, cases, sizeof(uint32_t), failure) != NULL;
    }
    return added;
}

static void triple_set(struct batch_builder *builder, size_t index, const uint32_t piles[3]) {
    for (size_t i = 0; i < 3; i++) {
        ((uint32_t *)(builder->bytes + builder->header.offsets[i]))[index] = piles[i];
    }
}

static bool triple_generate(struct batch_builder *builder, const struct recipe *recipe,
                            struct failure *failure) {
    if (!triple_add_piles(builder, recipe->batch, failure)) {
        return false;
    }
    struct generator generator = recipe_generator(builder->problem, recipe);
#pragma omp parallel for if (recipe->batch >= MIN_PARALLEL_TRIPLES)
    for (size_t i = 0; i < recipe->batch; i++) {
        uint32_t piles[3];
        triple_fill(&generator, i, piles);
        triple_set(builder, i, piles);
    }
    return true;
}

static bool triple_pack(struct batch_builder *builder, const struct case_view *cases, size_t count,
                        struct failure *failure) {
    bool added = triple_add_piles(builder, count, failure);
    for (size_t i = 0; added && i < count; i++) {
        triple_set(builder, i, cases[i].piles);
    }
    return added;
}

static bool triple_check_layout(struct batch *batch) {
    batch->items = batch->cases;
    return layout_has_section(batch, 0, sizeof(uint32_t)) &&
           layout_has_section(batch, 1, sizeof(uint32_t)) &&
           layout_has_section(batch, 2, sizeof(uint32_t));
}

static void triple_write(const struct case_view *triple, struct buffer *text) {
    char line[TEXT_LINE_BYTES];
    buffer_append(text, line, (size_t)(text_write_line(line, triple->piles, 3) - line));
}

static bool triple_read(struct batch_builder *builder, struct input *input,
                        struct failure *failure) {
    uint32_t piles[3];
    bool ok = true;
    while (ok && text_next_triple(input->reader, piles)) {
        ok = builder_add_record(builder, piles, sizeof piles, failure);
    }
    ok = ok && input_check(input, failure) &&
         triple_add_piles(builder, builder->header.cases, failure);
    for (size_t i = 0; ok && i < builder->header.cases; i++) {
        triple_set(builder, i, (const uint32_t *)builder->records.data + 3 * i);
    }
    return ok;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is that of write_piece
static char *triple_write_piece(const struct generator *generator, struct gen_piece piece,
                                uint8_t *cells, char *text) {
    (void)cells;
    for (size_t i = piece.first_case; i < piece.first_case + piece.cases; i++) {
        uint32_t piles[3];
        triple_fill(generator, i, piles);
        text = text_write_line(text, piles, 3);
    }
    return text;
}

static kr_triples triples_in(const struct batch *batch, struct span span) {
    const uint32_t *a = layout_section(batch, 0), *b = layout_section(batch, 1);
    const uint32_t *c = layout_section(batch, 2);
    return (kr_triples){a + span.first, b + span.first, c + span.first, span.count};
}

static struct case_view view_at(const struct batch *batch, size_t index) {
    kr_triples triple = triples_in(batch, (struct span){index, 1});
    return (struct case_view){.items = 1, .piles = {*triple.a, *triple.b, *triple.c}};
}

static void add_to_digest(const struct case_view *triple, XXH3_state_t *digest) {
    XXH3_64bits_update(digest, triple->piles, sizeof triple->piles);
}

static struct case_size size_of(const struct case_view *triple) {
    return (struct case_size){.rank = largest_pile(triple->piles)};
}

static bool within(const struct case_view *triple, const struct bounds *bounds,
                   struct buffer *reason) {
    bool inside = true;
    for (int i = 0; inside && i < 3; i++) {
        inside =
            value_within("pile", triple->piles[i], bounds->min_value, bounds->max_value, reason);
    }
    return inside;
}

static struct phrase describe(const struct case_view *triple) {
    const uint32_t *piles = triple->piles;
    return phrase_of("piles %" PRIu32 " %" PRIu32 " %" PRIu32, piles[0], piles[1], piles[2]);
}

static struct phrase describe_limit(struct case_size largest) {
    return phrase_of("with piles up to %s", units_count(largest.rank).text);
}

static struct owned_case miniature(const struct case_view *triple, double share) {
    struct owned_case small = {0};
    for (size_t i = 0; i < 3; i++) {
        small.view.piles[i] = (uint32_t)part_of(triple->piles[i], share);
    }
    return small;
}

static kr_status solve(const struct solver *solver, const kr_context *context,
                       const struct batch *batch, struct span span, void *answers) {
    user_triples_function *user = (user_triples_function *)solver->user_function;
    kr_triples triples = triples_in(batch, span);
    uint8_t *possible = (uint8_t *)answers + span.first;
    return user != NULL ? user(triples.a, triples.b, triples.c, triples.count, possible)
                        : solver->kernel->triples(context, &triples, possible);
}

static uint8_t read_floor(const struct batch *batch, struct span span) {
    kr_triples triples = triples_in(batch, span);
    size_t size = span.count * sizeof(uint32_t);
    return kr_read_floor(triples.a, size) | kr_read_floor(triples.b, size) |
           kr_read_floor(triples.c, size);
}

static void picture(const struct batch *batch, struct preview *preview) {
    size_t count = MIN(batch->cases, PREVIEW_SIDE);
    uint32_t piles[3 * PREVIEW_SIDE] = {0};
    for (size_t i = 0; i < 3 * count; i++) {
        piles[i] = view_at(batch, i % count).piles[i / count];
    }
    *preview = (struct preview){.style = PREVIEW_LEVELS, .rows = 3, .cols = count};
    snprintf(preview->caption, sizeof preview->caption,
             count == 1 ? "The piles of %zu triple"
                        : "The piles of the first %zu triples, in columns",
             count);
    preview_set_levels(piles, preview);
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

static bool triple_stream_solve(const struct stream_solver *solver, struct input *input,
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

const struct case_kind triple_kind = {
    .layout = LAYOUT_TRIPLES,
    .complete = complete_recipe,
    .item_bytes = 3 * sizeof(uint32_t),
    .generate = triple_generate,
    .read = triple_read,
    .pack = triple_pack,
    .check_layout = triple_check_layout,
    .view = view_at,
    .digest = add_to_digest,
    .size = size_of,
    .within = within,
    .write = triple_write,
    .describe = describe,
    .describe_limit = describe_limit,
    .miniature = miniature,
    .solve = solve,
    .always_takes_many = true,
    .read_floor = read_floor,
    .write_piece = triple_write_piece,
    .stream_solve = triple_stream_solve,
    .preview_batch = picture,
    .hunt = &triple_hunt,
};
