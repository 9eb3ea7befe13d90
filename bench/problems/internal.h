// What the kinds of case are built from.
#pragma once

#include "bench/problems/kind.h"
#include "bench/problems/recipe.h"

void digest_add(struct digest *digest, const void *bytes, size_t size);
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
};

// Starts with room for the header. After this, whatever it returns, call builder_finish.
bool builder_open(struct batch_builder *builder, const struct problem *problem,
                  uint64_t memory_limit, struct failure *failure);
// Sets the size, which only grows. Memory is taken as the bytes are written.
bool builder_grow(struct batch_builder *builder, size_t size, struct failure *failure);

// Appends a section with an item for each case, and returns it for the caller to fill, or NULL.
void *builder_add_section(struct batch_builder *builder, size_t section, size_t cases,
                          size_t item_size, struct failure *failure);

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
    struct buffer records; // one for each case, kept apart until their number is known
    size_t cases;
};

// As text_next_band, with land as 0.
bool input_next_band(struct input *input, struct text_band *band);
// False if the reader has met an error.
bool input_check(const struct input *input, struct failure *failure);
// Refuses a builder of `size` bytes if, with the records, it would pass its limit.
bool input_admits(const struct input *input, const struct batch_builder *builder, size_t size,
                  struct failure *failure);
bool input_add_record(struct input *input, const struct batch_builder *builder, const void *record,
                      size_t size, struct failure *failure);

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
    bool broken; // stopped by an error, which is in `failure`
    struct failure *failure;
};

// Takes the candidate, and keeps it as the smallest so far if the contestant fails on it.
bool minimizer_try(struct minimizer *minimizer, struct owned_case candidate);
