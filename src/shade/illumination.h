/* Gathering the light on a batch of surfaces, from all that has a say in it. */
#pragma once

#include "air/air.h"
#include "indirect/mirror.h"
#include "indirect/occlusion.h"
#include "kernels/shade/lamps.h"
#include "shadow/shadows.h"

/* What a frame is shaded with. All that it points to must last as long as the frame. */
typedef struct shading {
    const kernel_set *kernels;
    const lighting *light;
    shadow_map *shadows;        /* read when light->shadows, or when the occlusion comes from it */
    const air_stage *air;       /* may be NULL */
    const occlusion *occlusion; /* may be NULL */
    const mirror *mirrors;
    size_t mirror_count;
} shading;

/* One thread's room for that. */
typedef struct illuminator {
    incident_light incident;
    mirror_fragments mirrored;
    lamp_bounds bounds;
    lamp_list lamps;
    alignas(64) float facing[BATCH_PLANE];
    float visibility[BATCH_PLANE];
    const shading *frame;
    shadow_reader *shadows;
} illuminator;

/* It then needs the batches' face normals too. */
bool shading_reads_shadows(const shading *frame);

void illuminator_start(illuminator *il, const shading *frame, shadow_reader *shadows);

/* Fills in the batch's colour. False when memory runs out. */
bool illuminate(illuminator *il, surface_batch *batch);
