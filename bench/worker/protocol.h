// What bench and a worker say to each other. The two may be builds that lie years apart, so the
// protocol only grows: nothing here is ever removed or changes its meaning. Both sides ignore
// fields that they do not know, and a new field must be one that can be left out.
//
// A worker is started as `bench --worker [plugin|peer|problem PATH]`, with a stream socket at
// descriptor 3, and exits when that closes. A message is a length of four bytes, little-endian,
// and then a JSON object of that length. A descriptor may come with a request's first byte.
//
// Every request has a "request", and gets one reply with a "status":
//
//   ok       done
//   unknown  no such request, problem, variant or instruction set
//   skipped  the kernel cannot run as asked: too little memory, or too few threads
//   crashed  the kernel returned an error
//   refused  the plugin or the peer does not load
//   error    the worker itself could not go on
//
// Any but ok has a "detail" for people, and a skipped one may have "out_of_memory". The oldest
// worker that bench talks to is that of commit 2f23ca1. The requests:
//
//   hello    version -> version, compiler, flags, build_type, commit, and variants, a list of
//            {problem, name, vector, threaded, isas, method, fastest, closed_form} (catalog.h).
//            With placements, it has its kernels at that many addresses.
//   load     problem, and the descriptor of a batch (problems/layout.h).
//   answers  variant, isa, threads, memory_limit, resident, and the descriptor of an answer sheet
//            -> wall_ns, cpu_ns, used_threads, memory_bytes, answer_hash. One pass, with memory
//            counted. With resident also resident_bytes, what it touched, after which times are
//            off.
//   sample   variant, isa, threads, passes, time_limit -> wall_ns, cpu_ns, wait_ns, used_threads,
//            answer_hash. The times are for one pass and the digest is of the last. If a pass takes
//            more than time_limit seconds, the worker may end by SIGALRM. A placement, from 0,
//            says at which of its addresses a built-in kernel runs.
//   count    variant, isa -> answer_hash. One pass on one thread, between calls of the exported
//            functions kr_count_begin and kr_count_end, which Valgrind watches for.
//   costs    variant, threads -> work, memory, largest (catalog.h); an infinite memory is left out.
//            With an answer sheet and a memory_limit, it marks the cases that suit a hunt with 1.
//
// For a user's problem (problems/buffer/), whose answers lie in a sheet as the batch spaces them:
//
//   hello    -> problem, the description of the problem that the module defines.
//   fill     step, time_limit, and the descriptor of a batch that is being built.
//   load     library, the shared object that defines the batch's problem.
//   answers  guarded, to run on one thread between guard pages.
//
// The variant "read-floor" only reads the batch, and is not listed. An answer_hash is 16 hex
// digits. An answer sheet is a file of 64-bit integers: an answer for each case, and then one plus
// the index of the case that is being solved, or 0 if that is not known.
#pragma once

#include "bench/formats/json_text.h"
#include "bench/problems/answers.h"

#define WORKER_ARGUMENT "--worker"
// A worker that dies in a problem's `matches` says this on standard error.
#define MATCHES_FAULT "the fault is in the problem's matches()"

enum { PROTOCOL_VERSION = 1, MESSAGE_PREFIX_SIZE = 4, MESSAGE_MAX_SIZE = 1 << 24 };

// Answers start out made of these bytes. No right answer is, so an unwritten one cannot pass.
enum { ANSWER_POISON = 0xA5 };

// Appends the prefix and the text. Takes the message.
void message_encode(json_t *message, struct buffer *frame);
// The length of the text that follows, or 0 if this is no message's prefix.
size_t message_length(const uint8_t prefix[MESSAGE_PREFIX_SIZE]);

// `absent` for a field that is missing or of another type.
double message_number(const json_t *message, const char *field, double absent);

// Where in a sheet the current case is kept.
static inline size_t sheet_progress(const struct batch *batch) {
    return answers_size(batch) / sizeof(uint64_t);
}

static inline size_t sheet_size(const struct batch *batch) {
    return answers_size(batch) + sizeof(uint64_t);
}

// The worker's side: `bench` started again, to run kernels for the process that started it.

// main asks this first, before it parses options or handles signals...
bool worker_is_wanted(int argc, char **argv);
// ...and if so returns this, the exit code.
int worker_serve(int argc, char **argv);
