/* The light that a sky casts, in its own frame and at intensity 1. kernels/sky/sky_light_lookup.h reads it.
 */
#pragma once

#include <stdint.h>

enum {
    IRRADIANCE_TERMS = 9,
    REFLECTION_LEVELS = 6, /* roughness 0, 0.2, ... 1 */
    REFLECTION_ONE = 32767,
};

typedef struct sky_light {
    /* Colours that multiply 1, x, y, z, xy, yz, zx, xx - zz and yy: three bands of spherical harmonics. */
    float irradiance[IRRADIANCE_TERMS][3];

    /* Each level is an octahedral map with +Y at its centre. Its outermost texels lie on the folds, so it
     * needs no border. A texel is R, B, G and a zero, and its colour is (value * reflection_unit)^2. */
    int16_t (*reflection)[4];
    float reflection_unit[3];
    int32_t level_start[16], level_side[16]; /* in texels; as long as vi_lookup16 needs */
} sky_light;
