// Files of cases. Memory is checked against the limit as the data arrives.
#include "bench/problems/kind.h"

#include "bench/os/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// NOLINTNEXTLINE(misc-redundant-expression): gen and kernels each state the limit
_Static_assert(TEXT_MAX_SIDE == KR_MAX_SIDE, "the reader yields only grids that kernels take");

static ptrdiff_t read_descriptor(void *state, void *bytes, size_t capacity) {
    const struct input *input = state;
    while (stop_signal() == 0) {
        ssize_t count = read(input->descriptor, bytes, capacity);
        if (count >= 0 || errno != EINTR) {
            return count;
        }
    }
    errno = EINTR;
    return -1;
}

// Whatever it returns, call input_close. With `may_transpose`, a grid's transpose will do.
static bool input_open(struct input *input, const struct problem *problem, const char *path,
                       const struct read_options *options, uint64_t memory_limit,
                       bool may_transpose, struct failure *failure) {
    *input = (struct input){"<stdin>", STDIN_FILENO, .swaps_land = options->land != 0};
    const char *misfit = options->land != 0 && !problem->has_land ? "--land"
                         : problem->kind == &grid_kind            ? NULL
                         : options->header == HEADER_PRESENT      ? "--header"
                         : options->columns == COLUMNS_XYZ        ? "--xyz"
                                                                  : NULL;
    if (misfit != NULL) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s does not apply to %s", misfit,
                         problem->name);
    }
    if (strcmp(path, "-") != 0) {
        input->name = path;
        input->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    }
    struct stat status;
    bool opened = input->descriptor >= 0 && fstat(input->descriptor, &status) == 0;
    if (!opened || S_ISDIR(status.st_mode)) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "cannot read %s: %s", input->name,
                         strerror(opened ? EISDIR : errno));
    }
    struct text_format format = {.max_value = (uint32_t)problem->accepted.max_value,
                                 .header = options->header,
                                 .columns = options->columns,
                                 .may_transpose = may_transpose,
                                 .memory_limit = memory_limit};
    input->reader = xcheck(text_open((struct text_input){read_descriptor, input}, format));
    return true;
}

bool input_next_band(struct input *input, struct text_band *band) {
    if (!text_next_band(input->reader, band)) {
        return false;
    }
    uint8_t *cells = band->cells;
    size_t count = input->swaps_land ? band->rows * band->cols : 0;
    for (size_t i = 0; i < count; i++) {
        cells[i] ^= 1;
    }
    return true;
}

bool input_check(const struct input *input, struct failure *failure) {
    const struct text_report *report = text_report(input->reader);
    switch (report->error) {
    case TEXT_OK:
        return true;
    case TEXT_MALFORMED:
        if (report->place.line == 0) {
            return fail_with(failure, OUTCOME_BAD_INPUT, "%s: %s", input->name, report->message);
        }
        return fail_with(failure, OUTCOME_BAD_INPUT, "%s:%" PRIu64 ":%" PRIu64 ": %s", input->name,
                         report->place.line, report->place.column, report->message);
    case TEXT_READ_FAILED:
        errno = report->cause;
        return stop_check(failure) && fail_with_errno(failure, "cannot read %s", input->name);
    default:
        return fail_with(failure, OUTCOME_CANNOT, "%s: %s", input->name,
                         report->error == TEXT_NO_MEMORY
                             ? "out of memory"
                             : "an array in Fortran's order is held whole, and this one needs more "
                               "than --memory-limit; save numpy.ascontiguousarray(a)");
    }
}

static void note_skipped(const struct input *input, uint64_t line, const char *what,
                         const struct observer *observer) {
    if (line > 0) {
        observer_note(observer,
                      phrase_of("%s:%" PRIu64 ": skipped %s", input->name, line, what).text);
    }
}

static void input_close(struct input *input, const struct observer *observer) {
    if (input->reader != NULL) {
        const struct text_report *report = text_report(input->reader);
        struct phrase title =
            phrase_of(report->title_lines > 1 ? "a title of %" PRIu64 " lines" : "a title",
                      report->title_lines);
        note_skipped(input, report->title_line, title.text, observer);
        note_skipped(input, report->labels_line, "the row labels", observer);
        text_close(input->reader);
    }
    if (input->descriptor > STDIN_FILENO) {
        close(input->descriptor);
    }
}

bool batch_read(const struct problem *problem, const char *path, const struct read_options *options,
                uint64_t memory_limit, struct batch *batch, const struct observer *observer,
                struct failure *failure) {
    const struct case_kind *kind = problem->kind;
    struct batch_builder builder;
    struct input input = {0};
    bool written = builder_open(&builder, problem, memory_limit, failure) &&
                   (kind->load != NULL ? kind->load(&builder, path, failure)
                                       : input_open(&input, problem, path, options, memory_limit,
                                                    false, failure) &&
                                             kind->read(&builder, &input, failure));
    input_close(&input, observer);
    return builder_finish(&builder, written, batch, failure);
}

bool stream_solve(const struct stream_solver *solver, const char *path,
                  const struct read_options *options, const struct observer *observer,
                  struct failure *failure) {
    struct input input;
    bool solved =
        input_open(&input, solver->problem, path, options, solver->memory_limit, true, failure) &&
        solver->problem->kind->stream_solve(solver, &input, failure);
    input_close(&input, observer);
    return solved;
}
