// A program's own lines show in a listing that matches nothing. Those that are the same each time
// are taken out. Any others, such as a seed, stand before or after the names, and may leave half a
// line in front of the first; so the program is asked whether each line there is a name.
#include "bench/contestants/kinds.h"

#include "bench/formats/json_text.h"

#include <stdlib.h>
#include <string.h>

static const char NO_MATCH[] = "Failed to match any benchmarks against regex";

// The filter is a POSIX extended expression, in which escaping any other character is an error.
void gbench_quote(const char *text, size_t length, struct buffer *filter) {
    for (size_t i = 0; i < length; i++) {
        buffer_puts(filter, strchr(".[\\()*+?{|^$", text[i]) != NULL ? "\\" : "");
        buffer_putc(filter, text[i]);
    }
}

static char *after_line(const char *line) {
    line += strcspn(line, "\n");
    return (char *)line + (*line == '\n');
}

char *find_line(const struct buffer *text, const char *line, size_t length) {
    for (char *at = text->data; at != NULL && *at != '\0'; at = after_line(at)) {
        if (strcspn(at, "\n") == length && memcmp(at, line, length) == 0) {
            return at;
        }
    }
    return NULL;
}

struct process_spec gbench_spec(const struct gbench_program *program, const char *const *flags,
                                const char *variable, struct arena **arena) {
    const struct program_spec *own =
        program->spec != NULL ? program->spec : &(struct program_spec){0};
    const char **arguments = words_join(arena, own->arguments, own->argument_count, flags);
    // BENCHMARK_ variables would set the defaults of its flags. A program that adopts the user's
    // locale keeps it, but for numbers; LC_ALL would override that, so LANG takes its place.
    const char *all = getenv("LC_ALL");
    const char *language[] = {"LC_*", arena_printf(arena, "LANG=%s", all != NULL ? all : "")};
    return (struct process_spec){
        .argv = words_join(arena, &program->path, 1, arguments),
        .environment = words_join(arena, language, all != NULL && *all != '\0' ? 2 : 0,
                                  WORDS("BENCHMARK_*", "LC_NUMERIC=C", variable)),
        .folder = own->folder};
}

static bool run_listing(const struct gbench_program *program, const char *filter,
                        struct trace *trace, struct process_result *result,
                        struct failure *failure) {
    AUTO(arena) *arena = NULL;
    const char *flag = arena_printf(&arena, "--benchmark_filter=%s", filter);
    struct process_spec spec =
        gbench_spec(program, WORDS("--benchmark_list_tests=true", flag), NULL, &arena);
    spec.output_limit = 1 << 24;
    spec.trace = trace;
    const struct process_limits limits = {start_seconds(program->time_limit), 0};
    bool ok = process_run(&spec, &limits, result, failure);
    // Some programs make it an error that nothing matches.
    if (ok && !process_succeeded(result) &&
        strstr(buffer_text(&result->errors), NO_MATCH) == NULL) {
        bool crashed = result->end == PROCESS_SIGNALLED;
        ok = fail_with(failure, crashed ? OUTCOME_WRONG : OUTCOME_BAD_INPUT, "%s %s: %s",
                       program->path,
                       crashed ? "crashed while listing its benchmarks"
                               : "does not list its benchmarks as Google Benchmark does",
                       process_describe(result).text);
    }
    // It says this, and exits with 0.
    if (ok && strstr(buffer_text(&result->errors), "Could not compile benchmark re") != NULL) {
        ok = fail_with(failure, OUTCOME_BAD_INPUT, "--filter: '%s' is not a regular expression",
                       filter);
    }
    for (size_t i = 0; i < result->output.length; i++) {
        if (result->output.data[i] == '\0') {
            result->output.data[i] = ' ';
        }
    }
    return ok;
}

// Whether a benchmark is named by the line from one of its first `starts` bytes on.
static bool has_name(const struct gbench_program *program, const char *line, size_t length,
                     size_t starts, bool *found, struct failure *failure) {
    AUTO(buffer) filter = {0};
    AUTO(process_result) result = {0};
    for (size_t start = 0; start < starts; start++) {
        buffer_puts(&filter, start == 0 ? "^(" : "|");
        gbench_quote(line + start, length - start, &filter);
    }
    buffer_puts(&filter, ")$");
    bool ok = run_listing(program, filter.data, NULL, &result, failure);
    *found = strstr(buffer_text(&result.errors), NO_MATCH) == NULL;
    return ok;
}

