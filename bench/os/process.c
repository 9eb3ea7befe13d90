#include "bench/os/process.h"

#include "bench/os/files.h"
#include "bench/os/keeper.h"
#include "bench/os/machine.h"
#include "bench/os/stop.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>
#include <xxhash.h>

// A runaway allocation gains some tens of megabytes between two looks. A command is watched more
// closely at first, so that the memory of a short pipeline is seen too.
static const double WATCH_SECONDS = 0.02, FIRST_WATCH_SECONDS = 0.004, OVERDUE_SECONDS = 0.2;

struct process {
    struct keeper_handle keeper;
    pid_t id;
    int links[LINK_COUNT];
    size_t output_limit;
    XXH3_state_t *digest; // of standard output, or NULL
    struct process_tree tree;
    const char *tmpdir;
    struct trace *trace;
    double tracing_seconds; // by which the deadline has been put off
    double deadline, last_watch, next_watch, watch_seconds;
    struct process_result result;
};

static void close_link(struct process *process, int link) {
    close(process->links[link]);
    process->links[link] = -1;
}

static void drop_middle(struct buffer *text, size_t kept) {
    static const char gap[] = "\n...\n";
    size_t start = kept / 4, end = kept - start;
    if (text->length > kept) {
        memmove(text->data + start, text->data + text->length - end, end);
        memcpy(text->data + start, gap, sizeof gap - 1);
        buffer_truncate(text, kept);
    }
}

// Reads once from the output or error pipe. False if there was nothing.
static bool collect(struct process *process, int link) {
    char bytes[65536];
    ssize_t count = process->links[link] < 0 ? 0 : read(process->links[link], bytes, sizeof bytes);
    if (count == 0) {
        close_link(process, link);
    } else if (count > 0 && link == LINK_ERRORS) {
        buffer_append(&process->result.errors, bytes, (size_t)count);
        drop_middle(&process->result.errors,
                    MAX(PROCESS_ERRORS_KEPT, process->digest ? process->output_limit : 0));
    } else if (count > 0) {
        size_t room =
            process->digest ? process->output_limit - process->result.output.length : SIZE_MAX;
        buffer_append(&process->result.output, bytes, MIN(room, (size_t)count));
        if (process->digest) {
            XXH3_64bits_update(process->digest, bytes, (size_t)count);
            process->result.output_bytes += (uint64_t)count;
        }
    }
    return count > 0;
}

static bool is_flooded(const struct process *process) {
    return process->result.output.length > process->output_limit;
}

// Has the keeper end whatever still runs, and takes its report. `reason` is the limit that was
// passed, or PROCESS_RUNNING for none.
static void conclude(struct process *process, enum process_end reason) {
    if (process->keeper.id == 0 || process_ended(process)) {
        return;
    }
    struct process_result *result = &process->result, end;
    shutdown(process->links[LINK_KEEPER], SHUT_WR);
    kill(process->keeper.id, SIGCONT);
    bool has_reported = channel_receive(process->links[LINK_KEEPER], &end, sizeof end, NULL);
    if (!has_reported) {
        // The keeper was killed, which took the program with it.
        end = (struct process_result){.end = PROCESS_SIGNALLED, .code = SIGKILL};
        if (process->id > 0) {
            kill(-process->id, SIGKILL);
        }
    }
    if (process->trace != NULL) {
        trace_receive(process->links[LINK_KEEPER], process->trace);
    }
    keeper_release(process->keeper, has_reported && process->trace == NULL);
    enum { MAX_READS = 64 }; // empties any pipe, even if a survivor keeps writing
    for (int link = LINK_OUTPUT; link <= LINK_ERRORS; link++) {
        for (int reads = 0; reads < MAX_READS && collect(process, link); reads++) {
        }
    }
    end.end = is_flooded(process) ? PROCESS_FLOODED : reason != PROCESS_RUNNING ? reason : end.end;
    end.limits = result->limits;
    end.peak_memory_bytes = MAX(result->peak_memory_bytes, end.peak_memory_bytes);
    end.output_digest = process->digest ? XXH3_64bits_digest(process->digest) : 0;
    end.output_bytes = result->output_bytes;
    end.output = result->output;
    end.errors = result->errors;
    *result = end;
    buffer_truncate(&result->output, process->output_limit);
}

