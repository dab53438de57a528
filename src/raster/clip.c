/* Sutherland and Hodgman's method, in double. Two triangles that share an edge cut it at the very same point,
 * and a vertex that needs no clipping keeps the place that the kernel gave it, so no crack opens. */
#include "raster/clip.h"

#include "core/numeric.h"
#include "core/space.h"

enum {
    CLIP_PLANES = 5,
    CLIP_BAND = GUARD_BAND + 8, /* whatever the kernel found to be inside the guard band is inside this */
    MADE_HERE = -1,
};

typedef struct clip_vertex {
    dvec3 at;
    int number; /* in the meshlet, or MADE_HERE */
} clip_vertex;

/* Positive inside. Plane 0 is the near plane, and the others are the sides of the band. */
static double distance_to(const raster_view *view, int plane, dvec3 p) {
    if (plane == 0)
        return p.z - view->near_plane;
    const double w = view->orthographic ? 1 : p.z;
    const double from_middle = plane <= 2 ? p.x + (view->center_x - view->width / 2.0) * w
                                          : p.y + (view->center_y - view->height / 2.0) * w;
    return CLIP_BAND * w + (plane % 2 ? from_middle : -from_middle);
}

static clip_vertex cut(const raster_view *view, int plane, dvec3 inside, dvec3 outside) {
    const double in = distance_to(view, plane, inside), out = distance_to(view, plane, outside);
    dvec3 at = dvec3_add(inside, dvec3_scale(dvec3_sub(outside, inside), in / (in - out)));
    at.z = MAX(at.z, view->near_plane);
    return (clip_vertex){at, MADE_HERE};
}

static int clip_by(const raster_view *view, int plane, const clip_vertex *from, int count, clip_vertex *to) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const clip_vertex here = from[i], next = from[i + 1 < count ? i + 1 : 0];
        const bool here_inside = distance_to(view, plane, here.at) >= 0;
        if (here_inside)
            to[kept++] = here;
        if (here_inside != (distance_to(view, plane, next.at) >= 0))
            to[kept++] =
                here_inside ? cut(view, plane, here.at, next.at) : cut(view, plane, next.at, here.at);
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

int clip_triangle(const visibility *tile, const meshlet *m, const meshlet_vertices *vertices, int triangle,
                  raster_vertex polygon[CLIPPED_VERTICES]) {
    clip_vertex sides[2][CLIPPED_VERTICES];
    int count = 3;
    for (int corner = 0; corner < count; corner++) {
        const int v = meshlet_corner(m, triangle, corner);
        const dvec3 at = {vertices->projected[0][v], vertices->projected[1][v], vertices->projected[2][v]};
        if (!isfinite(at.x + at.y + at.z))
            return 0;
        sides[0][corner] = (clip_vertex){at, vertices->outcode[v] & OUTSIDE_GUARD ? MADE_HERE : v};
    }
    for (int plane = 0; plane < CLIP_PLANES; plane++)
        count = clip_by(tile->view, plane, sides[plane % 2], count, sides[(plane + 1) % 2]);
    for (int i = 0; i < count; i++) {
        const clip_vertex *c = &sides[CLIP_PLANES % 2][i];
        polygon[i] = c->number == MADE_HERE ? project(tile, c->at)
                                            : (raster_vertex){vertices->x[c->number], vertices->y[c->number],
                                                              vertices->depth[c->number]};
    }
    return count;
}
