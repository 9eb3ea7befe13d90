#include "bench/os/elf.h"

#include "bench/base/memory.h"

#include <elf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>
#include <xxhash.h>

static bool holds(struct elf elf, uint64_t offset, uint64_t size) {
    return elf.bytes != NULL && offset <= elf.size && size <= elf.size - offset;
}

// Copies an entry of a table. One that lies outside the file is all zeros.
static void read_entry(struct elf elf, uint64_t table, size_t index, void *entry, size_t size) {
    memset(entry, 0, size);
    if (holds(elf, table, (index + 1) * size)) {
        memcpy(entry, elf.bytes + table + index * size, size);
    }
}

static Elf64_Ehdr header_of(struct elf elf) {
    Elf64_Ehdr header;
    read_entry(elf, 0, 0, &header, sizeof header);
    return header;
}

struct elf elf_open(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    size_t size = (size_t)MAX(0, lseek(descriptor, 0, SEEK_END));
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    struct elf elf = {bytes != MAP_FAILED ? bytes : NULL, size};
    if (memcmp(header_of(elf).e_ident, ELFMAG "\2", SELFMAG + 1) != 0) {
        elf_close(&elf);
    }
    return elf;
}

void elf_close(struct elf *elf) {
    if (elf->bytes != NULL) {
        munmap((void *)elf->bytes, elf->size);
    }
    *elf = (struct elf){0};
}

static struct elf_section section_at(struct elf elf, size_t index) {
    Elf64_Ehdr header = header_of(elf);
    Elf64_Shdr names, entry;
    read_entry(elf, header.e_shoff, header.e_shstrndx, &names, sizeof names);
    read_entry(elf, header.e_shoff, index, &entry, sizeof entry);
    uint64_t name = names.sh_offset + entry.sh_name;
    uint64_t size = entry.sh_type != SHT_NOBITS ? entry.sh_size : 0;
    if (!holds(elf, name, 1) || memchr(elf.bytes + name, '\0', elf.size - name) == NULL ||
        (size > 0 && !holds(elf, entry.sh_offset, size))) {
        return (struct elf_section){0};
    }
    return (struct elf_section){(const char *)elf.bytes + name, entry.sh_addr,
                                size > 0 ? entry.sh_offset : 0, size};
}

struct elf_section elf_find(struct elf elf, const char *name) {
    for (size_t i = 1; i < header_of(elf).e_shnum; i++) {
        struct elf_section section = section_at(elf, i);
        if (section.name != NULL && strcmp(section.name, name) == 0) {
            return section;
        }
    }
    return (struct elf_section){0};
}

uint64_t elf_outline(struct elf elf) {
    Elf64_Ehdr header = header_of(elf);
    uint64_t outline = header.e_entry;
    for (size_t i = 0; i < header.e_phnum; i++) {
        Elf64_Phdr segment;
        read_entry(elf, header.e_phoff, i, &segment, sizeof segment);
        outline += (segment.p_flags & PF_X) != 0 ? (segment.p_vaddr + segment.p_memsz) << 32 : 0;
    }
    return outline;
}

uint64_t elf_digest(struct elf elf) {
    static const char *const incidental[] = {".*debug*",    ".gdb_index", ".symtab",
                                             ".*strtab",    ".comment",   ".note*",
                                             ".gnu.build*", ".dynstr",    ".dynamic"};
    Elf64_Ehdr header = header_of(elf);
    uint64_t digest = 0, end = header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr);
    for (size_t i = 1; i < header.e_shnum; i++) {
        struct elf_section section = section_at(elf, i);
        if (section.name == NULL) {
            return 0;
        }
        bool counts = true;
        for (size_t pattern = 0; pattern < COUNT_OF(incidental); pattern++) {
            counts &= fnmatch(incidental[pattern], section.name, 0) != 0;
        }
        digest +=
            counts ? XXH3_64bits_withSeed(elf.bytes + section.offset, section.size, section.address)
                   : 0;
        end = MAX(end, section.offset + section.size);
    }
    return end == elf.size ? digest : 0;
}
