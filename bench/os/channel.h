// The socket between bench and a long-lived child. It carries bytes, and descriptors with them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { CHANNEL_DESCRIPTOR = 3 };

// These block until exactly `size` bytes have moved, and return false if the other side has gone.
bool channel_send(int channel, const void *bytes, size_t size);
// `*descriptor` starts as -1, and gets one that comes with the bytes. With NULL, none is accepted.
bool channel_receive(int channel, void *bytes, size_t size, int *descriptor);

// One send(2) that does not block. `descriptor` is -1 for none.
ssize_t channel_send_some(int channel, const void *bytes, size_t size, int descriptor);
