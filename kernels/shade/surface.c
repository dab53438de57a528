#include "kernels/shade/surface.h"

#include "kernels/shade/material_run.h"

/* What places need of the tile. As a copy, it is not loaded again after each store. */
typedef struct tile_frame {
    float x, y, near_plane, far_plane;
} tile_frame;

INLINE tile_frame frame_of(const visibility *tile) {
    return (tile_frame){(float)tile->x, (float)tile->y, tile->view->near_plane, tile->view->far_plane};
}

/* Fills in the places of a vector. Returns the weights, and the group that has the material. */
INLINE weights place_vector(const visibility *tile, tile_frame frame, surface_batch *batch, int at,
                            lane_records r, vf face[4]) {
    const vi place = vi_load(batch->places + at);
    vf point[2], depth, fetched[4][4];
    shading_point(tile, place & 255, place >> PLACE_Y_SHIFT & 255, place >> PLACE_COVERAGE_SHIFT, point);
    fetch_groups(r, offsetof(triangle_record, planes), 4, fetched);
    const weights w = weigh(fetched, point, tile->view->orthographic, &depth);
    vf_store(batch->x + at, point[0] + frame.x);
    vf_store(batch->y + at, point[1] + frame.y);
    vf_store(batch->depth + at, vf_clamp(depth, frame.near_plane, frame.far_plane));
    UNROLL
    for (int k = 0; k < 4; k++)
        face[k] = fetched[3][k];
    return w;
}

INLINE void interpolate_vectors(material_run *restrict run, vector_set set, bool uniform, bool lit, bool maps,
                                vi *restrict materials) {
    const surface_job job = *run->job;
    const tile_frame frame = frame_of(job.tile);
    surface_batch *restrict batch = run->batch;
    for (; set; set &= set - 1) {
        const int vector = __builtin_ctzll(set), at = vector * LANES;
        lane_records r = records_at(run, at, uniform);
        vf face[4];
        const weights w = place_vector(job.tile, frame, batch, at, r, face);
        materials[vector] = (vi)face[3];
        if (lit && job.face_normals)
            vf3_store(batch->face_normal[0] + at, BATCH_PLANE, (vf3){face[0], face[1], face[2]});
        if (maps && job.records_have & (RECORDS_HAVE_TANGENTS | RECORDS_HAVE_SECOND_UV))
            run->weights[vector] = w;
        r.offsets = afresh(r.offsets);
        vf fetched[6][4] = {{[3] = face[0]}, {[3] = face[1]}, {[3] = face[2]}};
        const int skipped = lit ? 0 : 3;
        fetch_groups(r, offsetof(triangle_record, attributes) + (size_t)skipped * sizeof(quad), 6 - skipped,
                     fetched + skipped);
        const interpolated first = mix_vertices(fetched, &w), second = mix_vertices(fetched + 3, &w);
        if (lit)
            vf3_store(batch->normal[0] + at, BATCH_PLANE,
                      (vf3){first.value[0], first.value[1], first.value[2]});
        vf3_store(batch->albedo[0] + at, BATCH_PLANE,
                  (vf3){second.value[1], second.value[2], second.value[3]});
        if (maps)
            run->points[0][vector] = point_of(&first, 3, &second, 0, &w);
        if (job.blended)
            vf_store(batch->alpha + at, vf_saturate(interpolate(r, QUAD_ALPHA_SECOND_UV, &w).value[0]));
    }
}

INLINE void interpolate_batch(material_run *run, vector_set uniform, vector_set mixed, bool lit,
                              vi *materials) {
    if (run->job->records_have & RECORDS_HAVE_MAPS) {
        interpolate_vectors(run, uniform, true, lit, true, materials);
        interpolate_vectors(run, mixed, false, lit, true, materials);
    } else {
        interpolate_vectors(run, uniform, true, lit, false, materials);
        interpolate_vectors(run, mixed, false, lit, false, materials);
    }
}

/* Takes the materials one at a time. The lanes that have had theirs are marked -1. */
static void apply_materials(material_run *run, vi *materials, int vectors) {
    run->batch->features = 0;
    bool all_unlit = true;
    for (int first = 0, left = vectors * LANES; left > 0;) {
        const unsigned waiting = vm_bits(vi_lt(vi_set(-1), materials[first]));
        if (!waiting) {
            first++;
            continue;
        }
        const int32_t number = materials[first][__builtin_ctz(waiting)];
        int count = 0, lane_count = 0;
        for (int vector = first; vector < vectors; vector++) {
            const vm lanes = vi_eq(materials[vector], vi_set(number));
            materials[vector] = vi_select(lanes, vi_set(-1), materials[vector]);
            run->lanes[count] = lanes;
            run->starts[count] = vector * LANES;
            count += vm_any(lanes);
            lane_count += vm_count(lanes);
        }
        run->count = count;
        run->is_whole = lane_count == count * LANES;
        run->material = &run->job->tile->materials[number];
        FOR_ISA(material_apply)(run);
        all_unlit &= (run->material->features & FEATURE_UNLIT) != 0;
        left -= lane_count;
    }
    run->batch->is_unlit = all_unlit || run->job->model == SHADING_UNLIT;
}

static void place(const surface_job *job, surface_batch *batch) {
    vf unused[4];
    for (int at = 0; at < batch->count; at += LANES)
        place_vector(job->tile, frame_of(job->tile), batch, at,
                     (lane_records){(const char *)job->records, batch->records + at, false}, unused);
}

static void evaluate(const surface_job *job, surface_batch *batch) {
    material_run run;
    run.job = job;
    run.batch = batch;
    const int vectors = (batch->count + LANES - 1) / LANES;
    vector_set uniform = 0;
    for (int vector = vectors; vector-- > 0;) {
        const uint32_t *offsets = batch->records + (ptrdiff_t)vector * LANES;
        uniform = uniform << 1 | vm_all(vi_eq(vi_load(offsets), vi_set((int32_t)offsets[0])));
    }
    const vector_set mixed = (UINT64_MAX >> (64 - vectors)) & ~uniform;
    vi materials[BATCH_VECTORS];
    if (job->model == SHADING_UNLIT)
        interpolate_batch(&run, uniform, mixed, false, materials);
    else
        interpolate_batch(&run, uniform, mixed, true, materials);
    apply_materials(&run, materials, vectors);
}

const surface_kernels FOR_ISA(surface_kernels) = {place, evaluate};
