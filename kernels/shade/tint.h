/* Coloured glass. Blending has one alpha, the mean of what a pane stops. So each layer's colour is corrected
 * for how the channels differ from that mean, in the layer itself and in those before it. */
#pragma once

#include "kernels/composite/composite.h"

typedef struct glass_tints {
    tile_layer own;                                        /* a channel's alpha over the layer's */
    alignas(64) float filter[MOST_SAMPLES][3][TILE_PLANE]; /* a channel's transmittance over the sample's */
} glass_tints;

typedef struct tint_kernels {
    /* Sets the filter to 1. */
    void (*start)(glass_tints *tints, int samples);

    /* For a fogged layer that is about to be added to `sum`. `own` counts if it `has_glass`. */
    void (*apply)(glass_tints *tints, bool has_glass, const composite *sum, const surface_plane *plane,
                  tile_layer *layer);
} tint_kernels;
