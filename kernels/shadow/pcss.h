/* The shadow of a light with a size: percentage-closer soft shadows (Fernando, 2005), with no random taps.
 *
 * A window of PCSS_WINDOW texels is tried at each level, from the coarsest to a point's own. The first whose
 * blockers make a penumbra that nearly fills it gives the answer, and one that they half fill gives a part of
 * it, so that no seam shows. What no level has answered is left to the sharp filter.
 *
 * Most levels have nothing to say about most points, and a coarse one says much the same about neighbours. So
 * the points are taken in groups, which are mostly blocks of pixels, and each level is first tried at the
 * four corners of a box around each group. */
#pragma once

#include "kernels/shadow/window.h"

enum {
    PCSS_LEVELS = 7,
    PCSS_CORNERS = 4 * SHADOW_BATCH / POINT_GROUP
};

typedef struct penumbras {
    alignas(64) float share[SHADOW_PLANE]; /* of the light, from the levels so far */
    float undecided[SHADOW_PLANE];         /* the weight that is left for the others */
    int32_t layer[SHADOW_PLANE];           /* at the level in hand */

    /* For each group, once at each of its corners. Lengths are in the points' own texels. */
    shadow_points corners;
    int32_t own_layer[PCSS_CORNERS];
    float lowest[PCSS_CORNERS];      /* of its keys */
    float extent[PCSS_CORNERS];      /* on the map; infinite if its points have several layers */
    float size[PCSS_CORNERS];        /* the same, or its thickness if that is more */
    float per_side[2][PCSS_CORNERS]; /* 1 over each side of its box */
    uint64_t open;                   /* some point is undecided */
} penumbras;

/* At a level, texels are 2^level times the points' own. */
typedef struct pcss_kernels {
    void (*start)(const shadow_points *points, penumbras *found);

    /* Gives the corners their layers. False if no point needs the level. */
    bool (*place_corners)(const shadow_projection *projection, int level, penumbras *found);

    /* Answers what it can from the corners' windows, and fills in `layer` for the groups that are left, which
     * it returns. */
    uint32_t (*filter_groups)(const shadow_projection *projection, const shadow_points *points, int level,
                              const shadow_windows *windows, const float *pages, penumbras *found);

    void (*filter_points)(const shadow_projection *projection, const shadow_points *points, int level,
                          uint32_t groups, const shadow_windows *windows, const float *pages,
                          penumbras *found);

    /* Clears the layer of each point that needs no sharp filter. With `panes`, any that has light does. */
    void (*drop_decided)(const penumbras *found, bool panes, shadow_points *points);

    /* Turns the sharp filter's `share` into the whole answer. */
    void (*finish)(const penumbras *found, int count, float *share);
} pcss_kernels;