static void set_limits(struct process *process, const struct process_limits *limits) {
    if (!process_ended(process)) {
        process->result.limits = limits ? *limits : (struct process_limits){0};
        double seconds = process->result.limits.seconds, now = clock_seconds();
        process->deadline = seconds > 0 ? now + seconds : INFINITY;
        process->watch_seconds = process->digest ? FIRST_WATCH_SECONDS : WATCH_SECONDS;
        process->next_watch =
            process->result.limits.memory_bytes ? now + process->watch_seconds : INFINITY;
    }
}

static bool is_over_memory(struct process *process, double now) {
    uint64_t *peak = &process->result.peak_memory_bytes;
    uint64_t resident = process_tree_resident(&process->tree, process->id, *peak);
    *peak = MAX(*peak, resident);
    process->last_watch = now;
    // The watch takes at most a twentieth of a CPU.
    process->watch_seconds = fmin(WATCH_SECONDS, 1.2 * process->watch_seconds);
    double rest = fmin(20 * (clock_seconds() - now), OVERDUE_SECONDS);
    process->next_watch = now + fmax(process->watch_seconds, rest);
    return resident > process->result.limits.memory_bytes;
}

// A stop costs the program about three times what it costs the keeper.
static void allow_for_tracing(struct process *process) {
    uint64_t keeper_ns =
        system_file_number(system_file_read("/proc/%d/schedstat", process->keeper.id).text, 0);
    double seconds = fmin(3e-9 * (double)keeper_ns, 10 * process->result.limits.seconds);
    process->deadline += seconds - process->tracing_seconds;
    process->tracing_seconds = seconds;
}

static enum process_end limit_passed(struct process *process) {
    if (is_flooded(process)) {
        return PROCESS_FLOODED;
    }
    double now = clock_seconds();
    if (now >= process->next_watch && is_over_memory(process, now)) {
        return PROCESS_OUT_OF_MEMORY;
    }
    if (now >= process->deadline && process->trace != NULL && process->trace->kind == TRACE_FILES) {
        allow_for_tracing(process);
    }
    return now >= process->deadline ? PROCESS_TIMED_OUT : PROCESS_RUNNING;
}

static void handle_events(struct process *process, const struct pollfd events[LINK_COUNT]) {
    for (int link = LINK_OUTPUT; link <= LINK_ERRORS; link++) {
        if (events[link].revents) {
            collect(process, link);
        }
    }
    if (process_ended(process) || events[LINK_CHANNEL].revents) {
        return;
    }
    enum process_end reason = events[LINK_KEEPER].revents ? PROCESS_RUNNING : limit_passed(process);
    if (events[LINK_KEEPER].revents || reason != PROCESS_RUNNING) {
        conclude(process, reason);
    }
}

// Waits until something happens to those that still run, or the first's channel is ready for
// `channel_events`, and handles it. If that fails, all are ended.
static bool poll_all(struct process *const *processes, size_t count, short channel_events,
                     struct failure *failure) {
    struct pollfd events[PROCESSES_AT_ONCE * LINK_COUNT + 1];
    double now = clock_seconds(), wakes = now + 3600;
    for (size_t i = 0; i < count; i++) {
        bool runs = !process_ended(processes[i]);
        for (size_t link = 0; link < LINK_COUNT; link++) {
            events[i * LINK_COUNT + link] =
                (struct pollfd){runs ? processes[i]->links[link] : -1, POLLIN, 0};
        }
        wakes = runs ? fmin(wakes, fmin(processes[i]->deadline, processes[i]->next_watch)) : wakes;
    }
    int milliseconds = (int)ceil(fmax(0, wakes - now) * 1000);
    events[LINK_CHANNEL].events = channel_events;
    events[count * LINK_COUNT] = (struct pollfd){stop_descriptor(), POLLIN, 0};
    bool ok = (poll(events, count * LINK_COUNT + 1, milliseconds) >= 0 || errno == EINTR ||
               fail_with_errno(failure, "cannot wait for a process")) &&
              stop_check(failure);
    for (size_t i = 0; i < count; i++) {
        if (ok) {
            handle_events(processes[i], &events[i * LINK_COUNT]);
        } else {
            conclude(processes[i], PROCESS_RUNNING);
        }
    }
    return ok;
}

