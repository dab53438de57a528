/* How one image holds a whole sphere. */
#pragma once

#include "kernels/sky/cubemap.h"

#include <brume/base.h>

typedef struct face_place {
    int32_t column, row;
    bool upside_down;
} face_place;

/* A grid of square cells, six of which are faces. The equirectangular layout has no faces. */
typedef struct sky_layout {
    int32_t columns, rows;
    bool equirectangular;
    face_place faces[CUBE_FACES];
} sky_layout;

/* Checks the image, and finds its layout from its aspect ratio. `name` starts the message. */
brume_status layout_find(const brume_image *image, const char *name, const sky_layout **layout,
                         brume_error *error);
