#include "kernels/composite/layer.h"

#include "kernels/kernels.h"
#include "kernels/raster/blend.h"
#include "kernels/simd/vector3.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names to declare */

/* Runs the statement that follows for the number of each block of the set, in rising order. */
#define FOR_EACH_BLOCK_OF_SET(block, set)                                                                    \
    for (int row_ = 0; row_ < TILE_BLOCKS_ACROSS; row_++)                                                    \
        for (int bits_ = (set)->rows[row_], block = 0;                                                       \
             bits_ && (block = row_ * TILE_BLOCKS_ACROSS + __builtin_ctz((unsigned)bits_), true);            \
             bits_ &= bits_ - 1)

/* And with `pixel` at the start of each vector of a block, or of a set. */
#define FOR_EACH_VECTOR_OF_BLOCK(pixel, block)                                                               \
    for (int pixel = (block)*BLOCK_PIXELS; pixel < ((block) + 1) * BLOCK_PIXELS; pixel += LANES)
#define FOR_EACH_VECTOR_OF_SET(pixel, set)                                                                   \
    FOR_EACH_BLOCK_OF_SET(block_, set) FOR_EACH_VECTOR_OF_BLOCK(pixel, block_)

/* NOLINTEND(bugprone-macro-parentheses) */

/* How far past white the brightest light is squeezed to. */
#define HEADROOM 0.25F

INLINE vm nonzero(vi v) {
    return vm_not(vi_eq(v, vi_set(0)));
}
INLINE vm shows_triangle(vi surface) {
    return nonzero(surface & ID_MASK);
}

static void split(const visibility *tile, bool first, uint32_t *pending, uint32_t *surfaces,
                  block_set *blocks) {
    block_set unfinished = {0};
    FOR_EACH_VECTOR_OF_SET(pixel, blocks) {
        const vi left = first ? vi_set(15) : vi_load(pending + pixel);
        vi seen[MOST_SAMPLES], next = {0}, coverage = {0};
        UNROLL
        for (int sample = MOST_SAMPLES - 1; sample >= 0; sample--) {
            seen[sample] = vi_load(tile->surface + sample_index(pixel, sample, MOST_SAMPLES));
            next = vi_select(nonzero(left & vi_set(1 << sample)), seen[sample], next);
        }
        UNROLL
        for (int sample = 0; sample < MOST_SAMPLES; sample++)
            coverage = vi_select(vi_eq(seen[sample], next), coverage | vi_set(1 << sample), coverage);
        vi_store(surfaces + pixel, (next & ID_MASK) | (vi)((vu)coverage << COVERAGE_SHIFT));
        vi_store(pending + pixel, left ^ coverage);
        const int block = pixel / BLOCK_PIXELS;
        unfinished.rows[block / TILE_BLOCKS_ACROSS] |=
            (uint16_t)(vm_any(nonzero(left ^ coverage)) << block % TILE_BLOCKS_ACROSS);
    }
    *blocks = unfinished;
}

/* Drops the ids that repeat their neighbour to the left or, in a full block, above. */
INLINE void list_distinct(fragment_list *f) {
    int count = f->count < BLOCK_SIZE ? f->count : BLOCK_SIZE;
    memcpy(f->distinct, f->ids, BLOCK_SIZE * sizeof *f->ids);
    for (int at = BLOCK_SIZE; at < f->count; at += LANES) {
        const vi id = vi_load(f->ids + at);
        const vm fresh =
            vm_not(vm_or(vi_eq(id, vi_load(f->ids + at - 1)), vi_eq(id, vi_load(f->ids + at - BLOCK_SIZE))));
        vi_store(f->distinct + count, vi_compress(fresh, id));
        count += __builtin_popcount(vm_bits(fresh));
    }
    f->distinct_count = count;
}

static void list(const surface_plane *plane, fragment_list *f) {
    int count = 0;
    FOR_EACH_VECTOR_OF_SET(pixel, &plane->blocks) {
        const vi surface = vi_load(plane->surfaces + pixel);
        const vi place = vi_tile_x(pixel) | vi_tile_y(pixel) << PLACE_Y_SHIFT |
                         (vi)((vu)surface >> COVERAGE_SHIFT << PLACE_COVERAGE_SHIFT);
        const vm live = shows_triangle(surface);
        vi_store(f->ids + count, vi_compress(live, surface & ID_MASK));
        vi_store(f->places + count, vi_compress(live, place));
        count += __builtin_popcount(vm_bits(live));
    }
    f->count = count;
    if (count == 0)
        return;
    vi_store(f->ids + count,
             vi_set((int32_t)f->ids[count - 1])); /* the last vector repeats its last fragment */
    vi_store(f->places + count, vi_set((int32_t)f->places[count - 1]));
    list_distinct(f);
}

static void translate(fragment_list *f, const uint32_t *table) {
    for (int at = 0; at < f->count; at += LANES)
        vi_store(f->ids + at, vi_gather(table, vi_load(f->ids + at)));
}

