/* Holes close from their rims inward, a ring at a time, so only the pixels that touch a hole shape it. Each
 * takes the mean of its known neighbours in 1 / z, where planes are flat and the sky is 0. A sensor's
 * shadow beside an object thus stays near the scene, and only a hole inside the sky becomes sky. */
#include "fog_pass/holes.h"

#include "core/image.h"
#include "core/numeric.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Known depths are positive. */
#define HOLE 0.0F
#define OFF_LIMITS (-1.0F) /* the border, and holes that are already in the queue */

enum {
    NEIGHBOURS = 8
};

bool hole_filler_resize(hole_filler *filler, int32_t width, int32_t height) {
    const size_t across = (size_t)width + 2, count = across * ((size_t)height + 2);
    if (!LIST_RESERVE(&filler->depth, count))
        return false;
    float *depth = filler->depth.items;
    for (size_t x = 0; x < across; x++)
        depth[x] = depth[count - 1 - x] = OFF_LIMITS;
    for (size_t row = across; row < count; row += across)
        depth[row - 1] = depth[row] = OFF_LIMITS;
    filler->image = (brume_image){depth + across + 1, (ptrdiff_t)(across * sizeof(float)), width, height,
                                  BRUME_FORMAT_FLOAT};
    return true;
}

static float surrounding_depth(const float *pixel, const ptrdiff_t steps[NEIGHBOURS]) {
    float sum = 0, count = 0;
    for (int k = 0; k < NEIGHBOURS; k++) {
        const float depth = pixel[steps[k]];
        if (depth > 0) {
            sum += 1 / depth;
            count++;
        }
    }
    return count > 0 ? MAX(count / sum, FLT_MIN) : HOLE;
}

static bool enqueue(hole_filler *filler, float *pixel) {
    *pixel = OFF_LIMITS;
    return LIST_PUSH(&filler->queue, (uint32_t)(pixel - filler->depth.items));
}

static bool enqueue_rims(hole_filler *filler, const ptrdiff_t steps[NEIGHBOURS]) {
    for (int32_t y = 0; y < filler->image.height; y++) {
        float *row = image_row(&filler->image, y);
        for (int32_t x = 0; x < filler->image.width; x++)
            if (row[x] == HOLE && surrounding_depth(&row[x], steps) != HOLE && !enqueue(filler, &row[x]))
                return false;
    }
    return true;
}

/* Fills the queue's pixels from `first` on, all from the same neighbours, and queues the next ring. */
static bool fill_ring(hole_filler *filler, size_t first, const ptrdiff_t steps[NEIGHBOURS]) {
    const size_t count = filler->queue.count - first;
    if (!LIST_RESERVE(&filler->ring, count))
        return false;
    for (size_t i = 0; i < count; i++)
        filler->ring.items[i] =
            surrounding_depth(&filler->depth.items[filler->queue.items[first + i]], steps);
    for (size_t i = 0; i < count; i++) {
        float *pixel = &filler->depth.items[filler->queue.items[first + i]];
        *pixel = filler->ring.items[i];
        for (int k = 0; k < NEIGHBOURS; k++)
            if (pixel[steps[k]] == HOLE && !enqueue(filler, pixel + steps[k]))
                return false;
    }
    return true;
}

bool hole_filler_fill(hole_filler *filler) {
    const ptrdiff_t down = filler->image.width + 2;
    const ptrdiff_t steps[NEIGHBOURS] = {-down - 1, -down, -down + 1, -1, 1, down - 1, down, down + 1};
    filler->queue.count = 0;
    if (!enqueue_rims(filler, steps))
        return false;
    for (size_t first = 0; first < filler->queue.count;) {
        const size_t next = filler->queue.count;
        if (!fill_ring(filler, first, steps))
            return false;
        first = next;
    }
    return true;
}

void hole_filler_release(hole_filler *filler) {
    free(filler->depth.items);
    free(filler->queue.items);
    free(filler->ring.items);
}
