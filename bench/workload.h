/* The scenes that are measured. */
#pragma once

#include "bench/bench.h"
#include "core/memory.h"
#include "shape/terrain.h"

#include <brume/model.h>

typedef struct workload {
    int32_t width, height;
    brume_view view;
    const brume_scene *scene;
    LIST(brume_instance) instances;
    LIST(brume_material) materials;
    brume_image sky_faces, haze_faces, ambient_faces; /* 1:6 strips of RGBA8 */

    /* What those borrow from. */
    brume_scene *own_scene;
    brume_sky *sky;
    brume_cubemap *haze;
    terrain *ground;
    brume_mesh *tree, *trunk, *box;
    brume_texture *texture;
    brume_model *model;
    brume_pose pose;
} workload;

/* Each field changes the usual valley, which is all zeros: 1.8 M triangles at 1920x1080. */
typedef struct valley_options {
    bool more_triangles, more_trees, more_pixels; /* ten times as many */
    bool more_behind;                             /* nine more valleys behind the camera */
    bool wall;                                    /* fills the view */
    bool empty;                                   /* no ground and no trees */
} valley_options;

/* What both renderers can draw. The first three are textured, lambert, with both fogs, one sample and no
 * shadows. */
typedef enum contest {
    CONTEST_NONE,
    CONTEST_FOG, /* the valley, fogged afterwards */
    CONTEST_VALLEY,
    CONTEST_MODEL,
    CONTEST_LOOK, /* the valley with the default look */
    CONTEST_FOREST,
    CONTEST_SHAFTS,
} contest;

workload *workload_valley(valley_options options);
workload *workload_create(const bench_options *options, contest which);
void workload_destroy(workload *work);
