/* Pages of shadow maps, and the tables that find them. */
#pragma once

#include "kernels/tile.h"

#include <stddef.h>

/* A page is a tile of depth keys in row order, so that larger is nearer to the light. All pages lie in one
 * array of floats, and are known by where they start in it. */
enum {
    EMPTY_PAGE = 0, /* shared by all that cast no shadow */
    MISSING_PAGE = -1,
};

/* A page's `place` is its column and its row, in 16 signed bits each. Its `layer` is the exponent bits of its
 * texel's size, and above them a lamp's cube face, or the slab that a light of limited reach looks at. */
typedef struct page_key {
    int32_t place, layer, light;
} page_key;

enum {
    LAYER_PART_SHIFT = 8
};

/* No texel has an exponent of 0, so a layer of 0 marks an unused entry. */
typedef struct page_entry {
    page_key key;
    int32_t start;
} page_entry;

/* A hash table with linear probing. Its capacity is a power of two, and it is never full. */
typedef struct page_table {
    page_entry *entries;
    uint32_t capacity, count;
} page_table;

/* The key's entry, or the unused one where it belongs. */
static inline page_entry *page_table_find(const page_table *table, page_key key) {
    const uint64_t packed =
        (uint64_t)((uint32_t)key.layer + ((uint32_t)key.light << 12)) << 32 | (uint32_t)key.place;
    for (uint32_t at = (uint32_t)(packed * 0x9e3779b97f4a7c15U >> 40);; at++) {
        page_entry *entry = &table->entries[at & (table->capacity - 1)];
        if (!((entry->key.place ^ key.place) | (entry->key.layer ^ key.layer) |
              (entry->key.light ^ key.light)) ||
            !entry->key.layer)
            return entry;
    }
}
