#include "bench/project/placements.h"

#include "bench/base/embed.h"
#include "bench/os/elf.h"
#include "bench/os/files.h"
#include "bench/os/machine.h"
#include "bench/os/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

DEFINE_EMBEDDED(linker_script, EMBED(LINKER_SCRIPT));
extern const struct embedded linker_script;

// A link that takes longer is made for only one round of placements.
static const double SLOW_LINK_SECONDS = 0.5;

// Without these notes, one more object would make the stack executable, and turn off the
// protection of branches, with another layout of the code.
#ifdef __aarch64__
#define BRANCH_PROTECTION "0xc0000000"
#else
#define BRANCH_PROTECTION "0xc0000002"
#endif
static const char NOTES[] = ".section .note.GNU-stack, \"\", %progbits\n"
                            ".section .note.gnu.property, \"a\", %note\n.balign 8\n"
                            ".long 4, 16, 5, 0x554e47, " BRANCH_PROTECTION ", 4, 3, 0\n";
static const char MARK[] = "\xcc\xcc\xcc\xcc\xcc\xcc\xcc\xcc"; // the padding's bytes

// Another bench may be running the script, so it is replaced in one step.
static bool install_linker(const char *linkers, const char *name, struct failure *failure) {
    struct path path = path_format("%s/%s", linkers, name),
                fresh = path_format("%s.XXXXXX", path.text);
    int file = mkostemp(fresh.text, O_CLOEXEC);
    bool ok = file >= 0 && descriptor_write(file, linker_script.bytes, linker_script.size) &&
              fchmod(file, S_IRWXU) == 0;
    return (close(file) == 0 && ok && rename(fresh.text, path.text) == 0) ||
           fail_with_errno(failure, "cannot write %s", path.text);
}

bool placements_record(struct placements *placements, const char *folder, const char *linkers,
                       struct buffer *script, struct failure *failure) {
    static const char *const names[] = {"ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold"};
    placements->folder = arena_text(&placements->texts, folder);
    bool ok = folder_create(folder, failure) && folder_create(linkers, failure);
    for (size_t i = 0; ok && i < COUNT_OF(names); i++) {
        ok = install_linker(linkers, names[i], failure);
    }
    escape_command(
        script,
        "export KERNELRACE_LINKS=%s COMPILER_PATH=%s\"${COMPILER_PATH:+:$COMPILER_PATH}\"; ",
        folder, linkers);
    return ok;
}

void placements_add(struct placements *placements, const char *path) {
    for (size_t i = 0; i < placements->file_count; i++) {
        if (strcmp(placements->files[i].path, path) == 0) {
            return;
        }
    }
    placements->files = array_grow(placements->files, &placements->capacity,
                                   placements->file_count + 1, sizeof *placements->files);
    placements->files[placements->file_count++] =
        (struct built_file){arena_text(&placements->texts, path), false};
}

static struct path placed_path(const struct placements *placements, size_t file, size_t placement) {
    return path_format("%s/placed-%zu-%zu", placements->folder, file, placement);
}

// Appends a script that makes the recorded link again. Its arguments are the padding's object or
// "", the output, and the padding's source. A kept file stands in for one that is gone or was
// replaced.
static void write_link(const char *record, struct buffer *script) {
    AUTO(buffer) words = {0};
    file_read(path_format("%s/words", record).text, UINT32_MAX, &words, &(struct failure){0});
    buffer_puts(script, "printf '%s' \"$3\" | as -o padding.o; set -- \"$@\" \"$TMPDIR\"\n"
                        ". ./environment; TMPDIR=$4; unset MAKEFLAGS; cd ");
    char *rest = words.data;
    for (size_t number = 0; rest != NULL && *rest != '\0'; number++) {
        char *word = strsep(&rest, "\n"), *equals = strrchr(word, '=');
        char *name = equals != NULL ? equals + 1 : word;
        struct path named = path_format("%s/%s", name[0] == '/' ? "" : words.data, name);
        struct path kept = path_format("%s/%zu", record, number);
        struct stat now, then;
        bool stands_in = stat(kept.text, &then) == 0 &&
                         (stat(named.text, &now) != 0 || now.st_ino != then.st_ino);
        char *used = xasprintf("%.*s%s", (int)(name - word), word, stands_in ? kept.text : name);
        escape_shell(script, used);
        buffer_puts(script, number == 0 ? "; exec " : number == 1 ? " ${1:+\"$1\"} " : " ");
        free(used);
    }
    // The last -o wins, and -S saves copying debug information.
    buffer_puts(script, "-S -o \"$2\"\n");
}

