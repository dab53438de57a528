#include "scene/mesh_check.h"

#include "core/arguments.h"
#include "scene/mesh.h"
#include "scene/partition.h"

#include <stdlib.h>

/* Products of two such numbers, and a focal length, still fit a float. */
static const float LARGEST_VALUE = 1e15F;

typedef struct piece_survey {
    mesh_survey survey;
    brume_status status;
} piece_survey;

typedef struct survey_job {
    const brume_mesh_options *mesh;
    piece_survey *pieces;
} survey_job;

static inline brume_status check_attribute(brume_attribute attribute, size_t floats, size_t first, size_t end,
                                           const char *name, brume_error *error) {
    if (attribute.stride % sizeof(float) || (uintptr_t)attribute.data % sizeof(float))
        return FAIL_INVALID(error, "mesh: the %ss and their stride must be aligned to 4 bytes", name);
    for (size_t vertex = first; attribute.data && vertex < end; vertex++) {
        const float *values = attribute_at(attribute, floats, vertex);
        for (size_t i = 0; i < floats; i++)
            if (!(fabsf(values[i]) <= LARGEST_VALUE))
                return FAIL_INVALID(error, "mesh: the %s of vertex %zu is %s", name, vertex,
                                    isfinite(values[i]) ? "beyond 1e15" : "not finite");
    }
    return BRUME_OK;
}

static brume_status survey_triangles(const brume_mesh_options *mesh, size_t first, mesh_survey *survey,
                                     brume_error *error) {
    for (size_t triangle = first; triangle < MIN(first + MESH_PIECE, mesh->triangle_count); triangle++) {
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t vertex = mesh_index(mesh, triangle, corner);
            if (vertex >= mesh->vertex_count)
                return FAIL_INVALID(error, "mesh: triangle %zu uses vertex %u, but there are only %zu",
                                    triangle, vertex, mesh->vertex_count);
            survey->index_hash = (survey->index_hash ^ vertex) * 0x100000001b3 + triangle;
        }
    }
    return BRUME_OK;
}

static brume_status survey_piece(const brume_mesh_options *mesh, size_t piece, mesh_survey *survey,
                                 brume_error *error) {
    const size_t first = piece * MESH_PIECE, end = MIN(first + MESH_PIECE, mesh->vertex_count);
    *survey = (mesh_survey){BOX_EMPTY, 1, 0};
    TRY(survey_triangles(mesh, first, survey, error));
    TRY(check_attribute(mesh->positions, 3, first, end, "position", error));
    TRY(check_attribute(mesh->normals, 3, first, end, "normal", error));
    TRY(check_attribute(mesh->tangents, 4, first, end, "tangent", error));
    TRY(check_attribute(mesh->colors, 4, first, end, "colour", error));
    TRY(check_attribute(mesh->uvs[0], 2, first, end, "UV", error));
    TRY(check_attribute(mesh->uvs[1], 2, first, end, "second UV", error));
    for (size_t vertex = first; vertex < end; vertex++) {
        survey->bounds =
            box_include(survey->bounds, dvec3_from_floats(attribute_at(mesh->positions, 3, vertex)));
        if (mesh->colors.data)
            survey->least_alpha = MIN(survey->least_alpha, attribute_at(mesh->colors, 4, vertex)[3]);
    }
    return BRUME_OK;
}

static void survey_task(void *user, size_t piece, int32_t worker) {
    (void)worker;
    const survey_job *job = user;
    mesh_survey survey;
    job->pieces[piece].status = survey_piece(job->mesh, piece, &survey, NULL);
    job->pieces[piece].survey = survey;
}

static brume_status survey_pieces(const brume_mesh_options *mesh, mesh_survey *survey, brume_error *error) {
    const size_t count = piece_count(MAX(mesh->vertex_count, mesh->triangle_count), MESH_PIECE);
    survey_job job = {mesh, allocate(count, sizeof *job.pieces)};
    if (!job.pieces)
        return FAIL_MEMORY(error);
    mesh_for_each(mesh, count, survey_task, &job);
    *survey = (mesh_survey){BOX_EMPTY, 1, 0};
    size_t piece = 0;
    for (; piece < count && job.pieces[piece].status == BRUME_OK; piece++) {
        const mesh_survey *part = &job.pieces[piece].survey;
        *survey =
            (mesh_survey){box_union(survey->bounds, part->bounds),
                          MIN(survey->least_alpha, part->least_alpha), survey->index_hash + part->index_hash};
    }
    free(job.pieces);
    return piece == count ? BRUME_OK : survey_piece(mesh, piece, survey, error); /* again, for its message */
}

brume_status mesh_check(const brume_mesh_options *mesh, mesh_survey *survey, brume_error *error) {
    TRY(CHECK_RESERVED(mesh, "mesh", error));
    if (mesh->vertex_count > BRUME_MAX_TRIANGLES || mesh->triangle_count > BRUME_MAX_TRIANGLES)
        return FAIL(error, BRUME_ERROR_LIMIT,
                    "mesh: %zu triangles and %zu vertices are past the limit of %d each",
                    mesh->triangle_count, mesh->vertex_count, BRUME_MAX_TRIANGLES);
    if (mesh->vertex_count > 0 && !mesh->positions.data)
        return FAIL_INVALID(error, "mesh: it has no positions");
    TRY(survey_pieces(mesh, survey, error));
    const brume_mesh *like = mesh->topology;
    if (like && (like->vertex_count != mesh->vertex_count || like->triangle_count != mesh->triangle_count ||
                 like->index_hash != survey->index_hash))
        return FAIL_INVALID(error, "mesh: `topology` was made from other indices, or another vertex count");
    return BRUME_OK;
}
