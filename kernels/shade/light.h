/* Lighting a batch of surfaces. */
#pragma once

#include "kernels/rays.h"
#include "kernels/shade/lamp.h"
#include "kernels/shade/surface.h"
#include "kernels/sky/sky_light.h"

#include <stddef.h>

/* Colours are what a matte white surface shows when it faces the light. */
typedef struct lighting {
    pixel_rays rays;
    float sun_direction[3], sun_color[3];
    const sky_light *sky;       /* NULL for an even ambient */
    float ambient[3];           /* that ambient, or the sky's intensity */
    float sky_cosine, sky_sine; /* of its rotation */
    const lamp *lamps;
    size_t lamp_count;
    shading_model model;
    bool shadows;
} lighting;

typedef struct light_kernels {
    void (*shade)(const lighting *light, const surface_batch *batch); /* fills in `color` */
} light_kernels;
