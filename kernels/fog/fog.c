#include "kernels/fog/fog_strip.h"
#include "kernels/kernels.h"

INLINE void apply_plain_as(const fog_model *model, const fog_place *place, const fog_strip *strip,
                           size_t blocks, float *color, bool height) {
    const fog_form form = {IN_BLOCKS, .plain = true, .distance = true, .height = height};
    FOR_EACH_IN_STRIP(at, IN_BLOCKS, blocks) {
        const fog_terms terms = haze_and_mist(model, place, strip, at, form);
        vf3_store(color + at, TILE_PLANE,
                  vf3_fma(vf3_load(color + at, TILE_PLANE), terms.transmittance, terms.inscatter));
    }
}

/* The usual fog is short enough to find and apply in one loop. */
STEP void apply_plain(const fog_model *restrict model, const fog_place *restrict place,
                      const fog_strip *restrict strip, size_t blocks, float *restrict color) {
    if (model->height.on)
        apply_plain_as(model, place, strip, blocks, color, true);
    else
        apply_plain_as(model, place, strip, blocks, color, false);
}

STEP void apply_terms(const fog_strip *restrict strip, ptrdiff_t stride, size_t blocks,
                      float *restrict color) {
    FOR_EACH_IN_STRIP(at, IN_BLOCKS, blocks)
        vf3_store(color + at, TILE_PLANE,
                  vf3_multiply_add(vf3_load(color + at, TILE_PLANE),
                                   vf3_load(strip->transmittance[0] + at, stride),
                                   vf3_load(strip->inscatter[0] + at, STRIP_PIXELS)));
}

/* On one channel. What the fog leaves alone keeps its bits. */
STEP void apply_encoded_terms(const float *kept, const float *light, size_t blocks, float *restrict color) {
    alignas(64) float mixed[STRIP_PIXELS];
    FOR_EACH_IN_STRIP(at, IN_BLOCKS, blocks)
        vf_store(mixed + at,
                 vf_fma(srgb_encode(vf_load(color + at)), vf_load(kept + at), vf_load(light + at)));
    FOR_EACH_IN_STRIP(at, IN_BLOCKS, blocks)
        vf_store(color + at, vf_select(vf_lt(vf_load(kept + at), vf_set(1)), srgb_decode(vf_load(mixed + at)),
                                       vf_load(color + at)));
}

static void apply(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth,
                  float color[3][TILE_PLANE]) {
    const bool direct = model->plain && !model->encoded && !model->atmosphere.on;
    const ptrdiff_t stride = transmittance_stride(model);
    fog_strip strip;
    haze_planes planes[2];
    fog_strip_start(&strip, place, planes);
    FOR_EACH_STRIP(row) {
        float *colors = (float *)color + row * STRIP_PIXELS;
        size_t waiting = blocks->rows[row];
        fog_strip_move(&strip, depth, row);
        if (waiting && direct) {
            haze_planes_move(strip.haze, IN_BLOCKS, row);
            apply_plain(model, place, &strip, waiting & ~(size_t)place->haze->rough.rows[row], colors);
            waiting &= place->haze->rough.rows[row];
        }
        if (!fog_strip_evaluate(model, place, &strip, IN_BLOCKS, waiting))
            continue;
        if (!model->encoded)
            apply_terms(&strip, stride, waiting, colors);
        for (ptrdiff_t k = 0; k < 3 && model->encoded; k++)
            apply_encoded_terms((float *)strip.transmittance + k * stride, strip.inscatter[k], waiting,
                                colors + k * TILE_PLANE);
    }
}

INLINE fog_pixels tile_pixels(const fog_model *model, const fog_place *place, const float *depth, int at) {
    return fog_pixels_at(model, place, vf_load(depth + at), vf_from_int(vi_tile_x(at)),
                         vf_from_int(vi_tile_y(at)), false);
}

static void find_dissolving(const fog_model *model, const fog_place *place, block_set *blocks,
                            const float *depth) {
    block_set found = {0};
    FOR_EACH_VECTOR_OF(at, blocks) {
        const fog_pixels p = tile_pixels(model, place, depth, at);
        if (vm_any(vf_lt(dissolving_keeps(&model->distance, &p), vf_set(1))))
            found.rows[at / STRIP_PIXELS] |= (uint16_t)(1 << at % STRIP_PIXELS / BLOCK_PIXELS);
    }
    *blocks = found;
}

static void dissolve(const fog_model *model, const fog_place *place, const block_set *blocks,
                     const tile_layer *empty, tile_layer *layer) {
    FOR_EACH_VECTOR_OF(at, blocks) {
        float *color = (float *)layer->color + at;
        const fog_pixels p = tile_pixels(model, place, layer->depth, at);
        const vf kept = dissolving_keeps(&model->distance, &p);
        const vf3 surface = vf3_load(color, TILE_PLANE),
                  sky = vf3_load((const float *)empty->color + at, TILE_PLANE);
        const vf3 mixed =
            model->encoded
                ? srgb_decode_color(vf3_weigh(srgb_encode_color(sky), srgb_encode_color(surface), kept))
                : vf3_weigh(sky, surface, kept);
        vf3_store(color, TILE_PLANE, vf3_select(vf_lt(kept, vf_set(1)), mixed, surface));
    }
}

INLINE vf surviving_share(const fog_model *model, const fog_place *place, const fog_pixels *p,
                          const float *tau, int channel) {
    const atmosphere_model *air = &model->atmosphere;
    vf share = vf_set(1);
    if (model->distance.on)
        share = distance_keeps(&model->distance, p);
    if (model->distance.dissolve_scale > 0)
        share *= dissolving_keeps(&model->distance, p);
    if (model->height.on)
        share *= height_keeps(model, place, p);
    if (!air->on)
        return share;
    vf kept =
        atmosphere_keeps(air, p, survival(air, channel == MEAN_OF_CHANNELS ? 0 : channel, vf_load(tau)));
    if (air->tinted && channel == MEAN_OF_CHANNELS)
        kept = (kept + atmosphere_keeps(air, p, survival(air, 1, vf_load(tau))) +
                atmosphere_keeps(air, p, survival(air, 2, vf_load(tau)))) *
               (1 / 3.0F);
    return share * kept;
}

static void transmittance(const fog_model *restrict model, const fog_place *restrict place,
                          const block_set *blocks, const float *depth, int channel, float *restrict out) {
    fog_strip strip;
    FOR_EACH_STRIP(row) {
        fog_strip_move(&strip, depth, row);
        const float *tau = model->atmosphere.on
                               ? find_optical_depth(model, place, &strip, IN_BLOCKS, blocks->rows[row])
                               : strip.tau;
        FOR_EACH_IN_STRIP(at, IN_BLOCKS, blocks->rows[row]) {
            const fog_pixels p = strip_pixels(model, place, &strip, IN_BLOCKS, at, false);
            vf_store(out + row * STRIP_PIXELS + at, surviving_share(model, place, &p, tau + at, channel));
        }
    }
}

const fog_kernels FOR_ISA(fog_kernels) = {apply, find_dissolving, dissolve, transmittance};
