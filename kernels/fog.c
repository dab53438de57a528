#include "kernels/fog_strip.h"
#include "kernels/kernels.h"
#include "kernels/pixel_steps.h"

STEP void draw_veil(const fog_arrays *restrict strip, ptrdiff_t stride, size_t blocks,
                    float *restrict color) {
    FOR_EACH_BLOCK(block, blocks)
        FOR_EACH_PART(block, down, at)
            vf3_store(color + at, TILE_PLANE,
                      vf3_multiply_add(vf3_load(color + at, TILE_PLANE),
                                       vf3_load(strip->kept[0] + at, stride),
                                       vf3_load(strip->light[0] + at, STRIP_PIXELS)));
}

/* On one channel. What the fog leaves alone keeps its bits. */
STEP void draw_encoded_veil(const float *kept, const float *light, size_t blocks, float *restrict color) {
    alignas(64) float mixed[STRIP_PIXELS];
    FOR_EACH_BLOCK(block, blocks)
        FOR_EACH_PART(block, down, at)
            vf_store(mixed + at,
                     vf_fma(srgb_encode(vf_load(color + at)), vf_load(kept + at), vf_load(light + at)));
    FOR_EACH_BLOCK(block, blocks)
        FOR_EACH_PART(block, down, at)
            vf_store(color + at, vf_select(vf_lt(vf_load(kept + at), vf_set(1)),
                                           srgb_decode(vf_load(mixed + at)), vf_load(color + at)));
}

static void apply(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth,
                  float color[3][TILE_PLANE]) {
    const bool direct = model->plain && !model->encoded && !model->atmosphere.on;
    fog_arrays strip[1];
    FOR_EACH_STRIP(row) {
        float *colors = (float *)color + row * STRIP_PIXELS;
        size_t waiting = blocks->rows[row];
        if (waiting && direct) {
            draw_plain(STRIP_ARGUMENTS, waiting & ~(size_t)place->haze->rough.rows[row], colors);
            waiting &= place->haze->rough.rows[row];
        }
        const size_t foggy = weave(STRIP_ARGUMENTS, waiting);
        if (foggy && !model->encoded)
            draw_veil(strip, kept_stride(model), foggy, colors);
        for (ptrdiff_t k = 0; k < 3 && foggy && model->encoded; k++)
            draw_encoded_veil((float *)strip->kept + k * kept_stride(model), strip->light[k], foggy,
                              colors + k * TILE_PLANE);
    }
}

/* The same strip of the next tile. */
typedef struct next_strips {
    window_strip images[3];
} next_strips;

INLINE next_strips next_strips_of(const fog_bytes *job, size_t row) {
    return (next_strips){
        {strip_of(&job->next[0], row), strip_of(&job->next[1], row), strip_of(&job->next[2], row)}};
}

/* A block's share of them: one cache line of each. All at once, they would stall the CPU. */
INLINE void prefetch_share(const next_strips *next, size_t block) {
    UNROLL
    for (int k = 0; k < 3; k++)
        __builtin_prefetch(strip_address(next->images[k], block % 4 * 4, block / 4), 0, 2);
}

/* Draws the veil over the bytes. The colours take the place of its light. */
INLINE void read_bytes_as(const fog_bytes *job, size_t row, size_t blocks, fog_arrays *restrict strip,
                          ptrdiff_t stride, int32_t *restrict alpha, bool encoded) {
    const window_strip from = strip_of(&job->from, row);
    const next_strips next = next_strips_of(job, row);
    const byte_planes kept_planes = planes_for(job->from.format, stride),
                      planes = planes_for(job->from.format, STRIP_PIXELS);
    FOR_EACH_BLOCK(block, blocks) {
        prefetch_share(&next, block);
        FOR_EACH_PART(block, down, at) {
            const vi bytes = strip_load(from, block, down);
            const vi codes[3] = {vi_move_byte(bytes, 0, 0), vi_move_byte(bytes, 1, 0),
                                 vi_move_byte(bytes, 2, 0)};
            const vf3 c = encoded ? (vf3){vf_from_int(codes[0]), vf_from_int(codes[1]), vf_from_int(codes[2])}
                                  : (vf3){srgb_steps_from_code(codes[0]), srgb_steps_from_code(codes[1]),
                                          srgb_steps_from_code(codes[2])};
            const vf3 kept =
                vf3_scale(vf3_load((float *)strip->kept + kept_planes.first + at, kept_planes.step),
                          vf_set(encoded ? 1 / 255.0F : SRGB_FIRST_STEP));
            float *light = (float *)strip->light + planes.first + at;
            vf3_store(light, planes.step, vf3_multiply_add(c, kept, vf3_load(light, planes.step)));
            vi_store(alpha + at, bytes & ~0xffffff);
        }
    }
}

