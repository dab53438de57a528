/* Putting a tile's shaded layers together. */
#pragma once

#include "kernels/composite/layer.h"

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
    bool keeps_hue;   /* a tone map follows, so channels are squeezed together, and not each as it clips */
    bool hides_some;  /* some of `transmittance` is 0 */
    bool has_blended; /* until then, `transmittance` is not in use */
    bool transparent; /* the sky adds nothing */
} composite;

static inline void composite_begin(composite *out, float white) {
    out->has_blended = out->hides_some = false;
    out->bright = (block_set){0};
    out->white = white;
}

typedef enum layer_kind {
    LAYER_BLENDED,
    LAYER_FIRST, /* of the opaque ones: it has all the sky, and starts the sum if nothing is blended */
    LAYER_FURTHER
} layer_kind;

typedef struct composite_kernels {
    /* Empties the sum, for a tile with blended surfaces. */
    void (*start_blending)(composite *out);

    /* Narrows a plane to what the blended surfaces so far do not hide, which it copies to `surfaces`. */
    void (*drop_unseen)(const composite *out, surface_plane *plane, uint32_t *surfaces);

    /* Adds a fogged layer behind those so far. Any but LAYER_FIRST may still be `packed`, as it was listed.
     */
    void (*add)(composite *out, const surface_plane *plane, const tile_layer *layer, layer_kind kind,
                bool packed);

    /* Lowers the sum at the edges of what is brighter than white, to what looks smooth on a display. */
    void (*soften_edges)(composite *out);

    void (*unpremultiply)(tile_layer *layer);
} composite_kernels;
