#include "kernels/fog_steps.h"
#include "kernels/kernels.h"
#include "kernels/pixel_steps.h"

enum {
    BLOCK_VECTORS = BLOCK_PIXELS / LANES
};

/* The fog over one row of blocks. Working it out and applying it are separate loops: together they would
 * be one chain of dependent steps, too long for a CPU to overlap with the next and for its registers. */
typedef struct strip_effects {
    struct channel_effect {
        vf keep, add;
    } at[TILE_BLOCKS_ACROSS][BLOCK_VECTORS][3];
} strip_effects;

/* For the blocks in the bits of `wanted`, in the row that starts at `top`. Returns those that have any fog. */
INLINE unsigned find_effects_as(bool plain, const fog_model *restrict model, const fog_place *restrict place,
                                unsigned top, unsigned wanted, const float *depth, strip_effects *restrict effects) {
    unsigned foggy = 0;
    for (; wanted; wanted &= wanted - 1) {
        const unsigned block = (unsigned)__builtin_ctz(wanted);
        vm touched = vm_from_bits(0);
        for (unsigned part = 0; part < BLOCK_VECTORS; part++) {
            const fog_pixels pixels = fog_pixels_at(model, place, depth, block * BLOCK_SIZE, top + part * VECTOR_ROWS, plain);
            const fog_effect effect = fog_effect_at(model, place, &pixels);
            effects->at[block][part][0] = (struct channel_effect){effect.keep.x, effect.add.x};
            effects->at[block][part][1] = (struct channel_effect){effect.keep.y, effect.add.y};
            effects->at[block][part][2] = (struct channel_effect){effect.keep.z, effect.add.z};
            const vf least = plain ? effect.keep.x : vf_min(vf_min(effect.keep.x, effect.keep.y), effect.keep.z);
            touched = vm_or(touched, vf_lt(least, vf_set(1)));
        }
        foggy |= (unsigned)vm_any(touched) << block;
    }
    return foggy;
}

static __attribute__((noinline)) unsigned find_effects(const fog_model *restrict model, const fog_place *restrict place,
                             unsigned top, unsigned wanted, const float *depth, strip_effects *restrict effects) {
    if (fog_is_plain(model))
        return find_effects_as(true, model, place, top, wanted, depth, effects);
    return find_effects_as(false, model, place, top, wanted, depth, effects);
}

INLINE vf affect(vf color, const struct channel_effect *effect) {
    return vf_fma(color, effect->keep, effect->add);
}

INLINE vf affect_encoded(vf color, const struct channel_effect *effect) {
    return vf_select(vf_lt(effect->keep, vf_set(1)), srgb_decode(affect(srgb_encode(color), effect)), color);
}

static void apply(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth,
                  float color[3][TILE_PLANE]) {
    const bool encoded = model->encoded;
    strip_effects effects;
    for (unsigned top = 0; top < TILE_SIZE; top += BLOCK_SIZE) {
        const unsigned wanted = blocks->rows[top / BLOCK_SIZE];
        for (unsigned left = wanted ? find_effects(model, place, top, wanted, depth, &effects) : 0; left; left &= left - 1) {
            const unsigned block = (unsigned)__builtin_ctz(left);
            for (unsigned part = 0; part < BLOCK_VECTORS; part++) {
                UNROLL
                for (int k = 0; k < 3; k++) {
                    float *at = &color[k][vector_index(block * BLOCK_SIZE, top) + part * LANES];
                    const struct channel_effect *effect = &effects.at[block][part][k];
                    vf_store(at, encoded ? affect_encoded(vf_load(at), effect) : affect(vf_load(at), effect));
                }
            }
        }
    }
}

/* A block's share of the next tile: one cache line of each image. */
INLINE void prefetch_share(const fog_bytes *job, unsigned top, unsigned block) {
    UNROLL
    for (int k = 0; k < 3; k++)
        __builtin_prefetch((const char *)job->next[k].pixels + (top + block % 4) * job->next[k].stride + (size_t)(block / 4) * 64, 0, 2);
}

/* `first` is the channel in the lowest byte. Where there is no fog, the bytes come back as they were. */
INLINE vi affect_bytes(vi bytes, const struct channel_effect effect[3], int first, vf noise) {
    const vf3 color = {affect(srgb_from_code(bytes & 255), &effect[first]), affect(srgb_from_code(bytes >> 8 & 255), &effect[1]),
                       affect(srgb_from_code(bytes >> 16 & 255), &effect[2 - first])};
    return pack_color(color, noise) | (bytes & ~0xffffff);
}

static __attribute__((noinline)) void affect_strip(const fog_bytes *restrict job, const fog_place *restrict place, unsigned top,
                                            unsigned foggy, const strip_effects *effects) {
    const brume_image from = job->from, to = job->to;
    const int first = from.format == BRUME_FORMAT_BGRA8 ? 2 : 0;
    for (; foggy; foggy &= foggy - 1) {
        const unsigned block = (unsigned)__builtin_ctz(foggy), x = block * BLOCK_SIZE;
        prefetch_share(job, top, block);
        for (unsigned part = 0, y = top; part < BLOCK_VECTORS; part++, y += VECTOR_ROWS) {
            const vf noise = rounding_noise(job->dither, vector_columns(x) + place->x, vector_rows(y) + place->y);
            window_store(&to, x, y, affect_bytes(window_load(&from, x, y), effects->at[block][part], first, noise));
        }
    }
}

static void copy_strip(const fog_bytes *restrict job, unsigned top, unsigned clear) {
    const brume_image from = job->from, to = job->to;
    for (; clear; clear &= clear - 1) {
        const unsigned block = (unsigned)__builtin_ctz(clear);
        prefetch_share(job, top, block);
        if (from.pixels == to.pixels)
            continue;
        UNROLL
        for (unsigned row = 0; row < BLOCK_SIZE; row++)
            quad_store(window_pixel(&to, block * BLOCK_SIZE, top + row), quad_load(window_pixel(&from, block * BLOCK_SIZE, top + row)));
    }
}

static void apply_to_bytes(const fog_model *model, const fog_place *place, const block_set *blocks,
                           const float *depth, const fog_bytes *job) {
    const block_set all = window_blocks(&job->from);
    strip_effects effects;
    for (unsigned top = 0; top < TILE_SIZE; top += BLOCK_SIZE) {
        const unsigned wanted = blocks->rows[top / BLOCK_SIZE];
        const unsigned foggy = wanted ? find_effects(model, place, top, wanted, depth, &effects) : 0;
        if (foggy)
            affect_strip(job, place, top, foggy, &effects);
        copy_strip(job, top, all.rows[top / BLOCK_SIZE] & ~foggy);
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

static void transmit(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth,
                     float *transmittance) {
    FOR_EACH_VECTOR(blocks, x, y) {
        const fog_pixels pixels = fog_pixels_at(model, place, depth, x, y, false);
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
