#include "kernels/fog/block_order.h"
#include "kernels/fog/fog_strip.h"
#include "kernels/kernels.h"

INLINE void draw_plain_as(STRIP_PARAMETERS, size_t blocks, float *restrict color, bool height) {
    FOR_EACH_VECTOR(at, blocks) {
        const veil v =
            haze_and_mist(STRIP_ARGUMENTS, at, (fog_form){.plain = true, .distance = true, .height = height});
        vf3_store(color + at, TILE_PLANE, vf3_fma(vf3_load(color + at, TILE_PLANE), v.kept, v.light));
    }
}

/* The usual fog is short enough to weave and draw in one loop. */
STEP void draw_plain(STRIP_PARAMETERS, size_t blocks, float *restrict color) {
    if (model->height.on)
        draw_plain_as(STRIP_ARGUMENTS, blocks, color, true);
    else
        draw_plain_as(STRIP_ARGUMENTS, blocks, color, false);
}

STEP void draw_veil(const fog_arrays *restrict strip, ptrdiff_t stride, size_t blocks,
                    float *restrict color) {
    FOR_EACH_VECTOR(at, blocks)
        vf3_store(color + at, TILE_PLANE,
                  vf3_multiply_add(vf3_load(color + at, TILE_PLANE), vf3_load(strip->kept[0] + at, stride),
                                   vf3_load(strip->light[0] + at, STRIP_PIXELS)));
}

/* On one channel. What the fog leaves alone keeps its bits. */
STEP void draw_encoded_veil(const float *kept, const float *light, size_t blocks, float *restrict color) {
    alignas(64) float mixed[STRIP_PIXELS];
    FOR_EACH_VECTOR(at, blocks)
        vf_store(mixed + at,
                 vf_fma(srgb_encode(vf_load(color + at)), vf_load(kept + at), vf_load(light + at)));
    FOR_EACH_VECTOR(at, blocks)
        vf_store(color + at, vf_select(vf_lt(vf_load(kept + at), vf_set(1)), srgb_decode(vf_load(mixed + at)),
                                       vf_load(color + at)));
}

static void apply(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth,
                  float color[3][TILE_PLANE]) {
    const bool direct = model->plain && !model->encoded && !model->atmosphere.on;
    fog_arrays strip[1];
    fog_arrays_start(strip, place);
    FOR_EACH_STRIP(row) {
        float *colors = (float *)color + row * STRIP_PIXELS;
        size_t waiting = blocks->rows[row];
        if (waiting && direct) {
            haze_planes_move(&strip->haze, row);
            draw_plain(STRIP_ARGUMENTS, waiting & ~(size_t)place->haze->rough.rows[row], colors);
            waiting &= place->haze->rough.rows[row];
        }
        if (!weave(STRIP_ARGUMENTS, waiting))
            continue;
        if (!model->encoded)
            draw_veil(strip, kept_stride(model), waiting, colors);
        for (ptrdiff_t k = 0; k < 3 && model->encoded; k++)
            draw_encoded_veil((float *)strip->kept + k * kept_stride(model), strip->light[k], waiting,
                              colors + k * TILE_PLANE);
    }
}

static void find_dissolving(const fog_model *model, const fog_place *place, block_set *blocks,
                            const float *depth) {
    FOR_EACH_STRIP(row) {
        size_t found = 0;
        FOR_EACH_VECTOR(at, blocks->rows[row]) {
            const fog_pixels p = PIXELS(at, false);
            found |= vm_any(vf_lt(dissolving_keeps(&model->distance, &p), vf_set(1))) ? blocks_at(at) : 0;
        }
        blocks->rows[row] = (uint16_t)found;
    }
}

static void dissolve(const fog_model *model, const fog_place *place, const block_set *blocks,
                     const tile_layer *empty, tile_layer *layer) {
    const float *depth = layer->depth;
    FOR_EACH_STRIP(row) {
        FOR_EACH_VECTOR(at, blocks->rows[row]) {
            float *color = (float *)layer->color + row * STRIP_PIXELS + at;
            const fog_pixels p = PIXELS(at, false);
            const vf kept = dissolving_keeps(&model->distance, &p);
            const vf3 surface = vf3_load(color, TILE_PLANE);
            const vf3 sky = vf3_load((const float *)empty->color + row * STRIP_PIXELS + at, TILE_PLANE);
            const vf3 mixed =
                model->encoded
                    ? srgb_decode_color(vf3_weigh(srgb_encode_color(sky), srgb_encode_color(surface), kept))
                    : vf3_weigh(sky, surface, kept);
            vf3_store(color, TILE_PLANE, vf3_select(vf_lt(kept, vf_set(1)), mixed, surface));
        }
    }
}

INLINE vf surviving_share(const fog_model *model, const fog_place *place, const fog_pixels *p,
                          const float *tau) {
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
    vf kept = atmosphere_keeps(air, 0, p, vf_load(tau));
    if (air->tinted)
        kept =
            (kept + atmosphere_keeps(air, 1, p, vf_load(tau)) + atmosphere_keeps(air, 2, p, vf_load(tau))) *
            (1 / 3.0F);
    return share * kept;
}

static void transmit(const fog_model *restrict model, const fog_place *restrict place,
                     const block_set *blocks, const float *depth, float *restrict transmittance) {
    fog_arrays strip[1];
    FOR_EACH_STRIP(row) {
        if (model->atmosphere.on)
            find_optical_depth(STRIP_ARGUMENTS, blocks->rows[row]);
        FOR_EACH_VECTOR(at, blocks->rows[row]) {
            const fog_pixels p = PIXELS(at, false);
            vf_store(transmittance + row * STRIP_PIXELS + at,
                     surviving_share(model, place, &p, strip->tau + at));
        }
    }
}

const fog_kernels FOR_ISA(fog_kernels) = {apply, find_dissolving, dissolve, transmit};
