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

/* The air has pages of its own, with no panes and no overlap. */
shadow_light shadow_light_in_air(const shadow_light *light);

/* Before any halving under a grazing light. */
static inline double page_level_texel(page_key key) {
    return ldexp(1, (key.layer & LAYER_EXPONENT_MASK) - 127);
}

/* A lamp's has no near plane to speak of: see shadow/lamp_sphere.h. */
raster_view shadow_page_view(const shadow_map *map, page_key key);
