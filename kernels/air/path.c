#include "kernels/air/path.h"

#include "kernels/air/slices.h"
#include "kernels/kernels.h"
#include "kernels/strip.h"

INLINE air_ray pixel_ray(const froxels *table, int at) {
    return air_ray_at(table->air, vf_from_int(vi_tile_x(at) + table->left) + 0.5F,
                      vf_from_int(vi_tile_y(at) + table->top) + 0.5F);
}

static void start(const froxels *restrict table, pixel_paths *restrict paths) {
    const block_set blocks = block_set_covering(paths->width, paths->height);
    const medium *air = table->air;
    FOR_EACH_VECTOR_OF(at, &blocks) {
        const air_ray ray = pixel_ray(table, at);
        vf_store(paths->length + at, ray.length);
        vf_store(paths->first + at, ray.first);
        for (int i = 0; i < air->layer_count; i++) {
            const vf3 gradient = vf3_set(air->layers[i].gradient);
            vf_store(paths->log_density[i] + at,
                     vf3_dot(gradient, point_on(&ray, ray.first)) + air->layers[i].log_density);
            vf_store(paths->slope[i] + at, vf3_dot(gradient, ray.direction));
        }
    }
    for (int i = 0; i < air->layer_count; i++) {
        FOR_EACH_VECTOR_OF(at, &blocks) {
            vf_store(paths->density[i] + at, vf_exp2(vf_load(paths->log_density[i] + at)));
            vf_store(paths->inverse_rate[i] + at, (float)LOG2_E / vf_load(paths->slope[i] + at));
        }
    }
}

static void find_phase(const froxels *restrict table, const float to_light[3], pixel_paths *restrict paths) {
    const block_set blocks = block_set_covering(paths->width, paths->height);
    const vf3 light = vf3_set(to_light);
    const float anisotropy = table->air->anisotropy;
    FOR_EACH_VECTOR_OF(at, &blocks)
        vf_store(paths->phase + at,
                 vf3_dot(pixel_ray(table, at).direction, light) / vf_load(paths->length + at));
    FOR_EACH_VECTOR_OF(at, &blocks)
        vf_store(paths->phase + at, phase(anisotropy, vf_min(vf_load(paths->phase + at), vf_set(1))));
}

/* Leaves each pixel's depth in `tau`, or 0 if it does not count. */
STEP float find_cells(const air_slices *restrict slices, const pixel_paths *restrict paths,
                      const uint32_t *restrict covered, air_pixels *restrict pixels) {
    vf deepest = vf_set(NO_CELL);
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        vm counts =
            vm_and(vi_lt(vi_tile_x(at), vi_set(paths->width)), vi_lt(vi_tile_y(at), vi_set(paths->height)));
        if (covered)
            counts = vm_and(counts, vm_not(vi_eq(vi_load(covered + at), vi_set(0))));
        const vf z = vf_select(counts, vf_clamp(vf_load(pixels->depth + at), 0, AIR_ENDLESS), vf_set(0));
        const vf cell = vf_select(counts, cell_at_depth(slices, z), vf_set(NO_CELL));
        vf_store(pixels->cell + at, cell);
        vf_store(pixels->tau + at, z);
        deepest = vf_max(deepest, cell);
    }
    float most = NO_CELL;
    for (int lane = 0; lane < LANES; lane++)
        most = deepest[lane] > most ? deepest[lane] : most;
    return most;
}

INLINE vf layers_to(const medium *air, const pixel_paths *paths, int at, vf z) {
    layers_on_ray on;
    UNROLL
    for (int i = 0; i < 2; i++) {
        on.log_density[i] = vf_load(paths->log_density[i] + at);
        on.slope[i] = vf_load(paths->slope[i] + at);
        on.density[i] = vf_load(paths->density[i] + at);
        on.inverse_rate[i] = vf_load(paths->inverse_rate[i] + at);
    }
    vf unused;
    return layers_up_to(air, &on, vf_at_least(z - vf_load(paths->first + at), 0), &unused);
}

STEP void integrate_layers(const medium *restrict air, const pixel_paths *restrict paths,
                           air_pixels *restrict pixels) {
    FOR_EACH_VECTOR_OF(at, &pixels->blocks)
        vf_store(pixels->tau + at,
                 layers_to(air, paths, at, vf_load(pixels->tau + at)) * vf_load(paths->length + at));
}

STEP void add_body(const froxels *restrict table, const air_body *restrict body,
                   air_pixels *restrict pixels) {
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        const vf z = vf_select(vf_le(vf_set(0), vf_load(pixels->cell + at)),
                               vf_clamp(vf_load(pixels->depth + at), 0, AIR_ENDLESS), vf_set(0));
        if (!vm_any(vf_lt(vf_set(body->front), z)))
            continue;
        const air_ray ray = pixel_ray(table, at);
        const vf sum = plain_body_integral(body, &ray, ray.first, vf_max(z, ray.first));
        vf_store(pixels->tau + at, vf_fma(sum, ray.length, vf_load(pixels->tau + at)));
    }
}

static float locate(const froxels *table, const pixel_paths *paths, const uint32_t *covered,
                    air_pixels *pixels) {
    const medium *air = table->air;
    const float deepest = find_cells(table->slices, paths, covered, pixels);
    integrate_layers(air, paths, pixels);
    FOR_EACH_BODY(number, table->bodies & air->plain_bodies)
        add_body(table, &air->bodies[number], pixels);
    return deepest;
}

static void scatter(const medium *restrict air, const pixel_paths *restrict paths,
                    const air_pixels *restrict pixels, const float color[restrict 3],
                    const float *restrict shares, float out[restrict 3][TILE_PLANE]) {
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        const vm sky = vf_eq(vf_load(pixels->depth + at), vf_set(INFINITY));
        const vf strength =
            vf_load(paths->phase + at) * vf_select(sky, vf_set(air->sky_opacity), vf_set(air->opacity));
        vf amount = vf_set(0);
        UNROLL
        for (ptrdiff_t c = 0; c < 3; c++) {
            if (c < air->channels) {
                amount = (1 - survival(vf_load(pixels->tau + at) * air->extinction[c])) * strength;
                if (shares)
                    amount *= vf_load(shares + c * TILE_PLANE + at);
            }
            vf_store(out[c] + at, vf_fma(amount, vf_set(color[c]), vf_load(out[c] + at)));
        }
    }
}

const path_kernels FOR_ISA(path_kernels) = {start, find_phase, locate, scatter};
