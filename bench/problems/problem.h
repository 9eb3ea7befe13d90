// One adapter per problem. Everything above this folder handles problems through it alone.
#pragma once

#include "bench/base/observer.h"
#include "bench/base/text.h"
#include "bench/os/output_file.h"
#include "gen/generator.h"
#include "gen/text/reader.h"
#include "kernels/variant.h"

// Recipe for a generated workload. 0, NULL and NAN leave a field to the problem's default, and
// remain where the problem or the shape has no use for it.
struct recipe {
    const char *shape;
    uint64_t n, m, batch, seed;
    double density;
    bool closed_forms_only; // set by recipe_complete; see recipe_admits
    const char *input;      // a file whose slices replace a user's generator
};

struct read_options {
    enum header_rule header;
    enum column_rule columns;
    int land; // the value that is counted: 0 or 1
};

// A workload's cases in one block without pointers, which a worker maps read-only. The layout is
// part of the worker protocol: see layout.h.
struct batch {
    const struct problem *problem;
    const void *bytes;
    size_t size;
    int descriptor; // a sealed memory file with those bytes, closed on exec
    size_t cases;
    uint64_t items;
    bool one_size; // all its grids have one size, and lie evenly spaced
};

// Some consecutive cases of a batch.
struct span {
    size_t first, count;
};

// One case, borrowed. Each kind uses its own members, and leaves the others 0.
struct case_view {
    // A grid, without gaps. In a batch, its cells are its `bytes` too.
    const uint8_t *cells;
    size_t rows, cols;
    // A triple.
    uint32_t piles[3];
    // What a user's generator makes as case `index` of `recipe`, and those bytes once it has.
    struct recipe recipe;
    uint64_t index;
    const uint8_t *bytes;
    size_t size;
    // A task's case has those too, and its expected answer if that is known.
    const uint8_t *answer;
    size_t answer_size;
    uint64_t items; // its part of the batch's, from batch_case
};

// How large a case is.
struct case_size {
    uint64_t rank; // orders the cases of a problem: a grid's cells, or a triple's largest pile
    uint64_t n, m; // the --n and --m that give this size; 0 where the case does not tell
};

// Inclusive. A value is a cell or a pile; triples have no sides.
struct bounds {
    uint64_t min_side, max_side, min_value, max_value;
    // For a hunt through a user's problem: the shape, m and density to keep to, where they are set.
    const struct recipe *only;
};

// What answers cases: a built-in kernel, or a function with the library's signature.
struct solver {
    const kr_kernel *kernel;
    void (*user_function)(void);
};

// A small picture of a case, in palette indices that the renderer gives colours.
enum { PREVIEW_SIDE = 64 };
struct preview {
    enum { PREVIEW_REGIONS, PREVIEW_LEVELS } style; // regions: 0 is background; levels: 0 to 255
    size_t rows, cols;
    uint8_t cells[PREVIEW_SIDE * PREVIEW_SIDE];
    char caption[96];
};

struct problem {
    const char *name, *summary;
    const char *source;               // what --problem takes for it: its name, or a user's file
    const char *item_name;            // "cell" or "triple"
    const char *plugin_symbol;        // "kr_user_donut"
    const char *plugin_header;        // which declares that
    const kr_variant_table *variants; // NULL unless the problem is built in
    const char *library;              // the shared object that defines a user's problem, or NULL
    const char *reference;            // read through problem_reference
    const char *reference_command;    // shell text that prints a case's expected answer, or NULL
    const struct gen_shapes *shapes;  // the first is the default
    const struct case_kind *kind;     // see kind.h
    // The options that apply.
    bool has_m;
    bool has_kernels;         // it has shapes, and functions solve it, not only programs
    bool has_text;            // cases have a text form, so --cases, --cmd, gen and solve apply
    bool has_density;         // some shape takes --density
    bool has_land;            // cells are land (0) or forest (1), so --land applies
    bool has_tolerance;       // right answers may differ from one compiler or machine to the next
    bool has_checker;         // a user's program judges outputs, and may itself fail on one
    bool trusts_answer_files; // nothing else gives the right answers
    size_t output_limit;      // the most bytes that a program may print for a case
    uint64_t default_n;
    double default_density;
    struct bounds accepted, judge;
    size_t answer_size; // of a number in the array that batch_solve fills
};

extern const struct problem *const problems[];
extern const size_t problem_count;

// NULL if there is none of that name.
const struct problem *problem_find(const char *name);

static inline bool problem_is_built_in(const struct problem *problem) {
    return problem->variants != NULL;
}
// The built-in variant of that name, or NULL. Takes a NULL problem.
const kr_variant *problem_variant(const struct problem *problem, const char *name);
// The name of the variant or program whose answers define the problem.
const char *problem_reference(const struct problem *problem);
// Appends the options that say how answers are judged, and perhaps how cases are made, each after a
// blank.
void problem_append_options(const struct problem *problem, bool makes_cases, struct buffer *out);

