#include "kernels/air/bits.h"
#include "kernels/air/density.h"
#include "kernels/air/froxels.h"
#include "kernels/kernels.h"
#include "kernels/strip.h"

/* The medium along a vector of rays, from the front of a chunk. */
typedef struct medium_walk {
    layers_on_ray layers;
    vf layers_so_far, tau, smooth;
} medium_walk;

INLINE medium_walk start_walk(const froxels *table, const air_ray *ray) {
    medium_walk walk = {.layers = layers_along(table->air, ray)};
    vf unused;
    walk.layers_so_far = layers_up_to(
        table->air, &walk.layers, vf_at_least(table->slices->depth[table->marched] - ray->first, 0), &unused);
    return walk;
}

/* What multiplies the density at each step of the chunk, `stride` floats apart. Steps that are far
 * thinner than the finest octave share a sample, in their middle. */
STEP void sample_noise(const froxels *table, const slice_plan *plans, const float *x, const float *y,
                       float *out, ptrdiff_t stride) {
    const noise_field *field = &table->air->noise;
    const air_ray ray = air_ray_at(table->air, vf_load(x), vf_load(y));
    vf noise = vf_set(1);
    const float shared = field->octaves[NOISE_OCTAVES - 1].width / 4;
    float until = -AIR_ENDLESS;
    for (int i = 0, slice = table->marched; i < CHUNK_SLICES; i++, slice++) {
        const float front = table->slices->depth[slice],
                    span = (table->slices->depth[slice + 1] - front) / (float)plans[i].steps;
        for (int step = 0; step < plans[i].steps; step++, out += stride) {
            const float z = front + span * ((float)step + 0.5F);
            if (field->amount > 0 && z > until) {
                const float ahead = span < shared ? floorf(shared / span - 1) * span : 0;
                noise =
                    noise_at(field, point_on(&ray, vf_set(z + ahead / 2)), table->slices->noise_step[slice]);
                until = z + ahead + span / 2;
            }
            vf_store(out, noise);
        }
    }
}

/* Takes step i of a slice. */
INLINE air_step take_step(const froxels *table, const air_ray *ray, int slice, slice_plan plan, int i,
                          vf noise, medium_walk *walk) {
    const medium *air = table->air;
    const float front = table->slices->depth[slice], noise_step = table->slices->noise_step[slice];
    const float span = (table->slices->depth[slice + 1] - front) / (float)plan.steps;
    const chord stretch = {vf_max(vf_set(front + span * (float)i), ray->first),
                           vf_max(vf_set(front + span * (float)(i + 1)), ray->first)};
    vf unused;
    const vf layers =
        vf_max(layers_up_to(air, &walk->layers, stretch.to - ray->first, &unused), walk->layers_so_far);
    const air_step step =
        measure_step(air, plan.bodies, ray, stretch, layers - walk->layers_so_far, noise_step);
    walk->layers_so_far = layers;
    walk->tau = vf_fma(step.total * noise, ray->length, walk->tau);
    walk->smooth = vf_fma(step.smooth, ray->length, walk->smooth);
    return step;
}

/* The same walk for every other ray of every other row, to the end of each step. */
typedef struct sparse_step {
    alignas(64) float tau[SPARSE_RAYS];
    float smooth[SPARSE_RAYS], noise[SPARSE_RAYS];
} sparse_step;

STEP void sample_sparse_noise(const froxels *table, const slice_plan *plans, sparse_step *steps) {
    for (int at = 0; at < SPARSE_RAYS; at += LANES)
        sample_noise(table, plans, table->sparse.x + at, table->sparse.y + at, steps->noise + at,
                     sizeof *steps / sizeof(float));
}

STEP void walk_sparse_rays(const froxels *table, const slice_plan *plans, sparse_step *steps) {
    const sparse_rays *rays = &table->sparse;
    for (int at = 0; at < SPARSE_RAYS; at += LANES) {
        const air_ray ray = air_ray_at(table->air, vf_load(rays->x + at), vf_load(rays->y + at));
        medium_walk walk = start_walk(table, &ray);
        sparse_step *out = steps;
        for (int i = 0; i < CHUNK_SLICES; i++) {
            for (int step = 0; step < plans[i].steps; step++, out++) {
                take_step(table, &ray, table->marched + i, plans[i], step, vf_load(out->noise + at), &walk);
                vf_store(out->tau + at, walk.tau);
                vf_store(out->smooth + at, walk.smooth);
            }
        }
    }
}

