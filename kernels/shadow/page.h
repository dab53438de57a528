/* Pages of shadow maps, and the tables that find them. */
#pragma once

#include "kernels/raster/visibility.h"

/* A filter reads a square window of texels. Pages overlap, so that it always lies in one of them. */
enum {
    PCF_WINDOW = 4,
    PCSS_WINDOW = 12
};

/* The radius in texels at which a level starts to answer for a penumbra. */
#define NARROWEST 1.9F

/* A page is some planes of floats in row order, which start at these places. Only the first is always there.
 */
enum {
    PAGE_KEYS = 0, /* of depth, so that larger is nearer to the light */

    /* For a light with a size: each block's highest key, and bounds on all the PCSS windows that start in
     * it. Their highest key is that of a silhouette, since nothing else casts a penumbra. */
    PAGE_TOPS = TILE_PIXELS,
    PAGE_HIGHEST = PAGE_TOPS + TILE_BLOCKS,
    PAGE_LOWEST = PAGE_HIGHEST + TILE_BLOCKS,

    /* Where there are blended surfaces: a translucent_layer. */
    PAGE_NEAREST_PANE = PAGE_LOWEST + TILE_BLOCKS,
    PAGE_SECOND_PANE = PAGE_NEAREST_PANE + TILE_PIXELS,
    PAGE_NEAREST_TRANSMITTANCE = PAGE_SECOND_PANE + TILE_PIXELS,
    PAGE_TRANSMITTANCE = PAGE_NEAREST_TRANSMITTANCE + TILE_PIXELS,
    LARGEST_PAGE = PAGE_TRANSMITTANCE + TILE_PIXELS,
};

/* Bare ground and walls fill many pages with one plane, which is stored in place of their texels. */
enum {
    FLAT_KEY, /* at the first texel */
    FLAT_SLOPE,
    FLAT_PAGE = WIDEST_VECTOR
};

/* All pages lie in one array, and are known by where they start in it. */
enum {
    EMPTY_PAGE = 0, /* shared by all that cast no shadow */
    MISSING_PAGE = -1,
    /* Flags, in the low bits of a start. */
    PAGE_HAS_PANES = 1,
    PAGE_IS_FLAT = 2,
    PAGE_HAS_MASKS = 4,
    PAGE_FLAGS = 7,
};

/* A page's `place` is its column and its row, in 16 signed bits each. */
typedef struct page_key {
    int32_t place, layer, light;
} page_key;

/* The fields of its `layer`. */
enum {
    LAYER_EXPONENT_MASK = 255, /* the exponent bits of the texel's size */
    LAYER_FINER_SHIFT = 8,     /* for each axis, how often that size is halved */
    LAYER_FINER_BITS = 3,
    LAYER_FINER_MASK = (1 << LAYER_FINER_BITS) - 1,
    LAYER_PART_SHIFT =
        LAYER_FINER_SHIFT + 2 * LAYER_FINER_BITS, /* a lamp's cube face, or a slab of heights */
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
        (uint64_t)((uint32_t)key.layer + ((uint32_t)key.light << 16)) << 32 | (uint32_t)key.place;
    const uint64_t mixed = packed * 0x9e3779b97f4a7c15U;
    for (uint32_t at = (uint32_t)((mixed >> 32) * table->capacity >> 32);; at++) {
        page_entry *entry = &table->entries[at & (table->capacity - 1)];
        if (!((entry->key.place ^ key.place) | (entry->key.layer ^ key.layer) |
              (entry->key.light ^ key.light)) ||
            !entry->key.layer)
            return entry;
    }
}

typedef struct page_kernels {
    /* Copies a plane from a tile's order. */
    void (*store)(const float *tile, float plane[TILE_PIXELS]);

    /* Fits a flat page to a tile, and returns whether it fits. `unit` is the change of key over a texel's
     * width. */
    bool (*flatten)(const float *tile, float unit, float flat[FLAT_PAGE]);

    /* Fills in the bounds from the keys. A silhouette is more than `step` above the texel beside it. */
    void (*bound)(float *page, float step);
} page_kernels;
