/* The fog over one row of a tile's blocks.
 *
 * Each step is a short loop of its own, over arrays that stay in the first-level cache. Fused, they would be
 * one long chain of dependent instructions with more constants than there are registers, and every feature
 * that is off would be a branch for each vector. Shortcuts are taken by the block, as bits of a mask. */
#pragma once

#include "kernels/fog_steps.h"
#include "kernels/haze_lookup.h"

/* Left to itself, the compiler would merge the steps, and forget that their arrays do not overlap. */
#define STEP static __attribute__((noinline))

enum {
    BLOCK_VECTORS = BLOCK_PIXELS / LANES,
    STRIP_VECTORS = TILE_BLOCKS_ACROSS * BLOCK_VECTORS,
};

#define FOR_EACH_IN_ROW(mask, block) \
    for (unsigned left = (mask), block = 0; left && (block = (unsigned)__builtin_ctz(left), true); left &= left - 1)

/* Runs a statement for vector `part` of each block. That is vector `i` of the strip. */
#define FOR_EACH_PART(block, part, i) \
    UNROLL for (size_t part = 0, i = (size_t)(block) * BLOCK_VECTORS; part < BLOCK_VECTORS; part++, i++)

typedef struct fog_strip {
    const float *depth; /* the tile's */
    unsigned row;

    /* The result: however many fogs there are, a colour c comes out as c * keep + add. Only a tinted
     * atmosphere has a `keep` for each channel. */
    vf keep[3][STRIP_VECTORS];
    vf3 add[STRIP_VECTORS];

    vf hazy[STRIP_VECTORS], misty[STRIP_VECTORS]; /* the shares of the haze and of the height fog's colour */
    vf ray_length[STRIP_VECTORS], tau[STRIP_VECTORS];
    vf3 color[STRIP_VECTORS]; /* of the haze, and later of the air */
} fog_strip;

#define STRIP_PARAMETERS const fog_model *restrict model, const fog_place *restrict place, fog_strip *restrict strip, unsigned blocks

INLINE unsigned strip_y(const fog_strip *strip, size_t part) {
    return strip->row * BLOCK_SIZE + (unsigned)part * VECTOR_ROWS;
}

INLINE fog_pixels strip_pixels(const fog_model *model, const fog_place *place, const fog_strip *strip, unsigned block, size_t part, bool plain) {
    return fog_pixels_at(model, place, strip->depth, block * BLOCK_SIZE, strip_y(strip, part), plain);
}

/* Distance and height fog in either order. The sky is its own haze, so it keeps that share too. */
INLINE unsigned share_out_as(STRIP_PARAMETERS, bool plain, bool distance, bool height, bool distance_first) {
    const vf zero = vf_set(0);
    unsigned foggy = 0;
    FOR_EACH_IN_ROW(blocks, block) {
        vm touched = vm_from_bits(0);
        FOR_EACH_PART(block, part, i) {
            const fog_pixels p = strip_pixels(model, place, strip, block, part, plain);
            const vf f = distance ? distance_amount(model, place, &p) : zero;
            const vf h = height ? height_amount(model, place, &p) : zero;
            const vf hazy = strip->hazy[i] = vf_select(p.sky, zero, distance_first ? vf_fma(-f, h, f) : f);
            const vf misty = strip->misty[i] = distance_first ? h : vf_fma(-h, f, h);
            const vf keep = strip->keep[0][i] = 1 - (distance_first ? misty : hazy) - (distance_first ? hazy : misty);
            touched = vm_or(touched, vf_lt(keep, vf_set(1)));
        }
        foggy |= (unsigned)vm_any(touched) << block;
    }
    return foggy;
}

/* Returns the blocks that have any of those two fogs. */
STEP unsigned share_out(STRIP_PARAMETERS) {
    const distance_model *distance = &model->distance;
    const bool plain = !model->rays.orthographic && !distance->radial && distance->curve == BRUME_FOG_CURVE_LINEAR;
    if (plain && distance->on && model->height.on && !model->distance_first)
        return share_out_as(model, place, strip, blocks, true, true, true, false);
    if (plain && distance->on && !model->height.on)
        return share_out_as(model, place, strip, blocks, true, true, false, false);
    return share_out_as(model, place, strip, blocks, false, distance->on, model->height.on, model->distance_first);
}

STEP void look_up_exactly(const haze_source *source, const haze_grid *grid, fog_strip *strip, unsigned blocks) {
    FOR_EACH_IN_ROW(blocks, block)
        FOR_EACH_PART(block, part, i)
            strip->color[i] = haze_exact(source, grid, vector_float_columns(block * BLOCK_SIZE), vf_from_int(vector_rows(strip_y(strip, part))));
}

/* With no grid, the haze is flat, or there is no surface to take it. */
STEP void look_up(const haze_source *restrict source, const haze_grid *restrict grid, fog_strip *restrict strip, unsigned blocks) {
    if (!grid) {
        FOR_EACH_IN_ROW(blocks, block)
            FOR_EACH_PART(block, part, i)
                strip->color[i] = vf3_set(source->flat);
        return;
    }
    unsigned rough = 0;
    FOR_EACH_IN_ROW(blocks, block) {
        const size_t cell = haze_cell(grid, block * BLOCK_SIZE, strip_y(strip, 0));
        rough |= (unsigned)grid->rough[cell] << block;
        FOR_EACH_PART(block, part, i)
            strip->color[i] = haze_on_plane(grid, cell, vector_float_columns(block * BLOCK_SIZE), vf_from_int(vector_rows(strip_y(strip, part))));
    }
    if (rough)
        look_up_exactly(source, grid, strip, rough);
}

