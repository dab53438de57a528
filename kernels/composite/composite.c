#include "kernels/composite/composite.h"

#include "kernels/composite/layer_steps.h"
#include "kernels/kernels.h"
#include "kernels/raster/blend.h"

/* How far past white the brightest light is squeezed to. */
#define HEADROOM 0.25F

enum {
    BLOCK_VECTORS = BLOCK_PIXELS / LANES
};

INLINE vf covered_share(vi coverage, int samples) {
    static const float quarters[16] = {0,     0.25F, 0.25F, 0.5F,  0.25F, 0.5F,  0.5F,  0.75F,
                                       0.25F, 0.5F,  0.5F,  0.75F, 0.5F,  0.75F, 0.75F, 1};
    return samples == 1 ? vf_from_int(coverage) : (vf)vi_lookup16(quarters, coverage);
}

/* The share of the pixel that reaches a surface behind blended ones. If it is `blended` too, less then
 * passes. */
INLINE vf take_share(composite *out, int pixel, vi coverage, vf alpha, int samples, bool blended, vf *least) {
    vf share = vf_set(0);
    UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vf passing = vf_load(out->transmittance[sample] + pixel);
        const vf wanted = vf_select(vi_nonzero(coverage & vi_set(1 << sample)), passing * alpha, vf_set(0));
        const vf taken =
            blended ? vf_select(vf_lt(passing - wanted, vf_set(LEAST_PASSING)), passing, wanted) : wanted;
        share += taken;
        if (blended) {
            vf_store(out->transmittance[sample] + pixel, passing - taken);
            *least = vf_min(passing - taken, *least);
        }
    }
    return share * (1 / (float)samples);
}

INLINE vf peak_of(vf3 color) {
    return vf_max(vf_max(color.x, color.y), color.z);
}

/* Factors on light. Up to `white` it stays, and the rest approaches the headroom above it. Both are for light
 * that is spread over a share of the pixel, to which `white` is scaled. */
INLINE vf squeezing(vf light, vf white) {
    const vf excess = light - white, room = white * HEADROOM;
    return vf_select(vf_lt(white, light), vf_fma(excess / (excess + room), room, white) / light, vf_set(1));
}
INLINE vf unsqueezing(vf squeezed, vf white) {
    const vf excess = squeezed - white, room = white * HEADROOM;
    const vf factor = vf_select(vf_lt(excess, room), vf_fma(excess / (room - excess), room, white) / squeezed,
                                vf_set(1e18F));
    return vf_select(vf_lt(white, squeezed), factor, vf_set(1));
}

INLINE vf3 scale_by(vf factor(vf, vf), vf3 color, vf white, bool by_peak) {
    if (by_peak)
        return vf3_scale(color, factor(peak_of(color), white));
    return vf3_mul(color, (vf3){factor(color.x, white), factor(color.y, white), factor(color.z, white)});
}

/* A block needs the squeezed sum from its first bright layer on. Until then that is the plain one. */
static void make_bright(composite *out, int block, bool first) {
    block_set_add(&out->bright, block, true);
    FOR_EACH_VECTOR_OF_BLOCK(pixel, block)
    vf3_store((float *)out->squeezed + pixel, TILE_PLANE,
              first ? (vf3){0} : vf3_load(out->sum.color[0] + pixel, TILE_PLANE));
}

static void add_squeezed(composite *out, int pixel, vf3 light, vf covered) {
    float *sum = (float *)out->squeezed + pixel;
    vf3_store(
        sum, TILE_PLANE,
        vf3_add(vf3_load(sum, TILE_PLANE), scale_by(squeezing, light, covered * out->white, out->keeps_hue)));
}

/* What a loop over a layer knows when it is compiled. */
typedef struct layer_form {
    int samples;
    bool packed, blended, behind_blended;
} layer_form;

typedef struct layer_part {
    vf3 color;
    vf alpha;
    vi coverage;
} layer_part;

/* `next` is the first packed fragment that has not been read. */
INLINE layer_part read_part(const tile_layer *layer, vi surface, int pixel, int *next, layer_form form) {
    layer_part part = {.alpha = vf_set(1), .coverage = (vi)((vu)surface >> COVERAGE_SHIFT)};
    if (!form.packed) {
        part.color = vf3_load((const float *)layer->color + pixel, TILE_PLANE);
        if (form.blended)
            part.alpha = vf_load(layer->alpha + pixel);
        return part;
    }
    const vm live = shows_triangle(surface);
    const vf zero = vf_set(0);
    part.color =
        (vf3){expand(layer->color[0] + *next, live, zero), expand(layer->color[1] + *next, live, zero),
              expand(layer->color[2] + *next, live, zero)};
    if (form.blended)
        part.alpha = expand(layer->alpha + *next, live, zero);
    *next += vm_count(live);
    return part;
}

