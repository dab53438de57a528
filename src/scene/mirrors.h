/* The planes in which a scene's instances mirror it. */
#pragma once

#include "scene/box.h"

#include <brume/scene.h>

typedef struct mirror_plane {
    dvec3 normal;  /* of unit length, toward either side */
    double offset; /* the plane is normal . p + offset = 0 */
    box bounds;    /* of all the instances in it, which share one picture */
} mirror_plane;

typedef struct mirror_planes {
    mirror_plane items[BRUME_MAX_MIRRORS];
    int count;
} mirror_planes;

/* The options have been checked. Refuses a mirror that is not flat, and too many planes. */
brume_status mirror_planes_find(const brume_scene_options *options, mirror_planes *planes,
                                brume_error *error);
