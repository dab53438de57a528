/* A meshlet as one camera sees it. */
#pragma once

#include "kernels/raster/geometry.h"

/* The camera of a frame, or of a shadow map. */
typedef struct raster_view {
    /* A point p has (X, Y, Z) = axes * (p - position). Z is its planar depth, and it lands on the pixel
     * (X / Z, Y / Z) + center, or (X, Y) + center when orthographic. */
    double axes[3][3], position[3];
    float center_x, center_y;
    float near_plane, far_plane;
    int32_t width, height, samples;
    bool orthographic;
    bool for_shadows; /* depth alone: no face is culled, and blended surfaces count as masked */
} raster_view;

/* What a depth buffer holds. It is linear across the screen, and larger is nearer. */
static inline float depth_key(const raster_view *view, float z) {
    return view->orthographic ? -z : 1 / z;
}

/* Inclusive. */
typedef struct pixel_rect {
    int16_t left, top, right, bottom;
} pixel_rect;

typedef struct draw {
    float matrix[4][4]; /* by column, from the mesh's positions to (X, Y, Z, 0) */
    const meshlet *meshlet;
    const instance_data *instance;
    pixel_rect rect;
    float nearest, farthest; /* bounds on its Z */
} draw;

static inline bool is_blended(const draw *d, const raster_view *view) {
    return d->instance->alpha == ALPHA_BLEND && !view->for_shadows;
}
