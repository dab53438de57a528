/* The fog over a strip, in the steps that kernels/strip.h explains. Together, all fogs turn a colour c into
 * c * transmittance + inscatter. */
#pragma once

#include "kernels/fog/formulas.h"
#include "kernels/fog/haze_lookup.h"
#include "kernels/fog/haze_planes.h"
#include "kernels/simd/srgb.h"

/* What the steps hand on to each other. They take the model and the place apart from it, as `restrict`
 * parameters, or those would be read again after every store. A file passes one `order` alone, so the
 * compiler makes it a constant. */
typedef struct fog_strip {
    alignas(64) float transmittance[3][STRIP_PIXELS]; /* the first stands for all, unless the atmosphere is
                                                         tinted */
    float inscatter[3][STRIP_PIXELS];

    float listed[3][STRIP_PIXELS]; /* the haze or the air, where it is not taken straight from the planes */
    float length[STRIP_PIXELS], first[STRIP_PIXELS], tau[STRIP_PIXELS];
    float work[4][STRIP_PIXELS]; /* within a step */
    haze_planes *haze, *air;
    const float *depth;          /* the strip's own */
    const float *columns, *rows; /* when PACKED */
    size_t row;
} fog_strip;

INLINE void fog_strip_start(fog_strip *strip, const fog_place *place, haze_planes planes[2]) {
    strip->haze = &planes[0];
    strip->air = &planes[1];
    haze_planes_start(strip->haze, place->haze);
    haze_planes_start(strip->air, place->air);
}

INLINE void fog_strip_move(fog_strip *strip, const float *tile_depth, size_t row) {
    strip->depth = tile_depth + row * STRIP_PIXELS;
    strip->row = row;
}

INLINE ptrdiff_t transmittance_stride(const fog_model *model) {
    return model->atmosphere.tinted ? STRIP_PIXELS : 0;
}

INLINE fog_pixels strip_pixels(const fog_model *model, const fog_place *place, const fog_strip *strip,
                               strip_order order, size_t at, bool plain) {
    if (order == PACKED)
        return fog_pixels_at(model, place, vf_load(strip->depth + at), vf_load(strip->columns + at),
                             vf_load(strip->rows + at), plain);
    return fog_pixels_at(model, place, vf_load(strip->depth + at), columns_at(order, at),
                         rows_at(order, strip->row, at), plain);
}

STEP void list_haze(const haze_source *restrict source, const haze_planes *restrict planes, strip_order order,
                    size_t row, size_t blocks, float *restrict listed) {
    const haze_grid *grid = planes->grid;
    FOR_EACH_IN_STRIP(at, order, blocks)
        vf3_store(listed + at, STRIP_PIXELS,
                  grid->rough.rows[row] & blocks_at(order, at)
                      ? haze_exact(source, grid, columns_at(order, at), rows_at(order, row, at))
                      : haze_on_plane(planes, order, row, at));
}

STEP void encode_listed(fog_strip *strip, strip_order order, size_t blocks) {
    FOR_EACH_IN_STRIP(at, order, blocks)
        vf3_store(strip->listed[0] + at, STRIP_PIXELS,
                  srgb_encode_color(vf3_load(strip->listed[0] + at, STRIP_PIXELS)));
}

/* What a loop over distance and height fog may know when it is compiled. */
typedef struct fog_form {
    strip_order order;
    bool plain, distance, height, distance_first, listed;
} fog_form;

typedef struct fog_terms {
    vf transmittance;
    vf3 inscatter;
} fog_terms;

/* Distance and height fog in either order. The sky is its own haze, so it keeps that share too. Unless
 * the form is plain, the strip's transmittance is that of the distance fog so far. */
INLINE fog_terms haze_and_mist(const fog_model *model, const fog_place *place, const fog_strip *strip,
                               size_t at, fog_form form) {
    const fog_pixels p = strip_pixels(model, place, strip, form.order, at, form.plain);
    const vf by_distance = form.plain      ? distance_keeps(&model->distance, &p)
                           : form.distance ? vf_load(strip->transmittance[0] + at)
                                           : vf_set(1);
    const vf by_height = form.height ? height_keeps(model, place, &p) : vf_set(1);
    const vf both = by_distance * by_height;
    const vf hazy = form.distance_first ? by_height - both : 1 - by_distance;
    const vf misty = form.distance_first ? 1 - by_height : by_distance - both;
    const vf kept = form.plain ? both : vf_select(p.sky, both + hazy, both);
    if (!form.distance)
        return (fog_terms){kept, vf3_scale(vf3_set(model->height.color), misty)};
    const vf3 haze = form.listed ? vf3_load(strip->listed[0] + at, STRIP_PIXELS)
                                 : haze_on_plane(strip->haze, form.order, strip->row, at);
    const vf3 light = vf3_scale(haze, form.plain ? hazy : vf_select(p.sky, vf_set(0), hazy));
    return (fog_terms){kept, form.height ? vf3_fma(vf3_set(model->height.color), misty, light) : light};
}

