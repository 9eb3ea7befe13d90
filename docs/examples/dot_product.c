// A problem of your own with a tolerance: the dot product of two vectors of n floats.
//
//     bench --problem dot_product.c
//     bench check --problem dot_product.c
#include <kernelrace_problem.h>

#include <float.h>
#include <math.h>
#include <string.h>

static kr_sizes sizes(const kr_recipe *recipe) {
    return (kr_sizes){2 * recipe->n * sizeof(float), sizeof(float), recipe->n};
}

// One vector follows the other.
static void generate(const kr_recipe *recipe, void *input) {
    float *values = input, lowest = strcmp(recipe->shape, "signed") == 0 ? -1 : 0;
    for (uint64_t i = 0; i < 2 * recipe->n; i++) {
        values[i] = lowest + (1 - lowest) * (float)(kr_random(recipe->seed, i) >> 40) * 0x1p-24F;
    }
}

static kr_status in_order(const kr_case *c) {
    const float *a = c->input, *b = a + c->n;
    float sum = 0;
    for (uint64_t i = 0; i < c->n; i++) {
        sum += a[i] * b[i];
    }
    *(float *)c->output = sum;
    return KR_OK;
}

// Sixteen sums do not wait for each other, but round differently from one.
static kr_status lanes(const kr_case *c) {
    const float *a = c->input, *b = a + c->n;
    float sums[16] = {0}, sum = 0;
    uint64_t i = 0;
    for (; i + 16 <= c->n; i += 16) {
        for (uint64_t lane = 0; lane < 16; lane++) {
            sums[lane] += a[i + lane] * b[i + lane];
        }
    }
    for (; i < c->n; i++) {
        sum += a[i] * b[i];
    }
    for (int lane = 0; lane < 16; lane++) {
        sum += sums[lane];
    }
    *(float *)c->output = sum;
    return KR_OK;
}

// In any order, the sum errs by at most about n * FLT_EPSILON / 2 of its terms' magnitudes, and
// both sums may err. Written with <=, the test also rejects a NaN.
static bool matches(const kr_case *expected, const void *output) {
    const float *a = expected->input, *b = a + expected->n;
    double magnitude = 0;
    for (uint64_t i = 0; i < expected->n; i++) {
        magnitude += fabsf(a[i] * b[i]);
    }
    float error = fabsf(*(const float *)output - *(const float *)expected->output);
    return error <= (double)expected->n * FLT_EPSILON * magnitude;
}

const kr_problem kr_user_problem = {
    .version = KR_PROBLEM_VERSION,
    .name = "dot-product",
    .item_name = "term",
    .default_n = 1000,
    .shapes = (const char *const[]){"signed", "positive", NULL},
    .sizes = sizes,
    .generate = generate,
    .variants = (const kr_solver[]){{"in-order", in_order}, {"lanes", lanes}, {0}},
    .matches = matches,
};
