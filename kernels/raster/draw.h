/* A meshlet as one camera sees it. */
#pragma once

#include "kernels/raster/geometry.h"
#include "kernels/tile.h"

/* A simpler version of a mesh may be off by constant + per_metre * its distance from `eye`, in metres. Off
 * the axis a metre is longer on the screen, so the second is times the squared cosine of that angle, or of
 * the corners' if that is more. Shadows and mirrors take the camera's, so that all of them draw the same
 * triangles. All zeros is exact. */
typedef struct raster_detail {
    double eye[3], forward[3];
    float per_metre, constant, in_corners;
} raster_detail;

/* The camera of a frame, or of a shadow map. */
typedef struct raster_view {
    /* A point p has (X, Y, Z) = axes * (p - position). Z is its planar depth, and it lands on the pixel
     * (X / Z, Y / Z) + center, or (X, Y) + center when orthographic. */
    double axes[3][3], position[3];
    float center_x, center_y;
    float near_plane, far_plane;
    int32_t width, height, samples;
    bool orthographic;
    bool ordered_grid; /* of four samples, whose jitter can then fill the pixel exactly */
    bool for_shadows;  /* depth alone, at one sample, and no face is culled */
    bool inside_out;   /* draws the backs of what is opaque, and nothing else */
    bool clipped;      /* draws only where clip_plane . (p, 1) >= 0, in the world */
    double clip_plane[4];
    double bulb[3], bulb_radius; /* a ball in the world: instances inside it are left out */
    float least_size;            /* in pixels: smaller instances are left out */
    raster_detail detail;
    uint32_t seed; /* of the pattern in which distant leaves cover their share of the samples */
} raster_view;

/* What a depth buffer holds. It is linear across the screen, and larger is nearer. */
static inline float depth_key(const raster_view *view, float z) {
    return view->orthographic ? -z : 1 / z;
}

static inline bool shows_both_sides(const raster_view *view, const instance_data *instance) {
    return view->for_shadows || (instance->double_sided && !view->inside_out);
}

typedef struct draw {
    float matrix[4][4]; /* by column, from the mesh's positions to (X, Y, Z, 0) */
    const meshlet *meshlet;
    const instance_data *instance;
    uint32_t first_id; /* of its triangles in the tile */
    uint32_t seed;     /* the same in every tile, and unlike other draws' */
    tile_rect opening; /* it is hidden elsewhere */
} draw;
