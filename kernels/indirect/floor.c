#include "kernels/indirect/floor.h"

#include "kernels/indirect/sectors.h"
#include "kernels/kernels.h"
#include "kernels/simd/vector3.h"

/* The light below an elevation is the square of its sine. */
INLINE vf sector_of(vf height, float distance_squared) {
    const vf squared = height * height;
    return squared * SECTORS / (squared + distance_squared);
}

static void find_hidden(const floor_map *map, int32_t y, float hidden[FLOOR_SIZE]) {
    memset(hidden, 0, FLOOR_SIZE * sizeof *hidden);
    for (int direction = 0; direction < FLOOR_DIRECTIONS; direction++) {
        vu sectors[FLOOR_SIZE / LANES] = {0};
        for (int i = 0; i < FLOOR_TAPS; i++) {
            const floor_tap tap = map->taps[y % FLOOR_PHASES][direction][i];
            if (y + tap.y < map->first[1] || y + tap.y > map->last[1])
                continue;
            const ptrdiff_t start = (ptrdiff_t)(y + tap.y + 1) * FLOOR_STRIDE + tap.x;
            const int32_t from = map->first[0] > tap.x ? (map->first[0] - tap.x) & -LANES : 0;
            for (int32_t x = from; x < FLOOR_SIZE && x + tap.x <= map->last[0]; x += LANES)
                sectors[x / LANES] |= sectors_between(
                    sector_of(vf_load((const float *)map->lowest + start + x), tap.far_squared),
                    sector_of(vf_load((const float *)map->highest + start + x), tap.near_squared));
        }
        for (int32_t x = 0; x < FLOOR_SIZE; x += LANES)
            vf_store(hidden + x, vf_fma(sectors_share(sectors[x / LANES]), vf_set(1.0F / FLOOR_DIRECTIONS),
                                        vf_load(hidden + x)));
    }
}

/* For the vector that starts at `pixel` of the tile. The map's rim is 0, so clamping ends the shadow. */
INLINE vf shadow_at(const floor_view *view, int32_t x, int32_t y, int pixel) {
    const vf column = vf_from_int(vi_tile_x(pixel) + x) + 0.5F,
             row = vf_from_int(vi_tile_y(pixel) + y) + 0.5F;
    const vf3 start = ray_point(&view->rays, column, row, vf_set(0));
    const vf3 origin = vf3_fma(start, vf_set(view->texels_per_metre), vf3_set(view->eye));
    const vf3 ray = view->rays.orthographic ? vf3_set(view->rays.forward)
                                            : ray_point(&view->rays, column, row, vf_set(1));
    const vf reach = origin.y / vf_max(-ray.y, vf_set(1e-12F));
    const vf u = vf_clamp(vf_fma(ray.x, reach, origin.x), 0, FLOOR_SIZE - 1);
    const vf v = vf_clamp(vf_fma(ray.z, reach, origin.z), 0, FLOOR_SIZE - 1);
    const vf middle = vf_set((FLOOR_SIZE - 1) / 2.0F);
    const vm hits = vm_and(vm_and(vf_lt(ray.y, vf_set(0)), vf_lt(vf_set(0), origin.y)),
                           vf_lt(vf_max(vf_abs(u - middle), vf_abs(v - middle)), middle));
    if (!vm_any(hits))
        return vf_set(0);
    lane_offsets offsets;
    lane_offsets_set(&offsets, (vu)(vi_truncate(v) * FLOOR_STRIDE + vi_truncate(u)));
    vf above[4], below[4];
    vf_load_scaled_quads(view->map->shadow[1], offsets.at, sizeof(float), above);
    vf_load_scaled_quads(view->map->shadow[2], offsets.at, sizeof(float), below);
    const vf across = u - vf_floor(u);
    const vf shadow =
        vf_mix(vf_mix(above[0], above[1], across), vf_mix(below[0], below[1], across), v - vf_floor(v));
    return vf_select(hits, shadow, vf_set(0));
}

static void darken(const floor_view *view, int32_t x, int32_t y, const block_set *blocks, tile_layer *layer) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES) {
        const int block = pixel / BLOCK_PIXELS;
        if (!(blocks->rows[block / TILE_BLOCKS_ACROSS] >> block % TILE_BLOCKS_ACROSS & 1))
            continue;
        const vm open = vf_eq(vf_load(layer->depth + pixel), vf_set(__builtin_inff()));
        if (!vm_any(open))
            continue;
        const vf light = vf_select(open, 1 - shadow_at(view, x, y, pixel), vf_set(1));
        vf3_store(layer->color[0] + pixel, TILE_PLANE,
                  vf3_scale(vf3_load(layer->color[0] + pixel, TILE_PLANE), light));
    }
}

static void underlay(const floor_view *view, int32_t x, int32_t y, tile_layer *layer) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES) {
        const vf alpha = vf_load(layer->alpha + pixel);
        vf_store(layer->alpha + pixel, vf_fma(1 - alpha, shadow_at(view, x, y, pixel), alpha));
    }
}

const floor_kernels FOR_ISA(floor_kernels) = {find_hidden, darken, underlay};
