#include "bench/worker/internal.h"

#include "bench/problems/buffer/buffers.h"

#include <string.h>
#include <sys/mman.h>

// A multiple of any page size, and far enough for an index that is wrong by a row.
enum { ROOM_STEP = 1 << 16, GUARD_BYTES = 1 << 24 };

enum placement { AT_START, AT_END, PLACEMENTS };

static void room_free(struct guarded_room *room) {
    if (room->bytes != NULL) {
        munmap(room->bytes - GUARD_BYTES, room->size + 2 * (size_t)GUARD_BYTES);
    }
    *room = (struct guarded_room){0};
}

// Leaves the room writable. `part` is its own, between those of its guards.
static bool room_ensure(struct guarded_room *room, size_t size, enum guarded_part part) {
    if (room->bytes == NULL || room->size < size) {
        room_free(room);
        size = (size / ROOM_STEP + 1) * ROOM_STEP;
        uint8_t *all = mmap(NULL, size + 2 * (size_t)GUARD_BYTES, PROT_NONE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (all == MAP_FAILED) {
            return false;
        }
        *room = (struct guarded_room){all + GUARD_BYTES, size};
        guard_part(part - 1, all, GUARD_BYTES);
        guard_part(part, room->bytes, size);
        guard_part(part + 1, room->bytes + size, GUARD_BYTES);
    }
    return mprotect(room->bytes, room->size, PROT_READ | PROT_WRITE) == 0;
}

// Returns where a buffer starts, and poisons it up to the next multiple of 64.
static uint8_t *place(const struct guarded_room *room, size_t size, enum placement placement) {
    uint8_t *start = room->bytes + (placement == AT_START ? 0 : room->size - layout_align(size));
    return memset(start, OUTPUT_POISON, layout_align(size));
}

static bool is_poison(const uint8_t *bytes, size_t size) {
    return size == 0 || (bytes[0] == OUTPUT_POISON && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static bool is_overrun(const uint8_t *buffer, size_t size) {
    return !is_poison(buffer + size, layout_align(size) - size);
}

size_t find_overrun(const struct batch *batch, const uint8_t *outputs) {
    size_t index = 0;
    for (; index < batch->cases; index++) {
        const struct layout_buffers *entry = buffers_at(batch, index);
        size_t end = entry->output_offset + entry->output_size;
        if (!is_poison(outputs + end, buffers_output_end(entry) - end)) {
            break;
        }
    }
    return index;
}

bool guarded_solve(struct guard_pages *pages, kr_status (*solve)(const kr_case *),
                   const kr_case *real, const void *expected, kr_status *status,
                   const char **fault) {
    kr_case copy = *real;
    bool differs = false;
    *status = KR_OK;
    for (enum placement placement = expected == NULL ? AT_END : AT_START;
         placement < PLACEMENTS && *status == KR_OK && *fault == NULL; placement++) {
        if (!room_ensure(&pages->input, real->input_size, GUARD_INPUT) ||
            !room_ensure(&pages->output, real->output_size, GUARD_OUTPUT)) {
            return false;
        }
        copy.input = memcpy(place(&pages->input, real->input_size, placement), real->input,
                            real->input_size);
        copy.output = place(&pages->output, real->output_size, placement);
        if (mprotect(pages->input.bytes, pages->input.size, PROT_READ) != 0) {
            return false;
        }
        *status = solve(&copy);
        if (is_overrun(copy.output, real->output_size)) {
            *fault = "wrote past the end of its output";
        }
        if (!differs) {
            memcpy(real->output, copy.output, real->output_size);
            differs = expected != NULL && memcmp(copy.output, expected, real->output_size) != 0;
        }
    }
    return true;
}

bool guarded_generate(struct guard_pages *pages, const kr_problem *problem, const kr_recipe *recipe,
                      void *input, size_t size, const char **fault) {
    if (!room_ensure(&pages->input, size, GUARD_INPUT)) {
        return false;
    }
    for (enum placement placement = 0; placement < PLACEMENTS && *fault == NULL; placement++) {
        uint8_t *made = memset(place(&pages->input, size, placement), 0, size);
        problem->generate(recipe, made);
        if (is_overrun(made, size)) {
            *fault = "it went past the end of its input";
        } else if (placement == AT_START) {
            memcpy(input, made, size);
        } else if (memcmp(input, made, size) != 0) {
            *fault = "it does not repeat: one recipe gave two inputs; draw every random number "
                     "from kr_random(recipe->seed, index), and store no pointers";
        }
    }
    return true;
}

void guard_pages_free(struct guard_pages *pages) {
    room_free(&pages->input);
    room_free(&pages->output);
    for (enum guarded_part part = GUARD_BEFORE_INPUT; part < GUARDED_PARTS; part++) {
        guard_part(part, NULL, 0);
    }
}