STEP void read_bytes(const fog_model *model, const fog_bytes *job, size_t row, size_t blocks,
                     fog_arrays *strip, int32_t *alpha) {
    if (model->encoded || model->atmosphere.tinted)
        read_bytes_as(job, row, blocks, strip, kept_stride(model), alpha, model->encoded);
    else
        read_bytes_as(job, row, blocks, strip, 0, alpha, false);
}

/* Where there is no fog, the bytes stay as they were. */
STEP void copy_blocks(const fog_bytes *job, size_t row, size_t blocks) {
    const window_strip from = strip_of(&job->from, row), to = strip_of(&job->to, row);
    const next_strips next = next_strips_of(job, row);
    if (blocks == WHOLE_STRIP && from.pixels != to.pixels) {
        UNROLL
        for (size_t line = 0; line < TILE_BLOCKS_ACROSS; line++) {
            prefetch_share(&next, line);
            UNROLL
            for (size_t block = line % 4 * 4; block < line % 4 * 4 + 4; block += VECTOR_ROWS)
                vi_store(strip_address(to, block, line / 4), vi_load(strip_address(from, block, line / 4)));
        }
        return;
    }
    FOR_EACH_BLOCK(block, blocks) {
        prefetch_share(&next, block);
        for (size_t down = 0; down < BLOCK_SIZE && from.pixels != to.pixels; down++)
            quad_store(strip_address(to, block, down), quad_load(strip_address(from, block, down)));
    }
}

static void apply_to_bytes(const fog_model *model, const fog_place *place, const block_set *blocks,
                           const float *depth, const fog_bytes *job) {
    const block_set all = window_blocks(&job->from);
    fog_arrays strip[1];
    alignas(64) int32_t alpha[STRIP_PIXELS];
    dither_noise noise;
    if (job->dither)
        dither_start(&noise);
    byte_strip bytes = {(float *)strip->light, planes_for(job->to.format, STRIP_PIXELS), .gain = 1,
                        .encoded = model->encoded, .alpha = alpha};
    FOR_EACH_STRIP_OF(&job->from, row) {
        const size_t foggy = weave(STRIP_ARGUMENTS, blocks->rows[row]);
        if (foggy) {
            read_bytes(model, job, row, foggy, strip, alpha);
            bytes.noise = job->dither ? dither_strip(&noise, row) : NULL;
            bytes.to = strip_of(&job->to, row);
            write_bytes(&bytes, foggy);
        }
        if (foggy != all.rows[row])
            copy_blocks(job, row, all.rows[row] & ~foggy);
    }
}

INLINE vf undissolved(const fog_model *model, const fog_place *place, const float *depth, size_t row,
                      size_t block, size_t down) {
    const fog_pixels p = PIXELS(block, down, false);
    return dissolving_keeps(&model->distance, &p);
}

static void find_dissolving(const fog_model *model, const fog_place *place, block_set *blocks,
                            const float *depth) {
    FOR_EACH_STRIP(row) {
        unsigned found = 0;
        FOR_EACH_BLOCK(block, blocks->rows[row])
            FOR_EACH_PART(block, down, at)
                found |=
                    (unsigned)vm_any(vf_lt(undissolved(model, place, depth, row, block, down), vf_set(1)))
                    << block;
        blocks->rows[row] = (uint16_t)found;
    }
}

static void dissolve(const fog_model *model, const fog_place *place, const block_set *blocks,
                     const tile_layer *empty, tile_layer *layer) {
    FOR_EACH_STRIP(row) {
        FOR_EACH_BLOCK(block, blocks->rows[row]) {
            FOR_EACH_PART(block, down, at) {
                float *color = (float *)layer->color + row * STRIP_PIXELS + at;
                const vf kept = undissolved(model, place, layer->depth, row, block, down);
                const vf3 surface = vf3_load(color, TILE_PLANE);
                const vf3 sky = vf3_load((const float *)empty->color + row * STRIP_PIXELS + at, TILE_PLANE);
                const vf3 mixed = model->encoded
                                      ? srgb_decode_color(vf3_weigh(srgb_encode_color(sky),
                                                                    srgb_encode_color(surface), kept))
                                      : vf3_weigh(sky, surface, kept);
                vf3_store(color, TILE_PLANE, vf3_select(vf_lt(kept, vf_set(1)), mixed, surface));
            }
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
        FOR_EACH_BLOCK(block, blocks->rows[row]) {
            FOR_EACH_PART(block, down, at) {
                const fog_pixels pixels = PIXELS(block, down, false);
                vf_store(transmittance + row * STRIP_PIXELS + at,
                         surviving_share(model, place, &pixels, strip->tau + at));
            }
        }
    }
}

const fog_kernels FOR_ISA(fog_kernels) = {apply, apply_to_bytes, find_dissolving, dissolve, transmit};
