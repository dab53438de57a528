/* Masked and blended triangles need their alpha while they are rasterized. The depth test comes first, and
 * the pixels that pass it are packed together, so that the texture is filtered for full vectors of them
 * alone. */
#include "kernels/raster/alpha_steps.h"
#include "kernels/raster/blend_steps.h"
#include "kernels/shade/interpolate.h"

/* Alpha that is 1 but for rounding. */
#define SOLID_ALPHA (1 - LEAST_PASSING / 8)

typedef enum outcome {
    AS_MASK,   /* its share of the samples turns solid */
    ON_STACK,  /* but for texels of alpha 1, which turn solid */
    OFF_STACK, /* the same, and the rest go to the translucent layer, if there is one */
} outcome;

/* A vector of a job's pixels, of which some have passed the depth test. */
typedef struct candidate {
    vi surface;
    vf plane_depth, nearest; /* as in pixel_terms, and at its nearest sample */
    vf alpha;
    vm live;
    int pixel, triangle;
} candidate;

typedef struct candidates {
    candidate items[BATCH_CANDIDATES];
    int count, pixel_count;
} candidates;

/* Returns a bit for each live pixel. A mask is tested amid all the samples that its triangle covers, whatever
 * has been drawn there so far. A blended surface will be shaded amid those that show. */
INLINE unsigned depth_test(const visibility *tile, const triangle_setups *s, const int32_t *job_word,
                           int first, int samples, outcome how, candidate *c) {
    const job j = job_at(job_word, 0);
    const int pixel = j.block * BLOCK_PIXELS + first;
    const pixel_terms terms = evaluate(s, job_word, first, s->long_edges);
    vf nearest = vf_set(-__builtin_inff());
    vi surface = vi_set((int32_t)s->first_id + j.triangle);
    vm live = vm_from_bits(0);
    UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vf depth = covered_depth(s, j.triangle, &terms, sample);
        const vm passed = vf_lt(vf_load(tile->depth + sample_index(pixel, sample, samples)), depth);
        surface =
            vi_select(how == AS_MASK ? vf_eq(depth, depth) : passed, surface | sample_bit(sample), surface);
        nearest = vf_max(depth, nearest);
        live = vm_or(live, passed);
    }
    if (how == ON_STACK)
        live = vm_and(live, blend_wants(tile->stack, pixel, nearest, surface));
    c->surface = surface;
    c->plane_depth = terms.depth;
    c->nearest = nearest;
    c->live = live;
    c->pixel = pixel;
    c->triangle = j.triangle;
    return vm_bits(live);
}

INLINE vf plane_at(const float plane[3][SETUP_PLANE], int triangle, const vf point[2]) {
    return vf_fma(point[0], vf_set(plane[0][triangle]),
                  vf_fma(point[1], vf_set(plane[1][triangle]), vf_set(plane[2][triangle])));
}

/* An attribute, and its change from pixel to pixel. `scale` is 1 / weight. */
INLINE void follow_attribute(const alpha_planes *p, int attribute, int triangle, const vf point[2], vf scale,
                             vf *value, vf *per_x, vf *per_y) {
    const vf rise = plane_at(p->rise[attribute], triangle, point) * scale;
    *value = rise + p->base[attribute][triangle];
    *per_x = vf_fma(-rise, vf_set(p->weight[0][triangle]), vf_set(p->rise[attribute][0][triangle])) * scale;
    *per_y = vf_fma(-rise, vf_set(p->weight[1][triangle]), vf_set(p->rise[attribute][1][triangle])) * scale;
}