/* Returns whether there is any fog. */
INLINE bool store_terms(const fog_model *model, const fog_place *place, fog_strip *strip, size_t blocks,
                        fog_form form) {
    vi least = (vi)vf_set(1);
    FOR_EACH_IN_STRIP(at, form.order, blocks) {
        const fog_terms terms = haze_and_mist(model, place, strip, at, form);
        vf_store(strip->transmittance[0] + at, terms.transmittance);
        vf3_store(strip->inscatter[0] + at, STRIP_PIXELS, terms.inscatter);
        least = vi_min(least, (vi)terms.transmittance);
    }
    return vm_any(vi_lt(least, (vi)vf_set(1)));
}

STEP bool store_plain_terms(const fog_model *restrict model, const fog_place *restrict place,
                            fog_strip *restrict strip, strip_order order, size_t blocks) {
    if (model->height.on)
        return store_terms(model, place, strip, blocks,
                           (fog_form){order, .plain = true, .distance = true, .height = true});
    return store_terms(model, place, strip, blocks, (fog_form){order, .plain = true, .distance = true});
}

STEP bool store_any_terms(const fog_model *restrict model, const fog_place *restrict place,
                          fog_strip *restrict strip, strip_order order, size_t blocks, bool listed) {
    FOR_EACH_IN_STRIP(at, order, model->distance.on ? blocks : 0) {
        const fog_pixels p = strip_pixels(model, place, strip, order, at, false);
        vf_store(strip->transmittance[0] + at, distance_keeps_past_mirror(model, place, &p));
    }
    const fog_form form = {order, false, model->distance.on, model->height.on, model->distance_first, listed};
    return store_terms(model, place, strip, blocks, form);
}

INLINE bool add_haze_and_mist(const fog_model *model, const fog_place *place, fog_strip *strip,
                              strip_order order, size_t blocks) {
    const size_t listed =
        model->haze.encode ? blocks : blocks & whole_units(order, place->haze->rough.rows[strip->row]);
    haze_planes_move(strip->haze, order, strip->row);
    bool foggy = false;
    if (listed != blocks)
        foggy = model->plain ? store_plain_terms(model, place, strip, order, blocks & ~listed)
                             : store_any_terms(model, place, strip, order, blocks & ~listed, false);
    if (!listed)
        return foggy;
    list_haze(&model->haze, strip->haze, order, strip->row, listed, strip->listed[0]);
    if (model->haze.encode)
        encode_listed(strip, order, listed);
    return store_any_terms(model, place, strip, order, listed, true) || foggy;
}

/* 2^(x * factor) */
STEP void raise_all(const float *x, float factor, strip_order order, size_t blocks, float *powers) {
    FOR_EACH_IN_STRIP(at, order, blocks)
        vf_store(powers + at, vf_exp2(vf_load(x + at) * factor));
}

STEP void add_layer(const fog_model *restrict model, const fog_place *restrict place,
                    fog_strip *restrict strip, strip_order order, size_t blocks,
                    const layer_model *restrict layer) {
    float *peak = strip->work[0], *span = strip->work[1], *fall = strip->work[2], *decayed = strip->work[3];
    FOR_EACH_IN_STRIP(at, order, blocks) {
        const fog_pixels p = strip_pixels(model, place, strip, order, at, false);
        const layer_crossing way = cross_layer(layer, model, place, &p, vf_load(strip->first + at));
        vf_store(peak + at, way.log_peak);
        vf_store(span + at, way.span);
        vf_store(fall + at, way.fall);
    }
    raise_all(peak, 1, order, blocks, peak);
    raise_all(fall, (float)-LOG2_E, order, blocks, decayed);
    FOR_EACH_IN_STRIP(at, order, blocks) {
        const vf sum =
            layer_integral(vf_load(peak + at), vf_load(span + at), vf_load(fall + at), vf_load(decayed + at));
        vf_store(strip->tau + at, vf_fma(sum, vf_load(strip->length + at), vf_load(strip->tau + at)));
    }
}

/* Returns where it is. */
STEP const float *find_optical_depth(const fog_model *restrict model, const fog_place *restrict place,
                                     fog_strip *restrict strip, strip_order order, size_t blocks) {
    const atmosphere_model *air = &model->atmosphere;
    if (place->tau)
        return place->tau + strip->row * STRIP_PIXELS;
    FOR_EACH_IN_STRIP(at, order, blocks) {
        const fog_pixels p = strip_pixels(model, place, strip, order, at, false);
        const vf length = ray_length(&p);
        vf_store(strip->length + at, length);
        vf_store(strip->first + at, air->start > 0 && air->layer_count ? air->start / length : vf_set(0));
        vf_store(strip->tau + at,
                 vf_at_least(vf_fma(p.z, length, vf_set(-air->start)), 0) * air->even_density);
    }
    for (int i = 0; i < air->layer_count; i++)
        add_layer(model, place, strip, order, blocks, &air->layers[i]);
    return strip->tau;
}

