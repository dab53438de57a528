#include "kernels/sky.h"

#include "kernels/cubemap_lookup.h"
#include "kernels/kernels.h"

#include <math.h>

#define HALO_SHARE 0.12F /* of the sun's colour, at its centre */

/* From 1 to 0 as `square`, the squared sine of an angle, goes from 0 to 1. It is level at both ends. */
INLINE vf falloff(vf square, float sharpness) {
    return (1 - square) / vf_fma(square, vf_set(sharpness), vf_set(1));
}

/* Mixing square roots keeps the way from orange to blue from passing through grey. */
INLINE vf3 gradient_color(const sky_gradient *sky, vf3 ray, bool has_sun) {
    const vf3 v = vf3_normalize(ray), chord = vf3_sub(v, vf3_set(sky->sun_direction));
    const vf haversine = vf3_dot(chord, chord) * 0.25F;
    const vf band = falloff(v.y * v.y, sky->horizon_sharpness);
    const vf lobe = falloff(haversine, sky->glow_sharpness);

    const vf3 pole = vf3_select(vf_lt(v.y, vf_set(0)), vf3_set(sky->ground), vf3_set(sky->zenith));
    const vf3 base = vf3_mix(pole, vf3_set(sky->horizon), band);
    const vf3 root = vf3_mix(base, vf3_set(sky->glow), lobe * vf_mix(band, vf_set(1), lobe));
    if (!has_sun)
        return vf3_mul(root, root);

    const vf disc = vf_saturate(vf_fma(haversine, vf_set(-sky->disc_slope), vf_set(sky->disc_center)));
    const vf halo = vf_max(falloff(haversine, sky->halo_sharpness), vf_set(0));
    return vf3_fma(vf3_set(sky->sun_color), vf_fma(halo, vf_set(HALO_SHARE), disc), vf3_mul(root, root));
}

/* atan2(y, x) / (2 pi) for x >= 0, to float precision. The series is Abramowitz and Stegun's 4.4.49. */
INLINE vf turns_from_level(vf y, vf x) {
    static const float series[] = {0.0028662257F,  -0.0161657367F, 0.0429096138F,
                                   -0.0752896400F, 0.1065626393F,  -0.1420889944F,
                                   0.1999355085F,  -0.3333314528F, 1};
    const float per_radian = (float)(0.5 / M_PI);
    const vf rise = vf_abs(y);
    const vf slope = vf_min(rise, x) / vf_max(vf_max(rise, x), vf_set(1e-30F)), square = slope * slope;
    vf sum = vf_set(series[0] * per_radian);
    UNROLL
    for (int term = 1; term < 9; term++)
        sum = vf_fma(sum, square, vf_set(series[term] * per_radian));
    const vf turns = sum * slope;
    return vf_flip_sign(vf_select(vf_lt(x, rise), 0.25F - turns, turns), y);
}

INLINE texel_position panorama_position(const panorama_texels *panorama, vf3 ray) {
    const vf sideways = turns_from_level(ray.x, vf_abs(ray.z));
    const vf longitude =
        vf_select(vf_lt(vf_set(0), ray.z), vf_flip_sign(vf_set(0.5F), ray.x) - sideways, sideways);
    const vf latitude = turns_from_level(ray.y, vf_sqrt(vf_fma(ray.x, ray.x, ray.z * ray.z)));
    const float width = (float)panorama->width, height = (float)panorama->height;
    const vf x = vf_fma(longitude, vf_set(width), vf_set(width * 0.5F + 0.5F));
    const vf y = vf_fma(latitude, vf_set(-width), vf_set(height * 0.5F + 0.5F));
    return texel_position_at(vf_clamp(x, 0.5F, width + 0.5F), vf_clamp(y, 0.5F, height + 0.5F));
}

/* The weights of three texels in a line, for positions between the first two or the last two. */
INLINE void window_weights(vi offset, vf fraction, vf weights[3]) {
    const vm first = vi_eq(offset, vi_set(0));
    weights[0] = vf_select(first, 1 - fraction, vf_set(0));
    weights[1] = vf_select(first, fraction, 1 - fraction);
    weights[2] = vf_select(first, vf_set(0), fraction);
}

INLINE vf3 window_row(const float *rgb, const vf weights[3]) {
    const vf3 first = vf3_scale(vf3_set(rgb), weights[0]);
    return vf3_fma(vf3_set(rgb + 6), weights[2], vf3_fma(vf3_set(rgb + 3), weights[1], first));
}

INLINE int32_t least_corner(vi v) {
    const int32_t top = v[0] < v[3] ? v[0] : v[3];
    const int32_t bottom = v[LANES - 4] < v[LANES - 1] ? v[LANES - 4] : v[LANES - 1];
    return top < bottom ? top : bottom;
}

/* A sky is usually magnified, so that a vector's pixels lie among 3x3 texels, which are cheaper to broadcast
 * than to fetch for each lane. Zero weights add nothing, so both ways give the same bits. */