/* Fills in each candidate's alpha and, when there is a map, packs the places of its live pixels. */
static void interpolate_candidates(const visibility *restrict tile, const triangle_setups *restrict s,
                                   const map_data *restrict map, candidates *restrict found,
                                   texture_places *restrict places) {
    const alpha_planes *p = &s->alpha;
    const bool vertex_alpha = s->draw->meshlet->vertex_quads > QUAD_ALPHA_SECOND_UV;
    const vf factor = vf_saturate(vf_set(s->draw->instance->color[3]));
    int packed = 0;
    for (candidate *c = found->items; c < found->items + found->count; c++) {
        c->alpha = factor;
        if (!map && !vertex_alpha)
            continue;
        vf point[2];
        shading_point(tile, vi_tile_x(c->pixel), vi_tile_y(c->pixel), (vi)((vu)c->surface >> COVERAGE_SHIFT),
                      point);
        const vf scale = 1 / plane_at(p->weight, c->triangle, point);
        if (vertex_alpha)
            c->alpha = vf_saturate(vf_fma(plane_at(p->rise[ALPHA_FACTOR], c->triangle, point), scale,
                                          vf_set(p->base[ALPHA_FACTOR][c->triangle])));
        if (!map)
            continue;
        texture_point at;
        follow_attribute(p, ALPHA_U, c->triangle, point, scale, &at.u, &at.u_per_x, &at.u_per_y);
        follow_attribute(p, ALPHA_V, c->triangle, point, scale, &at.v, &at.v_per_x, &at.v_per_y);
        const texture_place place = place_in_map(map, at);
        vi_store(places->u + packed, vi_compress(c->live, (vi)place.u));
        vi_store(places->v + packed, vi_compress(c->live, (vi)place.v));
        vi_store(places->detail + packed, vi_compress(c->live, place.detail));
        packed += vm_count(c->live);
    }
}

/* Multiplies each candidate's alpha by the map's, or replaces it by the share that a mask covers. */
static void apply_map(const instance_data *instance, const material_data *material, bool cuts,
                      texture_places *places, candidates *found) {
    float values[BATCH_PLANE];
    const int vectors = filter_alpha(instance->alpha_map, material->maps[MAP_COLOR].texture, places,
                                     found->pixel_count, values);
    for (ptrdiff_t at = 0; cuts && at < (ptrdiff_t)vectors * LANES; at += LANES) {
        const mask_edge edge = mask_edge_at(instance, material, vi_load(places->detail + at));
        vf_store(values + at, (vf_load(values + at) - edge.middle) / vf_at_least(edge.spread, 1e-6F) + 0.5F);
    }
    const float *packed = values;
    for (candidate *c = found->items; c < found->items + found->count; c++) {
        const vf value = (vf)vi_expand(c->live, vi_load(packed));
        c->alpha = cuts ? value : c->alpha * value;
        packed += vm_count(c->live);
    }
}

/* Makes solid those of its samples whose place in the pattern is below `share`. */
INLINE void draw_solid(visibility *tile, const triangle_setups *s, const candidate *c, vf share, vu pattern,
                       int samples) {
    const vi limit = vi_truncate(vf_select(c->live, vf_saturate(share), vf_set(0)) * 0x1p24F);
    const bool depth_only = samples == 1 && tile->view->for_shadows;
    UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vm kept = vi_lt((vi)((pattern + ((uint32_t)sample << 30)) >> 8), limit);
        write_sample(depths_of(tile, c->pixel, samples), sample,
                     vf_nan_unless(samples == 1 ? kept : vm_and(kept, has_sample(c->surface, sample)),
                                   c->plane_depth + s->depth[sample][c->triangle]),
                     (c->surface & ID_MASK) | FIRST_SAMPLE, depth_only);
    }
}

INLINE void draw_masked(visibility *tile, const triangle_setups *s, const candidates *found, int samples) {
    const instance_data *instance = s->draw->instance;
    const bool is_share = instance->is_cutout || (instance->alpha_map && instance->alpha_map->holds_coverage);
    const vf cutoff = vf_set(tile->materials[instance->material].alpha_cutoff);
    for (const candidate *c = found->items; c < found->items + found->count; c++)
        draw_solid(tile, s, c, is_share ? c->alpha : vf_select(vf_le(cutoff, c->alpha), vf_set(1), vf_set(0)),
                   dither_pattern(tile, c->pixel, s->alpha.seed[c->triangle]), samples);
}

