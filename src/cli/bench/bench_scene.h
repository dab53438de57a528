/* The hills that `brume bench` renders. */
#pragma once

#include <brume/brume.h>

typedef struct bench_scene {
    brume_texture *texture;
    brume_mesh *hill;
    brume_scene *bare, *textured, *masked, *blended;
    brume_sky *gradient, *panorama;
} bench_scene;

brume_status bench_panorama_create(brume_context *context, const brume_image *noise, brume_sky **sky,
                                   brume_error *error);

/* Makes the texture and the panorama from `noise`, which is RGBA8 and 2:1, with a byte to spare at its end.
 * Release it even after a failure.
 */
brume_status bench_scene_create(const brume_image *noise, bench_scene *scene, brume_error *error);
void bench_scene_release(bench_scene *scene);
