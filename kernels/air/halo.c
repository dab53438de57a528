#include "kernels/air/halo.h"

#include "kernels/air/bits.h"
#include "kernels/air/epipolar_steps.h"
#include "kernels/air/reading.h"
#include "kernels/kernels.h"
#include "kernels/shade/lamp_falloff.h"
#include "kernels/strip.h"

#include <math.h>

static const float FARTHEST = 1e9F;

/* So near a surface, as a share of its distance from the lamp, a texel's error may put air on its other side.
 * That is at most eight cells. */
static const float UNSURE = 0.025F;

/* A ray as a lamp sees it. It is x metres past its closest point at the depth (x + closest) / length. */
typedef struct passage {
    air_ray ray;
    vf3 along, offset; /* the unit ray, and its closest point from the lamp */
    vf closest, squared_offset, inverse_length;
} passage;

INLINE passage passage_of(const medium *air, const lamp *light, const halo_rays *rays, int at) {
    passage p = {.ray = air_ray_at(air, vf_load(rays->x + at), vf_load(rays->y + at))};
    const vf3 origin = vf3_sub(p.ray.origin, vf3_set(light->position));
    p.inverse_length = 1 / p.ray.length;
    p.along = vf3_scale(p.ray.direction, p.inverse_length);
    p.closest = -vf3_dot(origin, p.along);
    p.offset = vf3_fma(p.along, p.closest, origin);
    p.squared_offset = vf3_dot(p.offset, p.offset);
    return p;
}

/* Samples are placed by w, from -1 to 1: the tangent of half the angle past a point `height` from the ray. */
INLINE vf half_tangent(vf x, vf height) {
    return x / (vf_sqrt(vf_fma(x, x, height * height)) + height);
}
INLINE vf inverse_gap(vf w) {
    return 1 / vf_max((1 - w) * (1 + w), vf_set(1e-12F));
}
INLINE vf metres_at(vf w, vf height) {
    return height * 2 * w * inverse_gap(w);
}

/* A cone of up to 90 degrees holds one stretch of a ray, where a quadratic in w is negative. */
INLINE chord clip_to_cone(const lamp *light, const passage *p, chord c) {
    const float cosine = -light->cone_offset / light->cone_scale;
    const vf height = vf_sqrt(vf_max(p->squared_offset, vf_set(1e-20F)));
    const vf along = vf3_dot(p->along, vf3_set(light->direction));
    const vf across = vf3_dot(p->offset, vf3_set(light->direction)) / height;
    const vf discriminant = vf_fma(along, along, vf_fma(across, across, vf_set(-cosine * cosine)));
    const vf sum = along + vf_flip_sign(vf_sqrt(vf_max(discriminant, vf_set(1e-20F))), along);
    const vf one = metres_at(vf_clamp((cosine - across) / sum, -1, 1), height);
    const vf other = metres_at(vf_clamp(sum / vf_max(cosine + across, vf_set(1e-20F)), -1, 1), height);
    const vf to = vf_min(vf_max(one, other), c.to);
    return (chord){vf_max(vf_min(one, other), c.from), vf_select(vf_lt(vf_set(0), discriminant), to, c.from)};
}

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
    vf_store(rays->shadows.key + at,
             parallel ? -away : vf3_dot(ray->direction, vf3_set(rows->axes[2])) / away);
    return away;
}

