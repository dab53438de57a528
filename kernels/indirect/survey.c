/* From tiles of depths to the planes that kernels/indirect/horizon.c searches. */
#include "kernels/indirect/occlusion_map.h"
#include "kernels/kernels.h"
#include "kernels/tile.h"

enum {
    CENSUS_SHIFT = 14 /* keeps a lane's sum over the longest row within 31 bits */
};

INLINE vm columns_before(int32_t x, int32_t end) {
    return vi_lt(vi_lane_index() * OCCLUSION_PHASES + x, vi_set(end));
}

/* A block's four columns are the four phases. */
static void put(const occlusion_map *map, int32_t x, int32_t y, const float *tile, float *plane) {
    for (int32_t row = 0; row < TILE_SIZE && y + row < map->height + map->margin; row++) {
        for (int32_t left = 0; left < TILE_SIZE; left += LANES * OCCLUSION_PHASES) {
            vf phases[OCCLUSION_PHASES];
            UNROLL
            for (int k = 0; k < 4; k++)
                phases[k] = (vf)vi_load_rows((const char *)(tile + tile_index(left + k * BLOCK_SIZE, row)),
                                             4 * sizeof(float[BLOCK_PIXELS]));
            vf_transpose_quads(phases);
            UNROLL
            for (int32_t phase = 0; phase < OCCLUSION_PHASES; phase++)
                vf_store(plane + occlusion_index(map, x + left + phase, y + row),
                         vf_select(columns_before(x + left + phase, map->width + map->margin),
                                   vf_min(phases[phase], vf_set(OCCLUSION_NOTHING)),
                                   vf_set(OCCLUSION_OUTSIDE)));
        }
    }
}

/* On whichever side has no edge or crease. What is too thin to tell faces the camera. */
INLINE vf slope_of(const occlusion_map *map, int32_t x, int32_t y, int32_t across, int32_t down) {
    const vf own = texel_at(map->front, map, x, y);
    vf even[5]; /* on a plane */
    UNROLL
    for (int32_t k = -2; k <= 2; k++) {
        const vf depth = texel_at(map->front, map, x + k * across, y + k * down);
        even[k + 2] = map->orthographic ? depth : k == 0 ? vf_set(-1) : -own / depth;
    }
    const vf before = even[2] - even[1], after = even[3] - even[2];
    const vf bend_before = vf_abs(even[1] - even[0] - before), bend_after = vf_abs(even[4] - even[3] - after);
    const vm use_after = vf_lt(vf_fma(vf_abs(after), vf_set(0.1F), bend_after),
                               vf_fma(vf_abs(before), vf_set(0.1F), bend_before));
    const vf slope = vf_select(use_after, after, before),
             bend = vf_min(vf_select(use_after, bend_after, bend_before), vf_abs(after - before));
    return vf_select(vf_le(bend, vf_fma(vf_abs(slope), vf_set(0.5F), vf_set(map->inverse_focal[1]))),
                     vf_clamp(slope, -1e9F, 1e9F), vf_set(0));
}

static void find_slopes(const occlusion_map *map, int32_t y) {
    for (int32_t phase = 0; phase < OCCLUSION_PHASES; phase++) {
        for (int32_t x = phase - map->margin; x < map->width + map->margin; x += LANES * OCCLUSION_PHASES) {
            if (!vm_any(vf_lt(texel_at(map->front, map, x, y), vf_set(OCCLUSION_NOTHING))))
                continue;
            vf_store(map->slope[0] + occlusion_index(map, x, y), slope_of(map, x, y, 1, 0));
            vf_store(map->slope[1] + occlusion_index(map, x, y), slope_of(map, x, y, 0, 1));
        }
    }
}

static depth_census crop(const occlusion_map *map, int32_t y) {
    depth_census census = {0};
    vi bits = {0};
    FOR_EACH_IN_ROW(x, map) {
        const vf depth = vf_select(columns_before(x, map->width), texel_at(map->front, map, x, y),
                                   vf_set(OCCLUSION_OUTSIDE));
        vf_store(map->depth + occlusion_index(map, x, y), depth);
        const vm seen = vf_lt(depth, vf_set(OCCLUSION_NOTHING));
        census.count += (uint64_t)vm_count(seen);
        bits += vi_select(seen, (vi)vf_max(depth, vf_set(0)) >> CENSUS_SHIFT, vi_set(0));
    }
    for (int lane = 0; lane < LANES; lane++)
        census.bits += (uint64_t)bits[lane] << CENSUS_SHIFT;
    return census;
}

const survey_kernels FOR_ISA(survey_kernels) = {put, find_slopes, crop};
