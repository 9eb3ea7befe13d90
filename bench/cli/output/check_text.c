#include "bench/cli/output/check_text.h"

#include "bench/base/escape.h"
#include "bench/base/units.h"
#include "bench/cli/output/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>

// A larger case is left to its file.
enum { MOST_LINES_SHOWN = 24, MOST_BYTES_SHOWN = 1200 };

// Prints and empties `text`, beside the status or under the one before.
static void print_beside(const char *status, struct buffer *text) {
    bool coloured = *status && stream_takes_colour(stdout);
    const char *colour = strcmp(status, "ok") == 0        ? "\033[32m"
                         : strcmp(status, "skipped") == 0 ? "\033[33m"
                                                          : "\033[1;31m";
    struct buffer safe = {0};
    escape_terminal(&safe, buffer_text(text));
    printf("%s%-9s%s%s\n", coloured ? colour : "", status, coloured ? "\033[0m" : "",
           buffer_text(&safe));
    fflush(stdout);
    buffer_free(&safe);
    buffer_free(text);
}

void check_print_line(const char *status, const char *format, ...) {
    char text[PATH_MAX + 1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct buffer line = {0};
    buffer_puts(&line, text);
    print_beside(status, &line);
}

void check_size_text(const struct batch *batch, char text[64]) {
    struct buffer words = {0};
    if (batch->cases > 1) {
        buffer_printf(&words, "%zu cases", batch->cases);
    } else {
        case_describe(batch, 0, &words);
    }
    snprintf(text, 64, "%s", buffer_text(&words));
    buffer_free(&words);
}

static void write_entry(const struct entry *entry, struct buffer *line) {
    buffer_puts(line, entry->variant);
    if (*entry->isa) {
        buffer_printf(line, " (%s)", entry->isa);
    }
    if (entry->threads > 1) {
        buffer_printf(line, " on %d threads", entry->threads);
    }
}

// Such as "surface: edges, simd on portable, avx2". A variant's entries are adjacent.
static void write_suspect(const struct suspect *suspect, struct buffer *line) {
    buffer_printf(line, "%s: ", suspect->hunt.problem->name);
    if (suspect->guest) {
        buffer_puts(line, guest_name(&suspect->guest->guest));
        return;
    }
    const struct entry_list *entries = &suspect->entries;
    for (size_t i = 0; i < entries->count; i++) {
        const char *name = entries->items[i].entry.variant;
        if (i == 0 || strcmp(name, entries->items[i - 1].entry.variant) != 0) {
            buffer_printf(line, "%s%s", i ? ", " : "", name);
        }
    }
    const char *separator = " on ";
    for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
        for (size_t i = 0; i < entries->count; i++) {
            if (strcmp(entries->items[i].entry.isa, kr_isa_name(isa)) == 0) {
                buffer_printf(line, "%s%s", separator, kr_isa_name(isa));
                separator = ", ";
                break;
            }
        }
    }
}

static void write_passed(const struct suspect *suspect, const struct tally *passed,
                         struct buffer *line) {
    buffer_printf(line, "%s case%s passed", units_count(passed->cases).text,
                  passed->cases == 1 ? "" : "s");
    if (passed->cases > 0) {
        buffer_puts(line, ", ");
        size_describe_limit(
            suspect->hunt.problem,
            (struct case_size){passed->largest_size, passed->largest_rows, passed->largest_cols},
            line);
    }
}

static void print_left_out(const struct tally *passed) {
    if (passed->left_out > 0) {
        check_print_line("", "A variant was not given the cases that are too large for it.");
    }
}

void check_print_hunt_pass(const struct suspect *suspect, const struct tally passed[HUNT_STREAMS]) {
    struct tally total = {0};
    for (enum hunt_stream stream = 0; stream < HUNT_STREAMS; stream++) {
        tally_add(&total, &passed[stream]);
    }
    struct buffer line = {0};
    write_suspect(suspect, &line);
    print_beside(total.cases ? "ok" : "skipped", &line);
    write_passed(suspect, &total, &line);
    print_beside("", &line);
    buffer_printf(&line, "%s edge, %s exhaustive, %s mixed; --limits %s --seed %" PRIu64,
                  units_count(passed[HUNT_OPENING].cases).text,
                  units_count(passed[HUNT_EXHAUSTIVE].cases).text,
                  units_count(passed[HUNT_MIXED].cases).text,
                  suspect_keeps_to_judge(suspect) ? "judge" : "full", suspect->hunt.seed);
    print_beside("", &line);
    print_left_out(&total);
}

void check_print_files_summary(const struct suspect *suspect, const struct tally *passed,
                               size_t failed, size_t skipped) {
    struct buffer line = {0};
    write_suspect(suspect, &line);
    print_beside(failed ? "failed" : passed->cases ? "ok" : "skipped", &line);
    write_passed(suspect, passed, &line);
    buffer_printf(&line, "; files failed: %zu, skipped: %zu", failed, skipped);
    print_beside("", &line);
    print_left_out(passed);
}

static void write_expected(const struct flaw *flaw, struct buffer *line) {
    buffer_printf(line, "%" PRIu64 " (%s)", flaw->expected[flaw->index], flaw->authority);
}

