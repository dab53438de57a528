/* The shadow of a light with no size: percentage-closer filtering, on windows of PCF_WINDOW texels. */
#pragma once

#include "kernels/shadow/window.h"

typedef struct pcf_kernels {
    /* Gives the share of the light that passes solid surfaces, to the points whose layer is not 0. Where the
     * edge of a shadow would show stretched texels, it changes the layer to a finer one, and elsewhere to 0.
     * Returns whether any is left. */
    bool (*filter)(shadow_points *points, const shadow_windows *windows, const float *pages, float *share);

    /* Gives the share that passes blended surfaces. */
    void (*filter_panes)(const shadow_points *points, const shadow_windows *windows, const float *pages,
                         float *share);
} pcf_kernels;
