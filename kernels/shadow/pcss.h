/* The shadow of a light with a size: percentage-closer soft shadows (Fernando, 2005), with no random taps.
 *
 * A window of PCSS_WINDOW texels is tried at each level, from the coarsest to a point's own. The first whose
 * blockers make a penumbra that nearly fills it gives the answer, and one that they half fill gives a part of
 * it, so that no seam shows. What no level has answered is left to the sharp filter. */
#pragma once

#include "kernels/shadow/window.h"

enum {
    PCSS_LEVELS = 7
};

typedef struct penumbras {
    alignas(64) float share[SHADOW_PLANE]; /* of the light, from the levels so far */
    float undecided[SHADOW_PLANE];         /* the weight that is left for the others */
    int32_t layer[SHADOW_PLANE];           /* at the level in hand */
} penumbras;

typedef struct pcss_kernels {
    void (*start)(const shadow_points *points, penumbras *found);

    /* Fills in `layer`, for texels that are 2^level times the points' own. False when none needs a page. */
    bool (*choose)(const shadow_projection *projection, const shadow_points *points, int level,
                   penumbras *found);

    void (*filter)(const shadow_projection *projection, const shadow_points *points, int level,
                   const shadow_windows *windows, const float *pages, penumbras *found);

    /* Turns the sharp filter's `share` into the whole answer. */
    void (*finish)(const penumbras *found, int count, float *share);
} pcss_kernels;
