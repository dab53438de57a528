/* A crowd is the instances of one mesh, where there are enough of them to share impostors. */
#pragma once

#include "kernels/raster/impostor.h"
#include "scene/scene.h"

#include <stdatomic.h>

/* The impostors for one size on the screen. */
typedef struct crowd_level {
    float cells[3]; /* along each axis */
    int32_t count;
    /* Arrays of them, or NULL until one is made. The second shows both sides of triangles. */
    _Atomic(void *) slots[2];
} crowd_level;

typedef struct crowd {
    const instance_data *first;
    float center[3], extent[3]; /* of the mesh's box, which is never flat */
    float shares[3];            /* see impostor_subjects */
    int level_count;
    crowd_level levels[IMPOSTOR_LEVELS];
} crowd;

/* The members among the instances of a scene's leaf. */
typedef struct crowd_leaf {
    impostor_subjects subjects;
    crowd *crowds[BVH_WIDTH];
    unsigned lanes, double_sided, masked; /* a bit for each */
} crowd_leaf;

/* Fills in the scene's `crowds` and `crowd_leaves` on the first call, which any thread may make. False when
 * memory runs out. */
bool crowds_find(const brume_scene *scene);

void crowds_release(brume_scene *scene);
