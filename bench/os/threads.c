#include "bench/os/machine.h"

#include "bench/os/files.h"

#include <ctype.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The bytes that OMP_STACKSIZE asks for, or 0. A bare number is in KiB.
static size_t asked_stack_size(void) {
    const char *setting = getenv("OMP_STACKSIZE");
    setting = setting != NULL ? setting : getenv("GOMP_STACKSIZE");
    if (setting == NULL) {
        return 0;
    }
    char *suffix;
    size_t size = strtoul(setting, &suffix, 10);
    suffix += strspn(suffix, " \t");
    static const char units[] = "BKMG";
    const char *unit = strchr(units, *suffix == '\0' ? 'K' : toupper((unsigned char)*suffix));
    int shift = unit == NULL ? 0 : 10 * (int)(unit - units);
    return unit == NULL || size > SIZE_MAX >> shift ? 0 : size << shift;
}

static void *await_unlock(void *mutex) {
    pthread_mutex_lock(mutex);
    pthread_mutex_unlock(mutex);
    return NULL;
}

int threads_available(int wanted) {
    pthread_t *others = xcalloc((size_t)(wanted > 1 ? wanted : 1), sizeof *others);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    // A size that is refused, as 0 is, leaves the default, here as in OpenMP.
    pthread_attr_setstacksize(&attributes, asked_stack_size());
    // The mutex keeps them all alive at once, as a team is.
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    int started = 0;
    while (started < wanted - 1 &&
           pthread_create(&others[started], &attributes, await_unlock, &mutex) == 0) {
        started++;
    }
    pthread_mutex_unlock(&mutex);
    for (int i = 0; i < started; i++) {
        pthread_join(others[i], NULL);
    }
    pthread_attr_destroy(&attributes);
    free(others);
    return started + 1;
}

static bool is_guarded;

static void correct_exit_status(int status, void *unused) {
    (void)unused;
    if (is_guarded) {
        if (status != OUTCOME_CANNOT) { // which is die_out_of_memory's, with a message of its own
            fputs("bench: OpenMP ran out of threads or memory; raise the limits (ulimit -u and "
                  "-v), or set OMP_NUM_THREADS=1\n",
                  stderr);
        }
        folder_remove_all_scratch();
        _exit(OUTCOME_CANNOT);
    }
}

void threads_guard(int threads) {
    omp_set_num_threads(threads);
    is_guarded = on_exit(correct_exit_status, NULL) == 0;
}

void threads_release(void) {
    is_guarded = false;
}

// A killed process with this id may have left the file empty, which would crash LLVM's OpenMP.
__attribute__((constructor)) static void remove_openmp_file(void) {
    unlink(path_format("/dev/shm/__KMP_REGISTERED_LIB_%d_%d", (int)getpid(), (int)getuid()).text);
}

void threads_unregister(void) {
    (void)omp_get_dynamic(); // any call makes the file
    remove_openmp_file();
}
