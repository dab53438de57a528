/* Trilinear texture filtering, for other kernels alone. Placing a point, finding its texels and mixing them
 * are separate loops: as one, each vector would be a chain of dependent steps too long for the CPU to overlap
 * with the next. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/shade/surface.h"
#include "kernels/simd/vector3.h"
#include "kernels/sky/wide_texels.h"

/* Coordinates, and their change from one pixel to the next. */
typedef struct texture_point {
    vf u, v, u_per_x, v_per_x, u_per_y, v_per_y;
} texture_point;

/* Wrapped coordinates and a level of detail, each with 15 bits of fraction. */
typedef struct texture_place {
    vf u, v;
    vi detail;
} texture_place;

typedef struct texture_places {
    alignas(64) float u[BATCH_PLANE];
    float v[BATCH_PLANE];
    int32_t detail[BATCH_PLANE];
} texture_places;

typedef struct footprint {
    level_footprint fine, coarse;
    vi coarseness;
    bool is_between; /* or there is no `coarse`, since a weight of 0 changes no bit */
} footprint;

/* TEXEL_ONE is 1. */
typedef struct texel_planes {
    alignas(64) int32_t red_blue[BATCH_PLANE];
    int32_t green_alpha[BATCH_PLANE];
} texel_planes;

INLINE void transform_pair(const float m[2][3], vf *u, vf *v, bool is_point) {
    const vf old_u = *u, old_v = *v;
    *u = vf_fma(old_u, vf_set(m[0][0]),
                is_point ? vf_fma(old_v, vf_set(m[0][1]), vf_set(m[0][2])) : old_v * m[0][1]);
    *v = vf_fma(old_u, vf_set(m[1][0]),
                is_point ? vf_fma(old_v, vf_set(m[1][1]), vf_set(m[1][2])) : old_v * m[1][1]);
}

/* To 15 bits of fraction in 0..1, whatever the input. */
INLINE vf wrap_coordinate(vf u, texture_wrap wrap) {
    if (wrap == WRAP_REPEAT)
        u -= vf_floor(u);
    else if (wrap == WRAP_MIRROR)
        u = vf_abs(u - vf_floor(vf_fma(u, vf_set(0.5F), vf_set(0.5F))) * 2);
    return vf_clamp(u, 0, 0.99999994F) * 32768;
}

/* log2 of a pixel's longer side in texels, with 15 bits of fraction and to within 0.005. */
INLINE vi level_of_detail(const texture_layout *layout, const texture_point *p) {
    const vf width = vf_from_int(vi_set(layout->width)), height = vf_from_int(vi_set(layout->height));
    const vf xu = p->u_per_x * width, xv = p->v_per_x * height, yu = p->u_per_y * width,
             yv = p->v_per_y * height;
    const vf squared = vf_max(vf_fma(xu, xu, xv * xv), vf_max(vf_fma(yu, yu, yv * yv), vf_set(1)));
    /* A float's bits are nearly its logarithm, and a parabola makes up most of the difference. */
    const vi chord = ((vi)squared >> 8) - (127 << 15), fraction = chord & 0x7fff;
    return (chord + vi_mulhrs16(vi_mulhrs16(fraction, 0x7fff - fraction), vi_set(11360))) >> 1;
}

INLINE texture_place place_in_map(const map_data *map, texture_point p) {
    const texture_layout *layout = &map->texture->layout;
    if (map->transformed) {
        transform_pair(map->transform, &p.u, &p.v, true);
        transform_pair(map->transform, &p.u_per_x, &p.v_per_x, false);
        transform_pair(map->transform, &p.u_per_y, &p.v_per_y, false);
    }
    return (texture_place){wrap_coordinate(p.u, layout->wrap_u), wrap_coordinate(p.v, layout->wrap_v),
                           level_of_detail(layout, &p)};
}

/* Each takes `count` vectors. Filtering prefetches the same footprints of `next`, if there is one. */
void FOR_ISA(texture_locate)(const texture_data *texture, const texture_places *places, int count,
                             footprint *footprints);
void FOR_ISA(texture_prefetch)(const texture_data *texture, const footprint *footprints, int count,
                               bool thorough);
void FOR_ISA(texture_filter)(const texture_data *texture, const footprint *footprints, int count,
                             const texture_data *next, texel_planes *texels);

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
