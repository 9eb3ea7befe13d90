// The heights at which faulty_plugin.c misbehaves.
#pragma once

enum fault {
    FAULT_NONE = 1,
    FAULT_ABORT,
    FAULT_WRITE,
    FAULT_HANG,
    FAULT_HOARD,
    FAULT_EXIT,
    FAULT_STATUS,
    FAULT_CHATTER,
    FAULT_DEEP,
};
