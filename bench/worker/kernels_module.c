// With the kernels' objects, this makes one placement of them. PLACEMENT says which.
#include "bench/base/placement.h"
#include "kernels/variant.h"

#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)

__asm__(PADDING_TEXT TEXT_OF(PADDING_BYTES(PLACEMENT)) "\n.previous");

// The worker looks them up by the problems' names.
const kr_variant_table *const placed_donut = &kr_donut_variants;
const kr_variant_table *const placed_surface = &kr_surface_variants;
const kr_variant_table *const placed_stones = &kr_stones_variants;
// A call from here to an allocator in the executable would be a far one, which costs more.
kr_context (*const placed_context)(int) = kr_heap_context;
