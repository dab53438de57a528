/* Masked and blended triangles need their alpha while they are rasterized. The depth test comes first, and
 * the pixels that pass it are packed together, so that the texture is filtered for full vectors of them
 * alone. */
#include "kernels/raster/blend_steps.h"
#include "kernels/raster/jobs.h"
#include "kernels/shade/interpolate.h"

enum {
    CANDIDATES = 2 * BATCH / LANES
};

/* A vector of a job's pixels, of which some have passed the depth test. */
typedef struct candidate {
    vi surface;
    vf depth, alpha; /* that of its nearest sample; and before the texture */
    vm live;
    const int32_t *job;
    int pixel, record;
} candidate;

typedef struct candidates {
    candidate items[CANDIDATES];
    uint32_t ids[CANDIDATES]; /* by record */
    int count, record_count, pixel_count;
} candidates;

/* Returns a bit for each live pixel. A mask is tested amid all the samples that its triangle covers, whatever
 * has been drawn there so far. A blended surface will be shaded amid those that show. */
INLINE unsigned depth_test(const visibility *tile, const triangle_setups *s, const int32_t *job_word,
                           int first, int samples, bool blended, candidate *c) {
    const job j = job_at(job_word, 0);
    const int pixel = j.block * BLOCK_PIXELS + first;
    const uint32_t id = s->first_id + j.triangle;
    const pixel_terms terms = evaluate(s, job_word, first, s->long_edges);
    const vf nowhere = vf_set(-__builtin_inff());
    vf nearest = nowhere;
    vu surface = (vu)vi_set((int32_t)id);
    UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vf depth = sample_depth(s, j.triangle, &terms, sample);
        const vm passed = vf_lt(vf_load(tile->depth + sample_index(pixel, sample, samples)), depth);
        surface = (vu)vi_select(blended ? passed : vf_lt(nowhere, depth),
                                (vi)(surface | (uint32_t)FIRST_SAMPLE << sample), (vi)surface);
        nearest = vf_select(passed, vf_max(depth, nearest), nearest);
    }

    c->surface = (vi)surface;
    c->depth = nearest;
    c->job = job_word;
    c->pixel = pixel;
    const vm live = blended ? blend_wants(tile->stack, pixel, nearest, (vi)surface) : vf_lt(nowhere, nearest);
    c->live = live;
    return vm_bits(live);
}

static void number_records(const triangle_setups *s, candidates *found) {
    int last = -1;
    uint32_t last_id = 0;
    for (candidate *c = found->items; c < found->items + found->count; c++) {
        const uint32_t id = s->first_id + job_at(c->job, 0).triangle;
        last += id != last_id;
        found->ids[last] = last_id = id;
        c->record = last;
    }
    found->record_count = last + 1;
}

/* Fills in each candidate's alpha and, when there is a texture, packs the places of its live pixels. */
static void interpolate_candidates(const visibility *tile, const map_data *map, candidates *found,
                                   texture_places *places) {
    triangle_record records[CANDIDATES];
    FOR_ISA(record_kernels).build(tile, found->ids, found->record_count, SHADING_UNLIT, false, records);
    int packed = 0;
    for (candidate *c = found->items; c < found->items + found->count; c++) {
        const lane_records r = {(const char *)&records[c->record], NULL, true};
        vf point[2], depth;
        shading_point(tile, vi_tile_x(c->pixel), vi_tile_y(c->pixel), (vi)((vu)c->surface >> COVERAGE_SHIFT),
                      point);
        const weights w = weigh(r, point, &depth);
        const interpolated third = interpolate(r, QUAD_ALPHA_SECOND_UV, &w);
        c->alpha = vf_saturate(third.value[0]);
        if (!map->texture)
            continue;
        const interpolated first = interpolate(r, QUAD_NORMAL_U, &w),
                           second = interpolate(r, QUAD_V_COLOR, &w);
        const texture_place place = place_in_map(map, map->second_uv ? point_of(&third, 1, &third, 2, &w)
                                                                     : point_of(&first, 3, &second, 0, &w));
        vi_store(places->u + packed, vi_compress(c->live, (vi)place.u));
        vi_store(places->v + packed, vi_compress(c->live, (vi)place.v));
        vi_store(places->detail + packed, vi_compress(c->live, place.detail));
        packed += __builtin_popcount(vm_bits(c->live));
    }
}

