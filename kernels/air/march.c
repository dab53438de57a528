#include "kernels/air/bits.h"
#include "kernels/air/density.h"
#include "kernels/air/froxels.h"
#include "kernels/kernels.h"

/* What a vector of rays finds in the steps of one slice. */
typedef struct slice_steps {
    int count;
    vf opacity[3][MOST_STEPS]; /* gained in each step, times the fog's colour */
    vf centroid[MOST_STEPS], density[MOST_STEPS];
} slice_steps;

/* What it carries from slice to slice. */
typedef struct ray_state {
    vf tau, smooth, kept[3], opacity[3], colored[3];
    layers_on_ray layers;
    vf layers_so_far, noise;
    float noise_depth; /* where that was taken */
} ray_state;

/* The nearest slices are far thinner than the finest octave, and share a sample. */
INLINE void update_noise(const froxels *table, const air_ray *ray, int slice, float z, ray_state *state) {
    const noise_field *field = &table->air->noise;
    if (z - state->noise_depth < field->octaves[NOISE_OCTAVES - 1].width / 4)
        return;
    state->noise = noise_at(field, point_on(ray, vf_set(z)), table->slices->noise_step[slice]);
    state->noise_depth = z;
}

INLINE void march_slice(const froxels *table, const air_ray *ray, int slice, slice_plan plan, int channels,
                        bool shaped, ray_state *state, slice_steps *steps) {
    const medium *air = table->air;
    const float front = table->slices->depth[slice],
                span = (table->slices->depth[slice + 1] - front) / (float)plan.steps;
    steps->count = plan.steps;
    for (int i = 0; i < plan.steps; i++) {
        const vf from = vf_max(vf_set(front + span * (float)i), ray->first);
        const vf to = vf_max(vf_set(front + span * (float)(i + 1)), ray->first);
        vf unused;
        const vf layers =
            vf_max(layers_up_to(air, &state->layers, to - ray->first, &unused), state->layers_so_far);
        const air_step step = measure_step(air, plan.bodies, ray, (chord){from, to},
                                           layers - state->layers_so_far, table->slices->noise_step[slice]);
        state->layers_so_far = layers;
        if (shaped && air->noise.amount > 0)
            update_noise(table, ray, slice, front + span * ((float)i + 0.5F), state);
        state->tau = vf_min(vf_fma(step.total * state->noise, ray->length, state->tau), vf_set(AIR_ENDLESS));
        if (shaped)
            state->smooth = vf_min(vf_fma(step.smooth, ray->length, state->smooth), vf_set(AIR_ENDLESS));
        steps->centroid[i] = step.centroid;
        steps->density[i] = step.total * (1 / span);
        const vf color[3] = {step.color.x, step.color.y, step.color.z};
        for (int c = 0; c < channels; c++) {
            const vf kept = vf_min(survival(state->tau * air->extinction[c]), state->kept[c]);
            const vf gained = state->kept[c] - kept;
            state->kept[c] = kept;
            state->opacity[c] += gained;
            steps->opacity[c][i] = channels > 1 ? gained * color[c] : gained;
            state->colored[c] += steps->opacity[c][i];
        }
    }
}

INLINE void light_slice(const medium *air, const froxel_light *light, const air_ray *ray, int slice, int at,
                        int channels, bool dimmed, const slice_steps *steps) {
    const int run = slice % CHUNK_SLICES / RUN_SLICES;
    const vi first = vi_load(light->lit[run][0] + at), second = vi_load(light->lit[run][1] + at);
    const vi bits = slice_bits(first ^ ((first ^ second) & vi_load(light->next_row + at)), slice);
    const vi before = slice == 0 ? bits : vi_load(light->bits[slice - 1] + at) >> SLICE_CELLS;
    vi_store(light->bits[slice] + at, bits << 1 | (before & 1));
    const int cells = SLICE_CELLS / steps->count;
    vf count = vf_set(0), lit[3] = {0}, all[3] = {0};
    for (int i = 0; i < steps->count; i++) {
        const vf in_step = vf_from_int(count_low_bits(bits >> (i * cells) & ((1 << cells) - 1)));
        count += in_step;
        vf toward = vf_set(0);
        if (dimmed) {
            const vf3 p = point_on(ray, vf_min(steps->centroid[i], vf_set(1e9F)));
            toward = depth_toward(air, &p, light->direction, steps->density[i]) * air->shadowing;
        }
        for (int c = 0; c < channels; c++) {
            const vf weight =
                dimmed ? steps->opacity[c][i] * survival(toward * air->extinction[c]) : steps->opacity[c][i];
            all[c] += weight;
            lit[c] = vf_fma(weight, in_step * (1 / (float)cells), lit[c]);
        }
    }
    for (int c = 0; c < channels; c++) {
        vf each = all[c] * (1.0F / SLICE_CELLS);
        if (steps->count > 1)
            each = vf_select(vf_lt(vf_set(0), count), lit[c] / count, each);
        vf_store(light->cells[c][slice] + at, each);
        vf_store(light->sums[c][slice + 1] + at, vf_load(light->sums[c][slice] + at) + lit[c]);
    }
}

