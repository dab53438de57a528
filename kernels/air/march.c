#include "kernels/air/bits.h"
#include "kernels/air/density.h"
#include "kernels/air/froxels.h"
#include "kernels/kernels.h"
#include "kernels/strip.h"

/* The medium along a vector of rays, from the front of a chunk. */
typedef struct medium_walk {
    layers_on_ray layers;
    vf layers_so_far, noise, tau, smooth;
    float noise_depth; /* where the noise was taken */
} medium_walk;

INLINE medium_walk start_walk(const froxels *table, const air_ray *ray) {
    medium_walk walk = {
        .layers = layers_along(table->air, ray), .noise = vf_set(1), .noise_depth = -AIR_ENDLESS};
    vf unused;
    walk.layers_so_far = layers_up_to(
        table->air, &walk.layers, vf_at_least(table->slices->depth[table->marched] - ray->first, 0), &unused);
    return walk;
}

/* Walks through one part of a slice, and returns the last of its steps. The nearest slices are far thinner
 * than the finest octave, and share a sample of the noise. */
INLINE air_step walk_part(const froxels *table, const air_ray *ray, int slice, slice_plan plan, int part,
                          bool shaped, medium_walk *walk) {
    const medium *air = table->air;
    const float front = table->slices->depth[slice], noise_step = table->slices->noise_step[slice];
    const float span = (table->slices->depth[slice + 1] - front) / (float)plan.steps;
    air_step step;
    int i = part * plan.steps / plan.parts;
    do {
        const chord stretch = {vf_max(vf_set(front + span * (float)i), ray->first),
                               vf_max(vf_set(front + span * (float)(i + 1)), ray->first)};
        vf unused;
        const vf layers =
            vf_max(layers_up_to(air, &walk->layers, stretch.to - ray->first, &unused), walk->layers_so_far);
        step = measure_step(air, plan.bodies, ray, stretch, layers - walk->layers_so_far, noise_step);
        walk->layers_so_far = layers;
        const float z = front + span * ((float)i + 0.5F);
        if (shaped && air->noise.amount > 0 &&
            z - walk->noise_depth >= air->noise.octaves[NOISE_OCTAVES - 1].width / 4) {
            walk->noise = noise_at(&air->noise, point_on(ray, vf_set(z)), noise_step);
            walk->noise_depth = z;
        }
        walk->tau = vf_fma(step.total * walk->noise, ray->length, walk->tau);
        walk->smooth = vf_fma(step.smooth, ray->length, walk->smooth);
    } while (++i * plan.parts < (part + 1) * plan.steps);
    return step;
}

/* The same walk for every other ray of every other row, to the end of each part. */
typedef struct sparse_walk {
    alignas(64) float tau[CHUNK_SLICES][MOST_STEPS][SPARSE_RAYS + 16];
    float smooth[CHUNK_SLICES][SPARSE_RAYS + 16];
} sparse_walk;

STEP void walk_sparse_rays(const froxels *table, const slice_plan *plans, sparse_walk *out) {
    const sparse_rays *rays = &table->sparse;
    for (int at = 0; at < SPARSE_RAYS; at += LANES) {
        const air_ray ray = air_ray_at(table->air, vf_load(rays->x + at), vf_load(rays->y + at));
        medium_walk walk = start_walk(table, &ray);
        for (int i = 0; i < CHUNK_SLICES; i++) {
            for (int part = 0; part < plans[i].parts; part++) {
                walk_part(table, &ray, table->marched + i, plans[i], part, true, &walk);
                vf_store(out->tau[i][part] + at, walk.tau);
            }
            vf_store(out->smooth[i] + at, walk.smooth);
        }
    }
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
    vf opacity[3][MOST_STEPS]; /* gained in each, times the fog's colour */
    vf centroid[MOST_STEPS], density[MOST_STEPS];
} slice_parts;

/* What it carries from slice to slice. */
typedef struct ray_sums {
    vf tau, kept[3], opacity[3], colored[3];
} ray_sums;

INLINE void attenuate(const medium *air, vf tau, vf3 tint, int channels, int part, ray_sums *sums,
                      slice_parts *parts) {
    const vf color[3] = {tint.x, tint.y, tint.z};
    sums->tau = vf_min(tau, vf_set(AIR_ENDLESS));
    for (int c = 0; c < channels; c++) {
        const vf kept = vf_min(survival(sums->tau * air->extinction[c]), sums->kept[c]);
        const vf gained = sums->kept[c] - kept;
        sums->kept[c] = kept;
        sums->opacity[c] += gained;
        parts->opacity[c][part] = channels > 1 ? gained * color[c] : gained;
        sums->colored[c] += parts->opacity[c][part];
    }
}

