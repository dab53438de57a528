#include "kernels/fog_strip.h"
#include "kernels/kernels.h"
#include "kernels/pixel_steps.h"

INLINE void affect_floats(const fog_model *model, const fog_strip *strip, unsigned blocks, float *color, bool encoded) {
    const bool tinted = model->atmosphere.tinted;
    FOR_EACH_IN_ROW(blocks, block) {
        FOR_EACH_PART(block, part, i) {
            float *at = color + vector_index(block * BLOCK_SIZE, strip_y(strip, part));
            const vf3 clear = vf3_load(at, TILE_PLANE);
            vf3 fogged = strip_affect(strip, tinted, i, encoded ? srgb_encode_color(clear) : clear);
            if (encoded) {
                const vf3 keep = strip_keep(strip, tinted, i);
                const vm touched = vf_lt(vf_min(vf_min(keep.x, keep.y), keep.z), vf_set(1));
                fogged = vf3_select(touched, srgb_decode_color(fogged), clear);
            }
            vf3_store(at, TILE_PLANE, fogged);
        }
    }
}

static void apply(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth,
                  float color[3][TILE_PLANE]) {
    fog_strip strip;
    strip.depth = depth;
    for (strip.row = 0; strip.row < TILE_BLOCKS_ACROSS; strip.row++) {
        const unsigned foggy = find_effects(model, place, &strip, blocks->rows[strip.row]);
        if (model->encoded)
            affect_floats(model, &strip, foggy, color[0], true);
        else
            affect_floats(model, &strip, foggy, color[0], false);
    }
}

/* A block's share of the next tile: one cache line of each image. All at once, they would stall the CPU. */
INLINE void prefetch_share(const fog_bytes *job, unsigned top, unsigned block) {
    UNROLL
    for (int k = 0; k < 3; k++)
        __builtin_prefetch(window_pixel(&job->next[k], block % 4 * 16, top + block / 4), 0, 2);
}

INLINE void affect_bytes_as(const fog_bytes *job, const fog_place *place, const fog_strip *strip, unsigned blocks,
                            bool tinted, bool dither, brume_format format) {
    const brume_image from = job->from, to = job->to;
    FOR_EACH_IN_ROW(blocks, block) {
 prefetch_share(job, strip_y(strip, 0), block);
        FOR_EACH_PART(block, part, i) {
            const unsigned x = block * BLOCK_SIZE, y = strip_y(strip, part);
            const vi bytes = window_load(&from, x, y);
            const vf3 clear = {srgb_from_code(bytes & 255), srgb_from_code(bytes >> 8 & 255), srgb_from_code(bytes >> 16 & 255)};
            const vf3 fogged = strip_affect(strip, tinted, i, in_byte_order(format, clear));
            const vf noise = rounding_noise(dither, vector_columns(x) + place->x, vector_rows(y) + place->y);
            window_store(&to, x, y, pack_color(in_byte_order(format, fogged), noise) | (bytes & ~0xffffff));
        }
    }
}

/* Where there is no fog, the bytes come back as they were. */
STEP void affect_bytes(const fog_bytes *restrict job, const fog_place *restrict place, const fog_strip *restrict strip, unsigned blocks, bool tinted) {
    if (job->from.format == BRUME_FORMAT_BGRA8)
        affect_bytes_as(job, place, strip, blocks, tinted, job->dither, BRUME_FORMAT_BGRA8);
    else if (job->dither || tinted)
        affect_bytes_as(job, place, strip, blocks, tinted, job->dither, BRUME_FORMAT_RGBA8);
    else
        affect_bytes_as(job, place, strip, blocks, false, false, BRUME_FORMAT_RGBA8);
}

static void copy_blocks(const brume_image from, const brume_image to, unsigned top, unsigned blocks) {
    for (unsigned y = top; y < top + BLOCK_SIZE; y++) {
        if (blocks == (1U << TILE_BLOCKS_ACROSS) - 1) {
            UNROLL
            for (unsigned x = 0; x < TILE_SIZE; x += LANES)
                vi_store(window_pixel(&to, x, y), vi_load(window_pixel(&from, x, y)));
        } else {
            FOR_EACH_IN_ROW(blocks, block)
                quad_store(window_pixel(&to, block * BLOCK_SIZE, y), quad_load(window_pixel(&from, block * BLOCK_SIZE, y)));
        }
    }
}

