// A batch lives in a sealed memory file, so that no process that maps it can change it.
#include "bench/problems/draft.h"

#include "bench/os/files.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 4096 };

static bool fail_to_hold(struct failure *failure) {
    return fail_with_errno(failure, "cannot hold the workload in memory");
}

static bool resize_file(const struct draft *draft, size_t size, struct failure *failure) {
    return ftruncate(draft->descriptor, (off_t)size) == 0 || fail_to_hold(failure);
}

bool draft_open(struct draft *draft, const struct problem *problem, struct failure *failure) {
    *draft = (struct draft){.problem = problem,
                            .descriptor = -1,
                            .header = {.magic = LAYOUT_MAGIC,
                                       .version = LAYOUT_VERSION,
                                       .kind = problem->is_grid ? LAYOUT_GRIDS : LAYOUT_TRIPLES}};
    return memory_file_create(0, &draft->descriptor, failure) &&
           draft_grow(draft, LAYOUT_ALIGNMENT, failure);
}

bool draft_grow(struct draft *draft, size_t size, struct failure *failure) {
    if (size > draft->capacity) {
        // A small margin: the address space may be limited, and moving a mapping copies nothing.
        size_t capacity = size + FIRST_CAPACITY + draft->capacity / 8;
        if (!resize_file(draft, capacity, failure)) {
            return false;
        }
        void *bytes =
            draft->bytes == NULL
                ? mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, draft->descriptor, 0)
                : mremap(draft->bytes, draft->capacity, capacity, MREMAP_MAYMOVE);
        if (bytes == MAP_FAILED) {
            return fail_to_hold(failure);
        }
        draft->bytes = bytes;
        draft->capacity = capacity;
    }
    draft->size = size;
    return true;
}

static bool add_section(struct draft *draft, size_t section, size_t size, struct failure *failure) {
    draft->header.offsets[section] = layout_align(draft->size);
    return draft_grow(draft, draft->header.offsets[section] + size, failure);
}

struct layout_grid *draft_add_directory(struct draft *draft, size_t cases,
                                        struct failure *failure) {
    draft->header.cases = cases;
    bool added = add_section(draft, 0, cases * sizeof(struct layout_grid), failure);
    return added ? (struct layout_grid *)(draft->bytes + draft->header.offsets[0]) : NULL;
}

bool draft_add_piles(struct draft *draft, size_t cases, struct failure *failure) {
    size_t size = cases * sizeof(uint32_t);
    draft->header.cases = cases;
    return add_section(draft, 0, size, failure) && add_section(draft, 1, size, failure) &&
           add_section(draft, 2, size, failure);
}

void draft_set_triple(struct draft *draft, size_t index, const uint32_t piles[3]) {
    for (size_t i = 0; i < 3; i++) {
        ((uint32_t *)(draft->bytes + draft->header.offsets[i]))[index] = piles[i];
    }
}

bool draft_finish(struct draft *draft, bool written, struct batch *batch, struct failure *failure) {
    *batch = (struct batch){0};
    if (draft->bytes != NULL) {
        memcpy(draft->bytes, &draft->header, sizeof draft->header);
        munmap(draft->bytes, draft->capacity);
    }
    if (written && resize_file(draft, draft->size, failure) &&
        memory_file_seal(draft->descriptor, failure)) {
        return batch_map(draft->problem, draft->descriptor, batch, failure);
    }
    if (draft->descriptor >= 0) {
        close(draft->descriptor);
    }
    return false;
}

static bool fits(const struct batch *batch, uint64_t offset, uint64_t size) {
    return offset >= LAYOUT_ALIGNMENT && offset <= batch->size && size <= batch->size - offset;
}

static bool has_section(const struct batch *batch, size_t section, size_t item_size) {
    uint64_t offset = ((const struct layout_header *)batch->bytes)->offsets[section];
    return offset % LAYOUT_ALIGNMENT == 0 && fits(batch, offset, batch->cases * item_size);
}

static bool survey_grids(struct batch *batch) {
    if (!has_section(batch, 0, sizeof(struct layout_grid))) {
        return false;
    }
    const struct layout_grid *grids = layout_section(batch, 0);
    for (size_t i = 0; i < batch->cases; i++) {
        uint64_t cells = (uint64_t)grids[i].rows * grids[i].cols;
        if (cells == 0 || grids[i].rows > KR_MAX_SIDE || grids[i].cols > KR_MAX_SIDE ||
            !fits(batch, grids[i].offset, cells)) {
            return false;
        }
        batch->items += cells;
    }
    batch->one_size = batch->cases > 0 &&
                      layout_grid_run(batch, (struct span){0, batch->cases}).count == batch->cases;
    return true;
}

// Checks the layout, and counts the cases and items.
static bool survey(struct batch *batch) {
    const struct layout_header *header = batch->bytes;
    bool is_grid = batch->problem->is_grid;
    if (memcmp(header->magic, LAYOUT_MAGIC, sizeof header->magic) != 0 ||
        header->version != LAYOUT_VERSION ||
        header->kind != (is_grid ? LAYOUT_GRIDS : LAYOUT_TRIPLES) || header->cases == 0 ||
        header->cases > MAX_BATCH_CASES) {
        return false;
    }
    batch->cases = header->cases;
    if (is_grid) {
        return survey_grids(batch);
    }
    batch->items = batch->cases;
    return has_section(batch, 0, sizeof(uint32_t)) && has_section(batch, 1, sizeof(uint32_t)) &&
           has_section(batch, 2, sizeof(uint32_t));
}

bool batch_map(const struct problem *problem, int descriptor, struct batch *batch,
               struct failure *failure) {
    *batch = (struct batch){0};
    struct stat status;
    void *bytes = MAP_FAILED;
    if (fstat(descriptor, &status) == 0) {
        // Populated now, so that no pass pays for page faults.
        bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE,
                     descriptor, 0);
    }
    if (bytes == MAP_FAILED) {
        fail_with_errno(failure, "cannot map the workload");
        close(descriptor);
        return false;
    }
    *batch = (struct batch){.problem = problem,
                            .bytes = bytes,
                            .size = (size_t)status.st_size,
                            .descriptor = descriptor};
    if (batch->size < LAYOUT_ALIGNMENT || !survey(batch)) {
        batch_free(batch);
        return fail_with(failure, OUTCOME_CANNOT, "the workload is not a %s batch of layout %d",
                         problem->name, LAYOUT_VERSION);
    }
    return true;
}

void batch_free(struct batch *batch) {
    if (batch->bytes != NULL) {
        munmap((void *)batch->bytes, batch->size);
        close(batch->descriptor);
    }
    *batch = (struct batch){0};
}