STEP void encode_colors(fog_strip *strip, unsigned blocks) {
    FOR_EACH_IN_ROW(blocks, block)
        FOR_EACH_PART(block, part, i)
            strip->color[i] = srgb_encode_color(strip->color[i]);
}

STEP void add_haze_and_mist(STRIP_PARAMETERS) {
    look_up(&model->haze, place->haze, strip, blocks);
    if (model->encoded)
        encode_colors(strip, blocks);
    FOR_EACH_IN_ROW(blocks, block)
        FOR_EACH_PART(block, part, i)
            strip->add[i] = vf3_fma(strip->color[i], strip->hazy[i], vf3_scale(vf3_set(model->height.color), strip->misty[i]));
}

STEP void leave_clear(fog_strip *strip, unsigned blocks) {
    FOR_EACH_IN_ROW(blocks, block) {
        FOR_EACH_PART(block, part, i) {
            strip->keep[0][i] = vf_set(1);
            strip->add[i] = (vf3){0};
        }
    }
}

STEP void find_optical_depth(STRIP_PARAMETERS) {
    const atmosphere_model *air = &model->atmosphere;
    FOR_EACH_IN_ROW(blocks, block) {
        FOR_EACH_PART(block, part, i) {
            const fog_pixels p = strip_pixels(model, place, strip, block, part, false);
            strip->ray_length[i] = vf3_length(fog_ray(model, place, &p));
            strip->tau[i] = vf_set(0);
        }
    }
    for (const layer_model *layer = air->layers; layer < air->layers + air->layer_count; layer++) {
        FOR_EACH_IN_ROW(blocks, block) {
            FOR_EACH_PART(block, part, i) {
                const fog_pixels p = strip_pixels(model, place, strip, block, part, false);
                const vf first = air->start > 0 ? air->start / strip->ray_length[i] : vf_set(0);
                strip->tau[i] = vf_fma(layer_integral(layer, model, place, &p, first), strip->ray_length[i], strip->tau[i]);
            }
        }
    }
}

STEP void add_glow(STRIP_PARAMETERS) {
    FOR_EACH_IN_ROW(blocks, block) {
        FOR_EACH_PART(block, part, i) {
            const fog_pixels p = strip_pixels(model, place, strip, block, part, false);
            const vf glow = glow_amount(&model->atmosphere, fog_ray(model, place, &p), strip->ray_length[i]);
            strip->color[i] = vf3_fma(vf3_set(model->atmosphere.glow), glow, strip->color[i]);
        }
    }
}

INLINE void add_air_as(STRIP_PARAMETERS, bool tinted) {
    FOR_EACH_IN_ROW(blocks, block) {
        FOR_EACH_PART(block, part, i) {
            const fog_pixels p = strip_pixels(model, place, strip, block, part, false);
            const vf kept = strip->keep[0][i];
            vf lost[3];
            UNROLL
            for (int k = 0; k < 3; k++) {
                lost[k] = atmosphere_amount(&model->atmosphere, tinted ? k : 0, &p, strip->tau[i]);
                strip->keep[tinted ? k : 0][i] = kept * (1 - lost[k]);
            }
            const vf3 add = strip->add[i], air = strip->color[i];
            strip->add[i] = (vf3){vf_fma(air.x, lost[0], add.x * (1 - lost[0])), vf_fma(air.y, lost[1], add.y * (1 - lost[1])),
                                  vf_fma(air.z, lost[2], add.z * (1 - lost[2]))};
        }
    }
}

STEP void add_air(STRIP_PARAMETERS) {
    look_up(&model->air, place->air, strip, blocks);
    if (model->atmosphere.glows)
        add_glow(model, place, strip, blocks);
    if (model->encoded)
        encode_colors(strip, blocks);
    if (model->atmosphere.tinted)
        add_air_as(model, place, strip, blocks, true);
    else
        add_air_as(model, place, strip, blocks, false);
}

/* Fills in `keep` and `add` for those of `blocks` that may have fog, and returns them. */
INLINE unsigned find_effects(STRIP_PARAMETERS) {
    if (!blocks)
        return 0;
    const unsigned foggy = model->distance.on || model->height.on ? share_out(model, place, strip, blocks) : 0;
    if (foggy)
        add_haze_and_mist(model, place, strip, foggy);
    if (!model->atmosphere.on)
        return foggy;
    leave_clear(strip, blocks & ~foggy);
    find_optical_depth(model, place, strip, blocks);
    add_air(model, place, strip, blocks);
    return blocks;
}

INLINE vf3 strip_keep(const fog_strip *strip, bool tinted, size_t i) {
    const size_t step = tinted;
    return (vf3){strip->keep[0][i], strip->keep[step][i], strip->keep[2 * step][i]};
}

INLINE vf3 strip_affect(const fog_strip *strip, bool tinted, size_t i, vf3 c) {
    const vf3 keep = strip_keep(strip, tinted, i), add = strip->add[i];
    return (vf3){vf_fma(c.x, keep.x, add.x), vf_fma(c.y, keep.y, add.y), vf_fma(c.z, keep.z, add.z)};
}
