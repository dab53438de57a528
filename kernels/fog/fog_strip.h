/* The fog over a strip, in the steps that kernels/strip.h explains. Include kernels/fog/block_order.h or
 * kernels/fog/row_order.h first, for the order of the strip's pixels. */
#pragma once

#include "kernels/fog/fog_steps.h"
#include "kernels/fog/haze_lookup.h"
#include "kernels/simd/srgb.h"
#include "kernels/strip.h"

/* What the steps hand on to each other. */
typedef struct fog_arrays {
    /* Together, all fogs make a veil: a colour c becomes c * kept + light. */
    alignas(64) float kept[3][STRIP_PIXELS]; /* the first stands for all, unless the atmosphere is tinted */
    float light[3][STRIP_PIXELS];

    float listed[3][STRIP_PIXELS]; /* the haze or the air, where it is not taken straight from the planes */
    float length[STRIP_PIXELS], first[STRIP_PIXELS], peak[STRIP_PIXELS], tau[STRIP_PIXELS];
    haze_planes haze, air;
} fog_arrays;

INLINE void fog_arrays_start(fog_arrays *strip, const fog_place *place) {
    haze_planes_start(&strip->haze, place->haze);
    haze_planes_start(&strip->air, place->air);
}

INLINE ptrdiff_t kept_stride(const fog_model *model) {
    return model->atmosphere.tinted ? STRIP_PIXELS : 0;
}

/* `depth` is the tile's. As a struct, these would be read again after every store. */
#define STRIP_PARAMETERS                                                                                     \
    const fog_model *restrict model, const fog_place *restrict place, const float *restrict depth,           \
        size_t row, fog_arrays *restrict strip
#define STRIP_ARGUMENTS model, place, depth, row, strip
#define PIXELS(at, plain)                                                                                    \
    fog_pixels_at(model, place, vf_load(depth + row * STRIP_PIXELS + (at)), columns_at(at),                  \
                  rows_at(row, at), plain)

STEP void list_haze(const haze_source *restrict source, const haze_planes *restrict planes, size_t row,
                    size_t blocks, float *restrict listed) {
    const haze_grid *grid = planes->grid;
    FOR_EACH_VECTOR(at, blocks)
        vf3_store(listed + at, STRIP_PIXELS,
                  grid->rough.rows[row] & blocks_at(at)
                      ? haze_exact(source, grid, columns_at(at), rows_at(row, at))
                      : haze_on_plane(planes, row, at));
}

STEP void encode_listed(fog_arrays *strip, size_t blocks) {
    FOR_EACH_VECTOR(at, blocks)
        vf3_store(strip->listed[0] + at, STRIP_PIXELS,
                  srgb_encode_color(vf3_load(strip->listed[0] + at, STRIP_PIXELS)));
}

/* What a loop over distance and height fog may know when it is compiled. */
typedef struct fog_form {
    bool plain, distance, height, distance_first, listed;
} fog_form;

typedef struct veil {
    vf kept;
    vf3 light;
} veil;

/* Distance and height fog in either order. The sky is its own haze, so it keeps that share too. */
INLINE veil haze_and_mist(STRIP_PARAMETERS, size_t at, fog_form form) {
    const fog_pixels p = PIXELS(at, form.plain);
    const vf by_distance = form.distance ? distance_keeps(&model->distance, &p) : vf_set(1);
    const vf by_height = form.height ? height_keeps(model, place, &p) : vf_set(1);
    const vf both = by_distance * by_height;
    const vf hazy = form.distance_first ? by_height - both : 1 - by_distance;
    const vf misty = form.distance_first ? 1 - by_height : by_distance - both;
    const vf kept = form.plain ? both : vf_select(p.sky, both + hazy, both);
    if (!form.distance)
        return (veil){kept, vf3_scale(vf3_set(model->height.color), misty)};
    const vf3 haze =
        form.listed ? vf3_load(strip->listed[0] + at, STRIP_PIXELS) : haze_on_plane(&strip->haze, row, at);
    const vf3 light = vf3_scale(haze, form.plain ? hazy : vf_select(p.sky, vf_set(0), hazy));
    return (veil){kept, form.height ? vf3_fma(vf3_set(model->height.color), misty, light) : light};
}

/* Returns whether there is any fog. */
INLINE bool weave_as(STRIP_PARAMETERS, size_t blocks, fog_form form) {
    vi least = (vi)vf_set(1);
    FOR_EACH_VECTOR(at, blocks) {
        const veil v = haze_and_mist(STRIP_ARGUMENTS, at, form);
        vf_store(strip->kept[0] + at, v.kept);
        vf3_store(strip->light[0] + at, STRIP_PIXELS, v.light);
        least = vi_min(least, (vi)v.kept);
    }
    return vm_any(vi_lt(least, (vi)vf_set(1)));
}

STEP bool weave_plain(STRIP_PARAMETERS, size_t blocks) {
    if (model->height.on)
        return weave_as(STRIP_ARGUMENTS, blocks, (fog_form){.plain = true, .distance = true, .height = true});
    return weave_as(STRIP_ARGUMENTS, blocks, (fog_form){.plain = true, .distance = true});
}

STEP bool weave_any(STRIP_PARAMETERS, size_t blocks, bool listed) {
    const fog_form form = {false, model->distance.on, model->height.on, model->distance_first, listed};
    return weave_as(STRIP_ARGUMENTS, blocks, form);
}

