/* A call of brume_render, checked and resolved. */
#pragma once

#include "core/context.h"
#include "kernels/output/pixels.h"
#include "scene/camera.h"

#include <brume/render.h>

typedef struct request {
    brume_context *context;
    const brume_scene *scene;
    brume_view view; /* with at least one pass, and with the sky's sun if it asks for that */
    brume_fog fog;
    camera_frame camera;
    display_settings display;
    const brume_target *target;
    brume_image ids, normals;
} request;

brume_status request_make(brume_context *context, const brume_scene *scene, const brume_view *view,
                          const brume_target *target, request *made, brume_error *error);
