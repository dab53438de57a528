/* A painter for each of a context's threads, and the parallel loop that shares tiles out among them. */
#pragma once

#include "render/painter.h"

/* All zeros is ready for use. */
typedef struct crew {
    struct crew_member *members;
    int32_t count;
    brume_stats stats; /* summed over the loops; the caller clears them */
} crew;

void crew_release(crew *c);

/* Works on the tile that the painter is on. False when memory runs out. */
typedef bool tile_job(void *user, painter *p);

typedef struct tile_loop {
    int32_t width, height; /* in pixels */
    frame *frame;          /* NULL if nothing is shaded */
    tile_job *job;
    void *user;
} tile_loop;

/* False when memory runs out. */
bool crew_run(crew *c, const request *r, tile_loop loop);