INLINE bool weave_haze_and_mist(STRIP_PARAMETERS, size_t blocks) {
    const size_t listed = model->haze.encode ? blocks : blocks & whole_units(place->haze->rough.rows[row]);
    haze_planes_move(&strip->haze, row);
    bool foggy = false;
    if (listed != blocks)
        foggy = model->plain ? weave_plain(STRIP_ARGUMENTS, blocks & ~listed)
                             : weave_any(STRIP_ARGUMENTS, blocks & ~listed, false);
    if (!listed)
        return foggy;
    list_haze(&model->haze, &strip->haze, row, listed, strip->listed[0]);
    if (model->haze.encode)
        encode_listed(strip, listed);
    return weave_any(STRIP_ARGUMENTS, listed, true) || foggy;
}

STEP void add_layer(STRIP_PARAMETERS, size_t blocks, const layer_model *restrict layer) {
    FOR_EACH_VECTOR(at, blocks) {
        const fog_pixels p = PIXELS(at, false);
        vf_store(strip->peak + at, peak_density(layer, model, place, &p, vf_load(strip->first + at)));
    }
    FOR_EACH_VECTOR(at, blocks) {
        const fog_pixels p = PIXELS(at, false);
        const vf sum = layer_integral(vf_load(strip->peak + at), thinning(layer, model, place, &p), &p,
                                      vf_load(strip->first + at));
        vf_store(strip->tau + at, vf_fma(sum, vf_load(strip->length + at), vf_load(strip->tau + at)));
    }
}

STEP void find_optical_depth(STRIP_PARAMETERS, size_t blocks) {
    const atmosphere_model *air = &model->atmosphere;
    FOR_EACH_VECTOR(at, blocks) {
        const fog_pixels p = PIXELS(at, false);
        const vf length = ray_length(&p);
        vf_store(strip->length + at, length);
        vf_store(strip->first + at, air->start > 0 && air->layer_count ? air->start / length : vf_set(0));
        vf_store(strip->tau + at,
                 vf_at_least(vf_fma(p.z, length, vf_set(-air->start)), 0) * air->even_density);
    }
    for (int i = 0; i < air->layer_count; i++)
        add_layer(STRIP_ARGUMENTS, blocks, &air->layers[i]);
}

STEP void add_glow(STRIP_PARAMETERS, size_t blocks) {
    const atmosphere_model *air = &model->atmosphere;
    FOR_EACH_VECTOR(at, blocks) {
        const fog_pixels p = PIXELS(at, false);
        const vf glow = glow_amount(air, &p, vf_load(strip->length + at));
        vf3_store(strip->listed[0] + at, STRIP_PIXELS,
                  vf3_fma(vf3_set(air->glow), glow, vf3_load(strip->listed[0] + at, STRIP_PIXELS)));
    }
}

/* The air lies over whatever veil the other two fogs have made. */
INLINE void weave_air_as(STRIP_PARAMETERS, size_t blocks, bool listed, bool tinted, bool alone) {
    const atmosphere_model *air = &model->atmosphere;
    FOR_EACH_VECTOR(at, blocks) {
        const fog_pixels p = PIXELS(at, false);
        const vf tau = vf_load(strip->tau + at), red = atmosphere_keeps(air, 0, &p, tau);
        vf3 kept = {red, tinted ? atmosphere_keeps(air, 1, &p, tau) : red,
                    tinted ? atmosphere_keeps(air, 2, &p, tau) : red};
        const vf3 color =
            listed ? vf3_load(strip->listed[0] + at, STRIP_PIXELS) : haze_on_plane(&strip->air, row, at);
        vf3 light = vf3_mul(color, (vf3){1 - kept.x, 1 - kept.y, 1 - kept.z});
        if (!alone) {
            light = vf3_multiply_add(vf3_load(strip->light[0] + at, STRIP_PIXELS), kept, light);
            kept = vf3_scale(kept, vf_load(strip->kept[0] + at));
        }
        vf3_store(strip->light[0] + at, STRIP_PIXELS, light);
        if (tinted)
            vf3_store(strip->kept[0] + at, STRIP_PIXELS, kept);
        else
            vf_store(strip->kept[0] + at, kept.x);
    }
}

STEP void weave_air(STRIP_PARAMETERS, size_t blocks, size_t listed) {
    const bool alone = !model->distance.on && !model->height.on;
    weave_air_as(STRIP_ARGUMENTS, blocks & ~listed, false, false, alone);
    weave_air_as(STRIP_ARGUMENTS, listed, true, model->atmosphere.tinted, alone);
}

INLINE void weave_atmosphere(STRIP_PARAMETERS, size_t blocks) {
    const atmosphere_model *air = &model->atmosphere;
    const size_t listed = air->glows || air->tinted || model->air.encode
                              ? blocks
                              : blocks & whole_units(place->air->rough.rows[row]);
    haze_planes_move(&strip->air, row);
    find_optical_depth(STRIP_ARGUMENTS, blocks);
    if (listed)
        list_haze(&model->air, &strip->air, row, listed, strip->listed[0]);
    if (air->glows)
        add_glow(STRIP_ARGUMENTS, blocks);
    if (model->air.encode)
        encode_listed(strip, blocks);
    weave_air(STRIP_ARGUMENTS, blocks, listed);
}

/* Makes the strip's veil, which is encoded if the blend is. Returns whether it changes anything. */
INLINE bool weave(STRIP_PARAMETERS, size_t blocks) {
    if (!blocks)
        return false;
    blocks = whole_units(blocks);
    const bool foggy =
        (model->distance.on || model->height.on) && weave_haze_and_mist(STRIP_ARGUMENTS, blocks);
    if (model->atmosphere.on)
        weave_atmosphere(STRIP_ARGUMENTS, blocks);
    return foggy || model->atmosphere.on;
}
