#include "bench/os/trace.h"

#include "bench/os/files.h"
#include "bench/os/output_file.h"
#include "bench/os/process.h"

#include <stdlib.h>
#include <string.h>

unsigned trace_uses(const struct trace *trace, const char *path) {
    return (unsigned)json_integer_value(json_object_get(trace->files, path));
}

bool trace_next_file(const struct trace *trace, struct traced_file *file) {
    void *at = file->path == NULL
                   ? json_object_iter(trace->files)
                   : json_object_iter_next(trace->files, json_object_key_to_iter(file->path));
    *file = (struct traced_file){json_object_iter_key(at),
                                 (unsigned)json_integer_value(json_object_iter_value(at))};
    return at != NULL;
}

void trace_add(struct trace *trace, const char *path, unsigned uses) {
    unsigned known = trace_uses(trace, path);
    uses = known == 0 ? uses : known | (uses & ~(unsigned)(USE_ABSENT | USE_CONSULTED));
    trace->files = trace->files != NULL ? trace->files : xcheck(json_object());
    if (uses != known && json_object_set_new_nocheck(trace->files, path, json_integer(uses)) != 0) {
        die_out_of_memory();
    }
}

void trace_add_time(struct trace *trace, const char *stack, double ns) {
    trace->stacks = trace->stacks != NULL ? trace->stacks : xcheck(json_object());
    json_int_t sum = json_integer_value(json_object_get(trace->stacks, stack)) + (json_int_t)ns;
    json_object_set_new_nocheck(trace->stacks, stack, json_integer(sum));
}

void trace_free(struct trace *trace) {
    json_decref(trace->stacks);
    json_decref(trace->files);
    *trace = (struct trace){0};
}

// After the facts and a size come the files or the stacks: each a number, a blank, a text and a
// NUL.
void trace_send(int channel, const struct trace *trace) {
    AUTO(buffer) files = {0};
    const char *path;
    json_t *uses;
    json_object_foreach(trace->kind == TRACE_FILES ? trace->files : trace->stacks, path, uses) {
        buffer_printf(&files, "%lld ", json_integer_value(uses));
        buffer_append(&files, path, strlen(path) + 1);
    }
    descriptor_write(channel, &trace->facts, sizeof trace->facts);
    descriptor_write(channel, &files.length, sizeof files.length);
    descriptor_write(channel, files.data, files.length);
}

void trace_receive(int channel, struct trace *trace) {
    struct trace_facts facts;
    size_t size;
    if (!channel_receive(channel, &facts, sizeof facts, NULL) ||
        !channel_receive(channel, &size, sizeof size, NULL)) {
        return;
    }
    char *files = xcalloc(size + 1, 1);
    channel_receive(channel, files, size, NULL);
    for (const char *file = files; *file != '\0'; file += strlen(file) + 1) {
        if (trace->kind == TRACE_FILES) {
            trace_add(trace, strchr(file, ' ') + 1, (unsigned)strtoul(file, NULL, 10));
        } else {
            trace_add_time(trace, strchr(file, ' ') + 1, strtod(file, NULL));
        }
    }
    free(files);
    facts.is_partial |= trace->facts.is_partial;
    facts.is_void |= trace->facts.is_void;
    trace->facts = facts;
}

bool trace_check_outputs(const struct trace *trace, struct failure *failure) {
    for (struct traced_file file = {0}; trace_next_file(trace, &file);) {
        if (use_is_input(file.uses) && file.uses & USE_READ &&
            !output_refuse_input(file.path, failure)) {
            return false;
        }
    }
    return true;
}
