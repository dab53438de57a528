#include "cli/bench/bench_workloads.h"

#define PASS(name, bytes, format, ...)                                                                       \
    {                                                                                                        \
        name, bytes, offsetof(brume_stats, frame_ms), BRUME_FORMAT_##format, {                               \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }
#define STAGE(name, bytes, stage, ...)                                                                       \
    {                                                                                                        \
        name, bytes, offsetof(brume_stats, stage), BRUME_FORMAT_RGBA8, {                                     \
            .render = true, __VA_ARGS__                                                                      \
        }                                                                                                    \
    }
#define BOTH .distance = true, .height = true
#define PLAIN .pbr = false

/* Saved runs are matched by name, so a name keeps its meaning. */
const bench_workload bench_workloads[] = {
    PASS("pass/distance", 12, RGBA8, .distance = true),
    PASS("pass/height", 12, RGBA8, .height = true),
    PASS("pass/both", 12, RGBA8, BOTH),
    PASS("pass/both-dither", 12, RGBA8, BOTH, .dither = true),
    PASS("pass/both-rgb8", 10, RGB8, BOTH),
    PASS("pass/both-rgba-float", 36, RGBA_FLOAT, BOTH),
    PASS("pass/both-rgb-float", 28, RGB_FLOAT, BOTH),
    PASS("pass/both-encoded", 12, RGBA8, BOTH, .encoded = true),
    PASS("pass/inverse-depth", 12, RGBA8, BOTH, .inverse_depth = true),
    PASS("pass/transmittance", 16, RGBA8, BOTH, .transmittance = true),
    PASS("pass/radial-exp", 12, RGBA8, .distance = true, .radial_exp = true),
    PASS("pass/dissolve", 12, RGBA8, .distance = true, .dissolve = true),
    PASS("pass/atmosphere", 12, RGBA8, .air = true),
    PASS("pass/atmosphere-layers", 12, RGBA8, .air = true, .layers = true),
    PASS("pass/atmosphere-glow", 12, RGBA8, .air = true, .glow = true),
    PASS("pass/mean-sky", 12, RGBA8, BOTH, .no_sky = true),
    PASS("pass/smooth-edges", 12, RGBA8, BOTH, .smooth_edges = true),
    PASS("pass/small-depth", 8, RGBA8, BOTH, .small_depth = true),
    PASS("pass/sparse-depth", 12, RGBA8, BOTH, .sparse_depth = true),
    PASS("air/noise", 12, RGBA8, .air = true, .noise = true),
    PASS("air/bodies", 12, RGBA8, .air = true, .bodies = true),
    PASS("air/shadowing", 12, RGBA8, .air = true, .bodies = true, .scattering = true, .shadowing = true),
    PASS("air/outlines", 12, RGBA8, .air = true, .bodies = true, .hard = true),
    PASS("air/halos", 12, RGBA8, .air = true, .scattering = true, .lamps = true),
    STAGE("air/shafts", 28, fog_ms, .air = true, .scattering = true, .shadows = true),
    STAGE("air/shafts-noise", 28, fog_ms, .air = true, .scattering = true, .shadows = true, .noise = true),
    STAGE("air/beams", 28, fog_ms, .air = true, .scattering = true, .lamps = true, .lamp_shadows = true),
    STAGE("render/raster", 8, raster_ms, PLAIN),
    STAGE("render/raster-4x", 32, raster_ms, .four_samples = true),
    STAGE("render/micropolygons", 32, raster_ms, .four_samples = true, .dense = true),
    STAGE("render/impostors", 32, raster_ms, .four_samples = true, .dense = true, .crowd = true),
    STAGE("render/masked", 12, raster_ms, .masked = true),
    STAGE("render/blended", 12, raster_ms, .blended = true),
    STAGE("render/shadow", 4, shadow_ms, .lambert = true, .shadows = true),
    STAGE("shade/unlit", 20, shade_ms, PLAIN),
    STAGE("shade/lambert", 20, shade_ms, .lambert = true),
    STAGE("shade/lambert-textured", 24, shade_ms, .lambert = true, .textured = true),
    STAGE("shade/pbr", 20, shade_ms, .pbr = true),
    STAGE("shade/pbr-rough", 20, shade_ms, .pbr = true, .rough = true),
    STAGE("shade/pbr-shadowed", 24, shade_ms, .pbr = true, .shadows = true),
    STAGE("shade/flat-shadowed", 24, shade_ms, .pbr = true, .shadows = true, .lake = true),
    STAGE("shade/soft-shadows", 24, shade_ms, .pbr = true, .shadows = true, .soft_sun = true),
    STAGE("shade/lamps", 20, shade_ms, .pbr = true, .lamps = true),
    STAGE("shade/lamp-shadows", 24, shade_ms, .pbr = true, .lamps = true, .lamp_shadows = true),
    STAGE("shade/waves", 20, shade_ms, .pbr = true, .waves = true),
    STAGE("sky/gradient", 16, fog_ms, .look_up = true),
    STAGE("sky/panorama", 28, fog_ms, .look_up = true, .panorama = true),
    STAGE("sky/gradient-and-fog", 28, fog_ms, BOTH),
    PASS("sky/bake", 16, RGBA8, .bake = true),
    STAGE("output/srgb8", 16, output_ms, PLAIN),
    STAGE("output/dither", 16, output_ms, .dither = true),
    STAGE("output/neutral", 16, output_ms, .neutral = true),
    STAGE("output/aces", 16, output_ms, .aces = true),
    STAGE("output/agx", 16, output_ms, .agx = true),
    STAGE("frame/plain", 4, frame_ms, .pbr = true),
    STAGE("frame/occlusion", 4, frame_ms, .pbr = true, .occlusion = true),
    STAGE("frame/mirror", 4, frame_ms, .pbr = true, .mirror = true),
    STAGE("frame/floor", 4, frame_ms, .pbr = true, .floor = true),
    STAGE("frame/bloom", 4, frame_ms, .pbr = true, .bloom = true),
    STAGE("frame/two-passes", 4, frame_ms, .pbr = true, .two_passes = true),
    {0},
};
