#include "bench/formats/junit.h"

#include "bench/base/escape.h"

#include <math.h>
#include <string.h>

static void write_attribute(const char *name, const char *value, struct buffer *out) {
    buffer_printf(out, " %s=\"", name);
    escape_xml(out, value);
    buffer_putc(out, '"');
}

static double seconds_of(const struct junit_case *item) {
    return isfinite(item->seconds) ? item->seconds : 0;
}

// Ends the opening tag.
static void write_totals(const struct junit_case *cases, size_t count, struct buffer *out) {
    size_t results[JUNIT_SKIPPED + 1] = {0};
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        results[cases[i].result]++;
        seconds += seconds_of(&cases[i]);
    }
    buffer_printf(
        out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
        count, results[JUNIT_FAILURE], results[JUNIT_ERROR], results[JUNIT_SKIPPED], seconds);
}

static void write_case(const struct junit_case *item, struct buffer *out) {
    static const char *const tags[] = {[JUNIT_PASS] = "system-out",
                                       [JUNIT_FAILURE] = "failure",
                                       [JUNIT_ERROR] = "error",
                                       [JUNIT_SKIPPED] = "skipped"};
    const char *message = item->message != NULL ? item->message : "";
    buffer_puts(out, "    <testcase");
    write_attribute("classname", item->suite, out);
    write_attribute("name", item->name, out);
    buffer_printf(out, " time=\"%.3f\"><%s", seconds_of(item), tags[item->result]);
    if (item->result != JUNIT_PASS) {
        struct buffer line = {0};
        buffer_append(&line, message, strcspn(message, "\n"));
        write_attribute("message", buffer_text(&line), out);
        buffer_free_into(&line, out);
    }
    buffer_putc(out, '>');
    escape_xml(out, message);
    buffer_printf(out, "</%s></testcase>\n", tags[item->result]);
}

void junit_write(const struct junit_case *cases, size_t count, struct buffer *out) {
    buffer_puts(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"kernelrace\"");
    write_totals(cases, count, out);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(cases[end].suite, cases[first].suite) == 0) {
            end++;
        }
        buffer_puts(out, "  <testsuite");
        write_attribute("name", cases[first].suite, out);
        write_totals(cases + first, end - first, out);
        for (size_t i = first; i < end; i++) {
            write_case(&cases[i], out);
        }
        buffer_puts(out, "  </testsuite>\n");
    }
    buffer_puts(out, "</testsuites>\n");
}
