/* Taking a tile's samples apart into layers of one surface a pixel. */
#pragma once

#include "kernels/shade/surface.h"

enum {
    NO_RECORD = -1,
    FEWEST_OFFSETS = 256
};

typedef struct surface_plane {
    const uint32_t *surfaces; /* in tile order; meaningful in `blocks` alone */
    block_set blocks;
} surface_plane;

/* The pixels of a plane that show a triangle, packed together so that shading has full vectors. */
typedef struct fragment_list {
    alignas(64) uint32_t ids[TILE_PLANE]; /* each becomes its record's byte offset before shading */
    uint32_t places[TILE_PLANE];
    uint32_t fresh[TILE_PLANE]; /* the ids that had no record before */
    int count;
} fragment_list;

typedef struct layer_kernels {
    /* Finds each pixel's next distinct surface among four samples; the sky comes first. `pending` keeps track
     * of those that are left, and `blocks` is narrowed to those that have any. */
    void (*split)(const visibility *tile, bool first, uint32_t *pending, uint32_t *surfaces,
                  block_set *blocks);

    /* The blocks whose count of layers is above `layer`. */
    block_set (*blocks_with)(const uint8_t counts[TILE_BLOCKS], int layer);

    void (*list)(const surface_plane *plane, fragment_list *fragments);

    /* Replaces each id by its entry in `offsets`, which is padded, and has at least FEWEST_OFFSETS. Those
     * that have NO_RECORD there take the next records, and are listed as `fresh`. Returns how many are. */
    int (*assign_records)(fragment_list *fragments, uint32_t *offsets, uint32_t id_count,
                          uint32_t next_offset);

    /* Moves `count` shaded fragments from the front of the layer to their pixels, and marks the sky's depth.
     */
    void (*spread)(const surface_plane *plane, int count, bool with_alpha, tile_layer *layer);

    /* Each pixel's planar depth at the nearest of its samples, or +infinity. */
    void (*nearest_depth)(const visibility *tile, float *depth);
} layer_kernels;
