#include "sky/cubemap.h"

#include "core/error.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

/* OpenGL's table with z negated. */
const face_axes cube_faces[CUBE_FACES] = {
    {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},  {{-1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}},  {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{0, 0, -1}, {1, 0, 0}, {0, -1, 0}}, {{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}},
};

dvec3 cube_direction(int face, int32_t size, int32_t x, int32_t y) {
    const face_axes *axes = &cube_faces[face];
    const dvec3 across =
        dvec3_add(dvec3_scale(axes->right, 2 * x + 1 - size), dvec3_scale(axes->down, 2 * y + 1 - size));
    return dvec3_add(dvec3_scale(axes->out, size), across);
}

float *texels_allocate(int32_t width, int32_t rows) {
    const size_t used = (size_t)width * (size_t)rows * 3, spare = ((size_t)width + 1) * 3;
    float *rgb = allocate(used + spare, sizeof *rgb);
    if (rgb)
        memset(rgb + used, 0, spare * sizeof *rgb);
    return rgb;
}

brume_status cubemap_allocate(cubemap_texels *cube, int32_t size, brume_error *error) {
    *cube = (cubemap_texels){texels_allocate(size + 2, CUBE_FACES * (size + 2)), size};
    return cube->rgb ? BRUME_OK : FAIL_MEMORY(error);
}

/* Folds a border texel over the cube's edge, onto the face that it hangs beyond. */
static void copy_from_neighbor(const cubemap_texels *cube, int face, int32_t x, int32_t y) {
    const int32_t size = cube->size;
    const dvec3 beyond = cube_direction(face, size, x, y);
    int neighbor = 0;
    while (dvec3_dot(beyond, cube_faces[neighbor].out) <= size)
        neighbor++;
    const dvec3 folded = dvec3_sub(beyond, cube_faces[face].out);
    const int32_t column = ((int32_t)dvec3_dot(folded, cube_faces[neighbor].right) + size - 1) / 2;
    const int32_t row = ((int32_t)dvec3_dot(folded, cube_faces[neighbor].down) + size - 1) / 2;
    memcpy(cubemap_texel(cube, face, x, y), cubemap_texel(cube, neighbor, column, row), 3 * sizeof(float));
}

static void fill_corner(const cubemap_texels *cube, int face, bool right, bool bottom) {
    const int32_t x = right ? cube->size : -1, inner_x = right ? x - 1 : 0;
    const int32_t y = bottom ? cube->size : -1, inner_y = bottom ? y - 1 : 0;
    const float *own = cubemap_texel(cube, face, inner_x, inner_y);
    const float *beside = cubemap_texel(cube, face, x, inner_y),
                *above = cubemap_texel(cube, face, inner_x, y);
    for (int channel = 0; channel < 3; channel++)
        cubemap_texel(cube, face, x, y)[channel] =
            (float)(((double)own[channel] + beside[channel] + above[channel]) / 3);
}

void cubemap_fill_borders(const cubemap_texels *cube) {
    for (int face = 0; face < CUBE_FACES; face++) {
        for (int32_t along = 0; along < cube->size; along++) {
            copy_from_neighbor(cube, face, along, -1);
            copy_from_neighbor(cube, face, along, cube->size);
            copy_from_neighbor(cube, face, -1, along);
            copy_from_neighbor(cube, face, cube->size, along);
        }
        for (int corner = 0; corner < 4; corner++)
            fill_corner(cube, face, corner & 1, corner & 2);
    }
}

brume_status cubemap_adopt(cubemap_texels texels, brume_cubemap **cubemap, brume_error *error) {
    *cubemap = malloc(sizeof **cubemap);
    if (!*cubemap) {
        free(texels.rgb);
        return FAIL_MEMORY(error);
    }
    (*cubemap)->texels = texels;
    return BRUME_OK;
}

void brume_cubemap_destroy(brume_cubemap *cubemap) {
    if (cubemap)
        free(cubemap->texels.rgb);
    free(cubemap);
}

int32_t brume_cubemap_size(const brume_cubemap *cubemap) {
    return cubemap ? cubemap->texels.size : 0;
}