INLINE void light_slice(const medium *air, froxel_light *light, const air_ray *ray, int slice, int at,
                        int channels, bool dimmed, const slice_parts *parts) {
    const int run = slice % CHUNK_SLICES / RUN_SLICES;
    const vi first = vi_load(light->lit[run][0] + at), second = vi_load(light->lit[run][1] + at);
    const vi bits = slice_bits(first ^ ((first ^ second) & vi_load(light->next_row + at)), slice);
    const vi before = slice == 0 ? bits : vi_load(light->bits[slice - 1] + at) >> SLICE_CELLS;
    vi_store(light->bits[slice] + at, bits << 1 | (before & 1));
    const vf clear = slice == 0 ? vf_set(0) : vf_load(light->clear + at);
    const vm whole = vm_and(vf_eq(clear, vf_set((float)(slice * SLICE_CELLS))),
                            vi_eq(bits, vi_set((1 << SLICE_CELLS) - 1)));
    vf_store(light->clear + at,
             dimmed || channels > 1 ? vf_set(0) : vf_select(whole, clear + SLICE_CELLS, clear));
    const int cells = SLICE_CELLS / parts->count;
    vf count = vf_set(0), lit[3] = {0}, all[3] = {0};
    for (int i = 0; i < parts->count; i++) {
        const vf in_part = vf_from_int(count_low_bits(bits >> (i * cells) & vi_set((1 << cells) - 1)));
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
        vf_store(light->cells[c][slice] + at, each);
        vf_store(light->sums[c][slice + 1] + at, vf_load(light->sums[c][slice] + at) + lit[c]);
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
    PLAIN,  /* grey fog that has no shape and does not dim the light */
    SPARSE, /* the same, with a soft shape that the sparse rays have measured */
    FULL
} march_kind;

INLINE void march_rays(const froxels *table, const slice_plan *plans, const sparse_walk *sparse, int at,
                       int channels, march_kind kind, bool *open) {
    const medium *air = table->air;
    const air_ray ray = air_ray_at(air, vf_load(table->x + at), vf_load(table->y + at));
    const int first = table->marched;
    const vf tau = vf_load(table->depth[0][first] + at),
             smooth = vf_load(table->smooth_depth[0][kind == PLAIN ? 0 : first] + at);
    medium_walk walk = start_walk(table, &ray);
    ray_sums sums = {.tau = tau};
    for (int c = 0; c < channels; c++) {
        sums.kept[c] = survival(tau * air->extinction[c]);
        sums.opacity[c] = vf_load(table->opacity[c][first] + at);
        sums.colored[c] = vf_load(table->colored[c][air->colored ? first : 0] + at);
    }
    for (int i = 0, slice = first; i < CHUNK_SLICES; i++, slice++) {
        const slice_plan plan = kind == PLAIN ? (slice_plan){0, 1, 1} : plans[i];
        const float per_metre =
            (float)plan.steps / (table->slices->depth[slice + 1] - table->slices->depth[slice]);
        slice_parts parts;
        parts.count = plan.parts;
        for (int part = 0; part < plan.parts; part++) {
            air_step step = {0};
            if (kind == SPARSE)
                walk.tau = between_sparse_rays(&table->sparse, sparse->tau[i][part], at);
            else
                step = walk_part(table, &ray, slice, plan, part, kind == FULL, &walk);
            parts.centroid[part] = step.centroid;
            parts.density[part] = step.total * per_metre;
            attenuate(air, tau + walk.tau, step.color, channels, part, &sums, &parts);
        }
        if (kind == SPARSE)
            walk.smooth = between_sparse_rays(&table->sparse, sparse->smooth[i], at);
        if (kind != PLAIN)
            vf_store(table->smooth_depth[0][slice + 1] + at,
                     vf_min(smooth + walk.smooth, vf_set(AIR_ENDLESS)));
        if (kind != PLAIN || i == CHUNK_SLICES - 1)
            vf_store(table->depth[0][slice + 1] + at, sums.tau);
        for (int c = 0; c < channels; c++) {
            vf_store(table->opacity[c][slice + 1] + at, sums.opacity[c]);
            if (kind == FULL && air->colored)
                vf_store(table->colored[c][slice + 1] + at, sums.colored[c]);
        }
        for (froxel_light *light = table->lights; light < table->lights + table->light_count; light++)
            light_slice(air, light, &ray, slice, at, channels, kind == FULL && light->dimmed, &parts);
    }
    if (!*open) {
        const air_ray copy = ray;
        *open = has_more(table, &copy, (vf[3]){sums.kept[0], sums.kept[1], sums.kept[2]});
    }
}

static bool march_chunk(froxels *table, const slice_plan plans[CHUNK_SLICES], bool soft) {
    const medium *air = table->air;
    const bool grey = air->channels == 1 && air->shadowing == 0;
    const march_kind kind = !grey ? FULL : !medium_is_shaped(air) ? PLAIN : soft ? SPARSE : FULL;
    sparse_walk sparse;
    if (kind == SPARSE)
        walk_sparse_rays(table, plans, &sparse);
    bool open = false;
    for (int at = 0; at < table->ray_count; at += LANES) {
        if (kind == PLAIN)
            march_rays(table, plans, NULL, at, 1, PLAIN, &open);
        else if (kind == SPARSE)
            march_rays(table, plans, &sparse, at, 1, SPARSE, &open);
        else
            march_rays(table, plans, NULL, at, air->channels, FULL, &open);
    }
    table->marched += CHUNK_SLICES;
    return open;
}

const march_kernels FOR_ISA(march_kernels) = {march_chunk};
