// A thread does the saving, since the main one may wait minutes for a contestant.
#include "bench/cli/output/outputs.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

// Recursive, since memory may run out, and exit be called, while the text grows.
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct autosave {
    struct output_file *file;
    struct buffer text;
    size_t saved_length;
    struct failure failure;
    bool has_thread;
    pthread_t thread;
    sem_t finished;
} saver;

static void save(void) {
    pthread_mutex_lock(&lock);
    if (saver.text.length > saver.saved_length &&
        output_write(saver.file, saver.text.data, saver.text.length, &saver.failure) &&
        output_commit(saver.file, &saver.failure)) {
        saver.saved_length = saver.text.length;
    }
    pthread_mutex_unlock(&lock);
}

static void *save_every_second(void *unused) {
    for (;; save()) {
        struct timespec due;
        clock_gettime(CLOCK_MONOTONIC, &due);
        due.tv_sec++;
        if (sem_clockwait(&saver.finished, CLOCK_MONOTONIC, &due) == 0) {
            return unused;
        }
    }
}

// The thread takes no signal: those must interrupt what the main one waits for.
static bool start_thread(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = atexit(save) == 0 && sem_init(&saver.finished, 0, 0) == 0 &&
                   pthread_create(&saver.thread, NULL, save_every_second, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

bool autosave_add(struct output_file *file, const struct buffer *more, struct failure *failure) {
    pthread_mutex_lock(&lock);
    buffer_append(&saver.text, more->data, more->length);
    bool is_first = saver.file == NULL;
    saver.file = file;
    saver.has_thread |= is_first && start_thread();
    if (is_first || !saver.has_thread) {
        save();
    }
    bool ok = saver.failure.outcome == OUTCOME_DONE ||
              fail_with(failure, saver.failure.outcome, "%s", saver.failure.message);
    pthread_mutex_unlock(&lock);
    return ok;
}

void autosave_finish(void) {
    if (saver.has_thread) {
        sem_post(&saver.finished);
        pthread_join(saver.thread, NULL);
    }
    save();
    buffer_free(&saver.text);
    saver = (struct autosave){0};
}
