/* Bilinear filtering of a cubemap, or of any other RGB floats with a border. */
#pragma once

#include "kernels/simd/vector3.h"
#include "kernels/sky/cubemap.h"

/* Texel (column, row) of an array, and how far it is from there toward the next ones, from 0 to 1. */
typedef struct texel_position {
    vi column, row;
    vf right, down;
} texel_position;

/* A place is x and y on a face, whole at the centres of texels and 0 in the border, and the face's first row
 * in z. It is clamped to a face of the given size, so NaN gives some texel. */
INLINE texel_position texel_position_at(vf3 place, int32_t width, int32_t height) {
    const vf x = vf_clamp(place.x, 0.5F, (float)width + 0.5F),
             y = vf_clamp(place.y, 0.5F, (float)height + 0.5F);
    const vi column = vi_truncate(x), row = vi_truncate(y);
    return (texel_position){column, row + vi_round(place.z), x - vf_from_int(column), y - vf_from_int(row)};
}

/* a + (b - a) * t would lose a dim b beside a sun. */
INLINE vf3 vf3_weigh(vf3 a, vf3 b, vf t) {
    return vf3_fma(b, t, vf3_scale(a, 1 - t));
}

INLINE vf3 texels_load(const float *rgb, const lane_offsets *offsets) {
    vf channels[4];
    vf_load_quads(rgb, offsets->at, channels);
    return (vf3){channels[0], channels[1], channels[2]};
}

/* `width` is the texels in a row of the array. */
INLINE vf3 texels_filter(const float *rgb, int32_t width, texel_position at) {
    lane_offsets offsets;
    lane_offsets_set(&offsets, (vu)(at.row * width + at.column) * 12);
    const float *below = rgb + (ptrdiff_t)width * 3;
    const vf3 top = vf3_weigh(texels_load(rgb, &offsets), texels_load(rgb + 3, &offsets), at.right);
    const vf3 bottom = vf3_weigh(texels_load(below, &offsets), texels_load(below + 3, &offsets), at.right);
    return vf3_weigh(top, bottom, at.down);
}

/* OpenGL's table, for (x, y, -z). The direction may have any length. */
INLINE vf3 cubemap_place(const cubemap_texels *cube, vf3 direction) {
    const vf x = direction.x, y = direction.y, z = -direction.z;
    const vf y_or_z = vf_max(vf_abs(y), vf_abs(z));
    const vm on_x = vf_le(y_or_z, vf_abs(x)), on_y = vm_and(vm_not(on_x), vf_le(vf_abs(z), vf_abs(y)));
    const vf major = vf_select(on_x, x, vf_select(on_y, y, z));
    const vf s = vf_select(on_y, x, vf_flip_sign(vf_select(on_x, -z, x), major));
    const vf t = vf_select(on_y, vf_flip_sign(z, major), -y);
    const vi face = vi_select(on_x, vi_set(0), vi_select(on_y, vi_set(2), vi_set(4))) + (vi)((vu)major >> 31);

    const float half = (float)cube->size * 0.5F;
    const vf scale = half / vf_abs(major), center = vf_set(half + 0.5F);
    return (vf3){vf_fma(s, scale, center), vf_fma(t, scale, center),
                 vf_from_int(face) * (float)(cube->size + 2)};
}

/* The colour toward `direction`, which is in the cubemap's own, unrotated frame. */
INLINE vf3 cubemap_lookup(const cubemap_texels *cube, vf3 direction) {
    return texels_filter(cube->rgb, cube->size + 2,
                         texel_position_at(cubemap_place(cube, direction), cube->size, cube->size));
}
