// The same machine code can be a tenth faster or slower at another address, so it is timed in
// several placements. In each it is linked after another amount of padding.
#pragma once

// Any ROUND_PLACEMENTS consecutive placements cover the four offsets in a cache line, and are
// spread over the page. bench/CMakeLists.txt repeats PLACEMENTS.
enum { PLACEMENTS = 8, ROUND_PLACEMENTS = 4 };
#define PADDING_BYTES(placement) ((placement) * (3 * 512 + 16) % 4096)

// Assembly text, to be followed by the number of bytes. Linkers put a section of this name before
// all other code, and "R" keeps it from --gc-sections.
#define PADDING_TEXT ".section .text.unlikely.padding, \"axR\", %progbits\n.fill "
