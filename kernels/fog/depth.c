#include "kernels/fog/depth.h"

#include "kernels/fog/depth_formulas.h"
#include "kernels/kernels.h"
#include "kernels/output/pixel_steps.h"
#include "kernels/simd/srgb.h"

#include <math.h>

INLINE bool read_as(const depth_reader reader, brume_depth_kind kind, bool holes, float left, float top,
                    const brume_image window, float *depth) {
    vi nearest = vi_set(INT32_MAX);
    FOR_EACH_STRIP_OF(&window, row) {
        const window_strip from = strip_of(&window, row);
        for (size_t block = 0; block < (size_t)window.width / BLOCK_SIZE; block++) {
            FOR_EACH_PART(block, down, at) {
                const vf z = clean_depth(&reader, kind, holes, strip_load(from, block, down),
                                         block_columns(block) + left, part_rows(row, down) + top);
                nearest = vi_min((vi)z, nearest);
                vf_store(depth + row * STRIP_PIXELS + at, z);
            }
        }
    }
    return vm_any(vi_eq(nearest, vi_set(0)));
}

static bool read_depth(const depth_reader *reader, int32_t x, int32_t y, const brume_image *window,
                       float *depth) {
    const float left = (float)x + 0.5F, top = (float)y + 0.5F;
    return reader->kind == BRUME_DEPTH_PLANAR && reader->holes
               ? read_as(*reader, BRUME_DEPTH_PLANAR, true, left, top, *window, depth)
               : read_as(*reader, reader->kind, reader->holes, left, top, *window, depth);
}

INLINE vf read_vector(const depth_reader *reader, int32_t x, int32_t y, const float *stored) {
    return clean_depth(reader, reader->kind, reader->holes, vi_load(stored),
                       vf_load(counting()) + ((float)x + 0.5F), vf_set((float)y + 0.5F));
}

static void read_row(const depth_reader *reader, int32_t y, const float *stored, int32_t count,
                     float *depth) {
    int32_t x = 0;
    for (; x + LANES <= count; x += LANES)
        vf_store(depth + x, read_vector(reader, x, y, stored + x));
    float last[LANES] = {0};
    memcpy(last, stored + x, (size_t)(count - x) * sizeof *last);
    vf_store(last, read_vector(reader, x, y, last));
    memcpy(depth + x, last, (size_t)(count - x) * sizeof *last);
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

INLINE vm is_inside(int first, int32_t width, int32_t height) {
    return vm_and(vi_lt(vi_tile_x(first), vi_set(width)), vi_lt(vi_tile_y(first), vi_set(height)));
}

static color_sums sum_sky(const tile_layer *layer, int32_t width, int32_t height) {
    color_sums sums;
    for (int part = 0; part < BLOCK_PIXELS; part += LANES) {
        vf3 color = {0};
        vf count = {0};
        for (int first = part; first < TILE_PIXELS; first += BLOCK_PIXELS) {
            const vm sky = vm_and(is_inside(first, width, height), is_sky(&layer->depth[first]));
            color = vf3_select(sky, vf3_add(color, vf3_load(&layer->color[0][first], TILE_PLANE)), color);
            count = vf_select(sky, count + 1, count);
        }
        vf3_store(&sums.color[0][part], BLOCK_PIXELS, color);
        vf3_store(&sums.weight[0][part], BLOCK_PIXELS, (vf3){count, count, count});
    }
    return sums;
}

static color_sums sum_airlight(const tile_layer *black, const tile_layer *white, bool encoded, int32_t width,
                               int32_t height) {
    color_sums sums;
    for (int c = 0; c < 3; c++)
        for (int part = 0; part < BLOCK_PIXELS; part += LANES) {
            vf light = {0}, lost = {0};
            for (int first = part; first < TILE_PIXELS; first += BLOCK_PIXELS) {
                vf low = vf_load(&black->color[c][first]), high = vf_load(&white->color[c][first]);
                const vm foggy = vm_and(is_inside(first, width, height), vf_lt(high - low, vf_set(1)));
                if (encoded) {
                    low = srgb_encode(low);
                    high = srgb_encode(high);
                }
                light = vf_select(foggy, light + low, light);
                lost = vf_select(foggy, lost + (1 - high + low), lost);
            }
            vf_store(&sums.color[c][part], light);
            vf_store(&sums.weight[c][part], lost);
        }
    return sums;
}

const depth_kernels FOR_ISA(depth_kernels) = {read_depth, read_row, find_surfaces,
                                              find_sky,   sum_sky,  sum_airlight};
