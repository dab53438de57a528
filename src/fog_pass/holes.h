/* Giving the holes in a depth image the depth of their surroundings. */
#pragma once

#include "fog_pass/guide.h"

typedef struct hole {
    uint16_t x, y;
    float next; /* its nearness after this round of smoothing */
} hole;

/* What has reached a pixel from the known ones. */
typedef struct arrival {
    uint32_t cost;
    uint32_t steps;
} arrival;

/* It keeps its memory from one image to the next. All zeros is a valid start. */
typedef struct hole_filler {
    LIST(hole) holes; /* in row order */
    LIST(float) nearness;
    LIST(arrival) arrivals;
} hole_filler;

/* `depth` is packed and planar, with 0 for each hole. It stays so if nothing is known. With a `picture` of
 * its size, depth spreads along that's edges. False when memory runs out. */
bool holes_fill(hole_filler *filler, brume_context *context, const brume_image *depth, const guide *picture);

void holes_release(hole_filler *filler);
