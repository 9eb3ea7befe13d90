#include "bench/os/elf.h"
#include "bench/os/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static uint64_t digest_names(const char *path) {
    uint64_t sum = 1;
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder != NULL && (entry = readdir(folder)) != NULL;) {
        sum += XXH3_64bits(entry->d_name, strlen(entry->d_name));
    }
    return folder != NULL && closedir(folder) == 0 ? sum : 0;
}

static void blank_own_folder(char *bytes, size_t size, const char *own_folder) {
    char *end = bytes + size;
    size_t length = strlen(own_folder);
    for (char *at = bytes; (at = memmem(at, (size_t)(end - at), own_folder, length)) != NULL;) {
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
    size_t size = (size_t)facts.st_size;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    char *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, file, 0);
    if (file >= 0) {
        close(file);
    }
    if (bytes == MAP_FAILED) {
        return XXH3_64bits(path, strlen(path)); // like no other file
    }
    if (own_folder != NULL) {
        blank_own_folder(bytes, size, own_folder);
    }
    struct elf elf = {(const unsigned char *)bytes, size};
    uint64_t digest = size > 4 && memcmp(bytes, "\177ELF\2", 5) == 0 ? elf_digest(elf) : 0;
    struct elf_section names =
        digest != 0 ? elf_find(elf, ".dynstr") : (struct elf_section){.size = size};
    digest += XXH3_64bits(bytes + names.offset, names.size);
    munmap(bytes, size);
    return digest;
}
