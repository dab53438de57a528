/* The STL reader. */
#pragma once

#include "io/model/draft.h"

enum {
    STL_HEADER_SIZE = 84, /* the last four bytes count the facets */
    STL_FACET_SIZE = 50,
};

/* The size that the file would have, going by its header, if it were a binary STL. */
static inline uint64_t stl_binary_size(file_bytes file) {
    const uint32_t facets =
        file.size < STL_HEADER_SIZE ? 0 : stream_integer(file.data + STL_HEADER_SIZE - 4, STREAM_UINT32, 0);
    return STL_HEADER_SIZE + (uint64_t)facets * STL_FACET_SIZE;
}

/* Some programs end the facets with a line, or fill up the last block. */
static inline bool stl_is_padded_binary(file_bytes file) {
    const uint64_t size = stl_binary_size(file);
    return size > STL_HEADER_SIZE && size <= file.size && file.size - size <= 4096;
}

void stl_read(draft *work, file_bytes file);
