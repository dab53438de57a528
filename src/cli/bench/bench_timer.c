#include "cli/bench/bench_timer.h"

#include "cli/bench/bench_scene.h"
#include "cli/stats.h"
#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each measurement takes a second run unless the first is long, and goes on for this long. */
#define BUDGET_MS 60.0
#define SKY_SHARE 0.43

enum {
    NOISE_HEIGHT = 256,
    WIDEST_PIXEL = 32, /* half the bytes of any workload, or more */
};

struct bench_fixture {
    int32_t width, height;
    size_t pixel_count;
    uint32_t *noise; /* WIDEST_PIXEL bytes a pixel, which make sense as bytes and as floats */
    void *output;
    float *depth, *inverse_depth, *transmittance, *ragged_depth, *sparse_depth;
    brume_body bodies[2][3]; /* soft and white, and hard and coloured */
    brume_image panorama;    /* the start of `noise` */
    bench_scene scene;
};

/* Level ground seen from 25 m up, under a sky. The ragged depth has leaning posts before it. */
static void fill_depth(const bench_fixture *fixture) {
    for (size_t i = 0; i < fixture->pixel_count; i++) {
        const size_t row = i / (size_t)fixture->width;
        const double below_horizon = ((double)row + 0.5) / fixture->height - SKY_SHARE;
        fixture->depth[i] = below_horizon > 0 ? (float)(21.6 / below_horizon) : INFINITY;
        fixture->inverse_depth[i] = 1 / fixture->depth[i];
        const bool is_post = (i % (size_t)fixture->width + row / 3) % 64 < 16;
        fixture->ragged_depth[i] = is_post ? 20 : fixture->depth[i];
        fixture->sparse_depth[i] = below_horizon > 0 && row % 5 == 0 && i % 3 == 0 ? fixture->depth[i] : 0;
    }
}

static brume_status fill_fixture(bench_fixture *fixture, brume_error *error) {
    const size_t count = fixture->pixel_count;
    const size_t words = count * WIDEST_PIXEL / sizeof(uint32_t) + (size_t)2 * NOISE_HEIGHT * NOISE_HEIGHT;
    fixture->noise = calloc(words, sizeof(uint32_t));
    fixture->output = calloc(count, WIDEST_PIXEL);
    fixture->depth = calloc(count, 5 * sizeof(float));
    if (!fixture->noise || !fixture->output || !fixture->depth)
        return BRUME_ERROR_MEMORY;
    fixture->inverse_depth = fixture->depth + count;
    fixture->transmittance = fixture->depth + 2 * count;
    fixture->ragged_depth = fixture->depth + 3 * count;
    fixture->sparse_depth = fixture->depth + 4 * count;
    fill_depth(fixture);
    for (int i = 0; i < 3; i++) {
        brume_body *body = &fixture->bodies[0][i];
        *body = brume_body_defaults();
        memcpy(body->center, (double[]){60 * (i - 1), 10, -100 - 40 * i}, sizeof body->center);
        memcpy(body->size, (double[]){90, 25, 50}, sizeof body->size);
        body->edge = 8;
        fixture->bodies[1][i] = *body;
        fixture->bodies[1][i].edge = 0;
        fixture->bodies[1][i].color[i] = 0.3F;
    }
    for (size_t i = 0; i < words; i++)
        fixture->noise[i] = 0x3e000000 | (uint32_t)i * 2654435761U >> 8;
    fixture->panorama =
        brume_image_packed(fixture->noise, 2 * NOISE_HEIGHT, NOISE_HEIGHT, BRUME_FORMAT_RGBA8);
    return bench_scene_create(&fixture->panorama, &fixture->scene, error);
}

brume_status bench_fixture_create(int32_t width, int32_t height, bench_fixture **created,
                                  brume_error *error) {
    *error = (brume_error){BRUME_ERROR_MEMORY, "out of memory"};
    *created = malloc(sizeof **created);
    if (!*created)
        return BRUME_ERROR_MEMORY;
    **created =
        (bench_fixture){.width = width, .height = height, .pixel_count = (size_t)width * (size_t)height};
    const brume_status status = fill_fixture(*created, error);
    if (status != BRUME_OK) {
        bench_fixture_destroy(*created);
        *created = NULL;
    }
    return status;
}

