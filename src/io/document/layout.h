/* A document's objects at one moment, flattened into a brume_scene. */
#pragma once

#include "io/document/settings.h"
#include "io/document/store.h"

typedef struct shared_pose {
    const brume_model *model;
    brume_pose_options moment;
    brume_pose pose;
} shared_pose;

typedef struct model_camera {
    brume_camera camera; /* in world space */
    double aspect;       /* that it was made for, or 0 */
} model_camera;

/* All zeros is an empty layout. */
typedef struct layout {
    brume_scene *scene;
    LIST(model_camera) cameras;
    LIST(shared_pose) poses;
    size_t light_count;
    double duration; /* seconds until every model's animation has played once */
} layout;

/* `time` is in seconds. Release the layout even after a failure. */
brume_status layout_create(brume_context *context, const scene_settings *settings, double time, layout *made,
                           brume_error *error);
void layout_release(layout *made);

/* Of one object that has its assets, with each instance counted. */
brume_status layout_count_triangles(brume_context *context, object_settings *object, uint64_t *count,
                                    brume_error *error);
