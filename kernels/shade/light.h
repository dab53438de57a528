/* Lighting a batch of surfaces. It takes several steps, so that shadows, air and mirrors can be asked
 * between. */
#pragma once

#include "kernels/rays.h"
#include "kernels/shade/lamp.h"
#include "kernels/shade/surface.h"
#include "kernels/sky/sky_light.h"

#include <stddef.h>

/* Colours are what a matte white surface shows when it faces the light. */
typedef struct lighting {
    pixel_rays rays;
    wave_frame waves;
    float sun_direction[3], sun_color[3];
    float sun_radius;     /* as a chord of the unit sphere */
    const sky_light *sky; /* NULL for an even ambient */
    float ambient[3];     /* that ambient, or the sky's intensity */
    float sky_axes[3][3]; /* in the world */
    bool sky_is_turned;
    const lamp *lamps;
    size_t lamp_count;
    shading_model model;
    bool sun_shadows;
    bool shadows; /* the sun's or a lamp's */
} lighting;

/* The light that comes to a batch's surfaces. Each flag says that the planes beside it are filled. */
typedef struct incident_light {
    alignas(64) float to_eye[3][BATCH_PLANE];
    /* The sun's cosine where it lights the front, less than 0 where it shows through, and otherwise 0. */
    float sun_facing[BATCH_PLANE];
    float reflected[3][BATCH_PLANE]; /* from around the mirror direction */
    float position[3][BATCH_PLANE];  /* from the camera, for lamps */

    float sun_visibility[BATCH_PLANE];
    float sky_visibility[BATCH_PLANE];
    float lamp_light[3][BATCH_PLANE];     /* what they send to the eye */
    float density[BATCH_PLANE];           /* of the air, for each metre */
    float sun_optical_depth[BATCH_PLANE]; /* of the air toward it */
    float extinction[3];                  /* multiplies those two in each channel */
    bool is_grey;                         /* its channels are equal */
    bool has_sun_visibility, has_sky_visibility, has_lamp_light, has_density, has_sun_optical_depth;
} incident_light;

/* The fragments of a batch that lie on one mirror. */
typedef struct mirror_fragments {
    alignas(64) float direction[3][BATCH_PLANE]; /* as reflected */
    float on_mirror[BATCH_PLANE];                /* 1 or 0 */
    float color[3][BATCH_PLANE];
} mirror_fragments;

typedef struct light_kernels {
    /* Brings the normals to unit length, and fills in `sun_facing` and, under pbr, `to_eye`. */
    void (*orient)(const lighting *light, surface_batch *batch, incident_light *in);

    /* Fills in `reflected`. This and the next two are for FEATURE_GLOSS alone. */
    void (*reflect_sky)(const lighting *light, const surface_batch *batch, incident_light *in);

    /* Fills in all but `color`, for the plane . (p, 1) = 0 from the camera. False if no fragment lies there.
     */
    bool (*find_mirror)(const lighting *light, const float plane[4], const surface_batch *batch,
                        const incident_light *in, mirror_fragments *found);
    void (*reflect_mirror)(const mirror_fragments *found, int count, incident_light *in);

    /* Fills in the batch's `color`, and glass's `alpha` and `tint` for what it stops. */
    void (*shade)(const lighting *light, surface_batch *batch, const incident_light *in);
} light_kernels;
