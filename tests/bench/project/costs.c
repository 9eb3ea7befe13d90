// Someone's program, which spends 0.1 s in each way that a letter of its argument names, beside an
// idle thread. It fails if a sleep or a write is cut short.
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <time.h>
#include <unistd.h>

static sem_t never;
static char block[1 << 22];

__attribute__((noinline)) static void *idle(void *unused) {
    sem_wait(&never);
    return unused;
}

__attribute__((noinline)) static bool compute(long steps) {
    for (volatile long step = steps; step > 0; step--) {
    }
    return true;
}

__attribute__((noinline)) static bool clear(int value) {
    memset(block, value, sizeof block);
    return *(volatile char *)block == value;
}

__attribute__((noinline)) static bool emit(int file) {
    return pwrite(file, block, 1 << 20, 0) > 0;
}

__attribute__((noinline)) static bool nap(void) {
    return usleep(100000) == 0;
}

__attribute__((noinline)) static bool await_event(void) {
    struct epoll_event event;
    return epoll_wait(epoll_create1(0), &event, 1, 100) == 0;
}

static bool spend(char way) {
    if (way == 'w') {
        return write(STDOUT_FILENO, block, sizeof block) == sizeof block;
    }
    if (way == 'n' || way == 'a') {
        return way == 'n' ? nap() : await_event();
    }
    bool ok = true;
    int file = open("emitted", O_WRONLY | O_CREAT, 0600);
    for (clock_t end = clock() + CLOCKS_PER_SEC / 10; ok && clock() < end;) {
        for (int i = 0; i < 10; i++) {
            ok &= way == 'c' ? compute(500000) : way == 'm' ? clear(i) : emit(file);
        }
    }
    return ok;
}

int main(int argc, char **argv) {
    pthread_t thread;
    bool ok = sem_init(&never, 0, 0) == 0 && pthread_create(&thread, NULL, idle, NULL) == 0;
    for (const char *way = argv[argc - 1]; ok && *way != '\0'; way++) {
        ok = spend(*way);
    }
    return !ok;
}
