/* The fog over a strip, in the steps that kernels/strip.h explains. */
#pragma once

#include "kernels/fog_steps.h"
#include "kernels/haze_lookup.h"
#include "kernels/srgb.h"
#include "kernels/strip.h"

/* What the steps hand on to each other. */
typedef struct fog_arrays {
    /* The shares of the surface, of the haze or the air, and of the height fog's colour. */
    alignas(64) float kept[STRIP_PIXELS];
    float hazy[STRIP_PIXELS], misty[STRIP_PIXELS];

    float haze[3][STRIP_PIXELS]; /* where it is not taken straight from the grid */
    float length[STRIP_PIXELS], first[STRIP_PIXELS], peak[STRIP_PIXELS], tau[STRIP_PIXELS];
} fog_arrays;

/* `depth` is the tile's. As a struct, these would be read again after every store. */
#define STRIP_PARAMETERS                                                                                     \
    const fog_model *restrict model, const fog_place *restrict place, const float *restrict depth,           \
        size_t row, fog_arrays *restrict strip
#define STRIP_ARGUMENTS model, place, depth, row, strip
#define PIXELS(block, down, plain) fog_pixels_in(model, place, depth, row, block, down, plain)

INLINE fog_pixels fog_pixels_in(const fog_model *model, const fog_place *place, const float *depth,
                                size_t row, size_t block, size_t down, bool plain) {
    const vf z = vf_load(depth + row * STRIP_PIXELS + block * BLOCK_PIXELS + down * BLOCK_SIZE);
    return fog_pixels_at(model, place, z, block_columns(block), part_rows(row, down), plain);
}

/* Distance and height fog in either order. The sky is its own haze, so it keeps that share too. */
INLINE size_t share_out_as(STRIP_PARAMETERS, size_t blocks, bool plain, bool distance, bool height,
                           bool distance_first) {
    size_t foggy = 0;
    FOR_EACH_BLOCK(block, blocks) {
        vi least = (vi)vf_set(1);
        FOR_EACH_PART(block, down, at) {
            const fog_pixels p = PIXELS(block, down, plain);
            const vf by_distance = distance ? distance_keeps(&model->distance, &p) : vf_set(1);
            const vf by_height = height ? height_keeps(model, place, &p) : vf_set(1);
            const vf both = by_distance * by_height;
            const vf hazy = distance_first ? by_height - both : 1 - by_distance;
            const vf kept = vf_select(p.sky, plain ? vf_set(1) : both + hazy, both);
            vf_store(strip->kept + at, kept);
            vf_store(strip->hazy + at, vf_select(p.sky, vf_set(0), hazy));
            if (height)
                vf_store(strip->misty + at, distance_first ? 1 - by_height : by_distance - both);
            least = vi_min(least, (vi)kept);
        }
        foggy |= (size_t)vm_any(vi_lt(least, (vi)vf_set(1))) << block;
    }
    return foggy;
}

/* Returns the blocks that have any of those two fogs. */
STEP size_t share_out(STRIP_PARAMETERS, size_t blocks) {
    if (model->plain && model->height.on)
        return share_out_as(STRIP_ARGUMENTS, blocks, true, true, true, false);
    if (model->plain)
        return share_out_as(STRIP_ARGUMENTS, blocks, true, true, false, false);
    return share_out_as(STRIP_ARGUMENTS, blocks, false, model->distance.on, model->height.on,
                        model->distance_first);
}

STEP void list_haze(const haze_source *restrict source, const haze_grid *restrict grid, size_t row,
                    fog_arrays *restrict strip, size_t blocks) {
    const size_t rough = grid->rough.rows[row];
    FOR_EACH_BLOCK(block, blocks & ~rough)
        FOR_EACH_PART(block, down, at)
            vf3_store(strip->haze[0] + at, STRIP_PIXELS,
                      haze_on_plane(grid, row, block, part_rows(row, down)));
    FOR_EACH_BLOCK(block, blocks & rough)
        FOR_EACH_PART(block, down, at)
            vf3_store(strip->haze[0] + at, STRIP_PIXELS,
                      haze_exact(source, grid, block_columns(block), part_rows(row, down)));
}

/* From planes that are `from_stride` floats apart. */
STEP void encode_planes(const float *from, ptrdiff_t from_stride, float *to, ptrdiff_t to_stride,
                        size_t blocks) {
    FOR_EACH_BLOCK(block, blocks)
        FOR_EACH_PART(block, down, at)
            vf3_store(to + at, to_stride, srgb_encode_color(vf3_load(from + at, from_stride)));
}

INLINE void mix_as(const haze_grid *restrict grid, const float *restrict mist, size_t row,
                   const fog_arrays *restrict strip, size_t blocks, float *restrict color, bool listed) {
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            const vf3 haze = listed ? vf3_load(strip->haze[0] + at, STRIP_PIXELS)
                                    : haze_on_plane(grid, row, block, part_rows(row, down));
            vf3 c = vf3_scale(vf3_load(color + at, TILE_PLANE), vf_load(strip->kept + at));
            if (mist)
                c = vf3_fma(vf3_set(mist), vf_load(strip->misty + at), c);
            vf3_store(color + at, TILE_PLANE, vf3_fma(haze, vf_load(strip->hazy + at), c));
        }
    }
}

/* Weighs the colour by the strip's shares. `mist` may be NULL. In the `listed` blocks the haze is the
 * strip's. */
