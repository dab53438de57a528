/* Taking a tile's samples apart into layers of one surface a pixel, and putting the shaded layers together.
 */
#pragma once

#include "kernels/shade/surface.h"

typedef struct surface_plane {
    const uint32_t *surfaces; /* in tile order; meaningful in `blocks` alone */
    block_set blocks;
} surface_plane;

/* The pixels of a plane that show a triangle, packed together so that shading has full vectors. */
typedef struct fragment_list {
    alignas(64) uint32_t ids[TILE_PLANE]; /* each becomes its record's byte offset before shading */
    uint32_t places[TILE_PLANE];
    uint32_t distinct[TILE_PLANE]; /* every id at least once, and most of them only once */
    int count, distinct_count;
} fragment_list;

/* A tile's layers, combined front to back.
 *
 * A sliver of a lamp would turn a whole pixel white, and leave the lamp's edge in steps. So where a layer is
 * brighter than `white`, the layers are also summed with their excess squeezed, as a display would. */
typedef struct composite {
    tile_layer sum;                                /* premultiplied */
    float transmittance[MOST_SAMPLES][TILE_PLANE]; /* how much of what lies further on each sample shows */
    float squeezed[3][TILE_PLANE];                 /* in `bright` blocks */
    block_set bright;
    float white; /* may be infinite */
    int samples;
    bool has_blended; /* until then, `transmittance` is not in use */
    bool transparent; /* the sky adds nothing */
} composite;

static inline void composite_begin(composite *out, float white) {
    out->has_blended = false;
    out->bright = (block_set){0};
    out->white = white;
}

typedef struct layer_kernels {
    /* Finds each pixel's next distinct surface among four samples. `pending` keeps the samples that are left,
     * and `blocks` is narrowed to those that have any. */
    void (*split)(const visibility *tile, bool first, uint32_t *pending, uint32_t *surfaces,
                  block_set *blocks);

    void (*list)(const surface_plane *plane, fragment_list *fragments);

    /* Replaces each id by its entry in `table`. */
    void (*translate)(fragment_list *fragments, const uint32_t *table);

    /* Moves `count` shaded fragments from the front of the layer to their pixels, and marks the sky's depth.
     */
    void (*spread)(const surface_plane *plane, int count, bool with_alpha, tile_layer *layer);

    /* Adds a fogged layer behind those so far. The first opaque one of a tile with no blending starts the
     * sum. */
    void (*add)(composite *out, const surface_plane *plane, const tile_layer *layer, bool blended,
                bool first);

    /* Copies a plane's surfaces, but for those that the blended ones so far hide. */
    void (*drop_unseen)(const composite *out, const surface_plane *plane, uint32_t *surfaces);

    /* Empties the sum, for a tile with blended surfaces. */
    void (*start_blending)(composite *out);

    /* Lowers the sum at the edges of what is brighter than white, to what looks smooth on a display. */
    void (*soften_edges)(composite *out);

    void (*unpremultiply)(tile_layer *layer);

    /* Each pixel's planar depth at the nearest of its samples, or +infinity. */
    void (*nearest_depth)(const visibility *tile, float *depth);
} layer_kernels;