// A link that fails leaves no output.
static bool link_again(const char *record, const char *script, size_t placement, const char *output,
                       struct failure *failure) {
    struct path padding = path_format("%s/padding.o", record);
    struct phrase text =
        phrase_of("%s%zu, 1, 0xcc\n%s", PADDING_TEXT, PADDING_BYTES(placement), NOTES);
    const struct process_spec spec = {
        .argv = WORDS("/bin/sh", "-s", placement > 0 ? padding.text : "", output, text.text),
        .input = script, // which may be too long for an argument
        .input_size = strlen(script),
        .folder = record,
        .private_tmpdir = true};
    AUTO(process_result) result = {0};
    bool ok = process_run(&spec, NULL, &result, failure);
    if (!process_succeeded(&result)) {
        unlink(output);
    }
    return ok;
}

// Whether the code has moved. If so, the file gets what has happened to the built one since its
// link: an installer's edit of the library path, and its mode and date.
static bool finish_placed(const char *path, const char *built_path, struct elf built) {
    AUTO(elf) placed = elf_open(path);
    struct elf_section code = elf_find(placed, ".text"), names = elf_find(placed, ".dynstr");
    struct elf_section edited = elf_find(built, ".dynstr");
    int file = open(path, O_WRONLY | O_CLOEXEC);
    struct stat facts;
    bool ok = code.size > strlen(MARK) &&
              memcmp(placed.bytes + code.offset, MARK, strlen(MARK)) == 0 &&
              names.size == edited.size && lseek(file, (off_t)names.offset, SEEK_SET) >= 0 &&
              descriptor_write(file, built.bytes + edited.offset, edited.size) &&
              stat(built_path, &facts) == 0 && fchmod(file, facts.st_mode) == 0 &&
              futimens(file, (struct timespec[]){facts.st_atim, facts.st_mtim}) == 0;
    return close(file) == 0 && ok;
}

// The file is moved if the record, without padding, gives that very program, and with it moves it.
static bool try_record(struct placements *placements, size_t index, struct elf built,
                       const char *record, struct failure *failure) {
    struct built_file *file = &placements->files[index];
    AUTO(buffer) line = {0};
    write_link(record, &line);
    struct path path = placed_path(placements, index, 0);
    double started = clock_seconds();
    bool ok = link_again(record, line.data, 0, path.text, failure);
    size_t count =
        MIN(placements->count > 0 ? placements->count : placements->wanted,
            clock_seconds() - started > SLOW_LINK_SECONDS ? ROUND_PLACEMENTS : PLACEMENTS);
    AUTO(elf) again = elf_open(path.text);
    uint64_t digest = elf_digest(again);
    unlink(path.text);
    bool is_moved = digest != 0 && digest == elf_digest(built);
    for (size_t placement = 1; ok && is_moved && placement < count; placement++) {
        struct path placed = placed_path(placements, index, placement);
        ok = link_again(record, line.data, placement, placed.text, failure);
        is_moved = finish_placed(placed.text, file->path, built);
    }
    file->is_moved = ok && is_moved && link(file->path, path.text) == 0;
    placements->count = file->is_moved ? count : placements->count;
    return ok;
}

// The file may have been stripped, copied or installed, so its record is found by its code.
static bool move_file(struct placements *placements, size_t index, struct failure *failure) {
    const struct built_file *file = &placements->files[index];
    AUTO(elf) built = elf_open(file->path);
    AUTO(file_list) starts = {0}; // of each link's output
    bool ok = true,
         has_records = built.bytes != NULL && file_list_find("", placements->folder, "start",
                                                             &starts, &(struct failure){0});
    for (size_t i = 0; ok && has_records && !file->is_moved && i < starts.count; i++) {
        AUTO(elf) start = elf_open(starts.paths[i]);
        ok = elf_outline(start) != elf_outline(built) ||
             try_record(placements, index, built, path_parent(starts.paths[i]).text, failure);
    }
    placements->is_partial |= built.bytes != NULL && !file->is_moved;
    return ok;
}

bool placements_link(struct placements *placements, struct failure *failure) {
    bool ok = true;
    for (; ok && placements->linked < placements->file_count; placements->linked++) {
        ok = move_file(placements, placements->linked, failure);
    }
    return ok;
}

bool placements_switch(struct placements *placements, size_t placement, struct failure *failure) {
    bool ok = true;
    for (size_t i = 0; ok && placement != placements->current && i < placements->linked; i++) {
        const char *path = placements->files[i].path;
        struct path placed = placed_path(placements, i, placement);
        ok = !placements->files[i].is_moved || (remove(path), link(placed.text, path) == 0) ||
             fail_with_errno(failure, "cannot put another placement of the code at %s", path);
    }
    placements->current = placement;
    return ok;
}

void placements_free(struct placements *placements) {
    free(placements->files);
    arena_free(&placements->texts);
    *placements = (struct placements){0};
}
