/* The second half of loading, which is the same for every format: check the totals, and unpack in parallel.
 */
#include "io/model/draft.h"

#include "core/parallel.h"
#include "io/model/animation.h"
#include "io/model/proportions.h"
#include "io/model/solids.h"
#include "io/model/textures.h"

#include <stdlib.h>
#include <string.h>

enum {
    BYTES_PER_TRIANGLE = 32, /* roughly, in a finished mesh */
    COST_PER_TRIANGLE = 8,   /* roughly, as bytes of JPEG or PNG that take as long */
};

typedef struct build_job {
    size_t cost, index; /* the images are numbered first, and then the geometries */
    char *warning;
} build_job;

typedef struct builder {
    draft *work;
    build_job *jobs;
    _Atomic uint64_t texels;
} builder;

static size_t count_triangles(const geometry_source *source) {
    return geometry_count_elements(source) * triangles_per_element(source->mode);
}

static void check_total(draft *work, double total, double limit, const char *what) {
    if (total > limit)
        DRAFT_FAIL(work, BRUME_ERROR_LIMIT, "the model has %.0f %s, and the limit is %.0f", total, what,
                   limit);
}

/* Everything is counted before anything is unpacked, so that a refusal is quick. */
static void check_totals(draft *work) {
    brume_model *result = work->result;
    double stored = 0, placed = 0, deformed = 0, instances = 0, joints = 0;
    for (size_t i = 0; i < work->geometries.count; i++)
        stored += (double)count_triangles(&work->geometries.items[i]);
    for (const model_node *node = result->nodes; node < result->nodes + result->node_count; node++)
        instances += (double)node->part_count * (double)node->copy_count;
    check_total(work, stored, BRUME_MAX_TRIANGLES, "triangles");
    check_total(work, instances, BRUME_MAX_INSTANCES, "instances");
    check_total(work, (double)result->lights.count, BRUME_MAX_LIGHTS, "lights");
    for (const model_node *node = result->nodes; draft_ok(work) && node < result->nodes + result->node_count;
         node++)
        for (size_t i = 0; i < node->part_count; i++) {
            const geometry_source *source = &work->geometries.items[node->parts[i].geometry];
            placed += (double)count_triangles(source) * (double)node->copy_count;
            if (!source->joint_sets && !source->target_count)
                continue;
            deformed += (double)count_triangles(source);
            joints += node->skin ? (double)node->skin->joint_count : 0;
            result->deformed_count++;
        }
    check_total(work, placed, MODEL_MAX_PLACED_TRIANGLES, "triangles when each instance is counted");
    if (draft_ok(work) && draft_spend(work, (uint64_t)instances, sizeof(brume_instance)) &&
        draft_spend(work, (uint64_t)(stored + deformed), BYTES_PER_TRIANGLE) &&
        draft_spend(work, (uint64_t)joints, sizeof(double)))
        result->instance_count = (size_t)instances;
}

static brume_status finish_geometry(brume_context *context, geometry *shape, brume_error *error) {
    if (shape->mesh)
        return BRUME_OK;
    brume_mesh *mesh = NULL;
    TRY(geometry_create_mesh(context, shape, &shape->vertices, &mesh, error));
    shape->mesh = mesh;
    if (!geometry_deforms(shape))
        geometry_release_arrays(shape);
    return BRUME_OK;
}

static brume_status run_job(void *user, size_t position, brume_error *error) {
    builder *build = user;
    draft *work = build->work;
    build_job *job = &build->jobs[position];
    if (job->index < work->images.count) {
        const brume_status status = textures_create(work, (int32_t)job->index, &build->texels, error);
        if (status != BRUME_ERROR_UNSUPPORTED)
            return status;
        return (job->warning = strdup(error->message)) ? BRUME_OK : FAIL_MEMORY(error);
    }
    const size_t index = job->index - work->images.count;
    geometry *shape = &work->result->geometries[index];
    TRY(geometry_unpack(&work->geometries.items[index], &work->allowance, shape, error));
    /* Points and lines wait until the size of the whole model is known. */
    return shape->corners == 3 && !geometry_is_large(shape) ? finish_geometry(NULL, shape, error) : BRUME_OK;
}