static void apply_to_bytes(const fog_model *model, const fog_place *place, const block_set *blocks,
                           const float *depth, const fog_bytes *job) {
    const block_set all = window_blocks(&job->from);
    fog_strip strip;
    strip.depth = depth;
    for (strip.row = 0; strip.row < TILE_BLOCKS_ACROSS; strip.row++) {
        const unsigned top = strip_y(&strip, 0);
        const unsigned foggy = find_effects(model, place, &strip, blocks->rows[strip.row]);
        if (foggy)
            affect_bytes(job, place, &strip, foggy, model->atmosphere.tinted);
        FOR_EACH_IN_ROW(all.rows[strip.row] & ~foggy, block)
 prefetch_share(job, top, block);
        if (job->from.pixels != job->to.pixels)
            copy_blocks(job->from, job->to, top, all.rows[strip.row] & ~foggy);
    }
}

static void find_dissolving(const fog_model *model, const fog_place *place, block_set *blocks, const float *depth) {
    block_set found = {0};
    FOR_EACH_VECTOR(blocks, x, y) {
        const fog_pixels pixels = fog_pixels_at(model, place, depth, x, y, false);
        add_block_if(&found, x, y, vm_any(vf_lt(vf_set(0), dissolve_amount(model, place, &pixels))));
    }
    *blocks = found;
}

static void dissolve(const fog_model *model, const fog_place *place, const block_set *blocks,
                     const tile_layer *empty, tile_layer *layer) {
    FOR_EACH_VECTOR(blocks, x, y) {
        const fog_pixels pixels = fog_pixels_at(model, place, layer->depth, x, y, false);
        const vf amount = dissolve_amount(model, place, &pixels);
        const vf3 surface = vf3_load(&layer->color[0][vector_index(x, y)], TILE_PLANE);
        const vf3 sky = vf3_load(&empty->color[0][vector_index(x, y)], TILE_PLANE);
        const vf3 mixed = model->encoded ? srgb_decode_color(vf3_weigh(srgb_encode_color(surface), srgb_encode_color(sky), amount))
                                         : vf3_weigh(surface, sky, amount);
        vf3_store(&layer->color[0][vector_index(x, y)], TILE_PLANE, vf3_select(vf_lt(vf_set(0), amount), mixed, surface));
    }
}

INLINE vf surviving_share(const fog_model *model, const fog_place *place, const fog_pixels *p, const vf *tau) {
    vf share = vf_set(1);
    if (model->distance.on)
        share -= distance_amount(model, place, p);
    if (model->distance.dissolve_scale > 0)
        share *= 1 - dissolve_amount(model, place, p);
    if (model->height.on)
        share *= 1 - height_amount(model, place, p);
    if (!model->atmosphere.on)
        return share;
    vf lost = atmosphere_amount(&model->atmosphere, 0, p, *tau);
    if (model->atmosphere.tinted)
        lost = (lost + atmosphere_amount(&model->atmosphere, 1, p, *tau) + atmosphere_amount(&model->atmosphere, 2, p, *tau)) * (1 / 3.0F);
    return share * (1 - lost);
}

static void transmit(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth, float *transmittance) {
    fog_strip strip;
    strip.depth = depth;
    for (strip.row = 0; strip.row < TILE_BLOCKS_ACROSS; strip.row++) {
        if (model->atmosphere.on)
            find_optical_depth(model, place, &strip, blocks->rows[strip.row]);
        FOR_EACH_IN_ROW(blocks->rows[strip.row], block) {
            FOR_EACH_PART(block, part, i) {
                const fog_pixels pixels = strip_pixels(model, place, &strip, block, part, false);
                vf_store(transmittance + vector_index(block * BLOCK_SIZE, strip_y(&strip, part)), surviving_share(model, place, &pixels, &strip.tau[i]));
            }
        }
    }
}

const fog_kernels FOR_ISA(fog_kernels) = {apply, apply_to_bytes, find_dissolving, dissolve, transmit};
