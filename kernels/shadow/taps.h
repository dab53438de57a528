/* The taps of the sharp filter, for kernels/shadow/pcf.c and panes.c. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/shadow/window.h"
#include "kernels/simd/vector.h"

enum {
    LAST_TAP = PCF_WINDOW - 1
};

INLINE vf from_point(const shadow_windows *windows, int at, int axis, int tap) {
    return (float)(tap - 1) - vf_load(windows->fraction[axis] + at);
}

/* How much nearer to the light the surface itself is at a tap. Never less than 0, or creases would darken. */
INLINE vf own_rise(const shadow_points *points, const shadow_windows *windows, int at, int axis, int tap) {
    return vf_max(vf_load(points->slope[axis] + at) * from_point(windows, at, axis, tap), vf_set(0));
}

/* A box three texels wide, moved smoothly over four. */
INLINE vf tap_weight(const shadow_windows *windows, int at, int axis, int tap) {
    const vf fraction = vf_load(windows->fraction[axis] + at);
    return tap == 0 ? 1 - fraction : tap == LAST_TAP ? fraction : vf_set(1);
}

typedef struct window_keys {
    vf at[PCF_WINDOW][PCF_WINDOW];
} window_keys;

void FOR_ISA(filter_panes)(const shadow_points *points, const shadow_windows *windows, const float *pages,
                           float *share);