/* Into a row of a sheet. */
INLINE void store_entries(void *first, vf a, vf b, vf c, vf d) {
    vf values[4] = {a, b, c, d};
    vf_transpose_quads(values);
    UNROLL
    for (ptrdiff_t k = 0; k < 4; k++)
        vi_store_rows((char *)first + k * (ptrdiff_t)sizeof(quad), 4 * sizeof(quad), (vi)values[k]);
}

INLINE vf between_sparse_rays(const sparse_rays *rays, const float *values, int at) {
    values += rays->first[at / 16];
    return ((vf)vi_lookup16(values, vi_load(rays->beside[0] + at)) +
            (vf)vi_lookup16(values, vi_load(rays->beside[1] + at))) *
           0.5F;
}

/* What a vector of rays finds in the parts of one slice. */
typedef struct slice_parts {
    int count;
    vf opacity[3][MOST_PARTS]; /* gained in each, times the fog's colour */
    vf centroid[MOST_PARTS], density[MOST_PARTS];
} slice_parts;

/* What it carries from slice to slice. */
typedef struct ray_sums {
    vf tau, smooth, kept[3], opacity[3], colored[3];
} ray_sums;

INLINE void attenuate(const medium *air, vf3 tint, int channels, int part, ray_sums *sums,
                      slice_parts *parts) {
    const vf color[3] = {tint.x, tint.y, tint.z};
    for (int c = 0; c < channels; c++) {
        const vf kept = vf_min(survival(sums->tau * air->extinction[c]), sums->kept[c]);
        const vf gained = sums->kept[c] - kept;
        sums->kept[c] = kept;
        sums->opacity[c] += gained;
        parts->opacity[c][part] = channels > 1 ? gained * color[c] : gained;
        sums->colored[c] += parts->opacity[c][part];
    }
}

/* `before` and `after` are the sums at the slice's ends. */
INLINE void light_slice(const froxels *table, froxel_light *light, const air_ray *ray, int slice, int at,
                        int channels, bool dimmed, const slice_parts *parts, const ray_sums *before,
                        const ray_sums *after) {
    const medium *air = table->air;
    const int run = slice % CHUNK_SLICES / RUN_SLICES;
    const vi first = vi_load(light->lit[run][0] + at), second = vi_load(light->lit[run][1] + at);
    const vi bits = slice_bits(first ^ ((first ^ second) & vi_load(light->next_row + at)), slice);
    const vi with_last = bits << 1 | (slice == 0 ? bits & 1 : vi_load(light->last_lit + at));
    vi_store(light->last_lit + at, bits >> (SLICE_CELLS - 1));
    const int cells = SLICE_CELLS / parts->count;
    vf count = vf_set(0), lit[3] = {0}, all[3] = {0};
    for (int i = 0; i < parts->count; i++) {
        const vf in_part = vf_from_int(count_bits16(bits >> (i * cells) & vi_set((1 << cells) - 1)));
        count += in_part;
        vf toward = vf_set(0);
        if (dimmed) {
            const vf3 p = point_on(ray, vf_min(parts->centroid[i], vf_set(1e9F)));
            toward = depth_toward(air, &p, light->direction, parts->density[i]) * air->shadowing;
        }
        for (int c = 0; c < channels; c++) {
            const vf weight =
                dimmed ? parts->opacity[c][i] * survival(toward * air->extinction[c]) : parts->opacity[c][i];
            all[c] += weight;
            lit[c] = vf_fma(weight, in_part * (1 / (float)cells), lit[c]);
        }
    }
    for (int c = 0; c < channels; c++) {
        vf each = all[c] * (1.0F / SLICE_CELLS);
        if (parts->count > 1)
            each = vf_select(vf_lt(vf_set(0), count), lit[c] / count, each);
        const vf so_far = vf_load(light->sums[c] + at);
        store_entries(light->sheets[c] + (slice * table->ray_count + at), so_far, each, before->opacity[c],
                      (vf)(above_cells(before->kept[c] - after->kept[c]) | with_last));
        vf_store(light->sums[c] + at, so_far + lit[c]);
    }
}