static epipolar_range range_of(const halo_rays *rays) {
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

static bool clip(const medium *air, const halo_lamp *source, halo_rays *rays) {
    const lamp *light = &source->light;
    bool reaches = false;
    for (int at = 0; at < rays->count; at += LANES) {
        const passage p = passage_of(air, light, rays, at);
        chord c = {vf_fma(p.ray.first, p.ray.length, -p.closest),
                   vf_fma(vf_min(vf_load(rays->depth + at), vf_set(FARTHEST)), p.ray.length, -p.closest)};
        if (light->inverse_range_squared > 0) {
            const vf half = vf_sqrt(vf_max(1 / light->inverse_range_squared - p.squared_offset, vf_set(0)));
            c = (chord){vf_max(-half, c.from), vf_min(half, c.to)};
        }
        if (light->cone_scale > 0 && light->cone_offset <= 0)
            c = clip_to_cone(light, &p, c);
        const vm lit = vm_and(vf_lt(c.from, c.to), vi_lt(vi_lane_index(), vi_set(rays->count - at)));
        const vf from =
            vf_select(lit, vf_max((c.from + p.closest) * p.inverse_length, p.ray.first), vf_set(0));
        const vf to = vf_select(lit, vf_max((c.to + p.closest) * p.inverse_length, from), vf_set(0));
        vf_store(rays->from + at, from);
        vf_store(rays->to + at, to);
        reaches |= vm_any(vf_lt(from, to));
        if (!source->shadows)
            continue;
        const vf away = aim_at_rows(air, source->shadows, &p.ray, rays, at);
        const vi first = vi_truncate(cell_of(air, source->shadows, &p.ray, away, from));
        const vf unsure = vf_sqrt(vf_fma(c.to, c.to, p.squared_offset)) * UNSURE * p.inverse_length;
        const vf sure = vf_max(vf_min(vf_load(rays->depth + at) - unsure, to), from);
        vi_store(rays->shadows.cell + at, first);
        vi_store(rays->last_cell + at,
                 vi_max(vi_truncate(cell_of(air, source->shadows, &p.ray, away, sure)), first));
    }
    if (source->shadows)
        rays->shadows.range = range_of(rays);
    return reaches;
}

/* For each lane and each 16 cells: a bit for each lit one, under the count of those before. */
typedef struct lit_counts {
    alignas(64) int32_t groups[LANES][LAMP_CELLS / 16 + 2];
} lit_counts;

/* Cells past the ray's end may lie behind its surface, so they repeat the last one before it. */
INLINE void count_lit(const epipolar_rows *rows, const halo_rays *rays, int i, int32_t *groups) {
    const float *keys = rows->keys + (ptrdiff_t)rays->shadows.row[i] * LAMP_CELLS;
    const vf key = vf_set(rays->shadows.key[i]);
    const ptrdiff_t last = rays->last_cell[i] / 16;
    uint32_t count = 0, bits = 0;
    for (ptrdiff_t group = rays->shadows.cell[i] / 16; group <= last; group++) {
        count += (uint32_t)__builtin_popcount(bits);
        const uint32_t own = lit_among_16(keys + group * 16, key),
                       next = lit_among_16(keys + LAMP_CELLS + group * 16, key);
        bits = own ^ ((own ^ next) & rays->shadows.next_row[i]);
        groups[group] = (int32_t)(count << 16 | bits);
    }
    const uint32_t beyond = 0xffffU << rays->last_cell[i] % 16 & 0xffff;
    const uint32_t fill = bits >> rays->last_cell[i] % 16 & 1 ? 0xffff : 0;
    bits = (bits & ~beyond) | (fill & beyond);
    groups[last] = (int32_t)(count << 16 | bits);
    groups[last + 1] = (int32_t)((count + (uint32_t)__builtin_popcount(bits)) << 16 | fill);
}

/* How many cells are lit up to a place. Cell i reaches from i to i + 1 here. */
INLINE vf lit_before(const lit_counts *counts, vf place) {
    const vi whole = vi_truncate(place), bit = whole & 15;
    const vi group = vi_gather(counts, vi_lane_index() * (LAMP_CELLS / 16 + 2) + (whole >> 4));
    return vf_fma(vf_from_int(group >> bit & 1), place - vf_from_int(whole),
                  vf_from_int((group >> 16) + count_bits16(group & ((1 << bit) - 1))));
}

/* The span of w that a vector of rays is sampled over. The height is a little more than the ray's from the
 * lamp, which keeps it well spread inside the lamp's radius, and precise. */
typedef struct sampling {
    vf height, first, span, from, to;
} sampling;

INLINE sampling sampling_of(const lamp *light, const passage *p, vf from, vf to) {
    const vf height = vf_sqrt(vf_fma(p->closest * 4e-8F, p->closest, p->squared_offset) +
                              (light->radius * light->radius / 4 + 1e-12F));
    const vf first = half_tangent(vf_fma(from, p->ray.length, -p->closest), height);
    const vf last = half_tangent(vf_fma(to, p->ray.length, -p->closest), height);
    return (sampling){height, first, vf_max(last - first, vf_set(0)), from, to};
}

INLINE vf depth_at(const passage *p, const sampling *s, vf x) {
    return vf_min(vf_max((x + p->closest) * p->inverse_length, s->from), s->to);
}
INLINE vf depth_at_bound(const passage *p, const sampling *s, float bound) {
    return depth_at(p, s, metres_at(vf_fma(s->span, vf_set(bound), s->first), s->height));
}

/* The lit share of each node's stretch. */
static void find_visibility(const medium *air, const halo_lamp *source, const passage *p, const sampling *s,
                            halo_rays *rays, int at, vf visible[MOST_NODES]) {
    const float narrowest = 0.25F / MOST_NODES;
    lit_counts counts;
    for (int lane = 0; lane < LANES; lane++) {
        if (rays->from[at + lane] < rays->to[at + lane])
            count_lit(source->shadows, rays, at + lane, counts.groups[lane]);
        else
            counts.groups[lane][0] = 0;
    }
    const vm some = vf_lt(s->from, s->to);
    const vf away = aim_at_rows(air, source->shadows, &p->ray, rays, at);
    const vf end = vf_select(some, vf_from_int(vi_load(rays->last_cell + at)) + 10, vf_set(0));
    vf place = vf_select(some, cell_of(air, source->shadows, &p->ray, away, s->from) + 0.5F, vf_set(0));
    vf count = lit_before(&counts, place);
    for (int i = 0; i < source->shadowed_rule->count; i++) {
        const vf z = depth_at_bound(p, s, source->shadowed_rule->bounds[i + 1]);
        const vf next =
            vf_max(vf_min(cell_of(air, source->shadows, &p->ray, away, z) + 0.5F, end), place + narrowest);
        const vf next_count = lit_before(&counts, next);
        visible[i] = (next_count - count) / (next - place);
        place = next;
        count = next_count;
    }
}

/* What a node needs of the medium. Where a body ends in its stretch, that has two densities, since the lamp's
 * light fades by each in its own way. */
typedef struct node_fog {
    vf density, tau;
    vf in_body, body_share; /* the other density, and its share of the stretch */
    vf3 color;              /* of that part */
} node_fog;

INLINE node_fog smooth_fog(const medium *air, const layers_on_ray *layers, const air_ray *ray, vf z) {
    vf density;
    const vf tau = layers_up_to(air, layers, z - ray->first, &density) * ray->length;
    density = vf_min(density, vf_set(FARTHEST));
    return (node_fog){.density = density, .tau = tau};
}

INLINE vf tabled_depth(const froxels *table, vf x, vf y, vf z) {
    const reading r =
        reading_by_step(table, vi_pack16(vi_truncate(x) - table->left, vi_truncate(y) - table->top),
                        cell_at_depth(table->slices, z));
    vf sums[2];
    read_sums(table, table->depths, &r, sums);
    return sums[0];
}

/* Bodies are measured over each node's whole stretch, or their outlines would show as bands. */
static void find_shaped_fog(const froxels *table, const quadrature *rule, const passage *p, const sampling *s,
                            const halo_rays *rays, int at, node_fog fogs[MOST_NODES]) {
    const medium *air = table->air;
    vf from = s->from;
    for (int i = 0; i < rule->count; i++) {
        const vf z = depth_at_bound(p, s, rule->nodes[i]),
                 to = vf_max(depth_at_bound(p, s, rule->bounds[i + 1]), from);
        const vf noise = noise_at(&air->noise, point_on(&p->ray, z), 0),
                 layers = layers_at(air, point_on(&p->ray, z));
        node_fog *fog = &fogs[i];
        *fog = (node_fog){.density = vf_min(layers * noise, vf_set(FARTHEST)),
                          .tau = tabled_depth(table, vf_load(rays->x + at), vf_load(rays->y + at), z)};
        if (table->bodies) {
            const vf of_layers = layers * (to - from);
            const air_step step = measure_step(air, table->bodies, &p->ray, (chord){from, to}, of_layers, 0);
            const vf added = step.total - of_layers, mean = added / vf_max(to - from, vf_set(1e-20F));
            const vm more = vf_lt(vf_set(1e-30F), mean);
            const vf jump = vf_select(more, mean + step.variance / added, mean);
            const vf in_body = vf_max(layers + jump, vf_set(0));
            fog->in_body = vf_min(in_body * noise, vf_set(FARTHEST));
            fog->body_share = vf_select(more, mean / jump, vf_set(1));
            const vf concentration =
                vf_select(more, (layers + mean) / (in_body * fog->body_share), vf_set(1));
            const vf3 white = {vf_set(1), vf_set(1), vf_set(1)};
            fog->color = vf3_fma(vf3_sub(step.color, white), vf_min(concentration, vf_set(1e9F)), white);
        }
        from = to;
    }
}

/* sigma * T * exp(-sigma * r), times the fog's colour. */
INLINE vf scattered(const froxels *table, const node_fog *fog, vf r, int channel, bool shaped) {
    const float extinction = table->air->extinction[channel];
    const vf outside = survival(vf_fma(fog->density, r, fog->tau) * extinction) * fog->density;
    if (!shaped || !table->bodies)
        return outside;
    const vf color = channel == 0 ? fog->color.x : channel == 1 ? fog->color.y : fog->color.z;
    return vf_mix(outside, survival(vf_fma(fog->in_body, r, fog->tau) * extinction) * fog->in_body * color,
                  fog->body_share);
}

INLINE void add_as(const froxels *table, const halo_lamp *source, halo_rays *rays, int at, bool shadowed,
                   bool shaped, int channels) {
    const medium *air = table->air;
    const lamp *light = &source->light;
    const quadrature *rule = shadowed ? source->shadowed_rule : source->rule;
    const passage p = passage_of(air, light, rays, at);
    const sampling s = sampling_of(light, &p, vf_load(rays->from + at), vf_load(rays->to + at));
    vf visible[MOST_NODES];
    node_fog fogs[MOST_NODES];
    const layers_on_ray layers = layers_along(air, &p.ray);
    if (shadowed)
        find_visibility(air, source, &p, &s, rays, at, visible);
    if (shaped)
        find_shaped_fog(table, rule, &p, &s, rays, at, fogs);

    const float nearest = light->radius > 1e-4F ? light->radius : 1e-4F, brightest = 1 / (nearest * nearest);
    vf sums[3] = {0};
    for (int i = 0; i < rule->count; i++) {
        const vf w = vf_fma(s.span, vf_set(rule->nodes[i]), s.first), gap = inverse_gap(w);
        const vf x = s.height * 2 * w * gap, stretch = vf_fma(w, w, vf_set(1)) * gap * gap;
        const vf squared = vf_fma(x, x, p.squared_offset), inverse = vf_inverse_sqrt(squared);
        vf weight = phase(air->anisotropy, vf_clamp(-x * inverse, -1, 1)) * lamp_range_fade(light, squared) *
                    (vf_min(inverse * inverse, vf_set(brightest)) * stretch) *
                    (rule->bounds[i + 1] - rule->bounds[i]);
        if (light->cone_scale > 0)
            weight *= lamp_cone(light, vf3_scale(vf3_fma(p.along, x, p.offset), -inverse));
        if (shadowed)
            weight *= visible[i];
        const node_fog fog = shaped ? fogs[i] : smooth_fog(air, &layers, &p.ray, depth_at(&p, &s, x));
        for (int c = 0; c < channels; c++)
            sums[c] = vf_fma(scattered(table, &fog, squared * inverse, c, shaped), weight, sums[c]);
    }
    UNROLL
    for (int c = 0; c < 3; c++) {
        const vf before = vf_load(rays->light[c] + at);
        const vf after = vf_fma(sums[channels > 1 ? c : 0] * (s.span * s.height),
                                vf_set(2 * air->extinction[c] * light->color[c]), before);
        vf_store(rays->light[c] + at,
                 vf_select(vf_lt(s.from, s.to), vf_clamp(after, 0, AIR_ENDLESS), before));
    }
}

/* Whether any of SPAN rays may. */
static bool meet_shadows(const epipolar_rows *rows, const halo_rays *rays, int first) {
    bool meet = false;
    for (int i = first; i < first + SPAN && i < rays->count && !meet; i++) {
        if (!(rays->from[i] < rays->to[i]))
            continue;
        const float *peaks = rows->peaks + (ptrdiff_t)rays->shadows.row[i] * LAMP_CELLS,
                    key = rays->shadows.key[i];
        for (int32_t cell = rays->last_cell[i]; cell >= rays->shadows.cell[i];
             cell = (cell & -CHUNK_CELLS) - 1)
            meet |= !(peaks[cell] < key && peaks[LAMP_CELLS + cell] < key);
    }
    return meet;
}

static void add(const froxels *table, const halo_lamp *source, halo_rays *rays) {
    const bool shaped = medium_is_shaped(table->air);
    bool shadowed = false;
    for (int at = 0; at < rays->count; at += LANES) {
        if (at % SPAN == 0)
            shadowed = source->shadows && meet_shadows(source->shadows, rays, at);
        if (!vm_any(vf_lt(vf_load(rays->from + at), vf_load(rays->to + at))))
            continue;
        if (!shaped && table->air->channels == 1)
            add_as(table, source, rays, at, shadowed, false, 1);
        else
            add_as(table, source, rays, at, shadowed, shaped, table->air->channels);
    }
}

const halo_kernels FOR_ISA(halo_kernels) = {clip, add};
