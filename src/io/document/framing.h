/* Choosing where a camera stands so that a scene fills the picture. */
#pragma once

#include "core/memory.h"
#include "core/space.h"

#include <brume/brume.h>

/* Its points have +Y up, whatever the world has. It starts with `up` set, and zeros. */
typedef struct subject {
    brume_up up;
    LIST(dvec3) outline; /* vertices on its convex hull */
    dvec3 low, high;
    double front;              /* the azimuth of the side that it shows */
    double azimuth, elevation; /* from which it looks best */
    double albedo;             /* of what it shows from there, once measured */
} subject;

/* Some choices are made by rendering thumbnails. For a vast scene each would cost as much as the picture. */
static inline bool is_quick_to_glimpse(const brume_scene *scene) {
    return brume_scene_summarize(scene).triangles <= 10000000;
}

/* Grows the subject to hold the scene too, as for one moment of an animation. */
brume_status subject_include(subject *shown, brume_context *context, const brume_scene *scene,
                             brume_error *error);

/* Makes it hold these points alone, which have +Y up. There is at least one. */
brume_status subject_replace(subject *shown, const dvec3 *points, size_t count, brume_error *error);
void bound_points(const dvec3 *points, size_t count, dvec3 *low, dvec3 *high);

brume_status subject_choose_angle(subject *shown, brume_context *context, const brume_scene *scene,
                                  brume_error *error);

brume_status subject_measure_albedo(subject *shown, brume_context *context, const brume_scene *scene,
                                    brume_error *error);

/* The unit vector toward a viewer. Azimuth 0 is +Z and 90 is +X; elevation 90 is straight above. */
dvec3 orbit_direction(double azimuth, double elevation);

/* Which way is up for that viewer, also at the poles. */
dvec3 orbit_up(double azimuth, double elevation);

typedef struct framing {
    double azimuth, elevation;
    double aspect;    /* width over height */
    double fill;      /* the share of the picture's width or height to take up */
    double zoom;      /* by which the picture will be magnified afterwards, if above 1 */
    bool all_around;  /* fit at every azimuth, so that a turntable holds its distance */
    bool keep_target; /* aim at the camera's look_at, wherever that leaves the subject */
} framing;

/* Places a camera whose lens is set, and gives an orthographic one the height that fits. */
void subject_frame(const subject *shown, const framing *how, brume_camera *camera);
