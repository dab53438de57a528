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

/* A lamp as one of its pages sees it. The ray through the texels (x, y) is (corner + (x, y) * texel, 1). */
typedef struct lamp_sphere {
    double corner[2], texel[2];
    dvec3 center;
    double radius;
} lamp_sphere;

/* The depth at which that ray leaves the lamp. */
double lamp_exit_depth(const lamp_sphere *lamp, double x, double y);

typedef struct depth_range {
    double least, most;
} depth_range;

/* The same over the whole page. */
depth_range lamp_exit_range(const lamp_sphere *lamp);

/* Fills in `lamp` unless the light is directional. The near plane lies past it. */
raster_view shadow_page_view(const shadow_map *map, page_key key, lamp_sphere *lamp);
