// Files that lie inside the executable, so that a copy of bench works wherever it is put.
#pragma once

#include <stddef.h>

struct embedded {
    const char *bytes;
    size_t size;
};

// Assembly text that adds a `struct embedded` with the file's bytes to the present section.
#define EMBED(path)                                                                                \
    ".dc.a 1f, 2f - 1f\n.pushsection .rodata\n1: .incbin \"" path "\"\n2:\n.popsection\n"
// Defines `name`, of one or more such entries.
#define DEFINE_EMBEDDED(name, entries)                                                             \
    __asm__(".pushsection .data\n.balign 8\n.globl " #name "\n" #name ":\n" entries ".popsection")