INLINE vf3 filter_magnified(const float *rgb, int32_t width, texel_position at) {
    const int32_t left = least_corner(at.column), top = least_corner(at.row);
    const vi across = at.column - left, down = at.row - top;
    if (!vm_all(vi_eq((across | down) & ~1, vi_set(0))))
        return texels_filter(rgb, width, at);

    vf columns[3], rows[3];
    window_weights(across, at.right, columns);
    window_weights(down, at.down, rows);
    const ptrdiff_t stride = (ptrdiff_t)width * 3;
    const float *corner = rgb + top * stride + (ptrdiff_t)left * 3;
    const vf3 first = vf3_scale(window_row(corner, columns), rows[0]);
    const vf3 second = vf3_fma(window_row(corner + stride, columns), rows[1], first);
    return vf3_fma(window_row(corner + 2 * stride, columns), rows[2], second);
}

/* One row of a tile's blocks. */
typedef struct block_row {
    float x, y; /* the tile's first pixel centre */
    int first;  /* the row's first pixel in the tile */
    unsigned blocks;
    const float *depth;
    float *color;
} block_row;

#define FOR_EACH_VECTOR(pixel, row)                                                                          \
    for (unsigned rest = (row)->blocks; rest; rest &= rest - 1)                                              \
        for (int pixel = (row)->first + __builtin_ctz(rest) * BLOCK_PIXELS, end = pixel + BLOCK_PIXELS;      \
             pixel < end; pixel += LANES)

INLINE vf3 ray_at(const pixel_rays *rays, const block_row *row, int pixel) {
    return ray_side(rays, vf_from_int(vi_tile_x(pixel)) + row->x, vf_from_int(vi_tile_y(pixel)) + row->y,
                    vf3_set(rays->forward));
}

INLINE vm is_sky(const float *depth, int pixel) {
    return vf_eq(vf_load(depth + pixel), vf_set(INFINITY));
}

INLINE void store(const block_row *row, int pixel, vf3 color, float intensity) {
    color = vf3_scale(color, vf_set(intensity));
    if (row->depth)
        color = vf3_select(is_sky(row->depth, pixel), color, vf3_load(row->color + pixel, TILE_PLANE));
    vf3_store(row->color + pixel, TILE_PLANE, color);
}

/* Positions come first and texels after: two short chains overlap better than one long one. */
INLINE void paint_texels(const sky_painter *painter, const block_row *row, const float *rgb, int32_t width) {
    const sky_source *source = &painter->source;
    texel_position positions[TILE_BLOCKS_ACROSS * BLOCK_PIXELS / LANES], *at = positions;
    FOR_EACH_VECTOR (pixel, row) {
        const vf3 ray = ray_at(&painter->rays, row, pixel);
        *at++ = source->form == SKY_CUBE ? cubemap_position(&source->cube, ray)
                                         : panorama_position(&source->panorama, ray);
    }
    at = positions;
    FOR_EACH_VECTOR (pixel, row)
        store(row, pixel, filter_magnified(rgb, width, *at++), painter->intensity);
}

INLINE void paint_row(const sky_painter *painter, const block_row *row) {
    const sky_source *source = &painter->source;
    switch (source->form) {
    case SKY_FLAT:
        FOR_EACH_VECTOR (pixel, row)
            store(row, pixel, vf3_set(source->color), painter->intensity);
        break;
    case SKY_GRADIENT:
        FOR_EACH_VECTOR (pixel, row) {
            const vf3 ray = ray_at(&painter->rays, row, pixel);
            store(row, pixel, gradient_color(&source->gradient, ray, source->gradient.halo_sharpness > 0),
                  painter->intensity);
        }
        break;
    case SKY_PANORAMA: paint_texels(painter, row, source->panorama.rgb, source->panorama.width + 2); break;
    case SKY_CUBE: paint_texels(painter, row, source->cube.rgb, source->cube.size + 2); break;
    }
}

INLINE unsigned blocks_with_sky(const block_row *row) {
    unsigned found = 0;
    FOR_EACH_VECTOR (pixel, row)
        found |= (unsigned)vm_any(is_sky(row->depth, pixel)) << (pixel - row->first) / BLOCK_PIXELS;
    return found;
}

static void paint(const sky_painter *painter, int32_t x, int32_t y, const block_set *blocks,
                  const float *depth, float color[3][TILE_PLANE]) {
    const sky_painter local = *painter; /* which the stores to `color` cannot change */
    block_row row = {.x = (float)x + 0.5F, .y = (float)y + 0.5F, .depth = depth, .color = (float *)color};
    for (int index = 0; index < TILE_BLOCKS_ACROSS; index++) {
        row.first = index * TILE_BLOCKS_ACROSS * BLOCK_PIXELS;
        row.blocks = blocks->rows[index];
        if (depth)
            row.blocks = blocks_with_sky(&row);
        if (row.blocks)
            paint_row(&local, &row);
    }
}

const sky_kernels FOR_ISA(sky_kernels) = {.paint = paint};
