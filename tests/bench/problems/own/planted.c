// A problem that doubles n floats, within a tolerance. Each variant but the first three has a
// planted bug.
#include <kernelrace_problem.h>

#include <math.h>

#ifndef REFERENCE
#define REFERENCE 2
#endif

static kr_sizes sizes(const kr_recipe *recipe) {
    return (kr_sizes){recipe->n * sizeof(float), recipe->n * sizeof(float), recipe->n};
}

static void generate(const kr_recipe *recipe, void *input) {
    for (uint64_t i = 0; i < recipe->n; i++) {
        float value = (float)(1 + kr_random(recipe->seed, i) % 1000);
        ((float *)input)[i] = recipe->shape[0] == 'n' ? -value : value;
    }
}

static kr_status scale(const kr_case *c, uint64_t count, float factor) {
    for (uint64_t i = 0; i < count; i++) {
        ((float *)c->output)[i] = factor * ((const float *)c->input)[i];
    }
    return KR_OK;
}

static kr_status plain(const kr_case *c) {
    return (uintptr_t)c->input % 64 == 0 && (uintptr_t)c->output % 64 == 0
               ? scale(c, c->n, REFERENCE)
               : KR_BAD_ARGUMENT;
}

static kr_status near(const kr_case *c) {
    return scale(c, c->n, 2.0001F);
}

// No two passes in a row give the same bytes.
static kr_status unsteady(const kr_case *c) {
    static _Atomic unsigned calls;
    return scale(c, c->n, 2 + 1e-6F * (float)(calls++ % 97));
}

// A plain loop below one vector of eight, and only whole vectors from there on.
static kr_status no_tail(const kr_case *c) {
    return scale(c, c->n < 8 ? c->n : c->n / 8 * 8, 2);
}

static kr_status write_past(const kr_case *c) {
    if (c->n >= 5) {
        ((float *)c->output)[c->n] = 0;
    }
    return plain(c);
}

static kr_status write_before(const kr_case *c) {
    if (c->n >= 3) {
        ((float *)c->output)[-1] = 0;
    }
    return plain(c);
}

// The value goes unused, so only a guard page can tell.
static kr_status read_past(const kr_case *c) {
    (void)((const volatile float *)c->input)[c->n];
    return plain(c);
}

static kr_status write_input(const kr_case *c) {
    *(volatile float *)c->input = 1;
    return plain(c);
}

static kr_status unwritten(const kr_case *c) {
    return c->n >= 70 ? KR_OK : plain(c);
}

// All is a little off, and the element at 12 too much.
static kr_status too_far(const kr_case *c) {
    near(c);
    if (c->n > 12) {
        ((float *)c->output)[12] *= 1.01F;
    }
    return KR_OK;
}

static kr_status unsigned_only(const kr_case *c) {
    return scale(c, c->n, c->n > 1 && *(const float *)c->input < 0 ? -2 : 2);
}

static kr_status square_only(const kr_case *c) {
    return scale(c, c->n, c->m > c->n + 2 ? 3 : 2);
}

static kr_status first_call(const kr_case *c) {
    static float factor;
    kr_status status = scale(c, c->n, factor);
    factor = 2;
    return status;
}

// A test that a NaN would pass, as users write them.
static bool matches(const kr_case *expected, const void *output) {
    const float *right = expected->output, *given = output;
    for (uint64_t i = 0; i < expected->n; i++) {
        if (fabsf(given[i] - right[i]) > 1e-3F * fabsf(right[i])) {
            return false;
        }
    }
    return true;
}

const kr_problem kr_user_problem = {
    .version = KR_PROBLEM_VERSION,
    .name = "twice",
    .item_name = "float",
    .default_n = 1000,
    .shapes = (const char *const[]){"positive", "negative", NULL},
    .sizes = sizes,
    .generate = generate,
    .variants = (const kr_solver[]){{"plain", plain},
                                    {"near", near},
                                    {"unsteady", unsteady},
                                    {"no-tail", no_tail},
                                    {"write-past", write_past},
                                    {"write-before", write_before},
                                    {"read-past", read_past},
                                    {"write-input", write_input},
                                    {"unwritten", unwritten},
                                    {"too-far", too_far},
                                    {"unsigned-only", unsigned_only},
                                    {"square-only", square_only},
                                    {"first-call", first_call},
                                    {0}},
    .matches = matches,
};