// Sets `*start` to where the longest name that ends the line begins, or to its length.
static bool find_name(const struct gbench_program *program, const char *line, size_t length,
                      size_t *start, struct failure *failure) {
    // Longer names are not looked for behind other text, since the filter grows with the square.
    enum { LONGEST_NAME = 200 };
    bool found = false, ok = has_name(program, line, length, 1, &found, failure);
    size_t first = length > LONGEST_NAME ? length - LONGEST_NAME : 0;
    size_t low = first, high = found ? first : length;
    for (size_t middle = length - 1; ok && low < high; middle = (low + high) / 2) {
        bool within = false;
        ok = has_name(program, line + first, length - first, middle - first + 1, &within, failure);
        high = within ? middle : high;
        low = within ? low : middle + 1;
    }
    *start = found ? 0 : low;
    return ok;
}

// Takes the program's constant lines out of the listing. Returns how many of its lines were not
// found there.
static size_t remove_own_lines(const struct buffer *own, struct buffer *listing) {
    size_t left = 0;
    for (const char *line = buffer_text(own); *line != '\0'; line = after_line(line)) {
        char *found = find_line(listing, line, strcspn(line, "\n"));
        if (found != NULL) {
            char *rest = after_line(found);
            memmove(found, rest, strlen(rest) + 1);
            listing->length -= (size_t)(rest - found);
        }
        left += found == NULL;
    }
    return left;
}

static bool read_lines(const struct gbench_program *program, const struct buffer *own,
                       struct buffer *listing, struct buffer *names, struct failure *failure) {
    size_t doubtful = remove_own_lines(own, listing), lines = 0, index = 0;
    for (const char *line = buffer_text(listing); *line != '\0'; line = after_line(line)) {
        lines++;
    }
    bool ok = true;
    for (const char *line = buffer_text(listing); ok && *line != '\0'; line = after_line(line)) {
        size_t length = strcspn(line, "\n"), start = 0;
        // A list in CSV has a header, and its names are quoted.
        bool is_header = strncmp(line, "name\n\"", strlen("name\n\"")) == 0;
        bool is_quoted = length > 2 && line[0] == '"' && line[length - 1] == '"';
        bool is_doubtful = index < doubtful || index + doubtful >= lines;
        index++;
        ok = !is_doubtful || is_quoted || length == 0 ||
             find_name(program, line, length, &start, failure);
        for (size_t i = start + is_quoted; !is_header && i < length - is_quoted; i++) {
            buffer_putc(names, line[i]);
            i += is_quoted && line[i] == '"';
        }
        buffer_puts(names, start < length && !is_header ? "\n" : "");
    }
    return ok;
}

// False if the listing is not in JSON.
static bool read_json(const struct buffer *listing, struct buffer *names) {
    json_auto_t *root = json_text_parse_output(buffer_text(listing), listing->length);
    const json_t *benchmarks = json_object_get(root, "benchmarks");
    for (size_t i = 0; i < json_array_size(benchmarks); i++) {
        const json_t *item = json_array_get(benchmarks, i);
        buffer_printf(names, "%s\n",
                      json_is_string(item) ? json_string_value(item) : json_text_of(item, "name"));
    }
    return json_is_array(benchmarks);
}

bool gbench_list(const struct gbench_program *program, const char *filter, struct buffer *names,
                 struct process_result *idle, struct trace *trace, struct failure *failure) {
    AUTO(process_result) all = {0}, traced = {0};
    // The idle run comes second, when the program is no longer being read from the disk.
    bool ok =
        run_listing(program, filter != NULL ? filter : ".", NULL, &all, failure) &&
        run_listing(program, "^$", NULL, idle, failure) &&
        (strstr(buffer_text(&all.errors), NO_MATCH) != NULL || read_json(&all.output, names) ||
         read_lines(program, &idle->output, &all.output, names, failure));
    run_listing(program, "^$", trace, &traced, &(struct failure){0});
    return ok;
}