static brume_status finish_small(void *user, size_t index, brume_error *error) {
    return finish_geometry(NULL, &((brume_model *)user)->geometries[index], error);
}

static void finish_geometries(draft *work) {
    brume_model *result = work->result;
    for (size_t i = 0; i < result->geometry_count && draft_ok(work); i++)
        if (geometry_is_large(&result->geometries[i]))
            finish_geometry(work->context, &result->geometries[i], &work->failure);
    if (draft_ok(work))
        parallel_try(work->context, result->geometry_count, finish_small, result, &work->failure);
}

static int by_falling_cost(const void *left, const void *right) {
    const build_job *a = left, *b = right;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* The longest jobs go first, so that the threads finish together. */
static void run_jobs(draft *work) {
    const size_t images = work->images.count, count = images + work->geometries.count;
    builder build = {.work = work, .jobs = draft_scratch(work, count, sizeof(build_job))};
    if (!build.jobs)
        return;
    for (size_t i = 0; i < count; i++)
        build.jobs[i] = (build_job){
            .cost = i < images ? work->images.items[i].size
                               : COST_PER_TRIANGLE * count_triangles(&work->geometries.items[i - images]),
            .index = i};
    qsort(build.jobs, count, sizeof *build.jobs, by_falling_cost);
    parallel_try(work->context, count, run_job, &build, &work->failure);
    for (size_t i = 0; i < count; i++) {
        if (build.jobs[i].warning)
            draft_warn(work, "a texture is left out: %s", build.jobs[i].warning);
        free(build.jobs[i].warning);
    }
}

static void check_skins(draft *work) {
    const brume_model *result = work->result;
    for (size_t index = 0; index < result->node_count; index++) {
        const model_node *node = &result->nodes[index];
        for (size_t i = 0; node->skin && i < node->part_count; i++) {
            const size_t needed = result->geometries[node->parts[i].geometry].joints_needed;
            if (needed > node->skin->joint_count)
                DRAFT_FAIL(work, BRUME_ERROR_INVALID,
                           "nodes[%zu]: its mesh uses joint %zu, but its skin has %zu joints", index,
                           needed - 1, node->skin->joint_count);
        }
    }
}

/* The arrays of brume_model_summary. The instances come in the order in which a pose places them. */
static void list_contents(draft *work) {
    brume_model *result = work->result;
    result->material_names = (const char **)draft_keep(work, result->material_count, sizeof(char *));
    result->instance_names = (const char **)draft_keep(work, result->instance_count, sizeof(char *));
    result->rigid_meshes =
        (const brume_mesh **)draft_keep(work, result->geometry_count, sizeof(brume_mesh *));
    if (!draft_ok(work))
        return;
    for (size_t i = 0; i < result->material_count; i++)
        result->material_names[i] = work->materials.items[i].name;
    for (size_t i = 0; i < result->geometry_count; i++)
        if (!geometry_deforms(&result->geometries[i]))
            result->rigid_meshes[result->rigid_mesh_count++] = result->geometries[i].mesh;
    const char **name = result->instance_names;
    for (const model_node *node = result->nodes; node < result->nodes + result->node_count; node++)
        for (size_t i = 0; i < node->part_count * node->copy_count; i++)
            *name++ = node->name ? node->name : "";
}

void draft_build(draft *work) {
    brume_model *result = work->result;
    if (draft_ok(work))
        check_totals(work);
    result->geometries = draft_keep(work, work->geometries.count, sizeof(geometry));
    result->textures = draft_keep(work, work->textures.count, sizeof(brume_texture *));
    result->materials = draft_keep(work, work->materials.count, sizeof(brume_material));
    if (!draft_ok(work))
        return;
    result->geometry_count = work->geometries.count;
    result->texture_count = work->textures.count;
    result->material_count = work->materials.count;
    run_jobs(work);
    check_skins(work);
    if (result->instance_count == 0)
        draft_warn(work, "its scene has no mesh to draw");
    materials_finish(work);
    animations_choose_automatic(work);
    proportions_fit(work);
    finish_geometries(work);
    list_contents(work);
}