// Checks a recipe (OUTCOME_BAD_INPUT names the option) and fills in its defaults. One recipe can
// give two workloads: see --batch in docs/command-line.md. No allocation depends on its size.
enum { MAX_RECIPES = 2 };
bool recipe_complete(const struct problem *problem, const struct recipe *wanted,
                     struct recipe complete[MAX_RECIPES], size_t *count, struct failure *failure);

// The least that the cases of a complete recipe take in memory.
double recipe_input_bytes(const struct problem *problem, const struct recipe *recipe);

// The digest of the first case that the defaults give for `n`, or 0 if it cannot be made.
uint64_t recipe_case_digest(const struct problem *problem, uint64_t n);

// Whether the variant gets a row: a search gets none on the large default workload of stones.
bool recipe_admits(const struct recipe *recipe, const kr_variant *variant);

// Both refuse what would pass `memory_limit` bytes before allocating it.
bool batch_generate(const struct problem *problem, const struct recipe *recipe,
                    uint64_t memory_limit, struct batch *batch, struct failure *failure);
// `path` may be "-". The observer, which may be NULL, is told of a skipped title or labels.
bool batch_read(const struct problem *problem, const char *path, const struct read_options *options,
                uint64_t memory_limit, struct batch *batch, const struct observer *observer,
                struct failure *failure);
// Checks the layout of a batch that another process made, and maps it. Takes the descriptor.
bool batch_map(const struct problem *problem, int descriptor, struct batch *batch,
               struct failure *failure);
// A new batch with copies of `count` cases, at least one, which are within `problem->accepted`.
bool batch_from_cases(const struct problem *problem, const struct case_view *cases, size_t count,
                      struct batch *batch, struct failure *failure);
// Valid until the batch is freed.
struct case_view batch_case(const struct batch *batch, size_t index);
// A new batch of the cases at `indices`, in that order.
bool batch_select(const struct batch *from, const size_t *indices, size_t count,
                  struct batch *batch, struct failure *failure);
// A new batch of one case like the one at `index`, but of about `share` (0 to 1) of its size: a
// probe from which kr_variant.work estimates the time of the whole.
bool batch_miniature(const struct batch *from, size_t index, double share, struct batch *batch,
                     struct failure *failure);
// Moves the bytes to other physical pages, in a new file; `bytes` and `descriptor` stay valid.
// The pages decide which cache lines conflict. That matters only within a cache, so a larger batch
// is left alone.
bool batch_move(const struct batch *batch, struct failure *failure);
// Takes {0}.
void batch_free(struct batch *batch);

// Solves the cases of `span` into their places in `answers`, the array for the whole batch.
kr_status batch_solve(const struct solver *solver, const kr_context *context,
                      const struct batch *batch, struct span span, void *answers);
// Whether the solver is given many cases in one call, and so must be verified on whole spans.
bool solver_takes_many(const struct solver *solver, const struct problem *problem);
// Reads the input bytes of `span` through kr_read_floor.
uint8_t batch_read_floor(const struct batch *batch, struct span span);

// What the estimates of a built-in variant's work and memory depend on.
kr_extent case_extent(const struct batch *batch, size_t index);
struct case_size case_size(const struct batch *batch, size_t index);
// If the case is outside the bounds, appends a reason such as "a side of 2000 is not from 2 to
// 1000". `reason` may be NULL.
bool case_within(const struct batch *batch, size_t index, const struct bounds *bounds,
                 struct buffer *reason);
// Appends the case in the judge's form.
void case_write(const struct batch *batch, size_t index, struct buffer *text);
// Words such as "3 x 5", "piles 7 1 4" or "2 cases".
struct phrase batch_describe(const struct batch *batch);
// Words for cases of at most this size, such as "up to 3 x 5" or "with piles up to 7".
struct phrase size_describe_limit(const struct problem *problem, struct case_size largest);

// The report's input_hash.
uint64_t batch_digest(const struct batch *batch);
// The batch's items, with equal cases counted once. Stops counting when it has found `enough`.
uint64_t batch_distinct_items(const struct batch *batch, uint64_t enough);
// The right answers as the bytes of a struct answers, if the batch was made with them, or NULL.
const void *batch_expected(const struct batch *batch);

// Pictures the start of a generated workload, in time and memory that stay small at any size.
bool preview_recipe(const struct problem *problem, const struct recipe *recipe,
                    struct preview *preview, struct failure *failure);
// False if such cases have no picture.
bool preview_batch(const struct batch *batch, struct preview *preview);

// Cases to text, and text to answers, without holding a batch: memory follows a grid's width.

// Writes the cases of a complete recipe in the judge's form, using up to `threads` threads.
bool stream_generate(const struct problem *problem, const struct recipe *recipe, int threads,
                     struct output_file *file, struct failure *failure);

struct stream_solver {
    const struct problem *problem;
    const kr_variant *variant;
    kr_isa isa;                    // on which the variant runs
    kr_grids_kernel *many_at_once; // for small grids, or NULL
    const kr_context *context;
    // For a variant without a stream, whose grid must be collected, and for a search's table.
    uint64_t memory_limit;
};

// Prints a line for each case, up to any fault. The other parameters are as for batch_read.
bool stream_solve(const struct stream_solver *solver, const char *path,
                  const struct read_options *options, const struct observer *observer,
                  struct failure *failure);