void check_print_file_failure(const char *path, const struct flaw *flaw) {
    struct buffer line = {0};
    buffer_printf(&line, "%s: ", path);
    write_entry(&flaw->entry->entry, &line);
    buffer_printf(&line, " %s", flaw->detail);
    if (flaw->status == ROW_WRONG && flaw->index != UNKNOWN_COUNT) {
        buffer_puts(&line, "; expected ");
        write_expected(flaw, &line);
    }
    print_beside(row_status_name(flaw->status), &line);
}

static void print_cases(const struct batch *batch) {
    struct buffer text = {0};
    size_t lines = 0;
    for (size_t i = 0; i < batch->cases && batch->items <= MOST_BYTES_SHOWN; i++) {
        case_write(batch, i, &text);
        lines += 1 + batch_case(batch, i).rows;
    }
    if (lines <= MOST_LINES_SHOWN && text.length <= MOST_BYTES_SHOWN) {
        for (const char *line = buffer_text(&text); *line;) {
            int length = (int)strcspn(line, "\n");
            printf("%11s%.*s\n", "", length, line);
            line += length + (line[length] == '\n');
        }
    }
    buffer_free(&text);
}

static void print_origin(const struct check_story *story) {
    struct buffer line = {0};
    char size[64];
    check_size_text(&story->flaw->batch, size);
    buffer_printf(&line, "input:    %s", size);
    if (strcmp(size, story->first_size) != 0) {
        buffer_printf(&line, ", shrunk from %s", story->first_size);
    }
    if (story->source) {
        buffer_printf(&line, ", found in %s", story->source);
    }
    print_beside("", &line);
    print_cases(&story->flaw->batch);
}

static void print_answers(const struct flaw *flaw) {
    struct buffer line = {0};
    if (flaw->index != UNKNOWN_COUNT) {
        buffer_puts(&line, "expected: ");
        write_expected(flaw, &line);
        if (flaw->batch.cases > 1) {
            buffer_printf(&line, " for case %" PRId64, flaw->index + 1);
        }
        print_beside("", &line);
    }
    buffer_printf(&line, "but it:   %s", flaw->detail);
    print_beside("", &line);
}

static void print_advice(const struct suspect *suspect, const struct check_story *story) {
    const struct batch *batch = &story->flaw->batch;
    if (story->reduction.out_of_time) {
        check_print_line("", "Shrinking ran out of time; more --seconds may find a smaller case.");
    } else if (!story->reduction.repeatable) {
        check_print_line("",
                         "It has not failed again since: suspect uninitialised memory or a race.");
    } else if (batch->cases > 1) {
        check_print_line("", "It fails only on several cases together: is some state not reset?");
    }
    if (suspect->guest && !case_within(batch, 0, &batch->problem->judge, NULL)) {
        check_print_line("", "This case is outside the judge's limits: see --limits judge.");
    }
}

static void write_option(const char *name, const char *value, struct buffer *line) {
    buffer_printf(line, " --%s ", name);
    escape_shell(line, value);
}

static void write_replay(const struct suspect *suspect, const struct check_story *story,
                         const struct options *options, struct buffer *line) {
    const struct entry *entry = &story->flaw->entry->entry;
    escape_shell(line, program_invocation_name);
    buffer_printf(line, " check --problem %s", suspect->hunt.problem->name);
    if (suspect->guest) {
        write_option(suspect_is_command(suspect) ? "cmd" : "plugin", suspect->guest->guest.source,
                     line);
    } else if (suspect->peer) {
        buffer_puts(line, " --peers");
    } else {
        buffer_printf(line, " --variant %s --isa %s", entry->variant, entry->isa);
    }
    if (entry->threads > 1 || story->flaw->entry->threaded) {
        buffer_printf(line, " --threads %d", entry->threads);
    }
    if (options->selection.case_limits != LIMITS_DEFAULT) {
        write_option("limits", suspect_keeps_to_judge(suspect) ? "judge" : "full", line);
    }
    // A slow contestant needs its longer limit to reach its wrong answer again.
    if (story->flaw->status == ROW_TIMEOUT ||
        suspect->limits.seconds > DEFAULT_TIME_LIMIT_SECONDS) {
        buffer_printf(line, " --time-limit %g", suspect->limits.seconds);
    }
    if (strstr(story->flaw->detail, "the memory limit")) {
        buffer_printf(line, " --memory-limit %" PRIu64, suspect->limits.memory_bytes);
    }
    if (options->check.out_folder) {
        write_option("out", options->check.out_folder, line);
    }
    struct buffer input = {0};
    buffer_printf(&input, "%s.in", story->stem);
    write_option("cases", buffer_text(&input), line);
    buffer_free(&input);
}

void check_print_story(const struct suspect *suspect, const struct check_story *story,
                       const struct options *options) {
    struct buffer line = {0};
    buffer_printf(&line, "%s: ", suspect->hunt.problem->name);
    write_entry(&story->flaw->entry->entry, &line);
    print_beside(row_status_name(story->flaw->status), &line);
    print_origin(story);
    print_answers(story->flaw);
    print_advice(suspect, story);
    if (story->stem) {
        check_print_line("", "saved:    %s.in and .ans", story->stem);
        // Already quoted, and it must name the same files byte for byte.
        write_replay(suspect, story, options, &line);
        printf("%9sreplay:   %s\n", "", buffer_text(&line));
        buffer_free(&line);
    }
}