STEP void add_glow(const fog_model *restrict model, const fog_place *restrict place,
                   fog_strip *restrict strip, strip_order order, size_t blocks) {
    const atmosphere_model *air = &model->atmosphere;
    float *cosine = strip->work[0], *power = strip->work[1];
    FOR_EACH_IN_STRIP(at, order, blocks) {
        const fog_pixels p = strip_pixels(model, place, strip, order, at, false);
        vf_store(cosine + at, sun_cosine(air, &p, place->tau ? ray_length(&p) : vf_load(strip->length + at)));
    }
    FOR_EACH_IN_STRIP(at, order, blocks)
        vf_store(power + at, vf_log2(vf_load(cosine + at)));
    raise_all(power, air->glow_exponent, order, blocks, power);
    FOR_EACH_IN_STRIP(at, order, blocks) {
        const vf glow = glow_amount(air, vf_load(cosine + at), vf_load(power + at));
        vf3_store(strip->listed[0] + at, STRIP_PIXELS,
                  vf3_fma(vf3_set(air->glow), glow, vf3_load(strip->listed[0] + at, STRIP_PIXELS)));
    }
}

STEP void tint_listed(const float *restrict tint, fog_strip *restrict strip, strip_order order,
                      size_t blocks) {
    FOR_EACH_IN_STRIP(at, order, blocks)
        vf3_store(strip->listed[0] + at, STRIP_PIXELS,
                  vf3_mul(vf3_load(tint + at, TILE_PLANE), vf3_load(strip->listed[0] + at, STRIP_PIXELS)));
}

/* The air lies over whatever the other two fogs have made. */
INLINE void cover_with_air_as(const fog_model *model, const fog_place *place, fog_strip *strip,
                              strip_order order, size_t blocks, const float *taus, bool listed) {
    const atmosphere_model *air = &model->atmosphere;
    const bool alone = !model->distance.on && !model->height.on, tinted = listed && air->tinted;
    float(*survivals)[STRIP_PIXELS] = strip->work;
    for (int channel = 0; channel < (tinted ? 3 : 1); channel++)
        FOR_EACH_IN_STRIP(at, order, blocks)
            vf_store(survivals[channel] + at, survival(air, channel, vf_load(taus + at)));
    FOR_EACH_IN_STRIP(at, order, blocks) {
        const fog_pixels p = strip_pixels(model, place, strip, order, at, false);
        const vf red = atmosphere_keeps(air, &p, vf_load(survivals[0] + at));
        vf3 kept = {red, tinted ? atmosphere_keeps(air, &p, vf_load(survivals[1] + at)) : red,
                    tinted ? atmosphere_keeps(air, &p, vf_load(survivals[2] + at)) : red};
        const vf3 color = listed ? vf3_load(strip->listed[0] + at, STRIP_PIXELS)
                                 : haze_on_plane(strip->air, order, strip->row, at);
        vf3 light = vf3_mul(color, (vf3){1 - kept.x, 1 - kept.y, 1 - kept.z});
        if (!alone) {
            light = vf3_multiply_add(vf3_load(strip->inscatter[0] + at, STRIP_PIXELS), kept, light);
            kept = vf3_scale(kept, vf_load(strip->transmittance[0] + at));
        }
        vf3_store(strip->inscatter[0] + at, STRIP_PIXELS, light);
        if (tinted)
            vf3_store(strip->transmittance[0] + at, STRIP_PIXELS, kept);
        else
            vf_store(strip->transmittance[0] + at, kept.x);
    }
}

STEP void cover_with_air(const fog_model *restrict model, const fog_place *restrict place,
                         fog_strip *restrict strip, strip_order order, size_t blocks, size_t listed) {
    const float *taus = place->tau ? place->tau + strip->row * STRIP_PIXELS : strip->tau;
    cover_with_air_as(model, place, strip, order, blocks & ~listed, taus, false);
    cover_with_air_as(model, place, strip, order, listed, taus, true);
}

INLINE void add_atmosphere(const fog_model *model, const fog_place *place, fog_strip *strip,
                           strip_order order, size_t blocks) {
    const atmosphere_model *air = &model->atmosphere;
    const size_t listed = air->glows || air->tinted || model->air.encode || place->tint
                              ? blocks
                              : blocks & whole_units(order, place->air->rough.rows[strip->row]);
    haze_planes_move(strip->air, order, strip->row);
    find_optical_depth(model, place, strip, order, blocks);
    if (listed)
        list_haze(&model->air, strip->air, order, strip->row, listed, strip->listed[0]);
    if (air->glows)
        add_glow(model, place, strip, order, blocks);
    if (place->tint)
        tint_listed(place->tint + strip->row * STRIP_PIXELS, strip, order, blocks);
    if (model->air.encode)
        encode_listed(strip, order, blocks);
    cover_with_air(model, place, strip, order, blocks, listed);
}

/* Finds both terms, which are for encoded colours if the blend is. Returns whether they change anything. */
INLINE bool fog_strip_evaluate(const fog_model *model, const fog_place *place, fog_strip *strip,
                               strip_order order, size_t blocks) {
    if (!blocks)
        return false;
    blocks = whole_units(order, blocks);
    const bool foggy =
        (model->distance.on || model->height.on) && add_haze_and_mist(model, place, strip, order, blocks);
    if (model->atmosphere.on)
        add_atmosphere(model, place, strip, order, blocks);
    return foggy || model->atmosphere.on;
}
