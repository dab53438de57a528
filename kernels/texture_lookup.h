/* Trilinear texture filtering, on two 16-bit channels in each lane. */
#pragma once

#include "kernels/material.h"
#include "kernels/vector3.h"

/* Coordinates, and their change from one pixel to the next. */
typedef struct texture_point {
    vf u, v, u_per_x, v_per_x, u_per_y, v_per_y;
} texture_point;

typedef struct texel {
    vi red_blue, green_alpha; /* TEXEL_ONE is 1 */
} texel;

INLINE vf texel_channel(vi value) {
    return vf_from_int(value) * (1.0F / TEXEL_ONE);
}
INLINE vf texel_alpha(texel t) {
    return texel_channel(t.green_alpha >> 16);
}

INLINE vf3 texel_color(texel t) {
    return (vf3){texel_channel(t.red_blue & 0xffff), texel_channel(t.green_alpha & 0xffff),
                 texel_channel(t.red_blue >> 16)};
}

INLINE texel texel_mix(texel a, texel b, vi weight) {
    return (texel){vi_mix16(a.red_blue, b.red_blue, weight), vi_mix16(a.green_alpha, b.green_alpha, weight)};
}

/* To 0..1, whatever the input. */
INLINE vf wrap_coordinate(vf u, texture_wrap wrap) {
    if (wrap == WRAP_REPEAT)
        u -= vf_floor(u);
    else if (wrap == WRAP_MIRROR)
        u = vf_abs(u - vf_floor(vf_fma(u, vf_set(0.5F), vf_set(0.5F))) * 2);
    return vf_clamp(u, 0, 0.99999994F);
}

/* Two neighbouring texels of a row. */
INLINE void load_texel_pair(const texture_data *texture, vu offset, bool wide, texel pair[2]) {
    lane_offsets offsets;
    lane_offsets_set(&offsets, offset);
    vf words[4];
    vf_load_quads(texture->texels, offsets.at, words);
    UNROLL
    for (ptrdiff_t i = 0; i < 2; i++)
        pair[i] =
            wide ? (texel){(vi)words[2 * i], (vi)words[2 * i + 1]}
                 : (texel){(vi)(((vu)words[i] & 0x00ff00ff) << 7), (vi)(((vu)words[i] & 0xff00ff00) >> 1)};
}

/* Positions have 15 bits of fraction, and count from the centre of the border's texel. */
INLINE vi texel_position(vf u, const float *sizes, vi level, vm nearest) {
    const vi position = vi_truncate(u * (vf)vi_lookup16(sizes, level) * 32768);
    return vi_select(nearest, (position | 0x7fff) + 1, position + 0x4000);
}

INLINE texel sample_level(const texture_data *texture, vf u, vf v, vi level, vm nearest, bool wide) {
    const vi x = texel_position(u, texture->width, level, nearest),
             y = texel_position(v, texture->height, level, nearest);
    const vu row_bytes = (vu)vi_lookup16(texture->row_bytes, level);
    const vu offset = (vu)vi_lookup16(texture->offset, level) + (vu)(y >> 15) * row_bytes +
                      ((vu)(x >> 15) << (wide ? 3 : 2));
    texel upper[2], lower[2];
    load_texel_pair(texture, offset, wide, upper);
    load_texel_pair(texture, offset + row_bytes, wide, lower);
    const vi down = fraction_pair(y);
    return texel_mix(texel_mix(upper[0], lower[0], down), texel_mix(upper[1], lower[1], down),
                     fraction_pair(x));
}

/* log2 of a pixel's longer side in texels, with 15 bits of fraction and to within 0.005. */
INLINE vi level_of_detail(const texture_data *texture, const texture_point *p) {
    const vf xu = p->u_per_x * texture->width[0], xv = p->v_per_x * texture->height[0];
    const vf yu = p->u_per_y * texture->width[0], yv = p->v_per_y * texture->height[0];
    const vf squared =
        vf_max(vf_max(vf_fma(xu, xu, xv * xv), vf_max(vf_fma(yu, yu, yv * yv), vf_set(1))), vf_set(1));
    const vi chord = ((vi)squared >> 8) - (127 << 15),
             fraction = chord & 0x7fff; /* a float's bits are nearly its log */
    return (chord + vi_mulhrs16(vi_mulhrs16(fraction, 0x7fff - fraction), vi_set(11360))) >> 1;
}

INLINE texel sample_levels(const texture_data *texture, const texture_point *p, bool wide) {
    const vf u = wrap_coordinate(p->u, texture->wrap_u), v = wrap_coordinate(p->v, texture->wrap_v);
    vi detail = level_of_detail(texture, p);
    const vm magnified = vi_eq(detail, vi_set(0));
    const vm nearest =
        vm_or(vm_and(magnified, vm_from_bits(texture->magnify_nearest ? ALL_LANES : 0)),
              vm_and(vm_not(magnified), vm_from_bits(texture->minify_nearest ? ALL_LANES : 0)));
    if (texture->mip_nearest)
        detail = (detail + 0x4000) & ~0x7fff;
    detail = vi_min(detail, vi_set(texture->last_level << 15));
    const texel fine = sample_level(texture, u, v, detail >> 15, nearest, wide);
    if (vm_all(vi_eq(detail & 0x7fff, vi_set(0)))) /* a weight of 0 changes no bit */
        return fine;
    return texel_mix(fine, sample_level(texture, u, v, (detail + 0x7fff) >> 15, nearest, wide),
                     fraction_pair(detail));
}
