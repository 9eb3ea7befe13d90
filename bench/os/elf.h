// What an executable or a shared library holds. Any file may be given.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A mapped file. Changes to its bytes stay private.
struct elf {
    unsigned char *bytes; // NULL unless it is a 64-bit ELF file
    size_t size;
};

struct elf_section {
    const char *name; // NULL if there is no such section
    uint64_t address, offset, size;
};

struct elf elf_open(const char *path);
void elf_free(struct elf *elf);
struct elf_section elf_find(struct elf elf, const char *name);
// Where its code starts and ends, as one number. The start of the file is enough for that.
uint64_t elf_outline(struct elf elf);
// Of all but what `strip` removes and the paths that an installer edits; 0 if the file has
// something appended or is not whole.
uint64_t elf_digest(struct elf elf);