/* Returns whether any of the rays has more to gather. */
INLINE bool march_rays(const froxels *table, const slice_plan *plans, int at, int channels, bool simple) {
    const medium *air = table->air;
    const air_ray ray = air_ray_at(air, vf_load(table->x + at), vf_load(table->y + at));
    const int first = table->marched, end = first + CHUNK_SLICES;
    ray_state state = {.tau = vf_load(table->depth[0][first] + at),
                       .layers = layers_along(air, &ray),
                       .noise = vf_set(1),
                       .noise_depth = -AIR_ENDLESS};
    vf unused;
    state.layers_so_far =
        layers_up_to(air, &state.layers, vf_at_least(table->slices->depth[first] - ray.first, 0), &unused);
    if (!simple)
        state.smooth = vf_load(table->smooth_depth[0][first] + at);
    for (int c = 0; c < channels; c++) {
        state.kept[c] = survival(state.tau * air->extinction[c]);
        state.opacity[c] = vf_load(table->opacity[c][first] + at);
        state.colored[c] = air->colored ? vf_load(table->colored[c][first] + at) : vf_set(0);
    }
    for (int slice = first; slice < end; slice++) {
        slice_steps steps;
        march_slice(table, &ray, slice, simple ? (slice_plan){0, 1} : plans[slice - first], channels, !simple,
                    &state, &steps);
        if (!simple || slice + 1 == end)
            vf_store(table->depth[0][slice + 1] + at, state.tau);
        if (!simple)
            vf_store(table->smooth_depth[0][slice + 1] + at, state.smooth);
        for (int c = 0; c < channels; c++) {
            vf_store(table->opacity[c][slice + 1] + at, state.opacity[c]);
            if (!simple && air->colored)
                vf_store(table->colored[c][slice + 1] + at, state.colored[c]);
        }
        for (int i = 0; i < table->light_count; i++)
            light_slice(air, &table->lights[i], &ray, slice, at, channels, !simple && table->lights[i].dimmed,
                        &steps);
    }

    vf to_come =
        layers_integral(air, &ray, vf_max(vf_set(table->slices->depth[end]), ray.first), vf_set(AIR_ENDLESS));
    FOR_EACH_BODY(number, simple ? 0 : table->bodies) {
        const air_ray local = ray_in_body(&air->bodies[number], &ray);
        const chord c = clip_to_body(&air->bodies[number], &local,
                                     (chord){vf_set(table->slices->depth[end]), vf_set(AIR_ENDLESS)}, 0);
        to_come = vf_select(vf_lt(c.from, c.to), vf_set(1), to_come);
    }
    vm open = vm_from_bits(0);
    for (int c = 0; c < channels; c++)
        open = vm_or(open, vf_lt(vf_set(table->negligible),
                                 state.kept[c] * vf_min(to_come * air->extinction[c], vf_set(1))));
    return vm_any(open);
}

static bool march_chunk(froxels *table, const slice_plan plans[CHUNK_SLICES]) {
    const medium *air = table->air;
    const bool simple = !medium_is_shaped(air) && air->channels == 1 && air->shadowing == 0;
    bool open = false;
    for (int at = 0; at < table->ray_count; at += LANES)
        open |= simple               ? march_rays(table, plans, at, 1, true)
                : air->channels == 1 ? march_rays(table, plans, at, 1, false)
                                     : march_rays(table, plans, at, 3, false);
    table->marched += CHUNK_SLICES;
    return open;
}

const march_kernels FOR_ISA(march_kernels) = {march_chunk};
