#include "kernels/air/halo.h"

#include "kernels/air/halo_shadow.h"
#include "kernels/air/reading.h"
#include "kernels/kernels.h"
#include "kernels/shade/lamp_falloff.h"
#include "kernels/strip.h"

#include <math.h>

static const float FARTHEST = 1e9F;

static void aim(const medium *restrict air, halo_rays *restrict rays) {
    for (int at = 0; at < rays->count; at += LANES) {
        const air_ray ray = air_ray_at(air, vf_load(rays->x + at), vf_load(rays->y + at));
        vf3_store(rays->origin[0] + at, LATTICE_RAYS, ray.origin);
        vf3_store(rays->direction[0] + at, LATTICE_RAYS, ray.direction);
        vf_store(rays->length + at, ray.length);
        vf_store(rays->first + at, ray.first);
        vf_store(rays->inverse_length + at, 1 / ray.length);
        const layers_on_ray layers = layers_along(air, &ray);
        for (int i = 0; i < air->layer_count; i++) {
            const layer_on_ray *on = &layers.each[i];
            vf3_store(rays->layers[i][0] + at, LATTICE_RAYS, (vf3){on->log_density, on->slope, on->density});
            vf_store(rays->layers[i][3] + at, on->inverse_rate);
        }
        vf3_store(rays->light[0] + at, LATTICE_RAYS, (vf3){0});
    }
}

INLINE layers_on_ray layers_of(const halo_rays *rays, int at) {
    layers_on_ray on;
    UNROLL
    for (int i = 0; i < 2; i++)
        on.each[i] = (layer_on_ray){vf_load(rays->layers[i][0] + at), vf_load(rays->layers[i][1] + at),
                                    vf_load(rays->layers[i][2] + at), vf_load(rays->layers[i][3] + at)};
    return on;
}

