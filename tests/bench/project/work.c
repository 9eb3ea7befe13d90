// Someone's program: `work STEPS [MEGABYTES [THREADS]]`. A forked child of it does nothing.
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096 };

__attribute__((noinline)) static void *spin(void *steps) {
    for (volatile long step = *(long *)steps; step > 0; step--) {
    }
    return NULL;
}

static long argument(int argc, char **argv, int index) {
    return index < argc ? strtol(argv[index], NULL, 10) : 0;
}

int main(int argc, char **argv) {
    long steps = argument(argc, argv, 1), size = argument(argc, argv, 2) * 1000000;
    volatile char *memory = malloc((size_t)size + 1);
    for (long i = 0; memory != NULL && i < size; i += PAGE) {
        memory[i] = 1;
    }
    free((void *)memory);
    pthread_t thread;
    if (argument(argc, argv, 3) > 0 && pthread_create(&thread, NULL, spin, &steps) == 0) {
        cpu_set_t cpus;
        sched_getaffinity(0, sizeof cpus, &cpus);
        FILE *log = fopen("cpus", "a");
        return log == NULL || fprintf(log, "%d\n", CPU_COUNT(&cpus)) < 0 || fclose(log) != 0 ||
               pthread_join(thread, NULL) != 0;
    }
    spin(&steps);
    if (fork() == 0) {
        _exit(0);
    }
    return wait(NULL) < 0;
}
