/* A view's and a scene's lights, as the kernels take them. */
#pragma once

#include "kernels/shade/light.h"
#include "scene/camera.h"
#include "scene/scene.h"

#include <brume/view.h>

brume_status sun_check(const brume_sun *sun, brume_error *error);
brume_status lighting_check(const brume_view *view, brume_error *error); /* the sun too */

lamp lamp_make(const brume_light *light, dvec3 eye);

/* `lamps` has room for the scene's lights, and must last as long as the result. */
lighting lighting_make(const brume_view *view, const brume_sky *sky, const camera_frame *camera,
                       const brume_scene *scene, lamp *lamps);
