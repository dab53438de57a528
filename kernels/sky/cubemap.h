/* A cubemap as kernels see it. kernels/sky/cubemap_lookup.h filters it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    CUBE_FACES = 6
};

/* The faces +X -X +Y -Y +Z -Z, one below the other, as linear RGB floats that are finite and not negative.
 * Each has a border of one texel, copied from its neighbours, and with the mean of three at the corners, so
 * bilinear filtering has no seams. A spare row at the end lets kernels read a little past any texel. */
typedef struct cubemap_texels {
    float *rgb;
    int32_t size; /* without the border */
} cubemap_texels;

/* x and y run from -1 to size. */
static inline float *cubemap_texel(const cubemap_texels *cube, int face, int32_t x, int32_t y) {
    const ptrdiff_t side = cube->size + 2;
    return cube->rgb + ((face * side + y + 1) * side + x + 1) * 3;
}
