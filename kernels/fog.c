#include "kernels/fog_strip.h"
#include "kernels/kernels.h"
#include "kernels/pixel_steps.h"

/* What the fog left alone keeps its bits. */
STEP void decode_changed(const float *linear, const float *before, float *color, size_t blocks) {
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            UNROLL
            for (size_t channel = 0; channel < 3; channel++) {
                const size_t in_strip = channel * STRIP_PIXELS + at;
                float *place = color + channel * TILE_PLANE + at;
                const vm same = vf_eq(vf_load(place), vf_load(before + in_strip));
                vf_store(place, vf_select(same, vf_load(linear + in_strip), srgb_decode(vf_load(place))));
            }
        }
    }
}

STEP void add_fog_encoded(STRIP_PARAMETERS, fog_reach reach, float *color) {
    alignas(64) float linear[3][STRIP_PIXELS], before[3][STRIP_PIXELS];
    for (size_t channel = 0; channel < 3; channel++)
        memcpy(linear[channel], color + channel * TILE_PLANE, sizeof linear[channel]);
    encode_planes(linear[0], STRIP_PIXELS, color, TILE_PLANE, reach.any);
    for (size_t channel = 0; channel < 3; channel++)
        memcpy(before[channel], color + channel * TILE_PLANE, sizeof before[channel]);
    add_fog(STRIP_ARGUMENTS, reach, color);
    decode_changed((const float *)linear, (const float *)before, color, reach.any);
}

static void apply(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth,
                  float color[3][TILE_PLANE]) {
    fog_arrays strip[1];
    FOR_EACH_STRIP(row) {
        const fog_reach reach = find_reach(STRIP_ARGUMENTS, blocks->rows[row]);
        if (reach.any && model->encoded)
            add_fog_encoded(STRIP_ARGUMENTS, reach, (float *)color + row * STRIP_PIXELS);
        else if (reach.any)
            add_fog(STRIP_ARGUMENTS, reach, (float *)color + row * STRIP_PIXELS);
    }
}

INLINE vf value_of(vi code, bool encoded) {
    return encoded ? vf_from_int(code & 255) * (1 / 255.0F) : srgb_from_code(code & 255);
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

INLINE void read_bytes_as(const fog_bytes *job, size_t row, size_t blocks, int32_t *restrict alpha,
                          bool encoded) {
    const window_strip from = strip_of(&job->from, row);
    const next_strips next = next_strips_of(job, row);
    const byte_planes planes = planes_for(job->from.format, TILE_PLANE);
    float *color = job->room + planes.first;
    FOR_EACH_BLOCK(block, blocks) {
        prefetch_share(&next, block);
        FOR_EACH_PART(block, down, at) {
            const vi bytes = strip_load(from, block, down);
            vf3_store(color + at, planes.step,
                      (vf3){value_of(bytes, encoded), value_of(bytes >> 8, encoded),
                            value_of(bytes >> 16, encoded)});
            vi_store(alpha + at, bytes & ~0xffffff);
        }
    }
}

STEP void read_bytes(const fog_bytes *job, size_t row, size_t blocks, int32_t *alpha, bool encoded) {
    if (encoded)
        read_bytes_as(job, row, blocks, alpha, true);
    else
        read_bytes_as(job, row, blocks, alpha, false);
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
    byte_strip bytes = {job->room, planes_for(job->to.format, TILE_PLANE), alpha, .dither = job->dither,
                        .encoded = model->encoded};
    FOR_EACH_STRIP_OF(&job->from, row) {
        const fog_reach reach = find_reach(STRIP_ARGUMENTS, blocks->rows[row]);
        if (reach.any) {
            read_bytes(job, row, reach.any, alpha, model->encoded);
            add_fog(STRIP_ARGUMENTS, reach, job->room);
            bytes.to = strip_of(&job->to, row);
            bytes.phase = dither_phase(place->x, place->y + (int32_t)row * BLOCK_SIZE);
            write_bytes(&bytes, reach.any);
        }
        if (reach.any != all.rows[row])
            copy_blocks(job, row, all.rows[row] & ~reach.any);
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