INLINE void spread_plane(float *plane, int from, int to, vm live, vf otherwise) {
    vf_store(plane + to, vf_select(live, (vf)vi_expand(live, (vi)vf_load(plane + from)), otherwise));
}

/* In place, from the back, and only until the fragments that are left are where they belong already. */
static void spread(const surface_plane *plane, int count, bool with_alpha, tile_layer *layer) {
    for (int pixel = TILE_PIXELS - LANES; pixel + LANES > count; pixel -= LANES) {
        const int block = pixel / BLOCK_PIXELS, column = block % TILE_BLOCKS_ACROSS;
        const unsigned remaining = plane->blocks.rows[block / TILE_BLOCKS_ACROSS] & ((2U << column) - 1);
        const int skipped = remaining ? column - (31 - __builtin_clz(remaining)) : column + 1;
        if (skipped > 0) {
            pixel = (block - skipped + 1) * BLOCK_PIXELS;
            continue;
        }
        const vi surface = vi_load(plane->surfaces + pixel);
        const vm live = shows_triangle(surface);
        count -= __builtin_popcount(vm_bits(live));
        UNROLL
        for (int channel = 0; channel < 3; channel++)
            spread_plane(layer->color[channel], count, pixel, live, vf_set(0));
        spread_plane(layer->depth, count, pixel, live,
                     vf_select(nonzero(surface), vf_set(__builtin_inff()), vf_set(1)));
        if (with_alpha)
            spread_plane(layer->alpha, count, pixel, live, vf_set(0));
    }
}

INLINE vf covered_share(const composite *out, vi coverage) {
    static const float quarters[16] = {0,     0.25F, 0.25F, 0.5F,  0.25F, 0.5F,  0.5F,  0.75F,
                                       0.25F, 0.5F,  0.5F,  0.75F, 0.5F,  0.75F, 0.75F, 1};
    return out->samples == 1 ? vf_from_int(coverage) : (vf)vi_lookup16(quarters, coverage);
}

/* The share of the pixel that reaches the surface. A blended one then lets less pass. */
INLINE vf take_share(composite *out, int pixel, vi coverage, vf alpha, bool blended) {
    if (!out->has_blended)
        return covered_share(out, coverage);
    vf share = vf_set(0);
    for (int sample = 0; sample < out->samples; sample++) {
        const vf passing = vf_load(out->transmittance[sample] + pixel);
        const vf wanted = vf_select(nonzero(coverage & vi_set(1 << sample)), passing * alpha, vf_set(0));
        const vf taken = vf_select(vf_lt(passing - wanted, vf_set(LEAST_PASSING)), passing, wanted);
        share += taken;
        if (blended)
            vf_store(out->transmittance[sample] + pixel, passing - taken);
    }
    return share * (1 / (float)out->samples);
}

/* Light up to `white` stays, and the rest approaches the headroom above it. Both are for light that is spread
 * over a share of the pixel, to which `white` is scaled. */
INLINE vf squeeze(vf light, vf white) {
    const vf excess = light - white, room = white * HEADROOM;
    return vf_select(vf_lt(white, light), vf_fma(excess / (excess + room), room, white), light);
}
INLINE vf unsqueeze(vf squeezed, vf white) {
    const vf excess = squeezed - white, room = white * HEADROOM;
    const vf light = vf_select(vf_lt(excess, room), vf_fma(excess / (room - excess), room, white),
                               vf_set(__builtin_inff()));
    return vf_select(vf_lt(white, squeezed), light, squeezed);
}

/* Whether a block needs the squeezed sum, which is the plain one until its first bright layer. */
INLINE bool is_bright(composite *out, const tile_layer *layer, int block, bool first) {
    uint16_t *row = &out->bright.rows[block / TILE_BLOCKS_ACROSS];
    const uint16_t bit = (uint16_t)(1 << block % TILE_BLOCKS_ACROSS);
    if (*row & bit)
        return true;
    vf peak = vf_set(0);
    FOR_EACH_VECTOR_OF_BLOCK(pixel, block) {
        const vf3 color = vf3_load(layer->color[0] + pixel, TILE_PLANE);
        peak = vf_max(vf_max(color.x, color.y), vf_max(color.z, peak));
    }
    if (!vm_any(vf_lt(vf_set(out->white), peak)))
        return false;
    *row |= bit;
    FOR_EACH_VECTOR_OF_BLOCK(pixel, block)
    vf3_store((float *)out->squeezed + pixel, TILE_PLANE,
              first ? (vf3){0} : vf3_load(out->sum.color[0] + pixel, TILE_PLANE));
    return true;
}

INLINE void add_squeezed(composite *out, int pixel, vf3 light, vi coverage) {
    const vf white = covered_share(out, coverage) * out->white;
    float *sum = (float *)out->squeezed + pixel;
    vf3_store(sum, TILE_PLANE,
              vf3_add(vf3_load(sum, TILE_PLANE),
                      (vf3){squeeze(light.x, white), squeeze(light.y, white), squeeze(light.z, white)}));
}

