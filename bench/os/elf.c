#include "bench/os/elf.h"

#include "bench/os/files.h"

#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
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

static struct elf map_file(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    off_t size = lseek(descriptor, 0, SEEK_END);
    void *bytes = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE,
                       descriptor, 0);
    close(descriptor);
    return bytes != MAP_FAILED ? (struct elf){bytes, (size_t)size} : (struct elf){0};
}

static bool is_elf(struct elf file) {
    return memcmp(header_of(file).e_ident, ELFMAG "\2", SELFMAG + 1) == 0;
}

struct elf elf_open(const char *path) {
    struct elf elf = map_file(path);
    if (!is_elf(elf)) {
        elf_free(&elf);
    }
    return elf;
}

void elf_free(struct elf *elf) {
    if (elf->bytes != NULL) {
        munmap(elf->bytes, elf->size);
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

static uint64_t digest_names(const char *path) {
    uint64_t sum = 1;
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder != NULL && (entry = readdir(folder)) != NULL;) {
        sum += XXH3_64bits(entry->d_name, strlen(entry->d_name));
    }
    return folder != NULL && closedir(folder) == 0 ? sum : 0;
}

static void blank_own_folder(struct elf file, const char *own_folder) {
    unsigned char *at = file.bytes, *end = at + file.size;
    size_t length = strlen(own_folder);
    while ((at = memmem(at, (size_t)(end - at), own_folder, length)) != NULL) {
        memset(at, 0, length);
    }
}

uint64_t file_digest(const char *path, const char *own_folder) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return 0;
    }
    if (!S_ISREG(facts.st_mode) || facts.st_size == 0) {
        return S_ISDIR(facts.st_mode) ? digest_names(path) : 1;
    }
    struct elf file = map_file(path);
    if (file.bytes == NULL) {
        return XXH3_64bits(path, strlen(path)); // like no other file
    }
    if (own_folder != NULL) {
        blank_own_folder(file, own_folder);
    }
    uint64_t digest = is_elf(file) ? elf_digest(file) : 0;
    struct elf_section names =
        digest != 0 ? elf_find(file, ".dynstr") : (struct elf_section){.size = file.size};
    digest += XXH3_64bits(file.bytes + names.offset, names.size);
    elf_free(&file);
    return digest;
}