/* A cone of up to 90 degrees holds one stretch of a ray, where a quadratic in w is negative. */
INLINE chord clip_to_cone(const lamp *light, const passage *p, chord c) {
    const float cosine = lamp_outer_cosine(light);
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

static bool clip(const medium *air, const halo_lamp *source, halo_rays *rays) {
    const lamp *light = &source->light;
    bool reaches = false;
    for (int at = 0; at < rays->count; at += LANES) {
        const passage p = passage_of(light, rays, at);
        chord c = {vf_fma(p.ray.first, p.ray.length, -p.closest),
                   vf_fma(vf_min(vf_load(rays->depth + at), vf_set(FARTHEST)), p.ray.length, -p.closest)};
        if (light->inverse_range_squared > 0) {
            const vf half = vf_sqrt(vf_max(1 / light->inverse_range_squared - p.squared_offset, vf_set(0)));
            c = (chord){vf_max(-half, c.from), vf_min(half, c.to)};
        }
        if (light->cone_scale > 0 && light->cone_offset <= 0)
            c = clip_to_cone(light, &p, c);
        const vm lit = vm_and(vf_lt(c.from, c.to), vm_first(rays->count - at));
        const vf from =
            vf_select(lit, vf_max((c.from + p.closest) * p.ray.inverse_length, p.ray.first), vf_set(0));
        const vf to = vf_select(lit, vf_max((c.to + p.closest) * p.ray.inverse_length, from), vf_set(0));
        vf_store(rays->from + at, from);
        vf_store(rays->to + at, to);
        reaches |= vm_any(vf_lt(from, to));
        if (source->shadows)
            find_cells(air, source->shadows, &p, c.to, rays, at);
    }
    if (source->shadows)
        rays->shadows.range = range_of(rays);
    return reaches;
}

INLINE sampling sampling_of(const passage *p, vf height, vf from, vf to) {
    const vf first = half_tangent(vf_fma(from, p->ray.length, -p->closest), height);
    const vf last = half_tangent(vf_fma(to, p->ray.length, -p->closest), height);
    return (sampling){height, first, vf_max(last - first, vf_set(0)), from, to};
}

/* Returns whether a ray passes through the lamp, where its light has a kink. */
INLINE bool find_sampling(const halo_lamp *source, halo_rays *rays, int at) {
    const lamp *light = &source->light;
    const passage p = passage_of(light, rays, at);
    const vf height = vf_sqrt(vf_fma(p.closest * 4e-8F, p.closest, p.squared_offset) +
                              (light->radius * light->radius / 4 + 1e-12F));
    const sampling s =
        sampling_of(&p, height * source->widening, vf_load(rays->from + at), vf_load(rays->to + at));
    vf_store(rays->height + at, s.height);
    vf_store(rays->first_w + at, s.first);
    vf_store(rays->span + at, s.span);
    return vm_any(
        vm_and(vf_lt(s.from, s.to), vf_lt(p.squared_offset, vf_set(light->radius * light->radius))));
}

INLINE sampling stored_sampling(const halo_rays *rays, int at) {
    return (sampling){vf_load(rays->height + at), vf_load(rays->first_w + at), vf_load(rays->span + at),
                      vf_load(rays->from + at), vf_load(rays->to + at)};
}

/* What a node needs of the medium. Where a body ends in its stretch, that has two densities, since the lamp's
 * light fades by each in its own way. */
typedef struct node_fog {
    vf density, tau;
    vf in_body, body_share; /* the other density, and its share of the stretch */
    vf3 color;              /* of that part */
} node_fog;

INLINE void find_smooth_fog(const medium *air, const quadrature *rule, const passage *p, const sampling *s,
                            const halo_rays *rays, int at, const vf x[MOST_NODES],
                            node_fog fogs[MOST_NODES]) {
    const layers_on_ray layers = layers_of(rays, at);
    for (int i = 0; i < rule->count; i++) {
        vf density;
        fogs[i].tau =
            layers_up_to(air, &layers, depth_at(p, s, x[i]) - p->ray.first, &density) * p->ray.length;
        fogs[i].density = vf_at_most(density, FARTHEST);
    }
}

INLINE void find_tabled_depths(const froxels *table, vf x, vf y, const vf *depths, int count,
                               node_fog *fogs) {
    const vi place = vi_pack16(vi_truncate(x) - table->left, vi_truncate(y) - table->top);
    reading readings[MOST_NODES];
    for (int i = 0; i < count; i++)
        readings[i] = reading_by_step(table, place, cell_at_depth(table->slices, depths[i]));
    for (int i = 0; i < count; i++) {
        vf sums[2];
        read_sums(table, table->depths, &readings[i], sums);
        fogs[i].tau = sums[0];
    }
}

/* Bodies are measured over each node's whole stretch, or their outlines would show as bands. */
static void find_shaped_fog(const froxels *table, const quadrature *rule, const passage *p, const sampling *s,
                            const halo_rays *rays, int at, const vf x[MOST_NODES],
                            node_fog fogs[MOST_NODES]) {
    const medium *air = table->air;
    static const float unfaded[MOST_NODES];
    vf depths[MOST_NODES], noises[MOST_NODES], from = s->from;
    for (int i = 0; i < rule->count; i++)
        depths[i] = depth_at(p, s, x[i]);
    noise_along(&air->noise, &p->ray.origin, &p->ray.direction, depths, unfaded, rule->count, noises);
    find_tabled_depths(table, vf_load(rays->x + at), vf_load(rays->y + at), depths, rule->count, fogs);
    for (int i = 0; i < rule->count; i++) {
        const vf noise = noises[i], layers = layers_at(air, point_on(&p->ray, depths[i]));
        node_fog *fog = &fogs[i];
        fog->density = vf_min(layers * noise, vf_set(FARTHEST));
        if (table->bodies) {
            const vf to = vf_max(depth_at_bound(p, s, rule->bounds[i + 1]), from),
                     of_layers = layers * (to - from);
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
            from = to;
        }
    }
}

/* sigma * T * exp(-sigma * r), which comes to exactly 0. */
INLINE vf reaching(vf density, vf tau, vf r, float rate) {
    return (vf_rough_exp2(vf_fma(density, r, tau) * rate) - 0x1p-100F) * density;
}

/* That, times the fog's colour. */
INLINE vf scattered(const froxels *table, const node_fog *fog, vf r, int channel, bool shaped) {
    const float rate = table->air->extinction[channel] * (float)-LOG2_E;
    const vf outside = reaching(fog->density, fog->tau, r, rate);
    if (!shaped || !table->bodies)
        return outside;
    const vf color = channel == 0 ? fog->color.x : channel == 1 ? fog->color.y : fog->color.z;
    return vf_mix(outside, reaching(fog->in_body, fog->tau, r, rate) * color, fog->body_share);
}

/* The nodes of a vector of rays. Each step is a loop of its own: together, they would be one chain of
 * dependent instructions too long for the CPU to overlap with the next node's. */
typedef struct nodes {
    vf x[MOST_NODES], weight[MOST_NODES];
    vf distance[MOST_NODES], inverse[MOST_NODES]; /* from the lamp, and 1 over that */
} nodes;

INLINE void place_nodes(const lamp *light, const quadrature *rule, const passage *p, const sampling *s,
                        nodes *n) {
    for (int i = 0; i < rule->count; i++) {
        const vf w = vf_fma(s->span, vf_set(rule->nodes[i]), s->first), gap = inverse_gap(w);
        n->x[i] = s->height * 2 * w * gap;
        n->weight[i] = vf_fma(w, w, vf_set(1)) * rule->weights[i] * (gap * gap);
    }
    const float nearest = light->radius > 1e-4F ? light->radius : 1e-4F, brightest = 1 / (nearest * nearest);
    for (int i = 0; i < rule->count; i++) {
        const vf squared = vf_fma(n->x[i], n->x[i], p->squared_offset), inverse = vf_inverse_sqrt(squared);
        n->distance[i] = squared * inverse;
        n->weight[i] *= lamp_range_fade(light, squared) * vf_at_most(inverse * inverse, brightest);
        n->inverse[i] = inverse;
    }
    if (!(light->cone_scale > 0))
        return;
    const vf along = vf3_dot(p->along, vf3_set(light->direction)),
             across = vf3_dot(p->offset, vf3_set(light->direction));
    for (int i = 0; i < rule->count; i++)
        n->weight[i] *= lamp_cone(light, vf_fma(along, n->x[i], across) * n->inverse[i]);
}

INLINE void add_as(const froxels *table, const halo_lamp *source, halo_rays *rays, int at, sampling s,
                   const quadrature *rule, const lit_runs *shadowed, bool shaped, int channels) {
    const medium *air = table->air;
    const lamp *light = &source->light;
    const passage p = passage_of(light, rays, at);
    nodes n;
    place_nodes(light, rule, &p, &s, &n);
    for (int i = 0; i < rule->count; i++)
        n.weight[i] *= phase(-air->anisotropy, n.x[i] * n.inverse[i]);
    if (shadowed)
        dim_by_shadows(air, source, rule, &p, &s, rays, shadowed, at, n.weight);
    node_fog fogs[MOST_NODES];
    if (shaped)
        find_shaped_fog(table, rule, &p, &s, rays, at, n.x, fogs);
    else
        find_smooth_fog(air, rule, &p, &s, rays, at, n.x, fogs);
    vf sums[3] = {0};
    for (int i = 0; i < rule->count; i++)
        for (int c = 0; c < channels; c++)
            sums[c] = vf_fma(scattered(table, &fogs[i], n.distance[i], c, shaped), n.weight[i], sums[c]);
    UNROLL
    for (int c = 0; c < 3; c++) {
        const vf before = vf_load(rays->light[c] + at);
        const vf after = vf_fma(sums[channels > 1 ? c : 0] * (s.span * s.height),
                                vf_set(2 * air->extinction[c] * light->color[c]), before);
        vf_store(rays->light[c] + at,
                 vf_select(vf_lt(s.from, s.to), vf_clamp(after, 0, AIR_ENDLESS), before));
    }
}

/* Most nodes lie near the lamp, and the rest would be too few for the shapes farther off: they would show as
 * rings. So the stretch before it has a rule of its own, spread nearly evenly, and so has that behind it if
 * there are bodies. */
STEP void add_shaped(const froxels *table, const halo_lamp *source, halo_rays *rays, int at,
                     const quadrature *rule, const lit_runs *shadowed) {
    const passage p = passage_of(&source->light, rays, at);
    const sampling whole = stored_sampling(rays, at);
    const vf near = p.closest * 0.15F, wide = vf_max(vf_min(near, whole.height * 6), whole.height);
    const vf front = depth_at(&p, &whole, -near),
             back = table->air->all_bodies ? depth_at(&p, &whole, wide) : whole.to;
    const sampling pieces[3] = {sampling_of(&p, vf_max(p.closest * 0.3F, whole.height), whole.from, front),
                                sampling_of(&p, whole.height, front, back),
                                sampling_of(&p, wide * 2, back, whole.to)};
    for (int i = 0; i < 3; i++)
        if (vm_any(vf_lt(pieces[i].from, pieces[i].to)))
            add_as(table, source, rays, at, pieces[i], i == 1 ? rule : source->far_rule, shadowed, true,
                   table->air->channels);
}

static void add(const froxels *table, const halo_lamp *source, halo_rays *rays) {
    const bool shaped = medium_is_shaped(table->air);
    uint32_t through = 0;
    for (int at = 0; at < rays->count; at += LANES)
        through |= (uint32_t)find_sampling(source, rays, at) << at / SPAN;
    lit_runs runs;
    const lit_runs *shadows = NULL;
    for (int at = 0; at < rays->count; at += LANES) {
        if (at % SPAN == 0)
            shadows = source->shadows && find_lit_runs(source->shadows, rays, at, &runs) ? &runs : NULL;
        if (!vm_any(vf_lt(vf_load(rays->from + at), vf_load(rays->to + at))))
            continue;
        const quadrature *rule = shadows || through >> at / SPAN & 1 ? source->rough_rule : source->rule;
        if (shaped)
            add_shaped(table, source, rays, at, rule, shadows);
        else if (table->air->channels == 1)
            add_as(table, source, rays, at, stored_sampling(rays, at), rule, shadows, false, 1);
        else
            add_as(table, source, rays, at, stored_sampling(rays, at), rule, shadows, false, 3);
    }
}

const halo_kernels FOR_ISA(halo_kernels) = {aim, clip, add};
