// The bytes of a batch. They are part of the worker protocol, since a worker may be another build:
// nothing here may change under this version. Integers are in the machine's byte order, and
// offsets count from the start of the file.
//
//   header     struct layout_header, padded with zeros to 64 bytes
//   cases      as the header of their kind says: grid/grid.h, triple/triple.h, buffer/buffers.h
//
// Every offset in the header is a multiple of 64.
#pragma once

#include "bench/problems/problem.h"

#define LAYOUT_MAGIC "KRBATCH"
#define MAX_BATCH_CASES ((uint64_t)1 << 30)
enum { LAYOUT_VERSION = 1, LAYOUT_ALIGNMENT = 64 };
enum layout_kind { LAYOUT_GRIDS = 1, LAYOUT_TRIPLES = 2, LAYOUT_BUFFERS = 3, LAYOUT_TEXTS = 4 };

struct layout_header {
    char magic[8];
    uint32_t version, kind;
    uint64_t cases;
    uint64_t offsets[3];
};

static inline const void *layout_section(const struct batch *batch, size_t section) {
    const struct layout_header *header = batch->bytes;
    return (const uint8_t *)batch->bytes + header->offsets[section];
}

static inline size_t layout_align(size_t offset) {
    return (offset + LAYOUT_ALIGNMENT - 1) / LAYOUT_ALIGNMENT * LAYOUT_ALIGNMENT;
}

// Whether these bytes lie within the batch, after its header.
static inline bool layout_holds(const struct batch *batch, uint64_t offset, uint64_t size) {
    return offset >= LAYOUT_ALIGNMENT && offset <= batch->size && size <= batch->size - offset;
}

// Whether a section is aligned, and has room for an item for each case.
static inline bool layout_has_section(const struct batch *batch, size_t section, size_t item_size) {
    uint64_t offset = ((const struct layout_header *)batch->bytes)->offsets[section];
    return offset % LAYOUT_ALIGNMENT == 0 && layout_holds(batch, offset, batch->cases * item_size);
}
