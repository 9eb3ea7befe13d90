// What the kinds of case are built from, and what each provides. Only this layer calls into a kind:
// the rest of bench uses the functions of problem.h, answers.h and hunt.h, which say what
// the members of the same names must do.
#pragma once

#include "bench/problems/answers.h"
#include "bench/problems/hunt.h"
#include "bench/problems/layout.h"

#include <xxhash.h>

// A case with the memory that its view points into, which its owner frees.
struct owned_case {
    struct case_view view;
    uint8_t *cells; // NULL if the view holds the whole case
};

// What the generators need for a recipe from recipe_complete.
struct generator {
    const struct gen_shape *shape;
    struct gen_case first_case;
};

struct generator recipe_generator(const struct problem *problem, const struct recipe *recipe);

// The most cases in a default batch: beyond this, tiny cases measure only the calls.
enum { MAX_SMALL_CASES = 1 << 16 };

// Refuses an option's value above `limit`, which is the most for `what`, such as "a side".
bool option_within(const char *option, uint64_t value, const char *what, uint64_t limit,
                   struct failure *failure);
// Refuses `what` if it needs more than `limit` bytes.
bool memory_admits(double bytes, uint64_t limit, const char *what, struct failure *failure);

// A share of `whole`: from 1 to `whole`, or 0 of 0.
size_t part_of(size_t whole, double share);
// One comparison of case_within.
bool value_within(const char *what, uint64_t value, uint64_t low, uint64_t high,
                  struct buffer *reason);
// Sets the preview's cells to the values, scaled so that the largest becomes level 255.
void preview_set_levels(const uint32_t *values, struct preview *preview);

static inline uint64_t clamp(uint64_t value, uint64_t low, uint64_t high) {
    return value < low ? low : value > high ? high : value;
}

// A batch while it is being written.
struct batch_builder {
    const struct problem *problem;
    uint64_t memory_limit;
    int descriptor;
    uint8_t *bytes; // zeros until written; moves when the builder grows
    size_t size, capacity;
    struct layout_header header;
    struct buffer records; // one for each case, kept apart until their number is known
};

// Starts with room for the header. After this, whatever it returns, call builder_finish.
bool builder_open(struct batch_builder *builder, const struct problem *problem,
                  uint64_t memory_limit, struct failure *failure);
// Sets the size, which only grows. Memory is taken as the bytes are written.
bool builder_grow(struct batch_builder *builder, size_t size, struct failure *failure);

// Appends a section with an item for each case, and returns it for the caller to fill, or NULL.
void *builder_add_section(struct batch_builder *builder, size_t section, size_t cases,
                          size_t item_size, struct failure *failure);

// For cases that come one by one. The first two refuse what would pass the memory limit.
// Copies bytes to `offset`, which is at or after the end.
bool builder_append(struct batch_builder *builder, size_t offset, const void *bytes, size_t size,
                    struct failure *failure);
bool builder_add_record(struct batch_builder *builder, const void *record, size_t size,
                        struct failure *failure);
// Appends the records as the first section.
bool builder_place_records(struct batch_builder *builder, struct failure *failure);

// Makes the batch if `written`, and frees the builder in any case.
bool builder_finish(struct batch_builder *builder, bool written, struct batch *batch,
                    struct failure *failure);

// A file of cases: the text reader, with its errors turned into failures. Must not move while it is
// open.
struct input {
    const char *name;
    int descriptor;
    bool swaps_land;
    struct text_reader *reader;
};

// As text_next_band, with land as 0.
bool input_next_band(struct input *input, struct text_band *band);
// False if the reader has met an error.
bool input_check(const struct input *input, struct failure *failure);

bool stream_print(const char *answers, size_t size, struct failure *failure);
// Turns a kernel's status into a failure.
bool stream_check_status(const struct stream_solver *solver, kr_status status,
                         struct failure *failure);
// Refuses a case for which the variant would pass the memory limit.
bool stream_admits(const struct stream_solver *solver, kr_extent extent, struct failure *failure);

// The random number at `place` among those of `seed`.
uint64_t hunt_random(uint64_t seed, uint64_t place);

// The random choices of a hunt, which are the same on every machine.
struct dice {
    uint64_t seed, rolls;
};

