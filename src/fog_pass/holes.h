/* Giving the holes in a depth image the depth of their surroundings. */
#pragma once

#include "core/memory.h"

#include <brume/base.h>

/* It keeps its memory from one image to the next. All zeros is a valid start. */
typedef struct hole_filler {
    LIST(float) depth; /* with a border of one pixel */
    LIST(uint32_t) queue;
    LIST(float) ring;
    brume_image image; /* the inside of `depth` */
} hole_filler;

/* Makes `image` this large. The caller then fills it with planar depths, and 0 for each hole. Both return
 * false when memory runs out. */
bool hole_filler_resize(hole_filler *filler, int32_t width, int32_t height);
bool hole_filler_fill(hole_filler *filler);

void hole_filler_release(hole_filler *filler);
