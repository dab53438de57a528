/* Where a light's shadow map lies, and the view that draws each page of it. */
#pragma once

#include "kernels/raster/draw.h"
#include "kernels/shadow/projection.h"
#include "shadow/shadows.h"

typedef struct shadow_light {
    shadow_projection projection;
    dvec3 axes[3]; /* of a directional light: across, down and toward it */
    dvec3 origin;  /* in the world: the camera, or the lamp in this pass */
    dvec3 shift;   /* of the lamp from its centre */
    double radius, range;
} shadow_light;

shadow_light shadow_light_make(size_t number, const brume_scene *scene, dvec3 eye,
                               const shadow_settings *settings);

raster_view shadow_page_view(const shadow_light *light, page_key key);
