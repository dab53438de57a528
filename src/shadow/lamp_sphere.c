#include "shadow/lamp_sphere.h"

/* What is within this many radii of a lamp may cast no shadow, although it should. */
static const double MOST_RADII = 1.07;

/* Through a corner of the view, to a depth of 1. */
static dvec3 corner_ray(const raster_view *view, int corner) {
    const dvec3 across = dvec3_from(view->axes[0]), down = dvec3_from(view->axes[1]);
    const double x = (corner & 1 ? view->width : 0) - (double)view->center_x,
                 y = (corner & 2 ? view->height : 0) - (double)view->center_y;
    return dvec3_add(dvec3_from(view->axes[2]), dvec3_add(dvec3_scale(across, x / dvec3_dot(across, across)),
                                                          dvec3_scale(down, y / dvec3_dot(down, down))));
}

/* The lamp's normal where a unit ray from `start` leaves it. Lengths are in radii, from its centre. */
static dvec3 exit_normal(dvec3 start, dvec3 ray) {
    const double along = dvec3_dot(start, ray), inside = MAX(1 - dvec3_dot(start, start), 0);
    return dvec3_normalize(dvec3_add(start, dvec3_scale(ray, sqrt(along * along + inside) - along)));
}

bool lamp_clip_view(const shadow_light *lamp, raster_view *view) {
    dvec3 rays[4], middle = {0};
    for (int i = 0; i < 4; i++) {
        rays[i] = corner_ray(view, i);
        middle = dvec3_add(middle, dvec3_normalize(rays[i]));
    }
    const dvec3 start = dvec3_scale(lamp->shift, 1 / lamp->radius),
                normal = exit_normal(start, dvec3_normalize(middle));
    const double clearance = 1 - dvec3_dot(start, normal);
    double nearest = INFINITY;
    bool fits = true;
    for (int i = 0; i < 4; i++) {
        const double depth = clearance / MAX(dvec3_dot(rays[i], normal), 1e-30);
        fits &= dvec3_length(dvec3_add(start, dvec3_scale(rays[i], depth))) < MOST_RADII;
        nearest = MIN(depth, nearest);
    }
    view->clipped = true;
    dvec3_store(view->clip_plane, normal);
    view->clip_plane[3] = -(dvec3_dot(normal, lamp->origin) + clearance * lamp->radius);
    view->near_plane = (float)MAX(MAX(nearest, 1e-3) * lamp->radius, 1e-20);
    return fits;
}
