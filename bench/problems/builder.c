// A batch lives in a sealed memory file, so that no process that maps it can change it.
#include "bench/problems/kind.h"

#include "bench/os/files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 4096, LARGEST_CACHE = 32 << 20 };

static bool fail_to_hold(struct failure *failure) {
    return fail_with_errno(failure, "cannot hold the workload in memory");
}

static bool resize_file(const struct batch_builder *builder, size_t size, struct failure *failure) {
    return ftruncate(builder->descriptor, (off_t)size) == 0 || fail_to_hold(failure);
}

bool builder_open(struct batch_builder *builder, const struct problem *problem,
                  uint64_t memory_limit, struct failure *failure) {
    *builder = (struct batch_builder){.problem = problem,
                                      .memory_limit = memory_limit,
                                      .descriptor = -1,
                                      .header = {.magic = LAYOUT_MAGIC,
                                                 .version = LAYOUT_VERSION,
                                                 .kind = problem->kind->layout}};
    return memory_file_create(0, &builder->descriptor, failure) &&
           builder_grow(builder, LAYOUT_ALIGNMENT, failure);
}

bool builder_grow(struct batch_builder *builder, size_t size, struct failure *failure) {
    if (size > builder->capacity) {
        // A small margin: the address space may be limited, and moving a mapping copies nothing.
        size_t capacity = size + FIRST_CAPACITY + builder->capacity / 8;
        if (!resize_file(builder, capacity, failure)) {
            return false;
        }
        void *bytes =
            builder->bytes == NULL
                ? mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, builder->descriptor, 0)
                : mremap(builder->bytes, builder->capacity, capacity, MREMAP_MAYMOVE);
        if (bytes == MAP_FAILED) {
            return fail_to_hold(failure);
        }
        builder->bytes = bytes;
        builder->capacity = capacity;
    }
    builder->size = size;
    return true;
}

void *builder_add_section(struct batch_builder *builder, size_t section, size_t cases,
                          size_t item_size, struct failure *failure) {
    size_t offset = layout_align(builder->size);
    builder->header.cases = cases;
    builder->header.offsets[section] = offset;
    return builder_grow(builder, offset + cases * item_size, failure) ? builder->bytes + offset
                                                                      : NULL;
}

// The records count twice, since they are copied into the batch at the end.
static bool admits(const struct batch_builder *builder, struct failure *failure) {
    double bytes = (double)builder->size + 2 * (double)builder->records.length;
    return memory_admits(bytes, builder->memory_limit, "the input so far", failure);
}

bool builder_append(struct batch_builder *builder, size_t offset, const void *bytes, size_t size,
                    struct failure *failure) {
    bool grown = builder_grow(builder, offset + size, failure) && admits(builder, failure);
    if (grown) {
        memcpy(builder->bytes + offset, bytes, size);
    }
    return grown;
}

bool builder_add_record(struct batch_builder *builder, const void *record, size_t size,
                        struct failure *failure) {
    buffer_append(&builder->records, record, size);
    return ++builder->header.cases <= MAX_BATCH_CASES
               ? admits(builder, failure)
               : fail_with(failure, OUTCOME_BAD_INPUT, "a batch has at most %s cases",
                           units_count(MAX_BATCH_CASES).text);
}

bool builder_place_records(struct batch_builder *builder, struct failure *failure) {
    size_t cases = builder->header.cases, size = builder->records.length;
    void *section = builder_add_section(builder, 0, cases, size / cases, failure);
    if (section != NULL) {
        memcpy(section, builder->records.data, size);
    }
    return section != NULL;
}

bool builder_finish(struct batch_builder *builder, bool written, struct batch *batch,
                    struct failure *failure) {
    *batch = (struct batch){0};
    buffer_free(&builder->records);
    if (builder->bytes != NULL) {
        memcpy(builder->bytes, &builder->header, sizeof builder->header);
        munmap(builder->bytes, builder->capacity);
    }
    if (written && resize_file(builder, builder->size, failure) &&
        memory_file_seal(builder->descriptor, failure)) {
        return batch_map(builder->problem, builder->descriptor, batch, failure);
    }
    if (builder->descriptor >= 0) {
        close(builder->descriptor);
    }
    return false;
}

// Whether the bytes are a sound batch. Also counts the cases and items.
static bool check_layout(struct batch *batch) {
    const struct layout_header *header = batch->bytes;
    const struct case_kind *kind = batch->problem->kind;
    batch->cases = header->cases;
    return memcmp(header->magic, LAYOUT_MAGIC, sizeof header->magic) == 0 &&
           header->version == LAYOUT_VERSION && header->kind == kind->layout && header->cases > 0 &&
           header->cases <= MAX_BATCH_CASES && kind->check_layout(batch);
}

bool batch_map(const struct problem *problem, int descriptor, struct batch *batch,
               struct failure *failure) {
    *batch = (struct batch){0};
    struct stat file;
    // Populated now, so that no pass pays for page faults.
    void *bytes = fstat(descriptor, &file) != 0 ? MAP_FAILED
                                                : mmap(NULL, (size_t)file.st_size, PROT_READ,
                                                       MAP_PRIVATE | MAP_POPULATE, descriptor, 0);
    if (bytes == MAP_FAILED) {
        fail_with_errno(failure, "cannot map the workload");
        close(descriptor);
        return false;
    }
    *batch = (struct batch){problem, bytes, (size_t)file.st_size, .descriptor = descriptor};
    if (batch->size < LAYOUT_ALIGNMENT || !check_layout(batch)) {
        batch_free(batch);
        return fail_with(failure, OUTCOME_CANNOT, "the workload is not a %s batch of layout %d",
                         problem->name, LAYOUT_VERSION);
    }
    return true;
}

bool batch_move(const struct batch *batch, struct failure *failure) {
    int copy;
    if (batch->size > LARGEST_CACHE) {
        return true;
    }
    if (!memory_file_from(batch->bytes, batch->size, &copy, failure)) {
        return false;
    }
    bool moved = (mmap((void *)batch->bytes, batch->size, PROT_READ, MAP_PRIVATE | MAP_FIXED, copy,
                       0) != MAP_FAILED &&
                  dup3(copy, batch->descriptor, O_CLOEXEC) >= 0) ||
                 fail_to_hold(failure);
    close(copy);
    return moved;
}

void batch_free(struct batch *batch) {
    if (batch->bytes != NULL) {
        munmap((void *)batch->bytes, batch->size);
        close(batch->descriptor);
    }
    *batch = (struct batch){0};
}
