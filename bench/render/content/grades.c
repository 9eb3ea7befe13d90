// The table with which `check` ends.
#include "bench/render/content/content.h"

#include <math.h>
#include <string.h>

void write_grades(const struct document *document, const struct gradebook *book) {
    bool has_problems = false;
    for (size_t i = 1; i < book->count; i++) {
        has_problems |= strcmp(book->grades[i].problem, book->grades[0].problem) != 0;
    }
    struct table table = {0};
    for (size_t i = 0; i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        enum tone tone = grade->status == ROW_OK   ? TONE_GOOD
                         : grade_has_failed(grade) ? TONE_BAD
                                                   : TONE_DOUBT;
        table_begin_line(&table, "contestant", TONE_PLAIN, grade->contestant);
        table_text(&table, "problem", TONE_PLAIN, has_problems ? grade->problem : "");
        table_text(&table, "verdict", tone, grade_verdict(grade));
        table_figure(
            &table, "cases", TONE_PLAIN,
            phrase_of("%s/%s", units_count(grade->passed).text, units_count(grade->cases).text)
                .text);
        table_figure(&table, "slowest case", TONE_PLAIN, units_time(grade->slowest_ns).text);
        table_figure(&table, "peak memory", TONE_PLAIN,
                     units_bytes(count_value(grade->memory_bytes)).text);
    }
    table_finish(&table, document);
}
