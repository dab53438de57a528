#include "scene/mesh.h"

#include "core/arguments.h"
#include "scene/bvh.h"
#include "scene/detail.h"
#include "scene/meshlet.h"

#include <stdlib.h>

enum {
    MESHLETS_PER_TASK = 128
};

/* The meshlets in the order of their layouts, which come from the partition or from options->topology. */
typedef struct mesh_job {
    const brume_mesh_options *options;
    brume_mesh *mesh;
    partition parts;
    meshlet *meshlets;
    box *bounds;
    normal_cone *cones;
} mesh_job;

brume_mesh_options brume_mesh_defaults(void) {
    return (brume_mesh_options){0};
}

/* Sets each meshlet's counts, and its place in the storage. */
static bool lay_out_storage(const mesh_job *job) {
    const brume_mesh_options *options = job->options;
    brume_mesh *mesh = job->mesh;
    const uint8_t quads = options->tangents.data                          ? QUAD_TANGENT + 1
                          : options->uvs[1].data || mesh->least_alpha < 1 ? QUAD_ALPHA_SECOND_UV + 1
                                                                          : QUAD_V_COLOR + 1;
    size_t bytes = 0;
    for (size_t i = 0; i < mesh->meshlet_count; i++) {
        meshlet *m = &job->meshlets[i];
        *m = options->topology ? options->topology->meshlets[i]
                               : (meshlet){.vertex_count = job->parts.meshlets.items[i]->vertex_count,
                                           .triangle_count = job->parts.meshlets.items[i]->triangle_count};
        m->vertex_quads = quads;
        m->has_normals = options->normals.data != NULL;
        bytes += meshlet_bytes(m);
    }
    char *next = mesh->storage = allocate(bytes, 1);
    for (size_t i = 0; next && i < mesh->meshlet_count; next += meshlet_bytes(&job->meshlets[i++]))
        job->meshlets[i].positions = (void *)next;
    return mesh->storage;
}

static void store_task(void *user, size_t task, int32_t worker) {
    (void)worker;
    const mesh_job *job = user;
    const brume_mesh *topology = job->options->topology;
    const size_t end = MIN((task + 1) * MESHLETS_PER_TASK, job->mesh->meshlet_count);
    for (size_t i = task * MESHLETS_PER_TASK; i < end; i++) {
        const meshlet_layout layout =
            topology ? meshlet_get_layout(&topology->meshlets[i]) : *job->parts.meshlets.items[i];
        job->bounds[i] = meshlet_store(&job->meshlets[i], &layout, job->options, job->mesh->origin);
        job->cones[i] = meshlet_fit_cone(&job->meshlets[i]);
    }
}

static mesh_node pack_node(const mesh_job *job, const bvh *tree, const bvh_branch *branch) {
    mesh_node out = {.node = bvh_pack(tree, branch, (dvec3){0})};
    for (uint32_t child = 0; branch->is_leaf && child < branch->count; child++) {
        const normal_cone *cone = &job->cones[tree->order[branch->first + child]];
        for (int axis = 0; axis < 3; axis++)
            out.cones.axis[axis][child] = cone->axis[axis];
        out.cones.sine[child] = cone->sine;
        out.node.has_cones |= cone->sine < 1;
    }
    return out;
}

static bool build_hierarchy(const mesh_job *job) {
    brume_mesh *mesh = job->mesh;
    bvh tree;
    if (bvh_build(job->bounds, mesh->meshlet_count, &tree))
        mesh->nodes = allocate(tree.branches.count, sizeof *mesh->nodes);
    if (mesh->nodes) {
        for (size_t i = 0; i < tree.branches.count; i++)
            mesh->nodes[i] = pack_node(job, &tree, &tree.branches.items[i]);
        for (size_t i = 0; i < mesh->meshlet_count; i++)
            mesh->meshlets[i] = job->meshlets[tree.order[i]];
        const bvh_branch *root = tree.branches.items;
        mesh->bounds = root->bounds;
        mesh->part_count = root->is_leaf ? 1 : root->count;
        for (uint32_t i = 0; i < mesh->part_count; i++)
            mesh->parts[i] = root->is_leaf ? root->bounds : bvh_child_bounds(&tree, root, i);
    }
    bvh_release(&tree);
    return mesh->nodes;
}

static bool build_meshlets(mesh_job *job, box bounds) {
    const brume_mesh *topology = job->options->topology;
    if (!topology && !partition_mesh(job->options, bounds, &job->parts))
        return false;
    const size_t count = topology ? topology->meshlet_count : job->parts.meshlets.count;
    job->mesh->meshlet_count = count;
    job->mesh->meshlets = allocate(count, sizeof *job->mesh->meshlets);
    job->meshlets = allocate(count, sizeof *job->meshlets);
    job->bounds = allocate(count, sizeof *job->bounds);
    job->cones = allocate(count, sizeof *job->cones);
    if (!job->mesh->meshlets || !job->meshlets || !job->bounds || !job->cones || !lay_out_storage(job))
        return false;
    mesh_for_each(job->options, piece_count(count, MESHLETS_PER_TASK), store_task, job);
    return build_hierarchy(job);
}

brume_mesh *mesh_build(const brume_mesh_options *options, const mesh_survey *survey, dvec3 origin) {
    brume_mesh *mesh = allocate_zeroed(1, sizeof *mesh);
    if (!mesh)
        return NULL;
    mesh->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    mesh->origin = origin;
    mesh->vertex_count = options->vertex_count;
    mesh->triangle_count = options->triangle_count;
    mesh->least_alpha = survey->least_alpha;
    mesh->index_hash = survey->index_hash;
    mesh_job job = {.options = options, .mesh = mesh};
    const bool built = build_meshlets(&job, survey->bounds);
    partition_release(&job.parts);
    free(job.meshlets);
    free(job.bounds);
    free(job.cones);
    if (built)
        return mesh;
    brume_mesh_destroy(mesh);
    return NULL;
}

/* Threads that meet here all find the same value, so it needs no lock. */
double mesh_radius(const brume_mesh *mesh) {
    if (mesh->radius > 0)
        return mesh->radius;
    const dvec3 center = box_center(mesh->bounds);
    double squared = 0;
    for (const meshlet *m = mesh->meshlets; m < mesh->meshlets + mesh->meshlet_count; m++) {
        for (int i = 0; i < m->vertex_count; i++) {
            const dvec3 offset = dvec3_sub(meshlet_position(m, i), center);
            squared = MAX(dvec3_dot(offset, offset), squared);
        }
    }
    ((brume_mesh *)mesh)->radius = sqrt(squared);
    return mesh->radius;
}

brume_status brume_mesh_create(const brume_mesh_options *options, brume_mesh **mesh, brume_error *error) {
    REQUIRE(mesh, error);
    *mesh = NULL;
    REQUIRE(options, error);
    mesh_survey survey;
    TRY(mesh_check(options, &survey, error));
    /* Only then, since meshes that share an edge stay watertight by sharing their arithmetic. */
    const bool is_far_off = !box_is_empty(survey.bounds) &&
                            dvec3_length(box_center(survey.bounds)) > 256 * box_longest_side(survey.bounds);
    *mesh = mesh_build(options, &survey, is_far_off ? survey.bounds.low : (dvec3){0});
    return *mesh ? BRUME_OK : FAIL_MEMORY(error);
}

void brume_mesh_destroy(brume_mesh *mesh) {
    if (!mesh)
        return;
    detail_release(mesh);
    pthread_mutex_destroy(&mesh->lock);
    free(mesh->nodes);
    free(mesh->meshlets);
    free(mesh->storage);
    free(mesh);
}
