/* One material's part of a batch, for the surface kernel alone. A vector is shaded once for each material in
 * it, in loops that are short enough for the CPU to overlap their turns. */
#pragma once

#include "kernels/shade/interpolate.h"

enum {
    BATCH_VECTORS = BATCH / LANES
};

typedef struct material_run {
    const surface_job *job;
    surface_batch *batch;
    /* For every vector of the batch, where the job's records have a use for them. */
    weights weights[BATCH_VECTORS];
    texture_point points[2][BATCH_VECTORS];

    const material_data *material;
    int count;                 /* of the vectors that have it; and for each of those: */
    int starts[BATCH_VECTORS]; /* its first fragment */
    vm lanes[BATCH_VECTORS];
    texel_planes texels;
    footprint footprints[BATCH_VECTORS]; /* of its lanes alone, packed together */
    int footprint_count;
    bool is_whole;           /* it has every lane of those vectors */
    const map_data *sampled; /* what the last two are of */
} material_run;

INLINE lane_records records_at(const material_run *run, int at, bool uniform) {
    const char *base = (const char *)run->job->records;
    const uint32_t *offsets = run->batch->records + at;
    return (lane_records){uniform ? base + offsets[0] : base, offsets, uniform};
}

/* The run's vector i in a plane. A store keeps the lanes of other materials. */
INLINE vf run_load(const material_run *run, int i, const float *plane) {
    return vf_load(plane + run->starts[i]);
}
INLINE vf3 run_load3(const material_run *run, int i, const float *planes) {
    return vf3_load(planes + run->starts[i], BATCH_PLANE);
}
INLINE void run_store(const material_run *run, int i, float *plane, vf value) {
    vf_store(plane + run->starts[i], vf_select(run->lanes[i], value, run_load(run, i, plane)));
}
INLINE void run_store3(const material_run *run, int i, float *planes, vf3 value) {
    vf3_store(planes + run->starts[i], BATCH_PLANE,
              vf3_select(run->lanes[i], value, run_load3(run, i, planes)));
}

void FOR_ISA(material_apply)(material_run *run);

/* Bends the normals, and adds the waves that are too small to see to the roughness. */
void FOR_ISA(material_apply_waves)(const material_run *run);
