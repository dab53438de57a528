/* Sutherland and Hodgman's method, in double. Two triangles that share an edge cut it at the very same point,
 * and a vertex that needs no clipping keeps the place that the kernel gave it, so no crack opens. */
#include "raster/clip.h"

#include "core/numeric.h"
#include "scene/meshlet.h"

#include <string.h>

enum {
    USER_PLANE = 5,
    CLIP_BAND = GUARD_BAND + 8, /* whatever the kernel found to be inside the guard band is inside this */
    MADE_HERE = -1,
};

typedef struct clip_vertex {
    dvec3 at;
    int number; /* in the meshlet, or MADE_HERE */
} clip_vertex;

/* Positive inside. Plane 0 is the near plane, and the next four are the sides of the band. */
static double distance_to(const visibility *tile, int plane, dvec3 p) {
    const raster_view *view = tile->view;
    if (plane == USER_PLANE)
        return dvec3_dot(dvec3_from_floats(tile->clip_plane), p) + (double)tile->clip_plane[3];
    if (plane == 0)
        return p.z - view->near_plane;
    const double w = view->orthographic ? 1 : p.z;
    const double from_middle = plane <= 2 ? p.x + (view->center_x - view->width / 2.0) * w
                                          : p.y + (view->center_y - view->height / 2.0) * w;
    return CLIP_BAND * w + (plane % 2 ? from_middle : -from_middle);
}

static clip_vertex cut(const visibility *tile, int plane, dvec3 inside, dvec3 outside) {
    const double in = distance_to(tile, plane, inside), out = distance_to(tile, plane, outside);
    dvec3 at = dvec3_add(inside, dvec3_scale(dvec3_sub(outside, inside), in / (in - out)));
    at.z = MAX(at.z, tile->view->near_plane);
    return (clip_vertex){at, MADE_HERE};
}

static int clip_by(const visibility *tile, int plane, const clip_vertex *from, int count, clip_vertex *to) {
    bool inside[CLIPPED_VERTICES];
    for (int i = 0; i < count; i++)
        inside[i] = distance_to(tile, plane, from[i].at) >= 0;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const int next = i + 1 < count ? i + 1 : 0;
        if (inside[i])
            to[kept++] = from[i];
        if (inside[i] != inside[next])
            to[kept++] = cut(tile, plane, from[inside[i] ? i : next].at, from[inside[i] ? next : i].at);
    }
    return kept;
}

static int32_t snap(double pixel, int32_t size, int32_t tile_start) {
    const double limited = CLAMP(pixel, size / 2.0 - CLIP_BAND, size / 2.0 + CLIP_BAND);
    return (int32_t)floor((limited - 0.5) * SUBPIXELS + 0.5) - tile_start * SUBPIXELS;
}

static raster_vertex project(const visibility *tile, dvec3 p) {
    const raster_view *view = tile->view;
    const double scale = view->orthographic ? 1 : 1 / p.z;
    return (raster_vertex){snap(p.x * scale + view->center_x, view->width, tile->x),
                           snap(p.y * scale + view->center_y, view->height, tile->y),
                           depth_key(view, (float)p.z)};
}

void clip_plane_in_view(const raster_view *view, float plane[4]) {
    affine axes = {0};
    for (int axis = 0; axis < 3; axis++)
        dvec3_store(axes.rows[axis], dvec3_from(view->axes[axis]));
    const dvec3 normal = dvec3_from(view->clip_plane);
    for (int axis = 0; axis < 3;
         axis++) { /* a column of the inverse is the cross product of the other rows */
        const dvec3 column =
            dvec3_cross(dvec3_from(view->axes[(axis + 1) % 3]), dvec3_from(view->axes[(axis + 2) % 3]));
        plane[axis] = (float)(dvec3_dot(normal, column) / affine_determinant(&axes));
    }
    plane[3] = (float)(dvec3_dot(normal, dvec3_from(view->position)) + view->clip_plane[3]);
}

/* A vertex that is clipped away may be kilometres from the part that is left, where floats would blur it. */
static dvec3 project_exactly(const raster_view *view, const draw *d, int vertex) {
    affine placement;
    memcpy(placement.rows, d->instance->transform, sizeof placement.rows);
    const dvec3 p =
        dvec3_sub(affine_point(&placement, meshlet_position(d->meshlet, vertex)), dvec3_from(view->position));
    return (dvec3){dvec3_dot(dvec3_from(view->axes[0]), p), dvec3_dot(dvec3_from(view->axes[1]), p),
                   dvec3_dot(dvec3_from(view->axes[2]), p)};
}

int clip_triangle(const visibility *tile, const draw *d, const meshlet_vertices *vertices, int triangle,
                  raster_vertex polygon[CLIPPED_VERTICES]) {
    clip_vertex sides[2][CLIPPED_VERTICES];
    int count = 3;
    for (int corner = 0; corner < count; corner++) {
        const int v = meshlet_corner(d->meshlet, triangle, corner);
        sides[0][corner] =
            vertices->outcode[v] & OUTSIDE_GUARD
                ? (clip_vertex){project_exactly(tile->view, d, v), MADE_HERE}
                : (clip_vertex){
                      {vertices->projected[0][v], vertices->projected[1][v], vertices->projected[2][v]}, v};
        if (!isfinite(sides[0][corner].at.x + sides[0][corner].at.y + sides[0][corner].at.z))
            return 0;
    }
    const int planes = USER_PLANE + tile->view->clipped;
    for (int plane = 0; plane < planes; plane++)
        count = clip_by(tile, plane, sides[plane % 2], count, sides[(plane + 1) % 2]);
    for (int i = 0; i < count; i++) {
        const clip_vertex *c = &sides[planes % 2][i];
        polygon[i] = c->number == MADE_HERE ? project(tile, c->at)
                                            : (raster_vertex){vertices->x[c->number], vertices->y[c->number],
                                                              vertices->depth[c->number]};
    }
    return count;
}
