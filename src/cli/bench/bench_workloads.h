/* What `brume bench` times. Each workload stresses one kernel through the public API. */
#pragma once

#include <brume/brume.h>

/* What is switched on. With nothing, it is a fog pass with no fog. */
typedef struct bench_features {
    bool render, bake; /* in place of the pass; a bake's pixels are its panorama's */
    bool distance, height, radial_exp, dissolve, encoded;
    bool air, layers, glow, scattering, shadowing, noise, bodies, hard;
    bool transmittance, inverse_depth, small_depth, sparse_depth, smooth_edges, no_sky;
    bool look_up, panorama;
    bool four_samples, dense, crowd, textured, masked, blended, rough, lake, waves, mirror;
    bool lambert, pbr, shadows, soft_sun, lamps, lamp_shadows, occlusion, floor;
    bool dither, neutral, aces, agx, bloom, two_passes;
} bench_features;

typedef struct bench_workload {
    const char *name;
    int bytes;    /* that it must read and write for each pixel */
    size_t stage; /* the offset in brume_stats of the time that counts */
    brume_format format;
    bench_features features;
} bench_workload;

/* Ends in one with no name. */
extern const bench_workload bench_workloads[];
