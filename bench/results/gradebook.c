#include "bench/results/gradebook.h"

#include <stdlib.h>

const char *grade_verdict(const struct grade *grade) {
    return grade->is_refused ? "compile-error" : row_status_name(grade->status);
}

bool grade_has_failed(const struct grade *grade) {
    return row_has_failed(&(struct row){.status = grade->status});
}

void gradebook_add(struct gradebook *book, struct grade grade) {
    const char **texts[] = {&grade.problem, &grade.contestant, &grade.slowest_case,
                            &grade.failed_case, &grade.detail};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = arena_text(&book->arena, *texts[i]);
    }
    book->grades = array_grow(book->grades, &book->capacity, book->count + 1, sizeof grade);
    book->grades[book->count++] = grade;
}

void gradebook_free(struct gradebook *book) {
    free(book->grades);
    arena_free(&book->arena);
    *book = (struct gradebook){0};
}
