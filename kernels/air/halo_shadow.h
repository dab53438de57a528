/* A lamp's shadows along a vector of rays, for kernels/air/halo.c. */
#pragma once

#include "kernels/air/epipolar_steps.h"
#include "kernels/air/passage.h"
#include "kernels/strip.h"

/* So near a surface, as a share of its distance from the lamp, a texel's error may put air on its other side.
 * That is at most six cells. */
static const float UNSURE = 0.025F;

/* The cell of the lamp's rows at a depth, with its fraction. `away` is from find_rows. */
INLINE vf cell_of(const medium *air, const epipolar_rows *rows, const air_ray *ray, vf away, vf z) {
    const vf before = vf3_dot(vf3_sub(vf3_set(rows->position), point_on(ray, z)), vf3_set(rows->axes[2]));
    return diamond_angle(before, air->rays.orthographic ? away : away * z) * ((LAMP_CELLS - 1) / 2.0F);
}

INLINE vf aim_at_rows(const medium *air, const epipolar_rows *rows, const air_ray *ray, halo_rays *rays,
                      int at) {
    const bool parallel = air->rays.orthographic;
    const vf away = find_rows(rows, parallel ? vf3_sub(ray->origin, vf3_set(rows->position)) : ray->direction,
                              &rays->shadows, at);
    vi_store(rays->shadows.code[0] + at,
             ray_code(rows, parallel ? -away : vf3_dot(ray->direction, vf3_set(rows->axes[2])) / away));
    vf_store(rays->away + at, away);
    return away;
}

/* The first and the last of each ray. `end` is in metres past its closest point. */
INLINE void find_cells(const medium *air, const epipolar_rows *rows, const passage *p, vf end,
                       halo_rays *rays, int at) {
    const vf away = aim_at_rows(air, rows, &p->ray, rays, at), from = vf_load(rays->from + at);
    const vi first = vi_truncate(cell_of(air, rows, &p->ray, away, from));
    const vf unsure = vf_sqrt(vf_fma(end, end, p->squared_offset)) * UNSURE * p->ray.inverse_length;
    const vf sure = vf_max(vf_min(vf_load(rays->depth + at) - unsure, vf_load(rays->to + at)), from);
    vi_store(rays->shadows.cell + at, first);
    vi_store(rays->last_cell + at, vi_max(vi_truncate(cell_of(air, rows, &p->ray, away, sure)), first));
}

STEP epipolar_range range_of(const halo_rays *rays) {
    epipolar_range range = {.first_row = INT32_MAX, .first_cell = INT32_MAX};
    for (int i = 0; i < rays->count; i++) {
        if (!(rays->from[i] < rays->to[i]))
            continue;
        const int32_t row = rays->shadows.row[i], first = rays->shadows.cell[i], last = rays->last_cell[i];
        range.first_row = row < range.first_row ? row : range.first_row;
        range.last_row = row + 1 > range.last_row ? row + 1 : range.last_row;
        range.first_cell = first < range.first_cell ? first : range.first_cell;
        range.last_cell = last > range.last_cell ? last : range.last_cell;
    }
    return range;
}

enum {
    LAMP_RUNS = LAMP_CELLS / RUN_CELLS
};

/* For SPAN rays: a bit for each lit cell, in their own runs alone. Cells past a ray's end may lie behind its
 * surface, so they repeat the last one before it. */
typedef struct lit_runs {
    alignas(64) uint32_t bits[LAMP_RUNS][SPAN];
} lit_runs;

