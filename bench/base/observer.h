#pragma once

#include <stddef.h>

// Receives the progress and notes of long work. Any function may be NULL.
struct observer {
    void *state;
    void (*progress)(void *state, double share_done, const char *activity);
    void (*note)(void *state, const char *message);
};

// Takes a NULL observer, and says nothing for an empty message.
static inline void observer_note(const struct observer *observer, const char *message) {
    if (observer != NULL && observer->note != NULL && message[0] != '\0') {
        observer->note(observer->state, message);
    }
}

// Takes a NULL observer.
static inline void observer_progress(const struct observer *observer, double share_done,
                                     const char *activity) {
    if (observer != NULL && observer->progress != NULL) {
        observer->progress(observer->state, share_done, activity);
    }
}