static void apply_texture(const texture_data *texture, texture_places *places, candidates *found) {
    const int vectors = (found->pixel_count + LANES - 1) / LANES;
    vf_store(places->u + found->pixel_count, vf_set(0));
    vf_store(places->v + found->pixel_count, vf_set(0));
    vi_store(places->detail + found->pixel_count, vi_set(0));
    footprint footprints[BATCH / LANES];
    texel texels[BATCH / LANES];
    float alphas[BATCH_PLANE];
    FOR_ISA(texture_locate)(texture, places, vectors, footprints);
    FOR_ISA(texture_filter)(texture, footprints, vectors, texels);
    for (ptrdiff_t i = 0; i < vectors; i++)
        vf_store(alphas + i * LANES, texel_alpha(texels[i]));
    vf_store(alphas + (ptrdiff_t)vectors * LANES, vf_set(0));
    const float *packed = alphas;
    for (candidate *c = found->items; c < found->items + found->count; c++) {
        c->alpha *= (vf)vi_expand(c->live, vi_load(packed));
        packed += __builtin_popcount(vm_bits(c->live));
    }
}

/* The least alpha that a pixel needs to be drawn at all. */
static float alpha_threshold(const visibility *tile, const instance_data *instance) {
    if (instance->alpha == ALPHA_MASK)
        return tile->materials[instance->material].alpha_cutoff;
    return tile->view->for_shadows ? 0.5F : 1e-5F;
}

INLINE void draw_candidates(visibility *tile, const triangle_setups *s, const candidates *found, int samples,
                            bool blended) {
    const vf threshold = vf_set(alpha_threshold(tile, s->draw->instance));
    for (const candidate *c = found->items; c < found->items + found->count; c++) {
        const vm live = vm_and(c->live, vf_le(threshold, c->alpha));
        if (blended) {
            blend_add(tile->stack, c->pixel, live, c->depth, c->surface, c->alpha, samples);
            continue;
        }
        const job j = job_at(c->job, 0);
        const int first = c->pixel % BLOCK_PIXELS;
        const pixel_terms terms = evaluate(s, c->job, first, s->long_edges);
        UNROLL
        for (int sample = 0; sample < samples; sample++) {
            const vf depth = samples == 1 ? c->depth : sample_depth(s, j.triangle, &terms, sample);
            write_sample(tile, sample_index(c->pixel, sample, samples),
                         vf_select(live, depth, vf_set(-__builtin_inff())),
                         (c->surface & ID_MASK) | FIRST_SAMPLE, false);
        }
    }
}

INLINE void run(visibility *tile, const triangle_setups *s, const int32_t *jobs, int count, int samples,
                bool blended) {
    const map_data *map = &tile->materials[s->draw->instance->material].maps[MAP_COLOR];
    candidates found;
    texture_places places;
    for (int i = 0; i < count;) {
        int kept = 0, pixels = 0;
        for (; i < count && kept <= CANDIDATES - BLOCK_PIXELS / LANES && pixels <= BATCH - BLOCK_PIXELS;
             i++) {
            UNROLL
            for (int first = 0; first < BLOCK_PIXELS; first += LANES) {
                const unsigned live =
                    depth_test(tile, s, jobs + i, first, samples, blended, &found.items[kept]);
                kept += live != 0;
                pixels += __builtin_popcount(live);
            }
        }
        if (kept == 0)
            return;
        found.count = kept;
        found.pixel_count = pixels;
        number_records(s, &found);
        interpolate_candidates(tile, map, &found, &places);
        if (map->texture)
            apply_texture(map->texture, &places, &found);
        draw_candidates(tile, s, &found, samples, blended);
    }
}

void FOR_ISA(run_see_through_jobs)(visibility *tile, const triangle_setups *s, const int32_t *jobs,
                                   int count) {
    const bool blended = is_blended(s->draw, tile->view);
    if (tile->view->samples == 1 && blended)
        run(tile, s, jobs, count, 1, true);
    else if (tile->view->samples == 1)
        run(tile, s, jobs, count, 1, false);
    else if (blended)
        run(tile, s, jobs, count, MOST_SAMPLES, true);
    else
        run(tile, s, jobs, count, MOST_SAMPLES, false);
}