void bench_fixture_destroy(bench_fixture *fixture) {
    if (!fixture)
        return;
    bench_scene_release(&fixture->scene);
    free(fixture->noise);
    free(fixture->output);
    free(fixture->depth);
    free(fixture);
}

static brume_fog fog_for(const bench_fixture *fixture, const bench_features *with) {
    brume_fog fog = brume_fog_defaults();
    fog.distance.enabled = with->distance;
    fog.distance.start = 10;
    fog.distance.end = 500;
    fog.distance.dissolve = with->dissolve ? 0.3F : 0;
    if (with->radial_exp) {
        fog.distance.metric = BRUME_FOG_METRIC_RADIAL;
        fog.distance.curve = BRUME_FOG_CURVE_EXP;
    }
    fog.height.enabled = with->height;
    fog.height.min = -8;
    fog.height.max = 12;
    fog.atmosphere.enabled = with->air;
    if (with->layers) {
        fog.atmosphere.first.falloff = 0.02F;
        fog.atmosphere.second = (brume_fog_layer){0.05F, 0, 0.3F};
    }
    fog.atmosphere.glow_intensity = with->glow ? 1.0F : 0.0F;
    fog.scattering.enabled = with->scattering;
    fog.scattering.sun = with->lamps ? 0.0F : 1.0F;
    fog.scattering.shadowing = with->shadowing ? 1.0F : 0.0F;
    fog.noise.enabled = with->noise;
    fog.bodies = fixture->bodies[with->hard];
    fog.body_count = with->bodies ? COUNT_OF(*fixture->bodies) : 0;
    fog.blend = with->encoded ? BRUME_FOG_BLEND_ENCODED : BRUME_FOG_BLEND_LINEAR;
    return fog;
}

static brume_view view_for(const bench_fixture *fixture, const bench_features *with) {
    brume_view view = brume_view_defaults();
    view.camera.position[1] = 25;
    view.camera.look_at[1] = with->look_up ? 26 : 24.92;
    view.sky = with->no_sky ? NULL : with->panorama ? fixture->scene.panorama : fixture->scene.gradient;
    view.shading = with->pbr       ? BRUME_SHADING_PBR
                   : with->lambert ? BRUME_SHADING_LAMBERT
                                   : BRUME_SHADING_UNLIT;
    view.sun.shadows = with->shadows;
    view.fog = fog_for(fixture, with);
    view.samples = with->four_samples ? 4 : 1;
    view.detail = with->crowd ? 0.5F : 0;
    view.tonemap = with->agx       ? BRUME_TONEMAP_AGX
                   : with->aces    ? BRUME_TONEMAP_ACES
                   : with->neutral ? BRUME_TONEMAP_NEUTRAL
                                   : BRUME_TONEMAP_NONE;
    view.sun.angle = with->soft_sun ? 4.0F : 0.0F;
    view.occlusion.strength = with->occlusion ? 1.0F : 0.0F;
    view.floor.shadow = with->floor ? 1.0F : 0.0F;
    view.bloom = with->bloom ? 0.04F : 0;
    view.passes = with->two_passes ? 2 : 1;
    view.dither = with->dither;
    return view;
}

static brume_image image_over(const bench_fixture *fixture, void *pixels, brume_format format) {
    return brume_image_packed(pixels, fixture->width, fixture->height, format);
}

static brume_status bake_once(const bench_fixture *fixture, brume_context *context, brume_stats *stats,
                              brume_error *error) {
    brume_sky *sky = NULL;
    const double start = now_ms();
    const brume_status status = bench_panorama_create(context, &fixture->panorama, &sky, error);
    stats->frame_ms = now_ms() - start;
    brume_sky_destroy(sky);
    return status;
}

