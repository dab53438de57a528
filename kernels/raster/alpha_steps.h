/* Reading an alpha map for pixels that have been packed together, and cutting shapes out of it. */
#pragma once

#include "kernels/raster/jobs.h"
#include "kernels/shade/texture.h"

/* Jobs are taken until their live pixels could overfill a batch. */
enum {
    BATCH_JOBS = 64,
    BATCH_CANDIDATES = BATCH_JOBS * BLOCK_PIXELS / LANES
};

INLINE bool batch_has_room(int jobs, int pixels) {
    return jobs < BATCH_JOBS && pixels <= BATCH - BLOCK_PIXELS;
}

/* In the low half of each lane, with TEXEL_ONE for 1. */
INLINE vi filter_level(const alpha_map *map, const level_footprint *at) {
    vf words[4];
    vf_load_scaled_quads(map->pairs, (const void *)&at->upper, sizeof *map->pairs, words);
    const vu square = (vu)words[0];
    const vi sides = vi_mix16((vi)((square & 0x00ff00ff) << 7), (vi)((square & 0xff00ff00) >> 1), at->down);
    return vi_mix16(sides, sides >> 16, at->across);
}

/* Takes `count` places, and returns the number of vectors that they fill. */
INLINE int filter_alpha(const alpha_map *map, const texture_data *texture, texture_places *places, int count,
                        float values[BATCH_PLANE]) {
    const int vectors = (count + LANES - 1) / LANES;
    vf_store(places->u + count, vf_set(0));
    vf_store(places->v + count, vf_set(0));
    vi_store(places->detail + count, vi_set(0));
    footprint footprints[BATCH / LANES];
    FOR_ISA(texture_locate)(texture, places, vectors, footprints);
    for (ptrdiff_t i = 0; i < vectors; i++) {
        const footprint *at = &footprints[i];
        vi value = filter_level(map, &at->fine);
        if (at->is_between)
            value = vi_mix16(value, filter_level(map, &at->coarse), at->coarseness);
        vf_store(values + i * LANES, texel_channel(value & 0xffff));
    }
    vf_store(values + (ptrdiff_t)vectors * LANES, vf_set(0));
    return vectors;
}

/* A mask's share of a pixel rises from 0 to 1 over `spread`, and is 1/2 at `middle`. */
typedef struct mask_edge {
    vf middle, spread;
} mask_edge;

/* The first level is cut at the cutoff, and the others around 1/2. */
INLINE mask_edge mask_edge_at(const instance_data *instance, const material_data *material, vi detail) {
    const alpha_map *map = instance->alpha_map;
    const float cutoff = map->holds_coverage ? material->alpha_cutoff / instance->color[3] : 0.5F;
    detail = vi_min(detail, vi_set(material->maps[MAP_COLOR].texture->layout.last_level << 15));
    const vf level = vf_from_int(detail) * 0x1p-15F;
    return (mask_edge){vf_mix(vf_set(cutoff), vf_set(0.5F), vf_at_most(level, 1)) - 1e-6F,
                       vf_mix((vf)vi_lookup16(map->spread, detail >> 15),
                              (vf)vi_lookup16(map->spread, (detail + 0x7fff) >> 15),
                              level - vf_floor(level))};
}

/* Evenly spread over any patch of the view, and unlike from one triangle to the next, so that layers of
 * leaves add up: the R2 sequence of Roberts (2018), from a start that the triangle's seed chooses. */
INLINE vu dither_pattern(const visibility *tile, int pixel, uint32_t seed) {
    const uint32_t per_x = 0xc13fa9a9, per_y = 0x91e10da5;
    const uint32_t x = (uint32_t)(tile->x + (pixel >> 2 & 60)),
                   y = (uint32_t)(tile->y + (pixel >> 2 & 3) + (pixel >> 6 & 60));
    return (vu)vi_tile_x(0) * per_x + (vu)vi_tile_y(0) * per_y + (x * per_x + y * per_y + seed);
}
