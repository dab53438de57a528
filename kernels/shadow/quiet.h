/* Most levels of a soft shadow have no silhouette anywhere near a batch of points. One look at the box around
 * them all spares kernels/shadow/pcss.c those levels, and changes no result. */
#pragma once

#include "kernels/shadow/window.h"

enum {
    BOX_LAYERS = WIDEST_VECTOR / 2
};

typedef struct batch_box {
    /* Its low and its high corner, on the points' finest layer and then on each coarser one. */
    shadow_points corners;
    float lowest_key;
    bool two_layers; /* some points are on the second */
} batch_box;

typedef struct quiet_kernels {
    /* False if the points have more than two neighbouring layers. */
    bool (*enclose)(const shadow_points *points, batch_box *box);

    /* A bit for each level that has nothing to say, as far as the pages in the table tell. `windows` are the
     * corners', located. */
    unsigned (*find_levels)(const shadow_projection *projection, const batch_box *box,
                            const shadow_windows *windows, const page_table *table, const float *pages);
} quiet_kernels;
