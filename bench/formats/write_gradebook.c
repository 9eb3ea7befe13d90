#include "bench/formats/csv_text.h"
#include "bench/formats/junit.h"
#include "bench/formats/number.h"
#include "bench/formats/write.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void write_cell(const char *text, char separator, struct buffer *out) {
    csv_text_write(out, text);
    buffer_putc(out, separator);
}

void gradebook_write_csv(const struct gradebook *book, struct buffer *out) {
    buffer_puts(out, "problem,contestant,verdict,passed,cases,slowest_ns,memory_bytes,"
                     "slowest_case,failed_case,detail\n");
    for (size_t i = 0; i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        write_cell(grade->problem, ',', out);
        write_cell(grade->contestant, ',', out);
        buffer_printf(out, "%s,%" PRIu64 ",%" PRIu64 ",", grade_verdict(grade), grade->passed,
                      grade->cases);
        number_write(out, grade->slowest_ns);
        buffer_putc(out, ',');
        number_write(out, grade->memory_bytes < 0 ? NAN : (double)grade->memory_bytes);
        buffer_putc(out, ',');
        write_cell(grade->slowest_case, ',', out);
        write_cell(grade->failed_case, ',', out);
        write_cell(grade->detail, '\n', out);
    }
}

static struct junit_case junit_case_of(const struct grade *grade, struct buffer *message) {
    buffer_printf(message, "%s: passed %" PRIu64 " of %" PRIu64 " cases\n%s%s%s",
                  grade_verdict(grade), grade->passed, grade->cases, grade->failed_case,
                  grade->failed_case[0] != '\0' ? ": " : "", grade->detail);
    enum junit_result result = grade_has_failed(grade)           ? JUNIT_FAILURE
                               : grade->status == ROW_UNVERIFIED ? JUNIT_ERROR
                               : grade->status == ROW_SKIPPED    ? JUNIT_SKIPPED
                                                                 : JUNIT_PASS;
    return (struct junit_case){grade->problem, grade->contestant, result, message->data,
                               fmax(grade->slowest_ns / 1e9, 0)};
}

void gradebook_write_junit(const struct gradebook *book, struct buffer *out) {
    struct junit_case *cases = calloc(book->count + 1, sizeof *cases);
    struct buffer *messages = calloc(book->count + 1, sizeof *messages);
    size_t count = cases != NULL && messages != NULL ? book->count : 0;
    out->failed |= count < book->count;
    for (size_t i = 0; i < count; i++) {
        cases[i] = junit_case_of(&book->grades[i], &messages[i]);
    }
    junit_write(cases, count, out);
    for (size_t i = 0; i < count; i++) {
        buffer_free_into(&messages[i], out);
    }
    free(cases);
    free(messages);
}
