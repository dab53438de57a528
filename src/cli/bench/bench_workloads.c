#include "cli/bench/bench_workloads.h"

#include "cli/bench/bench_scene.h"
#include "cli/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each measurement takes at least two runs, and goes on for this long. */
#define BUDGET_MS 60.0
#define SKY_SHARE 0.43

enum {
    NOISE_HEIGHT = 256,
    WIDEST_PIXEL = 32, /* half the bytes of any workload, or more */
};

enum feature {
    DISTANCE = 1 << 0,
    HEIGHT = 1 << 1,
    BOTH = DISTANCE | HEIGHT,
    RADIAL_EXP = 1 << 2,
    DISSOLVE = 1 << 3,
    AIR = 1 << 4,
    LAYERS = 1 << 5,
    GLOW = 1 << 6,
    ENCODED = 1 << 7,
    TRANSMITTANCE = 1 << 8,
    INVERSE_DEPTH = 1 << 9,
    DITHER = 1 << 10,
    NEUTRAL = 1 << 11,
    ACES = 1 << 12,
    RENDER = 1 << 13,
    LOOK_UP = 1 << 14,
    PANORAMA = 1 << 15,
    FOUR_SAMPLES = 1 << 16,
    LAMBERT = 1 << 17,
    PBR = 1 << 18,
    TEXTURED = 1 << 19,
    SHADOWS = 1 << 20,
    MASKED = 1 << 21,
    BLENDED = 1 << 22,
    BAKE = 1 << 23, /* its pixels are the panorama's, not the frame's */
};

