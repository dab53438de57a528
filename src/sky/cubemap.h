/* A cubemap's memory and geometry. */
#pragma once

#include "core/space.h"
#include "kernels/sky/cubemap.h"

#include <brume/sky.h>

struct brume_cubemap {
    cubemap_texels texels;
};

/* Where a face lies in the world, and which way its rows and columns run. */
typedef struct face_axes {
    dvec3 out, right, down;
} face_axes;

extern const face_axes cube_faces[CUBE_FACES];

/* Toward the centre of a texel. Its components are whole numbers, so it looks that texel up exactly. */
dvec3 cube_direction(int face, int32_t size, int32_t x, int32_t y);

/* Room for `rows` of `width` RGB texels, and zeros after them for the kernels that read a little further. */
float *texels_allocate(int32_t width, int32_t rows);

/* Release the texels with free(). */
brume_status cubemap_allocate(cubemap_texels *cube, int32_t size, brume_error *error);
void cubemap_fill_borders(const cubemap_texels *cube);

/* Takes over the texels, even when it fails. */
brume_status cubemap_adopt(cubemap_texels texels, brume_cubemap **cubemap, brume_error *error);
