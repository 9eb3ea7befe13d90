// Call stacks of stopped threads, from the tables that exceptions use and from symbols.
#include "bench/os/keeper.h"

#include "bench/os/files.h"

#include <dlfcn.h>
#include <elfutils/libdwfl.h>
#include <search.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FRAMES = 128, WORKER_DESCRIPTORS = 64 };

// Linking libdw would double the time in which bench and each of its workers start.
// clang-format off
#define DWFL_FUNCTIONS(X) X(addrmodule) X(begin) X(build_id_find_debuginfo) X(end) X(frame_pc) \
    X(getthread_frames) X(linux_proc_attach) X(linux_proc_find_elf) X(linux_proc_report) \
    X(module_getsym_info) X(module_getsymtab) X(module_info) X(report_end)
// clang-format on
#define DECLARE(name) __typeof__(dwfl_##name) *(name);
#define FIND(name) *(void **)&dwfl.name = dlsym(library, "dwfl_" #name);
static struct { DWFL_FUNCTIONS(DECLARE) } dwfl;

bool stack_load_library(void) {
    void *library = dlopen("libdw.so.1", RTLD_LAZY);
    if (library != NULL) {
        DWFL_FUNCTIONS(FIND)
    }
    return library != NULL;
}

struct frames {
    Dwarf_Addr addresses[MOST_FRAMES];
    size_t count;
};

struct symbol {
    Dwarf_Addr start, end; // within its file
    const char *name;
};

// A file's functions in a search tree, since libdw would look at all of them for every address.
struct symbols {
    const char *path;
    void *tree;
    struct symbols *next;
};

// Two that overlap are equal.
static int by_address(const void *first, const void *second) {
    const struct symbol *a = first, *b = second;
    return (a->start >= b->end) - (a->end <= b->start);
}

static const struct symbols *symbols_of(Dwfl_Module *module, const char *path, Dwarf_Addr start) {
    static struct symbols *known;
    static struct arena *arena;
    for (const struct symbols *file = known; file != NULL; file = file->next) {
        if (strcmp(file->path, path) == 0) {
            return file;
        }
    }
    struct symbols *file = arena_allocate(&arena, 1, sizeof *file);
    *file = (struct symbols){arena_text(&arena, path), NULL, known};
    for (int i = dwfl.module_getsymtab(module) - 1; i >= 0; i--) {
        GElf_Sym entry;
        GElf_Addr at;
        const char *name = dwfl.module_getsym_info(module, i, &entry, &at, NULL, NULL, NULL);
        if (name != NULL && GELF_ST_TYPE(entry.st_info) == STT_FUNC && entry.st_size > 0) {
            struct symbol *new = arena_allocate(&arena, 1, sizeof *new);
            *new =
                (struct symbol){at - start, at - start + entry.st_size, arena_text(&arena, name)};
            struct symbol *kept = *(struct symbol **)xcheck(tsearch(new, &file->tree, by_address));
            // Of a function's names, the shortest is the plainest: "write", not "__libc_write".
            kept->name = strlen(name) < strlen(kept->name) ? new->name : kept->name;
        }
    }
    return known = file;
}

// Returns whether the address lies in a file that the unwinder knows. The user's own files may
// have other names on the other side.
static bool write_frame(Dwfl *unwinder, Dwarf_Addr address, const char *program,
                        struct buffer *stack) {
    Dwfl_Module *module = dwfl.addrmodule(unwinder, address);
    Dwarf_Addr start = 0, end = 0;
    const char *path = dwfl.module_info(module, NULL, &start, &end, NULL, NULL, NULL, NULL);
    path = address < end ? path : NULL;
    const struct symbol wanted = {address - start, address - start + 1, NULL};
    struct symbol **found =
        path ? tfind(&wanted, &symbols_of(module, path, start)->tree, by_address) : NULL;
    const char *name = found != NULL ? (*found)->name : NULL;
    bool is_systems = path != NULL && path_is_systems(path);
    bool is_library = is_systems ? strcmp(path, program) != 0 : path != NULL && path[0] == '[';
    buffer_printf(stack, "%c%s%s%s\n", is_library ? FRAME_LIBRARY : FRAME_OWN,
                  name != NULL ? name : NO_SYMBOL, name == NULL && is_systems ? " in " : "",
                  name == NULL && is_systems ? basename(path) : "");
    return path != NULL;
}

static int add_frame(Dwfl_Frame *frame, void *state) {
    struct frames *frames = state;
    Dwarf_Addr address;
    bool is_exact; // and not a return address, which may lie past the end of its function
    if (frames->count == MOST_FRAMES || !dwfl.frame_pc(frame, &address, &is_exact)) {
        return DWARF_CB_ABORT;
    }
    frames->addresses[frames->count++] = address - !is_exact;
    return DWARF_CB_OK;
}

static pid_t unwound; // the thread whose files are being looked for

// A worker's modules are files in memory, which it keeps open.
static int find_file(Dwfl_Module *module, void **state, const char *name, Dwarf_Addr start,
                     char **path, Elf **file) {
    for (int i = 0; strncmp(name, "/memfd:", strlen("/memfd:")) == 0 && i < WORKER_DESCRIPTORS;
         i++) {
        struct path link = path_format("/proc/%d/fd/%d", unwound, i);
        if (strcmp(path_of_link(link.text).text, name) == 0) {
            return dwfl.linux_proc_find_elf(module, state, link.text, start, path, file);
        }
    }
    return dwfl.linux_proc_find_elf(module, state, name, start, path, file);
}

// Returns whether it knew every file.
static bool unwind(struct Dwfl **unwinder, pid_t thread, struct buffer *stack) {
    // The standard search for debug information would also ask servers.
    static Dwfl_Callbacks callbacks = {.find_elf = find_file};
    callbacks.find_debuginfo = dwfl.build_id_find_debuginfo;
    unwound = thread;
    if (*unwinder == NULL) {
        *unwinder = xcheck(dwfl.begin(&callbacks));
        dwfl.linux_proc_report(*unwinder, thread);
        dwfl.report_end(*unwinder, NULL, NULL);
        dwfl.linux_proc_attach(*unwinder, thread, true);
    }
    struct frames frames = {0};
    dwfl.getthread_frames(*unwinder, thread, add_frame, &frames);
    struct path program = path_of_link(path_format("/proc/%d/exe", thread).text);
    bool is_known = frames.count > 0;
    buffer_truncate(stack, 0);
    while (frames.count > 0) {
        is_known &= write_frame(*unwinder, frames.addresses[--frames.count], program.text, stack);
    }
    return is_known;
}

void stack_read(struct Dwfl **unwinder, pid_t thread, struct buffer *stack) {
    if (*unwinder == NULL || !unwind(unwinder, thread, stack)) { // it may have loaded a library
        stack_forget(unwinder);
        unwind(unwinder, thread, stack);
    }
}

void stack_forget(struct Dwfl **unwinder) {
    if (*unwinder != NULL) {
        dwfl.end(*unwinder);
    }
    *unwinder = NULL;
}