STEP void mix(const haze_grid *restrict grid, const float *restrict mist, size_t row,
              const fog_arrays *restrict strip, size_t blocks, size_t listed, float *restrict color) {
    if (mist)
        mix_as(grid, mist, row, strip, blocks & ~listed, color, false);
    else
        mix_as(grid, NULL, row, strip, blocks & ~listed, color, false);
    mix_as(grid, mist, row, strip, listed, color, true);
}

INLINE void add_haze_and_mist(const fog_model *model, const fog_place *place, size_t row, fog_arrays *strip,
                              size_t blocks, float *color) {
    const size_t listed = model->haze.encode ? blocks : blocks & place->haze->rough.rows[row];
    if (listed)
        list_haze(&model->haze, place->haze, row, strip, listed);
    if (model->haze.encode)
        encode_planes(strip->haze[0], STRIP_PIXELS, strip->haze[0], STRIP_PIXELS, blocks);
    mix(place->haze, model->height.on ? model->height.color : NULL, row, strip, blocks, listed, color);
}

STEP void add_layer(STRIP_PARAMETERS, size_t blocks, const layer_model *restrict layer) {
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            const fog_pixels p = PIXELS(block, down, false);
            vf_store(strip->peak + at, peak_density(layer, model, place, &p, vf_load(strip->first + at)));
        }
    }
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            const fog_pixels p = PIXELS(block, down, false);
            const vf sum = layer_integral(vf_load(strip->peak + at), thinning(layer, model, place, &p), &p,
                                          vf_load(strip->first + at));
            vf_store(strip->tau + at, vf_fma(sum, vf_load(strip->length + at), vf_load(strip->tau + at)));
        }
    }
}

STEP void find_optical_depth(STRIP_PARAMETERS, size_t blocks) {
    const atmosphere_model *air = &model->atmosphere;
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            const fog_pixels p = PIXELS(block, down, false);
            const vf length = ray_length(&p);
            vf_store(strip->length + at, length);
            vf_store(strip->first + at, air->start > 0 ? air->start / length : vf_set(0));
            vf_store(strip->tau + at,
                     vf_at_least(vf_fma(p.z, length, vf_set(-air->start)), 0) * air->even_density);
        }
    }
    for (int i = 0; i < air->layer_count; i++)
        add_layer(STRIP_ARGUMENTS, blocks, &air->layers[i]);
}

STEP void share_with_air(STRIP_PARAMETERS, size_t blocks, int channel) {
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            const fog_pixels p = PIXELS(block, down, false);
            const vf kept = atmosphere_keeps(&model->atmosphere, channel, &p, vf_load(strip->tau + at));
            vf_store(strip->kept + at, kept);
            vf_store(strip->hazy + at, 1 - kept);
        }
    }
}

STEP void add_glow(STRIP_PARAMETERS, size_t blocks) {
    const atmosphere_model *air = &model->atmosphere;
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            const fog_pixels p = PIXELS(block, down, false);
            const vf glow = glow_amount(air, &p, vf_load(strip->length + at));
            vf3_store(strip->haze[0] + at, STRIP_PIXELS,
                      vf3_fma(vf3_set(air->glow), glow, vf3_load(strip->haze[0] + at, STRIP_PIXELS)));
        }
    }
}

STEP void mix_tinted(STRIP_PARAMETERS, size_t blocks, float *restrict color) {
    for (int channel = 0; channel < 3; channel++, color += TILE_PLANE) {
        share_with_air(STRIP_ARGUMENTS, blocks, channel);
        FOR_EACH_BLOCK(block, blocks)
            FOR_EACH_PART(block, down, at)
                vf_store(color + at, vf_fma(vf_load(strip->haze[channel] + at), vf_load(strip->hazy + at),
                                            vf_load(color + at) * vf_load(strip->kept + at)));
    }
}

INLINE void add_air(STRIP_PARAMETERS, size_t blocks, float *color) {
    const atmosphere_model *air = &model->atmosphere;
    const size_t listed =
        air->glows || air->tinted || model->air.encode ? blocks : blocks & place->air->rough.rows[row];
    find_optical_depth(STRIP_ARGUMENTS, blocks);
    if (listed)
        list_haze(&model->air, place->air, row, strip, listed);
    if (air->glows)
        add_glow(STRIP_ARGUMENTS, blocks);
    if (model->air.encode)
        encode_planes(strip->haze[0], STRIP_PIXELS, strip->haze[0], STRIP_PIXELS, blocks);
    if (air->tinted) {
        mix_tinted(STRIP_ARGUMENTS, blocks, color);
        return;
    }
    share_with_air(STRIP_ARGUMENTS, blocks, 0);
    mix(place->air, NULL, row, strip, blocks, listed, color);
}

/* Which blocks of a strip the fog changes. */
typedef struct fog_reach {
    size_t shared_out, any;
} fog_reach;

INLINE fog_reach find_reach(STRIP_PARAMETERS, size_t blocks) {
    const size_t shared_out =
        blocks && (model->distance.on || model->height.on) ? share_out(STRIP_ARGUMENTS, blocks) : 0;
    return (fog_reach){shared_out, model->atmosphere.on ? blocks : shared_out};
}

/* `color` is a strip of three planes, TILE_PLANE apart, and encoded if the blend is. */
INLINE void add_fog(STRIP_PARAMETERS, fog_reach reach, float *color) {
    if (reach.shared_out)
        add_haze_and_mist(model, place, row, strip, reach.shared_out, color);
    if (model->atmosphere.on)
        add_air(STRIP_ARGUMENTS, reach.any, color);
}