// Sets `*started` even if it fails.
static bool start(const struct process_spec *spec, bool with_channel, struct process **started,
                  struct failure *failure) {
    struct process *process = *started = xcalloc(1, sizeof *process);
    *process = (struct process){.links = {-1, -1, -1, -1},
                                .output_limit = spec->output_limit,
                                .trace = spec->trace,
                                .last_watch = clock_seconds()};
    if (spec->digests_output) {
        process->digest = xcheck(XXH3_createState());
        XXH3_64bits_reset(process->digest);
    }
    if ((spec->private_tmpdir && !(process->tmpdir = folder_create_scratch(failure))) ||
        !launch_program(spec, process->tmpdir, with_channel, &process->keeper, process->links,
                        failure)) {
        return false;
    }
    process->tree.root = process->keeper.id;
    struct keeper_start program = {0};
    if (!channel_receive(process->links[LINK_KEEPER], &program, sizeof program, NULL)) {
        conclude(process, PROCESS_RUNNING);
        return fail_with(failure, OUTCOME_CANNOT, "cannot run %s: its keeper died", spec->argv[0]);
    }
    process->id = process->tree.oldest = program.id;
    errno = program.error;
    return program.error == 0 || fail_with_errno(failure, "cannot run %s", spec->argv[0]);
}

bool process_run(const struct process_spec *spec, const struct process_limits *limits,
                 struct process_result *result, struct failure *failure) {
    struct process *process;
    bool ran =
        start(spec, false, &process, failure) && process_finish_all(&process, limits, 1, failure);
    *result = process->result;
    process->result.output = process->result.errors = (struct buffer){0};
    process_free(process);
    // A limit holds even if the process ended before the watch could see it passed.
    if (result->end == PROCESS_EXITED && limits != NULL) {
        if (limits->memory_bytes && result->peak_memory_bytes > limits->memory_bytes) {
            result->end = PROCESS_OUT_OF_MEMORY;
        } else if (limits->seconds > 0 && result->wall_ns > limits->seconds * 1e9 && !spec->trace) {
            result->end = PROCESS_TIMED_OUT;
        }
    }
    return ran;
}

bool process_start(const struct process_spec *spec, struct process **process,
                   struct failure *failure) {
    if (!start(spec, true, process, failure)) {
        process_free(*process);
        *process = NULL;
        return false;
    }
    return true;
}

// Sends `out`, or else receives `in`.
static bool transfer(struct process *process, const char *out, char *in, size_t size,
                     int descriptor, const struct process_limits *limits, struct failure *failure) {
    set_limits(process, limits);
    for (size_t done = 0; done < size;) {
        bool waited =
            process_ended(process) || poll_all(&process, 1, out ? POLLOUT : POLLIN, failure);
        if (!waited || process_ended(process)) {
            return waited;
        }
        int channel = process->links[LINK_CHANNEL];
        ssize_t count =
            out ? channel_send_some(channel, out + done, size - done, done ? -1 : descriptor)
                : recv(channel, in + done, size - done, MSG_DONTWAIT);
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
            close_link(process, LINK_CHANNEL); // it has hung up; only its end is left to wait for
        }
    }
    return true;
}

bool process_send(struct process *process, const void *bytes, size_t size, int descriptor,
                  const struct process_limits *limits, struct failure *failure) {
    return transfer(process, bytes, NULL, size, descriptor, limits, failure);
}

bool process_receive(struct process *process, void *bytes, size_t size,
                     const struct process_limits *limits, struct failure *failure) {
    bool ok = transfer(process, NULL, bytes, size, -1, limits, failure);
    // A process that always replies before the watch is due must not grow unseen.
    double now = clock_seconds();
    if (!process_ended(process) && process->result.limits.memory_bytes &&
        now > process->last_watch + OVERDUE_SECONDS && is_over_memory(process, now)) {
        conclude(process, PROCESS_OUT_OF_MEMORY);
    }
    return ok;
}

bool process_finish_all(struct process *const *processes, const struct process_limits *limits,
                        size_t count, struct failure *failure) {
    for (size_t i = 0; i < count; i++) {
        close_link(processes[i], LINK_CHANNEL);
        set_limits(processes[i], limits ? &limits[i] : NULL);
    }
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        while (!process_ended(processes[i])) {
            ok &= poll_all(processes, count, 0, failure);
        }
        ok = ok && (!processes[i]->trace || trace_check_outputs(processes[i]->trace, failure));
    }
    return ok;
}

const struct process_result *process_ended(const struct process *process) {
    return process->result.end == PROCESS_RUNNING ? NULL : &process->result;
}

void process_free(struct process *process) {
    if (process == NULL) {
        return;
    }
    conclude(process, PROCESS_RUNNING);
    for (int link = 0; link < LINK_COUNT; link++) {
        close(process->links[link]);
    }
    folder_remove(process->tmpdir);
    free(process->tree.members);
    XXH3_freeState(process->digest);
    process_result_free(&process->result);
    free(process);
}
