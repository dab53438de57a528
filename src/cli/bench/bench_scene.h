/* The hills that `brume bench` renders. */
#pragma once

#include "cli/bench/bench_workloads.h"

enum {
    BENCH_LAMPS = 8
};

typedef struct bench_scene {
    brume_texture *texture;
    brume_mesh *hill, *lake;
    brume_light lamps[BENCH_LAMPS];
    brume_sky *gradient, *panorama;
} bench_scene;

brume_status bench_panorama_create(brume_context *context, const brume_image *noise, brume_sky **sky,
                                   brume_error *error);

/* Makes the texture and the panorama from `noise`, which is RGBA8 and 2:1, with a byte to spare at its end.
 * Release it even after a failure.
 */
brume_status bench_scene_create(const brume_image *noise, bench_scene *scene, brume_error *error);
void bench_scene_release(bench_scene *scene);

brume_status bench_scene_place(const bench_scene *scene, const bench_features *with, brume_scene **placed,
                               brume_error *error);