// From 0 to `faces` - 1.
uint64_t dice_roll(struct dice *dice, uint64_t faces);
uint64_t dice_size(struct dice *dice, uint64_t low, uint64_t high);
// Sets the recipe's shape and density.
void dice_shape(struct dice *dice, const struct problem *problem, struct recipe *recipe);

struct minimizer {
    const struct hunt *hunt;
    struct trial trial;
    struct owned_case best;
    bool stopped;
    struct failure *failure;
};

// Takes the candidate, and keeps it as the smallest so far if the contestant fails on it.
bool minimizer_try(struct minimizer *minimizer, struct owned_case candidate);

// Makes the case at a place in one stream of a hunt.
typedef struct owned_case case_maker(const struct hunt *hunt, uint64_t index);

enum { OPENING_CASES = 10 };

struct case_kind {
    enum layout_kind layout;

    // Checks the sizes of complete[0], fills in its --m and --batch, and may set a second recipe.
    bool (*complete)(const struct problem *problem, struct recipe complete[MAX_RECIPES],
                     struct failure *failure);
    size_t item_bytes; // of a cell or a triple; 0 without `generate`

    // Three ways to fill an open builder: from a recipe, from text, and from cases in memory. Where
    // `generate` is NULL, `pack` makes each case that has no bytes from its recipe and index.
    bool (*generate)(struct batch_builder *builder, const struct recipe *recipe,
                     struct failure *failure);
    bool (*read)(struct batch_builder *builder, struct input *input, struct failure *failure);
    bool (*pack)(struct batch_builder *builder, const struct case_view *cases, size_t count,
                 struct failure *failure);
    // In place of `read`, where a file is one case whatever it holds.
    bool (*load)(struct batch_builder *builder, const char *path, struct failure *failure);
    // Checks the sections of a mapped batch, and counts its items.
    bool (*check_layout)(struct batch *batch);

    struct case_view (*view)(const struct batch *batch, size_t index);
    void (*digest)(const struct case_view *view, XXH3_state_t *digest);
    // Both NULL where a case's size is its recipe's n or, for a file, its bytes.
    struct case_size (*size)(const struct case_view *view);
    struct phrase (*describe_limit)(struct case_size largest);
    // NULL if every case is within any bounds.
    bool (*within)(const struct case_view *view, const struct bounds *bounds,
                   struct buffer *reason);
    void (*write)(const struct case_view *view, struct buffer *text);
    struct phrase (*describe)(const struct case_view *view);
    struct owned_case (*miniature)(const struct case_view *view, double share);

    kr_status (*solve)(const struct solver *solver, const kr_context *context,
                       const struct batch *batch, struct span span, void *answers);
    bool always_takes_many; // otherwise only a kernel for many grids does
    // NULL where each view has `bytes`, and they lie in order.
    uint8_t (*read_floor)(const struct batch *batch, struct span span);

    // These are NULL where an answer is one number, which a variant works out. Other answers come
    // with the batch, from offsets[2] unless that is 0.
    struct answer_place (*answer_place)(const struct batch *batch, size_t index);
    struct phrase (*describe_answer)(const uint8_t *answer, size_t size, size_t byte);
    bool (*judge)(const struct batch *batch, size_t index, const struct buffer *output,
                  struct answers *answers, struct buffer *complaint, struct failure *failure);

    // Writes the cases of a piece to `text`, and returns the end. `cells` has room for its rows.
    char *(*write_piece)(const struct generator *generator, struct gen_piece piece, uint8_t *cells,
                         char *text);
    bool (*stream_solve)(const struct stream_solver *solver, struct input *input,
                         struct failure *failure);

    // NULL where the first cases of any recipe are small enough to generate whole.
    void (*preview_recipe)(const struct problem *problem, const struct recipe *complete,
                           struct preview *preview);
    void (*preview_batch)(const struct batch *batch, struct preview *preview);

    const struct hunt_source *hunt;
};

struct hunt_source {
    case_maker *makers[HUNT_STREAMS];
    uint64_t (*exhaustive_length)(const struct hunt *hunt);
    size_t at_once[HUNT_STREAMS];
    void (*minimize)(struct minimizer *minimizer, const struct case_view *failing);
};

extern const struct case_kind grid_kind, triple_kind, buffer_kind;
