#include "kernels/fog_steps.h"
#include "kernels/kernels.h"
#include "kernels/pixel_steps.h"

/* The usual fog gets loops of its own, with no trace of the other features. */
static bool is_plain(const fog_model *model) {
    return !model->atmosphere.on && !model->encoded && !model->rays.orthographic && !model->distance.radial &&
           model->distance.curve == BRUME_FOG_CURVE_LINEAR;
}

/* A copy that no store can change, so it stays in registers, and of which the compiler knows `plain`. */
INLINE fog_model private_model(const fog_model *shared, bool plain) {
    fog_model model = *shared;
    if (plain) {
        model.atmosphere.on = model.encoded = model.rays.orthographic = model.distance.radial = false;
        model.distance.curve = BRUME_FOG_CURVE_LINEAR;
    }
    return model;
}

INLINE void fog_floats(const fog_model *shared, bool plain, const fog_place place, const block_set *blocks,
                       const float *depth, float *color) {
    const fog_model model = private_model(shared, plain);
    FOR_EACH_VECTOR(blocks, x, y) {
        const fog_pixels pixels = fog_pixels_at(&model, &place, depth, x, y);
        const fog_effect effect = fog_effect_at(&model, &place, &pixels);
        if (!vm_any(effect.touched))
            continue;
        const vf3 clear = vf3_load(color + vector_index(x, y), TILE_PLANE);
        const vf3 fogged = model.encoded ? srgb_decode_color(vf3_mul_add(srgb_encode_color(clear), effect.keep, effect.add))
                                         : vf3_mul_add(clear, effect.keep, effect.add);
        vf3_store(color + vector_index(x, y), TILE_PLANE, vf3_select(effect.touched, fogged, clear));
    }
}

static void apply(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth,
                  float color[3][TILE_PLANE]) {
    if (is_plain(model))
        fog_floats(model, true, *place, blocks, depth, color[0]);
    else
        fog_floats(model, false, *place, blocks, depth, color[0]);
}

INLINE void fog_bytes(const fog_model *shared, bool plain, const fog_place place, const block_set *blocks,
                      const float *depth, const brume_image from, const brume_image to, bool dither) {
    fog_model model = private_model(shared, plain);
    model.encoded = false;
    const vi red_at = red_shift(&from), alpha_bits = vi_set(~0xffffff);
    FOR_EACH_VECTOR(blocks, x, y) {
        const fog_pixels pixels = fog_pixels_at(&model, &place, depth, x, y);
        const fog_effect effect = fog_effect_at(&model, &place, &pixels);
        vi bytes = window_load(&from, x, y);
        if (vm_any(effect.touched)) {
            const vf3 clear = {srgb_from_code(bytes >> red_at & 255), srgb_from_code(bytes >> 8 & 255),
                               srgb_from_code(bytes >> (16 - red_at) & 255)};
            const vf noise = rounding_noise(dither, vector_columns(x) + place.x, vector_rows(y) + place.y);
            const vi fogged = pack_color(vf3_mul_add(clear, effect.keep, effect.add), noise, red_at);
            bytes = vi_select(effect.touched, fogged | (bytes & alpha_bits), bytes);
        }
        window_store(&to, x, y, bytes);
    }
}

static void apply_to_bytes(const fog_model *model, const fog_place *place, const block_set *blocks,
                           const float *depth, const brume_image *from, const brume_image *to, bool dither) {
    if (is_plain(model))
        fog_bytes(model, true, *place, blocks, depth, *from, *to, dither);
    else
        fog_bytes(model, false, *place, blocks, depth, *from, *to, dither);
}

static void find_dissolving(const fog_model *model, const fog_place *place, block_set *blocks, const float *depth) {
    block_set found = {0};
    FOR_EACH_VECTOR(blocks, x, y) {
        const fog_pixels pixels = fog_pixels_at(model, place, depth, x, y);
        add_block_if(&found, x, y, vm_any(vf_lt(vf_set(0), dissolve_amount(model, place, &pixels))));
    }
    *blocks = found;
}

static void dissolve(const fog_model *model, const fog_place *place, const block_set *blocks,
                     const tile_layer *empty, tile_layer *layer) {
    FOR_EACH_VECTOR(blocks, x, y) {
        const fog_pixels pixels = fog_pixels_at(model, place, layer->depth, x, y);
        const vf amount = dissolve_amount(model, place, &pixels);
        const vf3 surface = vf3_load(&layer->color[0][vector_index(x, y)], TILE_PLANE);
        const vf3 sky = vf3_load(&empty->color[0][vector_index(x, y)], TILE_PLANE);
        const vf3 mixed = model->encoded ? srgb_decode_color(vf3_weigh(srgb_encode_color(surface), srgb_encode_color(sky), amount))
                                         : vf3_weigh(surface, sky, amount);
        vf3_store(&layer->color[0][vector_index(x, y)], TILE_PLANE, vf3_select(vf_lt(vf_set(0), amount), mixed, surface));
    }
}

static void transmit(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth,
                     float *transmittance) {
    FOR_EACH_VECTOR(blocks, x, y) {
        const fog_pixels pixels = fog_pixels_at(model, place, depth, x, y);
        vf share = vf_set(1);
        if (model->distance.on)
            share -= distance_amount(model, place, &pixels);
        if (model->distance.dissolve_scale > 0)
            share *= 1 - dissolve_amount(model, place, &pixels);
        if (model->height.on)
            share *= 1 - height_amount(model, place, &pixels);
        if (model->atmosphere.on) {
            const vf3 lost = atmosphere_amount(model, place, &pixels, vf3_length(fog_ray(model, place, &pixels)));
            share *= 1 - (lost.x + lost.y + lost.z) * (1 / 3.0F);
        }
        vf_store(transmittance + vector_index(x, y), share);
    }
}

const fog_kernels FOR_ISA(fog_kernels) = {apply, apply_to_bytes, find_dissolving, dissolve, transmit};