/* Whether any of the rays has more to gather beyond the chunk. */
STEP bool has_more(const froxels *table, const air_ray *ray, const vf kept[3]) {
    const medium *air = table->air;
    const chord rest = {vf_max(vf_set(table->slices->depth[table->marched + CHUNK_SLICES]), ray->first),
                        vf_set(AIR_ENDLESS)};
    vf to_come = layers_integral(air, ray, rest.from, rest.to);
    FOR_EACH_BODY(number, table->bodies) {
        const air_ray local = ray_in_body(&air->bodies[number], ray);
        const chord c = clip_to_body(&air->bodies[number], &local, rest, 0);
        to_come = vf_select(vf_lt(c.from, c.to), vf_set(1), to_come);
    }
    vm open = vm_from_bits(0);
    for (int c = 0; c < air->channels; c++)
        open = vm_or(open, vf_lt(vf_set(table->negligible),
                                 kept[c] * vf_min(to_come * air->extinction[c], vf_set(1))));
    return vm_any(open);
}

typedef enum march_kind {
    CLEAR,  /* grey fog that has no shape, and that every light reaches all through: nothing will read it */
    PLAIN,  /* the same, with shadows */
    SPARSE, /* the same, with a soft shape that the sparse rays have measured */
    FULL
} march_kind;

INLINE ray_sums load_sums(const froxels *table, int at, int channels) {
    ray_sums sums = {.tau = vf_load(table->tau + at), .smooth = vf_load(table->smooth + at)};
    for (int c = 0; c < channels; c++) {
        sums.kept[c] = survival(sums.tau * table->air->extinction[c]);
        sums.opacity[c] = vf_load(table->opacity[c] + at);
        sums.colored[c] = vf_load(table->colored[c] + at);
    }
    return sums;
}

INLINE void store_sums(froxels *table, int at, int channels, const ray_sums *sums) {
    vf_store(table->tau + at, sums->tau);
    vf_store(table->smooth + at, sums->smooth);
    for (int c = 0; c < channels; c++) {
        vf_store(table->opacity[c] + at, sums->opacity[c]);
        vf_store(table->colored[c] + at, sums->colored[c]);
    }
}

/* A vector of rays on its way through a chunk. */
typedef struct ray_march {
    air_ray ray;
    medium_walk walk;
    ray_sums at_front, sums;
    const sparse_step *sparse; /* the next, or NULL */
    const vf *noise;           /* the same, where there is none */
    froxel_sums *depths;       /* the same */
    int at;
} ray_march;

INLINE void march_slice(const froxels *table, int slice, slice_plan plan, int channels, march_kind kind,
                        ray_march *m, slice_parts *parts) {
    const float per_metre =
        (float)plan.steps / (table->slices->depth[slice + 1] - table->slices->depth[slice]);
    parts->count = plan.parts;
    for (int part = 0, i = 0; part < plan.parts; part++) {
        air_step step = {0};
        do {
            if (kind == SPARSE) {
                m->walk.tau = between_sparse_rays(&table->sparse, m->sparse->tau, m->at);
                m->walk.smooth = between_sparse_rays(&table->sparse, m->sparse++->smooth, m->at);
            } else {
                const vf noise = kind < FULL ? vf_set(1)
                                 : m->sparse ? between_sparse_rays(&table->sparse, m->sparse++->noise, m->at)
                                             : *m->noise++;
                step = take_step(table, &m->ray, slice, plan, i, noise, &m->walk);
            }
            const vf tau = vf_at_most(m->at_front.tau + m->walk.tau, AIR_ENDLESS),
                     smooth = vf_at_most(m->at_front.smooth + m->walk.smooth, AIR_ENDLESS);
            if (kind >= SPARSE && m->depths) {
                store_entries(m->depths, m->sums.tau, m->sums.smooth, tau, smooth);
                m->depths += table->ray_count;
            }
            m->sums.tau = tau;
            m->sums.smooth = kind >= SPARSE ? smooth : m->sums.smooth;
        } while (++i * plan.parts < (part + 1) * plan.steps);
        parts->centroid[part] = step.centroid;
        parts->density[part] = step.total * per_metre;
        attenuate(table->air, step.color, channels, part, &m->sums, parts);
    }
}

