/* A sky's field is its colour when it is procedural, and the place to filter when it is an image. Over most
 * tiles the field is so smooth that a cubic stands in for it, at a tenth of the cost. */
#include "kernels/sky/sky.h"

#include "kernels/kernels.h"
#include "kernels/sky/sky_fields.h"
#include "kernels/sky/tile_cubic.h"
#include "kernels/strip.h"

/* A tile that is being painted. Strips are the lanes of one vector in each block along a row of blocks. */
typedef struct sky_tile {
    const sky_painter *painter;
    float x, y; /* the first pixel's centre */
    const float *depth;
    float *color;
    tile_cubic cubic;
} sky_tile;

INLINE vf3 ray_at(const sky_tile *tile, vf x, vf y) {
    const pixel_rays *rays = &tile->painter->rays;
    return ray_side(rays, x + tile->x, y + tile->y, vf3_set(rays->forward));
}

INLINE vf3 field_at(const sky_tile *tile, vf x, vf y) {
    const sky_source *source = &tile->painter->source;
    switch (source->form) {
    case SKY_GRADIENT: return gradient_color(&source->gradient, ray_at(tile, x, y));
    case SKY_PANORAMA: return panorama_place(&source->panorama, ray_at(tile, x, y));
    case SKY_CUBE: return cubemap_place(&source->cube, ray_at(tile, x, y));
    case SKY_FLAT: break;
    }
    return vf3_set(source->color);
}

/* The lanes from `first` on of a 4x4 grid, in the cubic's coordinates. */
INLINE vf grid_x(const float lines[16], int first) {
    return (vf)vi_lookup16(lines, (vi_lane_index() + first) & 3);
}
INLINE vf grid_y(const float lines[16], int first) {
    return (vf)vi_lookup16(lines, (vi_lane_index() + first) >> 2);
}

STEP void field_on_grid(const sky_tile *tile, const float lines[16], float values[3 * 16]) {
    for (int first = 0; first < 16; first += LANES) {
        const vf x = (grid_x(lines, first) + 1) * CUBIC_HALF_TILE,
                 y = (grid_y(lines, first) + 1) * CUBIC_HALF_TILE;
        vf3_store(values + first, 16, field_at(tile, x, y));
    }
}

/* The sun's disc could hide between the probes, so its distance is checked. A camera's rays are at least 1
 * long, so a tile spans no more radians than its diagonal. */
INLINE bool is_near_disc(const sky_tile *tile) {
    const sky_gradient *sky = &tile->painter->source.gradient;
    if (sky->disc_center == 0)
        return false;
    const vf3 ray = ray_at(tile, vf_set(CUBIC_HALF_TILE), vf_set(CUBIC_HALF_TILE));
    const vf3 chord = vf3_sub(vf3_normalize(ray), vf3_set(sky->sun_direction));
    const vf3 diagonal = vf3_sub(ray_at(tile, vf_set(0), vf_set(0)), ray);
    const float reach = sqrtf(vf3_dot(diagonal, diagonal)[0]) + 2 * sqrtf(sky->disc_center / sky->disc_slope);
    return vf3_dot(chord, chord)[0] < reach * reach;
}

/* A colour may be off by a twentieth of a code. A place may be off by a few steps of a float, as the exact
 * one is. Seams, edges and poles are caught by the probes in the tile's corners. */
INLINE vm is_close(const sky_source *source, vf fitted, vf exact) {
    const vf miss = vf_abs(fitted - exact);
    if (source->form == SKY_GRADIENT)
        return vf_le(miss, exact * 5e-4F);
    return vf_le(
        miss, vf_set(4e-7F * (float)(source->form == SKY_CUBE ? source->cube.size : source->panorama.width)));
}

static bool fit_field(sky_tile *tile) {
    static const float nodes[16] = CUBIC_NODES, probes[16] = CUBIC_PROBES;
    const sky_source *source = &tile->painter->source;
    if (source->form == SKY_FLAT || (source->form == SKY_GRADIENT && is_near_disc(tile)))
        return false;
    float at_nodes[3 * 16], at_probes[3 * 16];
    field_on_grid(tile, nodes, at_nodes);
    field_on_grid(tile, probes, at_probes);
    tile_cubic_fit(&tile->cubic, at_nodes, 16);
    for (int first = 0; first < 16; first += LANES) {
        const row_cubic row = tile_cubic_row(&tile->cubic, grid_y(probes, first));
        const vf3 fitted = row_cubic_at(&row, grid_x(probes, first)), exact = vf3_load(at_probes + first, 16);
        const vm close = vm_and(is_close(source, fitted.x, exact.x), is_close(source, fitted.y, exact.y));
        if (!vm_all(vm_and(close, is_close(source, fitted.z, exact.z))))
            return false;
    }
    return true;
}

STEP void exact_strip(const sky_tile *tile, int first, unsigned blocks, vf3 *restrict field) {
    const vf y = vf_from_int(vi_tile_y(first));
    FOR_EACH_BLOCK(block, blocks)
        field[block] = field_at(tile, block_columns(block), y);
}

STEP void fitted_strip(const sky_tile *tile, int first, unsigned blocks, vf3 *restrict field) {
    const row_cubic row = tile_cubic_row(&tile->cubic, cubic_coordinate(vf_from_int(vi_tile_y(first))));
    FOR_EACH_BLOCK(block, blocks)
        field[block] = row_cubic_at(&row, cubic_coordinate(block_columns(block)));
}

