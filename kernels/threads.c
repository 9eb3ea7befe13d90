#include "kernels/threads.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

// Ample for any kernel, and small enough to be had where address space is short.
enum { STACK_BYTES = 1 << 20 };

typedef struct {
    kr_stripe_job *job;
    void *shared;
    size_t count;
    atomic_size_t next;
} stripe_queue;

static void *take_stripes(void *argument) {
    stripe_queue *queue = argument;
    for (size_t stripe; (stripe = queue->next++) < queue->count;) {
        queue->job(queue->shared, stripe);
    }
    return NULL;
}

// Returns how many started. They block every signal, which belongs to the program's own threads.
static size_t start_threads(pthread_t *threads, size_t wanted, stripe_queue *queue) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return 0;
    }
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, before;
    sigfillset(&all);
    sigdelset(&all, SIGSEGV); // a fault in reading the input must still reach its handler
    sigdelset(&all, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    size_t started = 0;
    while (started < wanted &&
           pthread_create(&threads[started], &attributes, take_stripes, queue) == 0) {
        started++;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void kr_run_on_new_threads(kr_stripe_job *job, void *shared, size_t count) {
    stripe_queue queue = {job, shared, count, 0};
    // The threads use this stack frame, so the caller must not be cancelled while it waits.
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_t *threads = calloc(count, sizeof *threads);
    size_t started = threads == NULL ? 0 : start_threads(threads, count - 1, &queue);
    take_stripes(&queue);
    for (size_t i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
    }
    free(threads);
    pthread_setcancelstate(cancel_state, NULL);
}

void kr_run_stripes(const kr_context *context, kr_stripe_job *job, void *shared, size_t count) {
    if (context->run_stripes != NULL) {
        context->run_stripes(job, shared, count);
        return;
    }
#pragma omp parallel for num_threads((int)count)
    for (size_t stripe = 0; stripe < count; stripe++) {
        job(shared, stripe);
    }
}
