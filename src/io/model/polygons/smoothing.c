#include "io/model/polygons/faces.h"
#include "io/model/tangents.h"

#include <stdlib.h>

enum {
    LONGEST_SEARCH = 32 /* among the groups at one position, which keeps the time in step with the file */
};

/* The normal of one smoothing group at one position. */
typedef struct shared_normal {
    dvec3 sum;
    uint32_t smoothing, earlier; /* one more than the index of the last at that position, or 0 */
} shared_normal;

typedef struct smoother {
    polygon_mesh *mesh;
    uint32_t *latest; /* by position, like `earlier` */
    LIST(shared_normal) shared;
} smoother;

/* A face that points the opposite way is the other side of a sheet, and would cancel the sum. */
static uint32_t find_shared(smoother *job, uint32_t position, uint32_t smoothing, dvec3 normal) {
    uint32_t link = job->shared.items ? job->latest[position] : 0;
    for (int tries = 0; link && tries < LONGEST_SEARCH; tries++) {
        const shared_normal *known = &job->shared.items[link - 1];
        if (known->smoothing == smoothing && dvec3_dot(known->sum, normal) >= -0.7 * dvec3_length(known->sum))
            return link - 1;
        link = known->earlier;
    }
    const shared_normal fresh = {.smoothing = smoothing, .earlier = job->latest[position]};
    if (DRAFT_PUSH(job->mesh->work, &job->shared, fresh) == NONE)
        return ABSENT;
    return (job->latest[position] = (uint32_t)job->shared.count) - 1;
}

static void add_face(smoother *job, const polygon *face) {
    polygon_mesh *mesh = job->mesh;
    const dvec3 normal = dvec3_normalize(face_normal(mesh, face));
    dvec3 inward =
        dvec3_normalize(dvec3_sub(face_point(mesh, face, 0), face_point(mesh, face, face->count - 1)));
    for (size_t i = 0; i < face->count; i++) {
        corner *at = &mesh->corners.items[face->first + i];
        const dvec3 outward = dvec3_normalize(
            dvec3_sub(face_point(mesh, face, (i + 1) % face->count), face_point(mesh, face, i)));
        const uint32_t index = find_shared(job, at->position, face->smoothing, normal);
        if (index == ABSENT)
            return;
        dvec3 *sum = &job->shared.items[index].sum;
        *sum = dvec3_add(*sum, dvec3_scale(normal, PI - corner_angle(inward, outward)));
        at->normal = (uint32_t)mesh->normals.count + index;
        inward = outward;
    }
}

void faces_smooth(polygon_mesh *mesh) {
    smoother job = {.mesh = mesh};
    for (size_t i = 0; i < mesh->polygons.count && draft_ok(mesh->work); i++) {
        const polygon *face = &mesh->polygons.items[i];
        if (!face->smoothing || face->count < 3 || mesh->corners.items[face->first].normal != ABSENT)
            continue;
        if (!job.latest)
            job.latest = allocate_zeroed(mesh->positions.count, sizeof *job.latest);
        if (draft_allocated(mesh->work, job.latest))
            add_face(&job, face);
    }
    if (draft_allocated(mesh->work, LIST_RESERVE(&mesh->normals, job.shared.count)))
        for (size_t i = 0; i < job.shared.count; i++)
            dvec3_store_floats(mesh->normals.items[mesh->normals.count++].of,
                               dvec3_normalize(job.shared.items[i].sum));
    free(job.latest);
    free(job.shared.items);
}
