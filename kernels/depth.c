#include "kernels/depth.h"

#include "kernels/kernels.h"
#include "kernels/pixel_steps.h"

#include <math.h>

#define SKY_DEPTH 1e9F

INLINE vf planar_depth(const depth_reader *reader, brume_depth_kind kind, vf stored, vi columns, vi rows) {
    const vf sky = vf_set(INFINITY);
    const pixel_rays *rays = &reader->rays;
    if (kind == BRUME_DEPTH_PLANAR || (kind == BRUME_DEPTH_RADIAL && rays->orthographic))
        return stored;
    if (kind == BRUME_DEPTH_RADIAL) {
        const vf3 ray = ray_side(rays, vf_from_int(columns) + 0.5F, vf_from_int(rows) + 0.5F, vf3_set(rays->forward));
        return vf_select(vf_le(vf_set(SKY_DEPTH), stored), sky, stored / vf_sqrt(vf3_dot(ray, ray)));
    }
    /* These test the stored value for the far plane, which rounding could bring nearer. */
    if (kind == BRUME_DEPTH_INVERSE)
        return vf_select(vf_le(vf_abs(stored), vf_set(1 / reader->far_plane)), sky, 1 / stored);
    const vf reversed = kind == BRUME_DEPTH_NDC ? 1 - stored : stored;
    const vf mapped = vf_fma(reversed, vf_set(reader->slope), vf_set(reader->offset));
    return vf_select(vf_le(reversed, vf_set(0)), sky, rays->orthographic ? mapped : 1 / mapped);
}

INLINE bool read_kind(const depth_reader reader, brume_depth_kind kind, int32_t tile_x, int32_t tile_y,
                      const brume_image window, float *depth) {
    const block_set blocks = window_blocks(&window);
    const vf far_plane = vf_set(reader.far_plane < SKY_DEPTH ? reader.far_plane : SKY_DEPTH);
    vf nearest = vf_set(INFINITY);
    FOR_EACH_VECTOR(&blocks, x, y) {
        const vf stored = (vf)window_load(&window, x, y) * reader.scale;
        vf z = planar_depth(&reader, kind, stored, vector_columns(x) + tile_x, vector_rows(y) + tile_y);
        z = vf_select(vf_lt(vf_set(0), z), vf_select(vf_lt(z, far_plane), z, vf_set(INFINITY)), vf_set(reader.no_depth));
        nearest = vf_min(z, nearest);
        vf_store(depth + vector_index(x, y), z);
    }
    return vm_any(vf_eq(nearest, vf_set(0)));
}

static bool read_depth(const depth_reader *reader, int32_t x, int32_t y, const brume_image *window, float *depth) {
    if (reader->kind == BRUME_DEPTH_PLANAR)
        return read_kind(*reader, BRUME_DEPTH_PLANAR, x, y, *window, depth);
    return read_kind(*reader, reader->kind, x, y, *window, depth);
}

static void find_surfaces(block_set *blocks, const float *depth) {
    for (int row = 0; row < TILE_BLOCKS_ACROSS; row++) {
        unsigned found = 0;
        UNROLL
        for (int column = 0; column < TILE_BLOCKS_ACROSS; column++, depth += BLOCK_PIXELS) {
            vf nearest = vf_load(depth);
            UNROLL
            for (int first = LANES; first < BLOCK_PIXELS; first += LANES)
                nearest = vf_min(vf_load(depth + first), nearest);
            found |= (unsigned)vm_any(vf_lt(nearest, vf_set(INFINITY))) << column;
        }
        blocks->rows[row] &= (uint16_t)found;
    }
}

static sky_sums sum_sky(const tile_layer *layer, int32_t width, int32_t height) {
    sky_sums sums;
    for (int part = 0; part < BLOCK_PIXELS; part += LANES) {
        vf3 color = {0};
        vf count = {0};
        for (int first = part; first < TILE_PIXELS; first += BLOCK_PIXELS) {
            const vm inside = vm_and(vi_lt(vi_tile_x(first), vi_set(width)), vi_lt(vi_tile_y(first), vi_set(height)));
            const vm sky = vm_and(inside, vf_eq(vf_load(&layer->depth[first]), vf_set(INFINITY)));
            color = vf3_select(sky, vf3_add(color, vf3_load(&layer->color[0][first], TILE_PLANE)), color);
            count = vf_select(sky, count + 1, count);
        }
        vf3_store(&sums.color[0][part], BLOCK_PIXELS, color);
        vf_store(&sums.count[part], count);
    }
    return sums;
}

const depth_kernels FOR_ISA(depth_kernels) = {read_depth, find_surfaces, sum_sky};
