#include "kernels/indirect/floor.h"

#include "kernels/indirect/sectors.h"
#include "kernels/kernels.h"
#include "kernels/strip.h"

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

/* Where rays meet the floor, in texels. */
typedef struct floor_point {
    vf u, v;
    vm descends; /* from above it; the others never meet it */
} floor_point;

INLINE floor_point meet_floor(const floor_view *view, vi x, vi y) {
    const vf column = vf_from_int(x) + 0.5F, row = vf_from_int(y) + 0.5F;
    const vf3 start = ray_point(&view->rays, column, row, vf_set(0));
    const vf3 origin = vf3_fma(start, vf_set(view->texels_per_metre), vf3_set(view->eye));
    const vf3 ray = view->rays.orthographic ? vf3_set(view->rays.forward)
                                            : ray_point(&view->rays, column, row, vf_set(1));
    const vf reach = origin.y / vf_max(-ray.y, vf_set(1e-12F));
    return (floor_point){vf_clamp(vf_fma(ray.x, reach, origin.x), 0, FLOOR_SIZE - 1),
                         vf_clamp(vf_fma(ray.z, reach, origin.z), 0, FLOOR_SIZE - 1),
                         vm_and(vf_lt(ray.y, vf_set(0)), vf_lt(vf_set(0), origin.y))};
}

/* Whether a tile's four corners are all past one side of the map. */
INLINE bool misses_map(const floor_view *view, int32_t x, int32_t y) {
    const vi corner = vi_lane_index() & 3;
    const floor_point p =
        meet_floor(view, (corner & 1) * (TILE_SIZE - 1) + x, (corner >> 1) * (TILE_SIZE - 1) + y);
    const vf first = vf_set(0), last = vf_set(FLOOR_SIZE - 1);
    return vm_all(p.descends) && (vm_all(vf_eq(p.u, first)) || vm_all(vf_eq(p.u, last)) ||
                                  vm_all(vf_eq(p.v, first)) || vm_all(vf_eq(p.v, last)));
}

/* For some blocks of a strip. The map's rim is 0, so clamping ends the shadow. */
STEP void find_shadow(const floor_view *restrict view, int32_t x, int32_t y, size_t blocks,
                      float *restrict shadow) {
    uint32_t offsets[STRIP_PIXELS];
    float across[STRIP_PIXELS], below[STRIP_PIXELS];
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            const floor_point p = meet_floor(view, vi_tile_x((int)at) + x, vi_tile_y((int)at) + y);
            const vf v = vf_select(p.descends, p.v, vf_set(0));
            vi_store(offsets + at, vi_dot16(vi_truncate(v), vi_set(FLOOR_STRIDE)) + vi_truncate(p.u));
            vf_store(across + at, p.u - vf_floor(p.u));
            vf_store(below + at, v - vf_floor(v));
        }
    }
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            vf texels[2][4];
            vf_load_windows(view->map->shadow[1], offsets + at, FLOOR_STRIDE, 2, texels);
            vf_store(shadow + at,
                     vf_mix(vf_mix(texels[0][0], texels[0][1], vf_load(across + at)),
                            vf_mix(texels[1][0], texels[1][1], vf_load(across + at)), vf_load(below + at)));
        }
    }
}

static void darken(const floor_view *view, int32_t x, int32_t y, const block_set *blocks, tile_layer *layer) {
    if (misses_map(view, x, y))
        return;
    FOR_EACH_STRIP(row) {
        const float *depth = layer->depth + row * STRIP_PIXELS;
        float *color = (float *)layer->color + row * STRIP_PIXELS, shadow[STRIP_PIXELS];
        size_t open = 0;
        FOR_EACH_BLOCK(block, blocks->rows[row])
            FOR_EACH_PART(block, down, at)
                open |= (size_t)vm_any(is_sky(depth + at)) << block;
        find_shadow(view, x, y + (int32_t)row * BLOCK_SIZE, open, shadow);
        FOR_EACH_BLOCK(block, open)
            FOR_EACH_PART(block, down, at)
                vf3_store(color + at, TILE_PLANE,
                          vf3_scale(vf3_load(color + at, TILE_PLANE),
                                    vf_select(is_sky(depth + at), 1 - vf_load(shadow + at), vf_set(1))));
    }
}

static void underlay(const floor_view *view, int32_t x, int32_t y, tile_layer *layer) {
    if (misses_map(view, x, y))
        return;
    FOR_EACH_STRIP(row) {
        float *alpha = layer->alpha + row * STRIP_PIXELS, shadow[STRIP_PIXELS];
        find_shadow(view, x, y + (int32_t)row * BLOCK_SIZE, WHOLE_STRIP, shadow);
        for (size_t at = 0; at < STRIP_PIXELS; at += LANES)
            vf_store(alpha + at, vf_fma(1 - vf_load(alpha + at), vf_load(shadow + at), vf_load(alpha + at)));
    }
}

const floor_kernels FOR_ISA(floor_kernels) = {find_hidden, darken, underlay};