#define PASS(name, bytes, features, format)                                                                  \
    { name, bytes, features, offsetof(brume_stats, frame_ms), BRUME_FORMAT_##format }
#define STAGE(name, bytes, features, stage)                                                                  \
    { name, bytes, RENDER | (features), offsetof(brume_stats, stage), BRUME_FORMAT_RGBA8 }

const bench_workload bench_workloads[] = {
    PASS("pass/distance", 12, DISTANCE, RGBA8),
    PASS("pass/height", 12, HEIGHT, RGBA8),
    PASS("pass/both", 12, BOTH, RGBA8),
    PASS("pass/both-dither", 12, BOTH | DITHER, RGBA8),
    PASS("pass/both-rgb8", 10, BOTH, RGB8),
    PASS("pass/both-rgba-float", 36, BOTH, RGBA_FLOAT),
    PASS("pass/both-rgb-float", 28, BOTH, RGB_FLOAT),
    PASS("pass/both-encoded", 12, BOTH | ENCODED, RGBA8),
    PASS("pass/inverse-depth", 12, BOTH | INVERSE_DEPTH, RGBA8),
    PASS("pass/transmittance", 16, BOTH | TRANSMITTANCE, RGBA8),
    PASS("pass/radial-exp", 12, DISTANCE | RADIAL_EXP, RGBA8),
    PASS("pass/dissolve", 12, DISTANCE | DISSOLVE, RGBA8),
    PASS("pass/atmosphere", 12, AIR, RGBA8),
    PASS("pass/atmosphere-layers", 12, AIR | LAYERS, RGBA8),
    PASS("pass/atmosphere-glow", 12, AIR | GLOW, RGBA8),
    STAGE("render/cull", 4, 0, cull_ms),
    STAGE("render/raster", 8, 0, raster_ms),
    STAGE("render/raster-4x", 32, FOUR_SAMPLES, raster_ms),
    STAGE("render/masked", 12, MASKED, raster_ms),
    STAGE("render/blended", 12, BLENDED, raster_ms),
    STAGE("render/shadow", 4, LAMBERT | SHADOWS, shadow_ms),
    STAGE("shade/unlit", 20, 0, shade_ms),
    STAGE("shade/lambert", 20, LAMBERT, shade_ms),
    STAGE("shade/lambert-textured", 24, LAMBERT | TEXTURED, shade_ms),
    STAGE("shade/pbr", 20, PBR, shade_ms),
    STAGE("shade/pbr-shadowed", 24, PBR | SHADOWS, shade_ms),
    STAGE("sky/gradient", 16, LOOK_UP, fog_ms),
    STAGE("sky/panorama", 28, LOOK_UP | PANORAMA, fog_ms),
    STAGE("sky/gradient-and-fog", 28, BOTH, fog_ms),
    PASS("sky/bake", 16, BAKE, RGBA8),
    STAGE("output/srgb8", 16, 0, output_ms),
    STAGE("output/dither", 16, DITHER, output_ms),
    STAGE("output/neutral", 16, NEUTRAL, output_ms),
    STAGE("output/aces", 16, ACES, output_ms),
    {0},
};

struct bench_fixture {
    int32_t width, height;
    size_t pixel_count;
    uint32_t *noise; /* WIDEST_PIXEL bytes a pixel, which make sense as bytes and as floats */
    void *output;
    float *depth, *inverse_depth, *transmittance;
    brume_image panorama; /* the start of `noise` */
    bench_scene scene;
};

/* Level ground seen from 25 m up, under a sky. */
static void fill_depth(const bench_fixture *fixture) {
    for (size_t i = 0; i < fixture->pixel_count; i++) {
        const size_t row = i / (size_t)fixture->width;
        const double below_horizon = ((double)row + 0.5) / fixture->height - SKY_SHARE;
        fixture->depth[i] = below_horizon > 0 ? (float)(21.6 / below_horizon) : INFINITY;
        fixture->inverse_depth[i] = 1 / fixture->depth[i];
    }
}

static brume_status fill_fixture(bench_fixture *fixture, brume_error *error) {
    const size_t count = fixture->pixel_count;
    const size_t words = count * WIDEST_PIXEL / sizeof(uint32_t) + (size_t)2 * NOISE_HEIGHT * NOISE_HEIGHT;
    fixture->noise = calloc(words, sizeof(uint32_t));
    fixture->output = calloc(count, WIDEST_PIXEL);
    fixture->depth = calloc(count, 3 * sizeof(float));
    if (!fixture->noise || !fixture->output || !fixture->depth)
        return BRUME_ERROR_MEMORY;
    fixture->inverse_depth = fixture->depth + count;
    fixture->transmittance = fixture->depth + 2 * count;
    fill_depth(fixture);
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

static brume_fog fog_for(unsigned features) {
    brume_fog fog = brume_fog_defaults();
    fog.distance.enabled = features & DISTANCE;
    fog.distance.start = 10;
    fog.distance.end = 500;
    fog.distance.dissolve = features & DISSOLVE ? 0.3F : 0;
    if (features & RADIAL_EXP) {
        fog.distance.metric = BRUME_FOG_METRIC_RADIAL;
        fog.distance.curve = BRUME_FOG_CURVE_EXP;
    }
    fog.height.enabled = features & HEIGHT;
    fog.height.min = -8;
    fog.height.max = 12;
    fog.atmosphere.enabled = features & AIR;
    if (features & LAYERS) {
        fog.atmosphere.first.falloff = 0.02F;
        fog.atmosphere.second = (brume_fog_layer){0.05F, 0, 0.3F};
    }
    fog.atmosphere.glow_intensity = features & GLOW ? 1.0F : 0.0F;
    fog.blend = features & ENCODED ? BRUME_FOG_BLEND_ENCODED : BRUME_FOG_BLEND_LINEAR;
    return fog;
}

static brume_view view_for(const bench_fixture *fixture, unsigned features) {
    brume_view view = brume_view_defaults();
    view.camera.position[1] = 25;
    view.camera.look_at[1] = features & LOOK_UP ? 26 : 24.92;
    view.sky = features & PANORAMA ? fixture->scene.panorama : fixture->scene.gradient;
    view.shading = features & PBR       ? BRUME_SHADING_PBR
                   : features & LAMBERT ? BRUME_SHADING_LAMBERT
                                        : BRUME_SHADING_UNLIT;
    view.sun.shadows = features & SHADOWS;
    view.fog = fog_for(features);
    view.samples = features & FOUR_SAMPLES ? 4 : 1;
    view.tonemap = features & ACES      ? BRUME_TONEMAP_ACES
                   : features & NEUTRAL ? BRUME_TONEMAP_NEUTRAL
                                        : BRUME_TONEMAP_NONE;
    view.dither = features & DITHER;
    return view;
}

static brume_image image_over(const bench_fixture *fixture, void *pixels, brume_format format) {
    return brume_image_packed(pixels, fixture->width, fixture->height, format);
}

static const brume_scene *scene_for(const bench_scene *scene, unsigned features) {
    return features & MASKED     ? scene->masked
           : features & BLENDED  ? scene->blended
           : features & TEXTURED ? scene->textured
                                 : scene->bare;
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

static brume_status run_once(const bench_fixture *fixture, brume_context *context,
                             const bench_workload *workload, brume_stats *stats, brume_error *error) {
    const unsigned features = workload->features;
    if (features & BAKE)
        return bake_once(fixture, context, stats, error);
    const brume_view view = view_for(fixture, features);
    if (features & RENDER) {
        brume_target target = brume_target_defaults();
        target.color = image_over(fixture, fixture->output, workload->format);
        target.stats = stats;
        return brume_render(context, scene_for(&fixture->scene, features), &view, &target, error);
    }
    brume_fog_pass pass = brume_fog_pass_defaults();
    pass.color = image_over(fixture, fixture->noise, workload->format);
    pass.output = image_over(fixture, fixture->output, workload->format);
    pass.depth = image_over(fixture, features & INVERSE_DEPTH ? fixture->inverse_depth : fixture->depth,
                            BRUME_FORMAT_FLOAT);
    pass.depth_kind = features & INVERSE_DEPTH ? BRUME_DEPTH_INVERSE : BRUME_DEPTH_PLANAR;
    if (features & TRANSMITTANCE)
        pass.transmittance = image_over(fixture, fixture->transmittance, BRUME_FORMAT_FLOAT);
    const double start = now_ms();
    const brume_status status = brume_fog_image(context, &view, &pass, error);
    stats->frame_ms = now_ms() - start;
    return status;
}

static bool wants_another_run(int runs, double start) {
    return runs < 2 || now_ms() - start < BUDGET_MS;
}

brume_status bench_time(const bench_fixture *fixture, brume_context *context, const bench_workload *workload,
                        double *ns, brume_error *error) {
    const double start = now_ms();
    double best = INFINITY;
    for (int runs = 0; wants_another_run(runs, start); runs++) {
        brume_stats stats = {0};
        const brume_status status = run_once(fixture, context, workload, &stats, error);
        if (status != BRUME_OK)
            return status;
        double ms;
        memcpy(&ms, (const char *)&stats + workload->stage, sizeof ms);
        best = fmin(best, ms);
    }
    const size_t pixels =
        workload->features & BAKE ? (size_t)2 * NOISE_HEIGHT * NOISE_HEIGHT : fixture->pixel_count;
    *ns = best * 1e6 / (double)pixels;
    return BRUME_OK;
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