/* Most of a procedural sky. */
STEP void paint_fitted_strip(const sky_tile *tile, int first, unsigned blocks) {
    const row_cubic row = tile_cubic_row(&tile->cubic, cubic_coordinate(vf_from_int(vi_tile_y(first))));
    const vf intensity = vf_set(tile->painter->intensity);
    float *color = tile->color + first;
    FOR_EACH_BLOCK(block, blocks)
        vf3_store(color + block * BLOCK_PIXELS, TILE_PLANE,
                  vf3_scale(row_cubic_at(&row, cubic_coordinate(block_columns(block))), intensity));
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

INLINE int32_t least_corner(const vi *vector) {
    const int32_t *v = (const int32_t *)vector;
    const int32_t top = v[0] < v[3] ? v[0] : v[3];
    const int32_t bottom = v[LANES - 4] < v[LANES - 1] ? v[LANES - 4] : v[LANES - 1];
    return top < bottom ? top : bottom;
}

/* A sky is usually magnified, so that a vector's pixels lie among 3x3 texels, which are cheaper to broadcast
 * than to fetch for each of many lanes. Zero weights add nothing, so both ways give the same bits. */
INLINE vf3 filter_magnified(const float *rgb, int32_t width, const texel_position *at) {
    const int32_t left = least_corner(&at->column), top = least_corner(&at->row);
    const vi across = at->column - left, down = at->row - top;
    if (!vm_all(vi_eq((across | down) & ~1, vi_set(0))))
        return texels_filter(rgb, width, *at);

    vf columns[3], rows[3];
    window_weights(across, at->right, columns);
    window_weights(down, at->down, rows);
    const ptrdiff_t stride = (ptrdiff_t)width * 3;
    const float *corner = rgb + top * stride + (ptrdiff_t)left * 3;
    const vf3 first = vf3_scale(window_row(corner, columns), rows[0]);
    const vf3 second = vf3_fma(window_row(corner + stride, columns), rows[1], first);
    return vf3_fma(window_row(corner + 2 * stride, columns), rows[2], second);
}

/* Replaces places by the colours there. */
STEP void filter_strip(const sky_source *source, unsigned blocks, vf3 *restrict field) {
    const bool is_cube = source->form == SKY_CUBE;
    const float *rgb = is_cube ? source->cube.rgb : source->panorama.rgb;
    const int32_t width = is_cube ? source->cube.size : source->panorama.width;
    const int32_t height = is_cube ? width : source->panorama.height;
    texel_position positions[TILE_BLOCKS_ACROSS];
    FOR_EACH_BLOCK(block, blocks)
        positions[block] = texel_position_at(field[block], width, height);
    FOR_EACH_BLOCK(block, blocks)
        field[block] = LANES > 4 ? filter_magnified(rgb, width + 2, &positions[block])
                                 : texels_filter(rgb, width + 2, positions[block]);
}

INLINE void store_strip(const sky_tile *tile, int first, unsigned blocks, unsigned mixed, const vf3 *colors) {
    const vf intensity = vf_set(tile->painter->intensity);
    float *color = tile->color + first;
    FOR_EACH_BLOCK(block, blocks & ~mixed)
        vf3_store(color + block * BLOCK_PIXELS, TILE_PLANE, vf3_scale(colors[block], intensity));
    FOR_EACH_BLOCK(block, mixed) {
        const size_t at = block * BLOCK_PIXELS;
        const vf3 sky = vf3_scale(colors[block], intensity), surface = vf3_load(color + at, TILE_PLANE);
        vf3_store(color + at, TILE_PLANE, vf3_select(is_sky(tile->depth + first + at), sky, surface));
    }
}

/* Drops the blocks that have no sky, and returns those that have something else as well. */
INLINE unsigned classify_strip(const float *depth, unsigned *blocks) {
    unsigned some = 0, mixed = 0;
    FOR_EACH_BLOCK(block, *blocks) {
        const unsigned lanes = vm_bits(is_sky(depth + block * BLOCK_PIXELS));
        some |= (unsigned)(lanes != 0) << block;
        mixed |= (unsigned)(lanes != ALL_LANES) << block;
    }
    *blocks = some;
    return some & mixed;
}

/* From the bottom up, so that the cache still has the rows that are read first. */
static void paint(const sky_painter *painter, int32_t x, int32_t y, const block_set *blocks,
                  const float *depth, float color[3][TILE_PLANE]) {
    sky_tile tile = {painter, (float)x + 0.5F, (float)y + 0.5F, depth, .color = (float *)color};
    bool tried_fit = false, fitted = false;
    for (int row = TILE_BLOCKS_ACROSS; row-- > 0;) {
        for (int lane = 0; lane < BLOCK_PIXELS; lane += LANES) {
            const int first = row * TILE_BLOCKS_ACROSS * BLOCK_PIXELS + lane;
            unsigned wanted = blocks->rows[row];
            const unsigned mixed = depth ? classify_strip(depth + first, &wanted) : 0;
            if (!wanted)
                continue;
            fitted = tried_fit ? fitted : fit_field(&tile);
            tried_fit = true;
            if (fitted && !mixed && painter->source.form == SKY_GRADIENT) {
                paint_fitted_strip(&tile, first, wanted);
                continue;
            }
            vf3 field[TILE_BLOCKS_ACROSS];
            (fitted ? fitted_strip : exact_strip)(&tile, first, wanted, field);
            if (painter->source.form == SKY_PANORAMA || painter->source.form == SKY_CUBE)
                filter_strip(&painter->source, wanted, field);
            store_strip(&tile, first, wanted, mixed, field);
        }
    }
}

const sky_kernels FOR_ISA(sky_kernels) = {.paint = paint};
