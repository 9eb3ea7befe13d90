#include "bench/results/gradebook.h"

#include "bench/base/array.h"

#include <stdlib.h>

const char *grade_verdict(const struct grade *grade) {
    return grade->is_refused ? "compile-error" : row_status_name(grade->status);
}

bool grade_has_failed(const struct grade *grade) {
    return row_has_failed(&(struct row){.status = grade->status});
}

bool gradebook_add(struct gradebook *book, struct grade grade, struct failure *failure) {
    const char **texts[] = {&grade.problem, &grade.contestant, &grade.slowest_case,
                            &grade.failed_case, &grade.detail};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = arena_text(&book->arena, *texts[i] != NULL ? *texts[i] : "");
        if (*texts[i] == NULL) {
            return fail_out_of_memory(failure);
        }
    }
    struct grade *grown = array_grow(book->grades, &book->capacity, book->count + 1, sizeof grade);
    if (grown == NULL) {
        return fail_out_of_memory(failure);
    }
    book->grades = grown;
    grown[book->count++] = grade;
    return true;
}

void gradebook_free(struct gradebook *book) {
    free(book->grades);
    arena_free(&book->arena);
    *book = (struct gradebook){0};
}