INLINE void march_rays(froxels *table, const slice_plan *plans, const sparse_step *sparse, int at,
                       int channels, march_kind kind, bool *open) {
    const medium *air = table->air;
    vf noise[CHUNK_SLICES * MOST_STEPS];
    if (kind == FULL && !sparse)
        sample_noise(table, plans, table->x + at, table->y + at, (float *)noise, LANES);
    ray_march m = {
        .ray = air_ray_at(air, vf_load(table->x + at), vf_load(table->y + at)),
        .at_front = load_sums(table, at, channels),
        .sparse = sparse,
        .noise = noise,
        .depths = medium_is_shaped(air) ? table->depths + (table->step_count * table->ray_count + at) : NULL,
        .at = at};
    m.walk = start_walk(table, &m.ray);
    m.sums = m.at_front;
    for (int i = kind == CLEAR ? CHUNK_SLICES - 1 : 0; i < CHUNK_SLICES; i++) {
        const int slice = table->marched + i;
        const ray_sums before = m.sums;
        slice_parts parts;
        march_slice(table, slice, kind <= PLAIN ? (slice_plan){0, 1, 1} : plans[i], channels, kind, &m,
                    &parts);
        for (int c = 0; c < channels && kind == FULL && air->colored; c++)
            store_entries(table->colors[c] + (slice * table->ray_count + at), before.opacity[c],
                          before.colored[c], m.sums.opacity[c], m.sums.colored[c]);
        for (froxel_light *light = table->lights; light < table->lights + table->light_count; light++) {
            if (kind != CLEAR && slice >= light->clear) {
                light_slice(table, light, &m.ray, slice, at, channels, kind == FULL && light->dimmed, &parts,
                            &before, &m.sums);
            } else {
                vf_store(light->sums[0] + at, m.sums.opacity[0]);
                vi_store(light->last_lit + at, vi_set(1));
            }
        }
    }
    store_sums(table, at, channels, &m.sums);
    if (!*open) {
        const air_ray copy = m.ray;
        *open = has_more(table, &copy, (vf[3]){m.sums.kept[0], m.sums.kept[1], m.sums.kept[2]});
    }
}

static bool is_all_lit(const froxel_light *light, int ray_count) {
    vi all = vi_set(-1);
    for (int at = 0; at < ray_count; at += LANES) {
        UNROLL
        for (int i = 0; i < 2 * CHUNK_RUNS; i++)
            all &= vi_load(light->lit[i / 2][i % 2] + at);
    }
    return vm_all(vi_eq(all, vi_set(-1)));
}

static march_kind choose_kind(froxels *table, softness soft) {
    const medium *air = table->air;
    if (air->channels > 1 || air->shadowing > 0)
        return FULL;
    bool clear = true;
    for (froxel_light *light = table->lights; light < table->lights + table->light_count; light++) {
        if (light->clear == table->marched && is_all_lit(light, table->ray_count))
            light->clear += CHUNK_SLICES;
        clear &= light->clear > table->marched;
    }
    return medium_is_shaped(air) ? (soft == ALL_SOFT ? SPARSE : FULL) : clear ? CLEAR : PLAIN;
}

static bool march_chunk(froxels *table, const slice_plan plans[CHUNK_SLICES], softness soft) {
    const march_kind kind = choose_kind(table, soft);
    sparse_step steps[CHUNK_SLICES * MOST_STEPS + 1], *sparse = NULL; /* a lookup loads past its plane */
    if (kind == SPARSE || (soft != NONE_SOFT && table->air->noise.amount > 0)) {
        sparse = steps;
        sample_sparse_noise(table, plans, sparse);
    }
    if (kind == SPARSE)
        walk_sparse_rays(table, plans, sparse);
    bool open = false;
    for (int at = 0; at < table->ray_count; at += LANES) {
        if (kind == CLEAR)
            march_rays(table, plans, NULL, at, 1, CLEAR, &open);
        else if (kind == PLAIN)
            march_rays(table, plans, NULL, at, 1, PLAIN, &open);
        else if (kind == SPARSE)
            march_rays(table, plans, sparse, at, 1, SPARSE, &open);
        else
            march_rays(table, plans, sparse, at, table->air->channels, FULL, &open);
    }
    for (int i = 0; i < CHUNK_SLICES; i++) {
        table->steps[table->marched++] = table->step_count << 8 | plans[i].steps;
        table->step_count += plans[i].steps;
    }
    return open;
}

const march_kernels FOR_ISA(march_kernels) = {march_chunk};
