// Someone's program, which spends 0.1 s in each way that a letter of its argument names, beside an
// idle thread. It fails if a sleep or a transfer is cut short.
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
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

// The block, with its start last.
static const struct iovec parts[] = {{block + (1 << 20), 3 << 20}, {block, 0}, {block, 1 << 20}};

static bool send_to_slow_reader(void) {
    int ends[2], status = 1;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return false;
    }
    if (fork() == 0) {
        usleep(20000);
        _exit(recv(ends[0], block, sizeof block, MSG_WAITALL) != sizeof block);
    }
    close(ends[0]);
    struct msghdr message = {.msg_iov = (struct iovec *)parts, .msg_iovlen = 3};
    return sendmsg(ends[1], &message, 0) == sizeof block && wait(&status) > 0 && status == 0;
}

static bool read_devices(void) {
    int file = open("/dev/urandom", O_RDONLY);
    return read(file, block, sizeof block) == sizeof block &&
           getrandom(block, sizeof block, 0) == sizeof block;
}

static bool spend(char way) {
    if (way == 'v') {
        memset(memset(block, 'a', sizeof block), 'b', 1 << 20);
        return writev(STDOUT_FILENO, parts, 3) == sizeof block;
    }
    if (way == 's' || way == 'r') {
        return way == 's' ? send_to_slow_reader() : read_devices();
    }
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
