// The socket between bench and a long-lived child. It carries bytes, and descriptors with them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { CHANNEL_DESCRIPTOR = 3 };

// Blocks until `size` bytes have come, and returns false if the other side has gone.
// `*descriptor` starts as -1, and gets one that comes with the bytes. With NULL, none is accepted.
bool channel_receive(int channel, void *bytes, size_t size, int *descriptor);

// One send(2) that does not block. `descriptor` is -1 for none.
ssize_t channel_send_some(int channel, const void *bytes, size_t size, int descriptor);