INLINE void add_as(composite *out, const surface_plane *plane, const tile_layer *layer, bool first,
                   layer_form form) {
    const bool transparent = out->transparent;
    const vf white = vf_set(out->white);
    const uint32_t *surfaces = plane->surfaces;
    vf least = vf_set(1);
    int next = 0;
    FOR_EACH_BLOCK_OF(block, &plane->blocks) {
        layer_part parts[BLOCK_VECTORS];
        vf peak = vf_set(0);
        UNROLL
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            const int pixel = block * BLOCK_PIXELS + i * LANES;
            const vi surface = vi_load(surfaces + pixel);
            parts[i] = read_part(
                layer, transparent ? vi_select(shows_triangle(surface), surface, vi_set(0)) : surface, pixel,
                &next, form);
            peak = vf_max(peak_of(parts[i].color), peak);
        }
        if (form.samples > 1 && vm_any(vf_lt(white, peak)) && !block_set_has(&out->bright, block))
            make_bright(out, block, first);
        UNROLL
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            const int pixel = block * BLOCK_PIXELS + i * LANES;
            const layer_part part = parts[i];
            const vf share = form.behind_blended ? take_share(out, pixel, part.coverage, part.alpha,
                                                              form.samples, form.blended, &least)
                                                 : covered_share(part.coverage, form.samples);
            float *sum = (float *)out->sum.color + pixel;
            vf3_store(sum, TILE_PLANE,
                      vf3_fma(part.color, share, first ? (vf3){0} : vf3_load(sum, TILE_PLANE)));
            if (transparent)
                vf_store(out->sum.alpha + pixel, first ? share : vf_load(out->sum.alpha + pixel) + share);
            if (form.samples > 1 && block_set_has(&out->bright, block))
                add_squeezed(out, pixel, vf3_scale(part.color, share),
                             covered_share(part.coverage, form.samples));
        }
    }
    out->hides_some |= vm_any(vf_le(least, vf_set(0)));
}

INLINE void add_sampled(composite *out, const surface_plane *plane, const tile_layer *layer, layer_kind kind,
                        int samples, bool packed) {
    if (kind == LAYER_BLENDED)
        add_as(out, plane, layer, false, (layer_form){samples, packed, true, true});
    else if (out->has_blended)
        add_as(out, plane, layer, false, (layer_form){samples, packed, false, true});
    else
        add_as(out, plane, layer, !packed && kind == LAYER_FIRST,
               (layer_form){samples, packed, false, false});
}

static void add(composite *out, const surface_plane *plane, const tile_layer *layer, layer_kind kind,
                bool packed) {
    if (out->samples == 1 && packed)
        add_as(out, plane, layer, false, (layer_form){1, true, true, true});
    else if (out->samples == 1)
        add_sampled(out, plane, layer, kind, 1, false);
    else if (packed)
        add_sampled(out, plane, layer, kind, MOST_SAMPLES, true);
    else
        add_sampled(out, plane, layer, kind, MOST_SAMPLES, false);
}

/* Where all the layers of a pixel cover the same samples, undoing the squeeze gives the sum or more. */
static void soften_edges(composite *out) {
    FOR_EACH_VECTOR_OF(pixel, &out->bright) {
        const vf white = out->transparent ? vf_load(out->sum.alpha + pixel) * out->white : vf_set(out->white);
        float *sum = (float *)out->sum.color + pixel;
        const vf3 plain = vf3_load(sum, TILE_PLANE);
        const vf3 soft = scale_by(unsqueezing, vf3_load((float *)out->squeezed + pixel, TILE_PLANE), white,
                                  out->keeps_hue);
        vf3_store(sum, TILE_PLANE,
                  (vf3){vf_min(soft.x, plain.x), vf_min(soft.y, plain.y), vf_min(soft.z, plain.z)});
    }
}

INLINE void drop_unseen_of(const composite *out, int samples, surface_plane *plane, uint32_t *surfaces) {
    block_set left = {0};
    const uint32_t *from = plane->surfaces;
    FOR_EACH_VECTOR_OF(pixel, &plane->blocks) {
        vi open = {0};
        UNROLL
        for (int sample = 0; sample < samples; sample++)
            open = vi_select(vf_lt(vf_set(0), vf_load(out->transmittance[sample] + pixel)),
                             open | vi_set(sample_bit(sample)), open);
        const vi surface = vi_load(from + pixel);
        const vm seen = vi_nonzero(surface & open);
        vi_store(surfaces + pixel, vi_select(seen, surface, vi_set(0)));
        block_set_add(&left, pixel / BLOCK_PIXELS, vm_any(seen));
    }
    *plane = (surface_plane){surfaces, left};
}

static void drop_unseen(const composite *out, surface_plane *plane, uint32_t *surfaces) {
    if (out->samples == 1)
        drop_unseen_of(out, 1, plane, surfaces);
    else
        drop_unseen_of(out, MOST_SAMPLES, plane, surfaces);
}

static void start_blending(composite *out) {
    out->has_blended = true;
    memset(out->sum.color, 0, sizeof out->sum.color);
    if (out->transparent)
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

const composite_kernels FOR_ISA(composite_kernels) = {start_blending, drop_unseen, add, soften_edges,
                                                      unpremultiply};