INLINE void draw_blended(visibility *tile, const triangle_setups *s, const candidate *c, int samples,
                         outcome how) {
    const vm solid = vm_and(c->live, vf_le(vf_set(SOLID_ALPHA), c->alpha));
    const vm partial = vm_and(vm_and(c->live, vm_not(solid)), vf_le(vf_set(1e-5F), c->alpha));
    if (vm_any(solid)) {
        draw_solid(tile, s, c, vf_select(solid, vf_set(1), vf_set(0)), (vu){0}, samples);
        if (how == ON_STACK) {
            float *opaque = tile->stack->opaque_depth + c->pixel;
            vf_store(opaque, vf_max(farthest_sample(tile->depth, c->pixel, samples), vf_load(opaque)));
        }
    }
    if (how == ON_STACK)
        blend_add(tile, c->pixel, partial, c->nearest, c->surface, c->alpha, samples);
    else if (tile->translucent && vm_any(partial))
        translucent_add(tile->translucent, c->pixel, partial, c->nearest, c->alpha);
}

/* Returns the number of jobs that it took. */
INLINE int find_candidates(const visibility *restrict tile, const triangle_setups *restrict s,
                           const int32_t *jobs, int count, int samples, outcome how,
                           candidates *restrict found) {
    int taken = 0, kept = 0, pixels = 0;
    for (; taken < count && batch_has_room(taken, pixels); taken++) {
        UNROLL
        for (int first = 0; first < BLOCK_PIXELS; first += LANES) {
            const unsigned live = depth_test(tile, s, jobs + taken, first, samples, how, &found->items[kept]);
            kept += live != 0;
            pixels += count_lanes(live);
        }
    }
    found->count = kept;
    found->pixel_count = pixels;
    return taken;
}

INLINE void run(visibility *tile, const triangle_setups *s, const int32_t *jobs, int count, int samples,
                outcome how) {
    const instance_data *instance = s->draw->instance;
    const material_data *material = &tile->materials[instance->material];
    /* In a shadow, what is blended stops its share of the light, however soft its edges are. */
    const bool cuts = how == AS_MASK && instance->alpha_map &&
                      (instance->is_cutout ? !tile->view->for_shadows : instance->alpha_map->holds_coverage);
    candidates found;
    texture_places places;
    for (int done = 0; done < count;) {
        done += find_candidates(tile, s, jobs + done, count - done, samples, how, &found);
        if (found.count == 0)
            continue;
        for (int i = 0; how == ON_STACK && i < found.count; i++)
            prefetch_stack(tile->stack, (size_t)found.items[i].pixel);
        interpolate_candidates(tile, s, instance->alpha_map ? &material->maps[MAP_COLOR] : NULL, &found,
                               &places);
        if (instance->alpha_map)
            apply_map(instance, material, cuts, &places, &found);
        if (how == AS_MASK) {
            tile->touched = true;
            draw_masked(tile, s, &found, samples);
            continue;
        }
        uint8_t showing[BATCH_CANDIDATES];
        int shown = 0;
        for (int i = 0; i < found.count; i++) {
            showing[shown] = (uint8_t)i;
            shown += vm_any(vm_and(found.items[i].live, vf_le(vf_set(1e-5F), found.items[i].alpha)));
        }
        tile->touched |= shown > 0;
        for (int i = 0; i < shown; i++)
            draw_blended(tile, s, &found.items[showing[i]], samples, how);
    }
}

INLINE void run_sampled(visibility *tile, const triangle_setups *s, const int32_t *jobs, int count,
                        int samples) {
    if (!is_blended(s->draw->instance, tile->masks_cutouts))
        run(tile, s, jobs, count, samples, AS_MASK);
    else if (tile->stack)
        run(tile, s, jobs, count, samples, ON_STACK);
    else
        run(tile, s, jobs, count, samples, OFF_STACK);
}

void FOR_ISA(run_see_through_jobs)(visibility *tile, const triangle_setups *s, const int32_t *jobs,
                                   int count) {
    if (tile->view->samples == 1)
        run_sampled(tile, s, jobs, count, 1);
    else
        run_sampled(tile, s, jobs, count, MOST_SAMPLES);
}
