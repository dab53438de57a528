/* Small uses of the public API that between them reach most of it. Each releases all that it made, even when
 * it fails, and folds what it produced into `hash`. */
#pragma once

#include <brume/io.h>

#define HASH_START UINT64_C(0xcbf29ce484222325)

enum {
    WIDTH = 134, /* three tiles across and two down */
    HEIGHT = 67
};

/* Opaque, masked and blended surfaces with textures, a lamp and shadows, under a sky and every fog. */
typedef struct sample_world {
    brume_texture *texture;
    brume_mesh *mesh;
    brume_scene *scene, *lit_scene; /* the second's lamp has shadows */
    brume_sky *sky;
    brume_cubemap *haze;
    brume_volume volume;
    brume_view view;
} sample_world;

/* The world needs releasing whether this fails or not. */
brume_status sample_world_create(brume_context *context, sample_world *world, brume_error *error);
void sample_world_release(const sample_world *world);

typedef struct exercise {
    brume_context *context;
    const sample_world *world;
    const char *path; /* the file to read or write, where there is one */
    uint64_t hash;
} exercise;

/* Fills RGBA8 pixels with busy bytes. */
brume_image sample_pattern(uint8_t *bytes, int32_t width, int32_t height);

void exercise_fold(exercise *run, const brume_image *image);
brume_status exercise_frame(exercise *run, const brume_scene *scene, const brume_view *view,
                            brume_error *error);

typedef brume_status exercise_step(exercise *run, brume_error *error);

exercise_step exercise_render;     /* with one sample, and with four */
exercise_step exercise_light;      /* lit fog, soft shadows, occlusion, passes and bloom */
exercise_step exercise_crowd;      /* impostors */
exercise_step exercise_truth;      /* ids and normals */
exercise_step exercise_fog;        /* over a picture with holes and sky */
exercise_step exercise_photograph; /* lit fog and smooth edges, with small and sparse depth */
exercise_step exercise_cubemap;    /* bakes one, exports it, and reads that back */
exercise_step exercise_core;       /* all of those, which need no libbrume-io */
exercise_step exercise_image;      /* writes `path`, and reads it back */
exercise_step exercise_document;   /* opens `path`, describes it, and renders a frame */
