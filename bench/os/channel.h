// The socket between bench and a long-lived child. It carries bytes, and descriptors with them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { CHANNEL_DESCRIPTOR = 3 };

// These block until exactly `size` bytes have moved, and return false if the other side has gone.
// `descriptor` is -1 for none.
bool channel_send(int channel, const void *bytes, size_t size, int descriptor);
// `*descriptor` becomes the one that came with the bytes, or -1. With NULL, none is accepted.
bool channel_receive(int channel, void *bytes, size_t size, int *descriptor);

// One send(2), with its flags and its result.
ssize_t channel_send_some(int channel, const void *bytes, size_t size, int descriptor, int flags);
