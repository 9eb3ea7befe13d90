// What a kind of case provides. Each kind has a folder, and only this layer calls into it: the
// rest of bench uses the functions of problem.h, answers.h, hunt.h and stream.h, which say what
// the members of the same names must do.
#pragma once

#include "bench/problems/answers.h"
#include "bench/problems/hunt.h"
#include "bench/problems/layout.h"
#include "bench/problems/stream.h"

struct batch_builder;
struct digest;
struct generator;
struct input;
struct minimizer;

// A case with the memory that its view points into, which its owner frees.
struct owned_case {
    struct case_view view;
    uint8_t *cells; // NULL if the view holds the whole case
};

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
    void (*digest)(const struct case_view *view, struct digest *digest);
    // Both NULL where a case's size is its recipe's n or, for a file, its bytes.
    struct case_size (*size)(const struct case_view *view);
    void (*describe_limit)(struct case_size largest, struct buffer *text);
    // NULL if every case is within any bounds.
    bool (*within)(const struct case_view *view, const struct bounds *bounds,
                   struct buffer *reason);
    void (*write)(const struct case_view *view, struct buffer *text);
    void (*describe)(const struct case_view *view, struct buffer *text);
    struct owned_case (*miniature)(const struct case_view *view, double share);

    kr_status (*solve)(const struct solver *solver, const kr_context *context,
                       const struct batch *batch, struct span span, void *answers);
    bool always_takes_many; // otherwise only a kernel for many grids does
    uint8_t (*read_floor)(const struct batch *batch, struct span span);

    // These are NULL where an answer is one number, which a variant works out. Other answers come
    // with the batch, from offsets[2] unless that is 0.
    struct answer_place (*answer_place)(const struct batch *batch, size_t index);
    void (*describe_answer)(const uint8_t *answer, size_t size, size_t byte, struct buffer *text);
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
    void (*minimize)(struct minimizer *minimizer, const struct case_view *failing);
};

struct hunt_source {
    case_maker *makers[HUNT_STREAMS];
    uint64_t (*exhaustive_length)(const struct hunt *hunt);
    size_t at_once[HUNT_STREAMS];
};

extern const struct case_kind grid_kind, triple_kind, buffer_kind;