/* Returns whether any of the rays crosses a shadow. */
STEP bool find_lit_runs(const epipolar_rows *restrict rows, const halo_rays *restrict rays, int first,
                        lit_runs *restrict runs) {
    uint32_t dark = 0;
    for (int lane = 0, i = first; lane < SPAN && i < rays->count; lane++, i++) {
        if (!(rays->from[i] < rays->to[i]))
            continue;
        const int16_t *codes = rows->codes + (ptrdiff_t)rays->shadows.row[i] * LAMP_CELLS;
        const int16_t code = (int16_t)rays->shadows.code[0][i];
        const uint32_t cell = (uint32_t)rays->shadows.cell[i], last = (uint32_t)rays->last_cell[i];
        uint32_t bits = UINT32_MAX, before = (1U << cell % RUN_CELLS) - 1;
        for (size_t run = cell / RUN_CELLS; run <= last / RUN_CELLS; run++, before = 0) {
            dark |= ~bits;
            const uint32_t own = bits_below16(codes + run * RUN_CELLS, code),
                           next = bits_below16(codes + LAMP_CELLS + run * RUN_CELLS, code);
            runs->bits[run][lane] = bits = (own ^ ((own ^ next) & rays->shadows.next_row[i])) | before;
        }
        const uint32_t beyond = RUN_CELLS - 1 - last % RUN_CELLS;
        runs->bits[last / RUN_CELLS][lane] = bits = (uint32_t)((int32_t)(bits << beyond) >> beyond);
        dark |= ~bits;
    }
    return dark;
}

/* For each 16 cells and each lane: a bit for each lit one, under the count of those before. */
typedef struct lit_counts {
    vi groups[2 * LAMP_RUNS + 2];
} lit_counts;

INLINE void count_lit(const lit_runs *runs, const halo_rays *rays, int at, vm some, lit_counts *counts) {
    const vi first = vi_load(rays->shadows.cell + at),
             last = vi_select(some, vi_load(rays->last_cell + at), vi_set(-1));
    vi count = vi_set(0), bits = vi_set(0);
    for (ptrdiff_t run = 0; run <= LAMP_RUNS; run++) {
        const vi start = vi_set((int32_t)run * RUN_CELLS);
        bits = vi_select(vm_and(vi_lt(first, start + RUN_CELLS), vm_not(vi_lt(last, start))),
                         vi_load(runs->bits[run % LAMP_RUNS] + at % SPAN), bits >> 31);
        const vi halves = vi_count_bits16(bits);
        counts->groups[2 * run] = vi_pack16(bits, count);
        counts->groups[2 * run + 1] = vi_pack16(bits >> 16, count + (halves & 255));
        count += vi_dot16(halves, vi_pair(1, 1));
    }
}

/* How many cells are lit up to a place. Cell i reaches from i to i + 1 here. */
INLINE vf lit_before(const lit_counts *counts, vf place) {
    const vi whole = vi_truncate(place), bit = whole & 15;
    const vi group = vi_gather(counts, (whole >> 4) * LANES + vi_lane_index());
    return vf_fma(vf_from_int(group >> bit & 1), place - vf_from_int(whole),
                  vf_from_int((group >> 16) + vi_count_bits16(group & ((1 << bit) - 1))));
}

/* Multiplies each node's weight by the lit share of its stretch. */
STEP void dim_by_shadows(const medium *air, const halo_lamp *source, const quadrature *rule, const passage *p,
                         const sampling *s, const halo_rays *rays, const lit_runs *runs, int at,
                         vf weights[MOST_NODES]) {
    const float narrowest = 0.25F / MOST_NODES;
    const vm some = vf_lt(s->from, s->to);
    lit_counts counts;
    count_lit(runs, rays, at, some, &counts);
    const vf away = vf_load(rays->away + at);
    const vf end = vf_select(some, vf_from_int(vi_load(rays->last_cell + at)) + 10, vf_set(0));
    vf places[MOST_NODES + 1], lit[MOST_NODES + 1];
    places[0] = vf_select(some, cell_of(air, source->shadows, &p->ray, away, s->from) + 0.5F, vf_set(0));
    for (int i = 1; i <= rule->count; i++) {
        const vf z = depth_at_bound(p, s, rule->bounds[i]);
        places[i] = vf_max(vf_min(cell_of(air, source->shadows, &p->ray, away, z) + 0.5F, end),
                           places[i - 1] + narrowest);
    }
    for (int i = 0; i <= rule->count; i++)
        lit[i] = lit_before(&counts, places[i]);
    for (int i = 0; i < rule->count; i++)
        weights[i] *= (lit[i + 1] - lit[i]) / (places[i + 1] - places[i]);
}
