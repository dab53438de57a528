/* The hills that `brume bench` renders. */
#pragma once

#include <brume/brume.h>

typedef struct bench_scene {
    brume_texture *texture;
    brume_mesh *hill;
    brume_scene *bare, *textured;
    brume_sky *gradient, *panorama;
} bench_scene;

/* Makes the texture and the panorama from `noise`, which is RGBA8 and 2:1. Release it even after a failure.
 */
brume_status bench_scene_create(const brume_image *noise, bench_scene *scene, brume_error *error);
void bench_scene_release(bench_scene *scene);
