/* Small pictures of a mesh from all around it, to tell how much another one looks like it. */
#pragma once

#include "scene/indexed.h"

enum {
    PORTRAIT_VIEWS = 12,
    PORTRAIT_SIDE = 64,
    PORTRAIT_PIXELS = PORTRAIT_SIDE * PORTRAIT_SIDE,
    NO_TRIANGLE = -1
};

/* An orthographic view of all of a mesh. */
typedef struct portrait_view {
    dvec3 center, right, up, to_eye;
    double pixel; /* its size */
} portrait_view;

typedef struct portrait_pixel {
    int32_t triangle;
    float height;     /* toward the eye */
    float weights[3]; /* of the triangle's corners */
    bool front;       /* it is the triangle's front that shows */
    bool any_front;   /* or would a front, if backs were culled */
} portrait_pixel;

/* What a pixel shows. It is all zeros for nothing, so that pixels can be summed. */
typedef struct appearance {
    float cover, color[3], normal[3]; /* the last is half of a unit one */
} appearance;

typedef struct portrait {
    appearance pixels[PORTRAIT_PIXELS];
} portrait;

void portrait_aim(const indexed_mesh *mesh, portrait_view views[PORTRAIT_VIEWS]);

/* x and y in pixels, and the height toward the eye. */
dvec3 portrait_project(const portrait_view *view, dvec3 point);

void portrait_rasterize(const indexed_mesh *mesh, const portrait_view *view,
                        portrait_pixel pixels[PORTRAIT_PIXELS]);
void portrait_shade(const indexed_mesh *mesh, const portrait_pixel pixels[PORTRAIT_PIXELS], portrait *out);

/* The least size of a coarser pixel, from `least` up, at which the two differ no more than if edges moved by
 * half of one. It overwrites the second. */
int portrait_blur_to_match(const portrait *wanted, portrait *other, int least);