static void add(composite *out, const surface_plane *plane, const tile_layer *layer, bool blended,
                bool first) {
    const bool has_edges = out->samples > 1 && out->white < __builtin_inff();
    FOR_EACH_BLOCK_OF_SET(block, &plane->blocks) {
        const bool bright = has_edges && is_bright(out, layer, block, first);
        FOR_EACH_VECTOR_OF_BLOCK(pixel, block) {
            vi surface = vi_load(plane->surfaces + pixel);
            if (out->transparent)
                surface = vi_select(shows_triangle(surface), surface, vi_set(0));
            const vi coverage = (vi)((vu)surface >> COVERAGE_SHIFT);
            const vf alpha = blended ? vf_load(layer->alpha + pixel) : vf_set(1);
            const vf share = take_share(out, pixel, coverage, alpha, blended);
            const vf3 color = vf3_load(layer->color[0] + pixel, TILE_PLANE);
            const vf3 before = first ? (vf3){0} : vf3_load(out->sum.color[0] + pixel, TILE_PLANE);
            vf3_store(out->sum.color[0] + pixel, TILE_PLANE, vf3_fma(color, share, before));
            if (out->transparent)
                vf_store(out->sum.alpha + pixel, first ? share : vf_load(out->sum.alpha + pixel) + share);
            if (bright)
                add_squeezed(out, pixel, vf3_scale(color, share), coverage);
        }
    }
}

/* Where all the layers of a pixel cover the same samples, undoing the squeeze gives the sum or more. */
static void soften_edges(composite *out) {
    FOR_EACH_VECTOR_OF_SET(pixel, &out->bright) {
        const vf white = out->transparent ? vf_load(out->sum.alpha + pixel) * out->white : vf_set(out->white);
        UNROLL
        for (int channel = 0; channel < 3; channel++) {
            float *sum = out->sum.color[channel] + pixel;
            vf_store(sum, vf_min(unsqueeze(vf_load(out->squeezed[channel] + pixel), white), vf_load(sum)));
        }
    }
}

static void drop_unseen(const composite *out, const surface_plane *plane, uint32_t *surfaces) {
    FOR_EACH_VECTOR_OF_SET(pixel, &plane->blocks) {
        vu open = {0};
        for (int sample = 0; sample < out->samples; sample++)
            open |= (vu)vi_select(vf_lt(vf_set(0), vf_load(out->transmittance[sample] + pixel)),
                                  vi_set(FIRST_SAMPLE), vi_set(0))
                    << sample;
        const vi surface = vi_load(plane->surfaces + pixel);
        vi_store(surfaces + pixel, vi_select(nonzero(surface & (vi)open), surface, vi_set(0)));
    }
}

static void start_blending(composite *out) {
    out->has_blended = true;
    memset(out->sum.color, 0, sizeof out->sum.color);
    memset(out->sum.alpha, 0, sizeof out->sum.alpha);
    for (int sample = 0; sample < out->samples; sample++)
        for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES)
            vf_store(out->transmittance[sample] + pixel, vf_set(1));
}

static void unpremultiply(tile_layer *layer) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES) {
        const vf alpha = vf_load(layer->alpha + pixel);
        const vf scale = vf_select(vf_lt(vf_set(1e-20F), alpha), 1 / alpha, vf_set(0));
        vf3_store(layer->color[0] + pixel, TILE_PLANE,
                  vf3_scale(vf3_load(layer->color[0] + pixel, TILE_PLANE), scale));
        vf_store(layer->alpha + pixel, vf_min(alpha, vf_set(1)));
    }
}

INLINE void nearest_depth_of(const visibility *tile, int samples, float *depth) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES) {
        vf key = vf_set(-__builtin_inff());
        vi surfaces = {0};
        UNROLL
        for (int sample = 0; sample < samples; sample++) {
            key = vf_max(vf_load(tile->depth + sample_index(pixel, sample, samples)), key);
            surfaces |= vi_load(tile->surface + sample_index(pixel, sample, samples));
        }
        const vm seen = tile->view->for_shadows
                            ? vf_lt(vf_set(depth_key(tile->view, tile->view->far_plane)), key)
                            : shows_triangle(surfaces);
        vf_store(depth + pixel,
                 vf_select(seen, tile->view->orthographic ? -key : 1 / key, vf_set(__builtin_inff())));
    }
}

static void nearest_depth(const visibility *tile, float *depth) {
    if (tile->view->samples == 1)
        nearest_depth_of(tile, 1, depth);
    else
        nearest_depth_of(tile, MOST_SAMPLES, depth);
}

const layer_kernels FOR_ISA(layer_kernels) = {split,         list,         translate,      spread,
                                              add,           drop_unseen,  start_blending, soften_edges,
                                              unpremultiply, nearest_depth};