static brume_fog_pass pass_for(const bench_fixture *fixture, const bench_workload *workload) {
    const bench_features *with = &workload->features;
    brume_fog_pass pass = brume_fog_pass_defaults();
    pass.color = image_over(fixture, fixture->noise, workload->format);
    pass.output = image_over(fixture, fixture->output, workload->format);
    pass.depth = image_over(fixture,
                            with->inverse_depth  ? fixture->inverse_depth
                            : with->smooth_edges ? fixture->ragged_depth
                            : with->sparse_depth ? fixture->sparse_depth
                                                 : fixture->depth,
                            BRUME_FORMAT_FLOAT);
    if (with->small_depth) /* every fourth row, each of which is level */
        pass.depth = (brume_image){fixture->depth, 4 * pass.depth.stride, (fixture->width + 3) / 4,
                                   (fixture->height + 3) / 4, BRUME_FORMAT_FLOAT};
    pass.depth_kind = with->inverse_depth ? BRUME_DEPTH_INVERSE : BRUME_DEPTH_PLANAR;
    pass.zero = with->sparse_depth ? BRUME_ZERO_IS_SPARSE : BRUME_ZERO_IS_HOLE;
    pass.edges = with->smooth_edges ? BRUME_EDGES_SMOOTH : BRUME_EDGES_HARD;
    pass.lights = fixture->scene.lamps;
    pass.light_count = with->lamps ? BENCH_LAMPS : 0;
    if (with->transmittance)
        pass.transmittance = image_over(fixture, fixture->transmittance, BRUME_FORMAT_FLOAT);
    return pass;
}

/* `hills` is NULL unless the workload renders. */
static brume_status run_once(const bench_fixture *fixture, brume_context *context,
                             const bench_workload *workload, const brume_scene *hills, brume_stats *stats,
                             brume_error *error) {
    if (workload->features.bake)
        return bake_once(fixture, context, stats, error);
    const brume_view view = view_for(fixture, &workload->features);
    if (hills) {
        brume_target target = brume_target_defaults();
        target.color = image_over(fixture, fixture->output, workload->format);
        target.stats = stats;
        return brume_render(context, hills, &view, &target, error);
    }
    const brume_fog_pass pass = pass_for(fixture, workload);
    const double start = now_ms();
    const brume_status status = brume_fog_image(context, &view, &pass, error);
    stats->frame_ms = now_ms() - start;
    return status;
}

static bool wants_another_run(int runs, double start) {
    return runs == 0 || now_ms() - start < (runs == 1 ? 4 : 1) * BUDGET_MS;
}

brume_status bench_time(const bench_fixture *fixture, brume_context *context, const bench_workload *workload,
                        double *ns, brume_error *error) {
    brume_scene *hills = NULL;
    brume_status status = workload->features.render
                              ? bench_scene_place(&fixture->scene, &workload->features, &hills, error)
                              : BRUME_OK;
    const double start = now_ms();
    double best = INFINITY;
    for (int runs = 0; status == BRUME_OK && wants_another_run(runs, start); runs++) {
        brume_stats stats = {0};
        status = run_once(fixture, context, workload, hills, &stats, error);
        double ms;
        memcpy(&ms, (const char *)&stats + workload->stage, sizeof ms);
        best = fmin(best, ms);
    }
    brume_scene_destroy(hills);
    const size_t pixels =
        workload->features.bake ? (size_t)2 * NOISE_HEIGHT * NOISE_HEIGHT : fixture->pixel_count;
    *ns = best * 1e6 / (double)pixels;
    return status;
}

double bench_time_stream(const bench_fixture *fixture, int bytes) {
    const double start = now_ms();
    double best = INFINITY;
    for (int runs = 0; wants_another_run(runs, start); runs++) {
        const double before = now_ms();
        memcpy(fixture->output, fixture->noise, fixture->pixel_count * (size_t)bytes / 2);
        best = fmin(best, now_ms() - before);
    }
    return fmax(best, 1e-6) * 1e6 / (double)fixture->pixel_count;
}
