/* A document's objects at one moment, flattened into a brume_scene. */
#pragma once

#include "io/document/settings.h"
#include "io/document/store.h"

typedef struct shared_pose {
    const model *model;
    model_moment moment;
    model_pose pose;
} shared_pose;

/* All zeros is an empty layout. */
typedef struct layout {
    brume_scene *scene;
    LIST(brume_camera) cameras; /* of the models, in world space */
    LIST(shared_pose) poses;
    size_t light_count;
    double duration; /* seconds until every model's animation has played once */
} layout;

/* `time` is in seconds. Release the layout even after a failure. */
brume_status layout_create(brume_context *context, const scene_settings *settings, double time, layout *made,
                           brume_error *error);
void layout_release(layout *made);
