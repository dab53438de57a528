/* The scenes that are measured: textured, lambert, both fogs, one sample, no shadows. */
#pragma once

#include "core/memory.h"
#include "shape/terrain.h"

#include <brume/model.h>

typedef struct workload {
    int32_t width, height;
    brume_view view;
    brume_scene *scene;
    LIST(brume_instance) instances;
    LIST(brume_material) materials;
    brume_image sky_faces, haze_faces; /* 1:6 strips of RGBA8 */

    /* What those borrow from. */
    brume_sky *sky;
    brume_cubemap *haze;
    terrain *ground;
    brume_mesh *tree, *wall;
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

workload *workload_valley(valley_options options);
workload *workload_close_up(const char *model_path);
void workload_destroy(workload *work);
