#include "kernels/depth.h"

#include "kernels/kernels.h"
#include "kernels/pixel_steps.h"

#include <math.h>

#define SKY_DEPTH 1e9F

/* At image coordinates (x, y). */
INLINE vf planar_depth(const depth_reader *reader, brume_depth_kind kind, vf stored, vf x, vf y) {
    const vf sky = vf_set(INFINITY);
    const pixel_rays *rays = &reader->rays;
    if (kind == BRUME_DEPTH_PLANAR || (kind == BRUME_DEPTH_RADIAL && rays->orthographic))
        return stored;
    if (kind == BRUME_DEPTH_RADIAL) {
        const vf3 ray = ray_side(rays, x, y, vf3_set(rays->forward));
        return vf_select(vf_le(vf_set(SKY_DEPTH), stored), sky, stored / vf_sqrt(vf3_dot(ray, ray)));
    }
    /* These test the stored value for the far plane, which rounding could bring nearer. */
    if (kind == BRUME_DEPTH_INVERSE)
        return vf_select(vf_le(vf_abs(stored), vf_set(1 / reader->far_plane)), sky, 1 / stored);
    const vf reversed = kind == BRUME_DEPTH_NDC ? 1 - stored : stored;
    const vf mapped = vf_fma(reversed, vf_set(reader->slope), vf_set(reader->offset));
    return vf_select(vf_le(reversed, vf_set(0)), sky, rays->orthographic ? mapped : 1 / mapped);
}

INLINE bool read_kind(const depth_reader reader, brume_depth_kind kind, bool holes, int32_t tile_x,
                      int32_t tile_y, const brume_image window, float *depth) {
    const vf far_plane = vf_set(reader.far_plane < SKY_DEPTH ? reader.far_plane : SKY_DEPTH),
             sky = vf_set(INFINITY);
    vi nearest = (vi)sky;
    FOR_EACH_STRIP_OF(&window, row) {
        const window_strip from = strip_of(&window, row);
        for (size_t block = 0; block < (size_t)window.width / BLOCK_SIZE; block++) {
            FOR_EACH_PART(block, down, at) {
                vf z = planar_depth(&reader, kind, (vf)strip_load(from, block, down) * reader.scale,
                                    block_columns(block) + ((float)tile_x + 0.5F),
                                    part_rows(row, down) + ((float)tile_y + 0.5F));
                z = vf_select(vf_le(far_plane, z), sky, z);
                z = holes ? vf_max(z, vf_set(0)) : vf_select(vf_lt(vf_set(0), z), z, sky);
                nearest = vi_min((vi)z, nearest);
                vf_store(depth + row * STRIP_PIXELS + at, z);
            }
        }
    }
    return vm_any(vi_eq(nearest, vi_set(0)));
}

static bool read_depth(const depth_reader *reader, int32_t x, int32_t y, const brume_image *window,
                       float *depth) {
    if (reader->kind == BRUME_DEPTH_PLANAR && reader->holes)
        return read_kind(*reader, BRUME_DEPTH_PLANAR, true, x, y, *window, depth);
    return read_kind(*reader, reader->kind, reader->holes, x, y, *window, depth);
}

static void find_surfaces(block_set *blocks, const float *depth) {
    FOR_EACH_STRIP(row)
    if (blocks->rows[row] && !strip_has(depth + row * STRIP_PIXELS, false))
        blocks->rows[row] = 0;
}

static void find_sky(block_set *blocks, const float *depth) {
    FOR_EACH_STRIP(row)
    if (blocks->rows[row] && !strip_has(depth + row * STRIP_PIXELS, true))
        blocks->rows[row] = 0;
}

static sky_sums sum_sky(const tile_layer *layer, int32_t width, int32_t height) {
    sky_sums sums;
    for (int part = 0; part < BLOCK_PIXELS; part += LANES) {
        vf3 color = {0};
        vf count = {0};
        for (int first = part; first < TILE_PIXELS; first += BLOCK_PIXELS) {
            const vm inside =
                vm_and(vi_lt(vi_tile_x(first), vi_set(width)), vi_lt(vi_tile_y(first), vi_set(height)));
            const vm sky = vm_and(inside, vf_eq(vf_load(&layer->depth[first]), vf_set(INFINITY)));
            color = vf3_select(sky, vf3_add(color, vf3_load(&layer->color[0][first], TILE_PLANE)), color);
            count = vf_select(sky, count + 1, count);
        }
        vf3_store(&sums.color[0][part], BLOCK_PIXELS, color);
        vf_store(&sums.count[part], count);
    }
    return sums;
}

const depth_kernels FOR_ISA(depth_kernels) = {read_depth, find_surfaces, find_sky, sum_sky};
