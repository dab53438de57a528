/* Leaves in the shadow map of a directional light, where most of a forest's time goes. There is no
 * perspective, so a triangle's UVs are planes, and it reads the one level of its map that fits a texel best.
 */
#include "kernels/raster/alpha_steps.h"

/* From the planes of a perspective view, whose weight is the same everywhere here. */
void FOR_ISA(set_up_shadow_mask)(const visibility *tile, triangle_setups *s) {
    const instance_data *instance = s->draw->instance;
    const material_data *material = &tile->materials[instance->material];
    const map_data *map = &material->maps[MAP_COLOR];
    const alpha_planes *from = &s->alpha;
    for (int at = 0; at < s->count; at += LANES) {
        const vf scale = 1 / vf_load(from->weight[2] + at);
        const vf3 u = vf3_scale(vf3_load(from->rise[ALPHA_U][0] + at, SETUP_PLANE), scale),
                  v = vf3_scale(vf3_load(from->rise[ALPHA_V][0] + at, SETUP_PLANE), scale);
        texture_point p = {vf_fma(u.x + u.y, vf_set(0.5F), u.z) + vf_load(from->base[ALPHA_U] + at),
                           vf_fma(v.x + v.y, vf_set(0.5F), v.z) + vf_load(from->base[ALPHA_V] + at),
                           u.x,
                           v.x,
                           u.y,
                           v.y};
        if (map->transformed) {
            transform_pair(map->transform, &p.u, &p.v, true);
            transform_pair(map->transform, &p.u_per_x, &p.v_per_x, false);
            transform_pair(map->transform, &p.u_per_y, &p.v_per_y, false);
        }
        const vi detail = (level_of_detail(&map->texture->layout, &p) + 0x4000) & ~0x7fff;
        /* What is blended stops its share of the light, however soft its edges are. */
        const mask_edge edge = instance->is_cutout ? (mask_edge){vf_set(0.5F), vf_set(1)}
                                                   : mask_edge_at(instance, material, detail);
        vf3_store(s->mask.uv[0][0] + at, SETUP_PLANE, (vf3){p.u_per_x, p.u_per_y, p.u});
        vf3_store(s->mask.uv[1][0] + at, SETUP_PLANE, (vf3){p.v_per_x, p.v_per_y, p.v});
        vi_store(s->mask.detail + at, detail);
        vf_store(s->mask.middle + at, edge.middle);
        vf_store(s->mask.spread + at, edge.spread * 0x1.ffp-33F); /* a hair less, so that 0 and 1 are sure */
    }
}

/* The vectors that have a pixel in front of the depth so far. */
typedef struct candidates {
    vf depth[BATCH_CANDIDATES];
    struct {
        uint16_t live, pixel, triangle;
    } items[BATCH_CANDIDATES];
    int count, pixel_count;
} candidates;

INLINE vf plane_at(const float plane[3][SETUP_PLANE], ptrdiff_t triangle, const pixel_terms *terms) {
    return vf_fma(terms->x, vf_set(plane[0][triangle]),
                  vf_fma(terms->y, vf_set(plane[1][triangle]), vf_set(plane[2][triangle])));
}

/* Returns the number of jobs that it took. */
INLINE int find_candidates(const visibility *restrict tile, const triangle_setups *restrict s,
                           const int32_t *restrict jobs, int count, bool long_edges,
                           candidates *restrict found, texture_places *restrict places) {
    int taken = 0, kept = 0, pixels = 0;
    for (; taken < count && batch_has_room(taken, pixels); taken++) {
        const job j = job_at(jobs, taken);
        UNROLL
        for (int first = 0; first < BLOCK_PIXELS; first += LANES) {
            const int pixel = j.block * BLOCK_PIXELS + first;
            const pixel_terms terms = evaluate(s, jobs + taken, first, long_edges);
            const vf depth = covered_depth(s, j.triangle, &terms, 0);
            const vm live = vf_lt(vf_load(tile->depth + pixel), depth);
            vi_store(places->u + pixels, vi_compress(live, (vi)plane_at(s->mask.uv[0], j.triangle, &terms)));
            vi_store(places->v + pixels, vi_compress(live, (vi)plane_at(s->mask.uv[1], j.triangle, &terms)));
            vi_store(places->detail + pixels, vi_set(s->mask.detail[j.triangle]));
            found->depth[kept] = depth;
            found->items[kept].live = (uint16_t)vm_bits(live);
            found->items[kept].pixel = (uint16_t)pixel;
            found->items[kept].triangle = j.triangle;
            kept += vm_bits(live) != 0;
            pixels += vm_count(live);
        }
    }
    found->count = kept;
    found->pixel_count = pixels;
    return taken;
}

INLINE void wrap_places(const texture_layout *layout, texture_places *places, int count) {
    for (int at = 0; at < count; at += LANES) {
        vf_store(places->u + at, wrap_coordinate(vf_load(places->u + at), layout->wrap_u));
        vf_store(places->v + at, wrap_coordinate(vf_load(places->v + at), layout->wrap_v));
    }
}

INLINE void draw_candidates(visibility *restrict tile, const triangle_setups *restrict s,
                            const candidates *restrict found, const float *restrict values) {
    for (int i = 0; i < found->count; i++) {
        const int pixel = found->items[i].pixel, triangle = found->items[i].triangle;
        const vm live = vm_from_bits(found->items[i].live);
        const vf needed = vf_fma(vf_from_int((vi)dither_pattern(tile, pixel, s->alpha.seed[triangle])),
                                 vf_set(s->mask.spread[triangle]), vf_set(s->mask.middle[triangle]));
        write_sample(
            depths_of(tile, pixel, 1), 0,
            vf_nan_unless(vm_and(live, vf_le(needed, (vf)vi_expand(live, vi_load(values)))), found->depth[i]),
            vi_set(0), true);
        values += count_lanes(found->items[i].live);
    }
}

void FOR_ISA(run_shadow_mask_jobs)(visibility *tile, const triangle_setups *s, const int32_t *jobs,
                                   int count) {
    const instance_data *instance = s->draw->instance;
    const texture_data *texture = tile->materials[instance->material].maps[MAP_COLOR].texture;
    candidates found;
    texture_places places;
    float values[BATCH_PLANE];
    for (int done = 0; done < count;) {
        done += s->long_edges ? find_candidates(tile, s, jobs + done, count - done, true, &found, &places)
                              : find_candidates(tile, s, jobs + done, count - done, false, &found, &places);
        if (found.count == 0)
            continue;
        tile->touched = true;
        wrap_places(&texture->layout, &places, found.pixel_count);
        filter_alpha(instance->alpha_map, texture, &places, found.pixel_count, values);
        draw_candidates(tile, s, &found, values);
    }
}
