/* A model at one moment, as the instances, lights and cameras of a scene. */
#include "core/arguments.h"
#include "core/parallel.h"
#include "io/model/deform.h"

#include <stdlib.h>
#include <string.h>

typedef struct deform_job {
    const model_node *node;
    const geometry *shape;
    affine transform;
    brume_instance *instances; /* one for each of the node's copies */
} deform_job;

/* A pose's `internal`: the skinned and morphed meshes, which it owns. */
typedef struct deformed_meshes {
    size_t count;
    brume_mesh *items[];
} deformed_meshes;

typedef struct posing {
    const brume_model *source;
    node_states states;
    deform_job *jobs;
    brume_pose *pose;
} posing;

static void place_instances(const posing *work) {
    const brume_model *source = work->source;
    brume_instance *instance = work->pose->instances;
    deform_job *job = work->jobs;
    for (size_t index = 0; index < source->node_count; index++) {
        const model_node *node = &source->nodes[index];
        for (const model_part *part = node->parts; part && part < node->parts + node->part_count; part++) {
            const geometry *shape = &source->geometries[part->geometry];
            const affine transform =
                deform_transform(node, shape, &work->states.worlds[index], &work->states);
            if (geometry_deforms(shape))
                *job++ = (deform_job){node, shape, transform, instance};
            for (size_t copy = 0; copy < node->copy_count; copy++, instance++) {
                const affine copied = node_copy_transform(node, &transform, copy),
                             placed = geometry_place(shape, &copied);
                *instance = brume_instance_defaults();
                instance->mesh = shape->mesh;
                instance->material = (uint32_t)part->material;
                memcpy(instance->transform, placed.rows, sizeof placed.rows);
            }
        }
    }
}

static brume_status deform(brume_context *context, const posing *work, size_t index, brume_error *error) {
    const deform_job *job = &work->jobs[index];
    brume_mesh **mesh = &((deformed_meshes *)work->pose->internal)->items[index];
    TRY(deform_mesh(context, job->node, job->shape, &work->states, &job->transform, mesh, error));
    for (size_t copy = 0; copy < job->node->copy_count; copy++)
        job->instances[copy].mesh = *mesh;
    return BRUME_OK;
}

static brume_status deform_small(void *user, size_t index, brume_error *error) {
    const posing *work = user;
    return geometry_is_large(work->jobs[index].shape) ? BRUME_OK : deform(NULL, work, index, error);
}

/* A node that is scaled to nothing has no direction, so it keeps the one it started with. */
static dvec3 turned(const affine *world, dvec3 direction) {
    const dvec3 result = dvec3_normalize(affine_direction(world, direction));
    return dvec3_length(result) > 0.5 ? result : direction;
}

static void place_lights_and_cameras(const posing *work) {
    const dvec3 forward = {0, 0, -1}, up = {0, 1, 0};
    for (size_t i = 0; i < work->pose->light_count; i++) {
        const affine *world = &work->states.worlds[work->source->lights.items[i].node];
        brume_light *light = &work->pose->lights[i];
        *light = work->source->lights.items[i].light;
        dvec3_store(light->position, affine_column(world, 3));
        dvec3_store_floats(light->direction, turned(world, forward));
    }
    for (size_t i = 0; i < work->pose->camera_count; i++) {
        const affine *world = &work->states.worlds[work->source->cameras.items[i].node];
        brume_camera *camera = &work->pose->cameras[i];
        work->pose->camera_aspects[i] = work->source->cameras.items[i].aspect;
        *camera = work->source->cameras.items[i].camera;
        dvec3_store(camera->position, affine_column(world, 3));
        dvec3_store(camera->look_at, dvec3_add(affine_column(world, 3), turned(world, forward)));
        dvec3_store(camera->up, turned(world, up));
    }
}

static brume_status fill_pose(brume_context *context, posing *work, const brume_pose_options *moment,
                              brume_error *error) {
    brume_pose *pose = work->pose;
    if (!pose->instances || !pose->lights || !pose->cameras || !pose->camera_aspects || !pose->internal ||
        !work->jobs)
        return FAIL_MEMORY(error);
    TRY(node_states_create(work->source, moment, &work->states, error));
    place_instances(work);
    place_lights_and_cameras(work);
    for (size_t i = 0; i < work->source->deformed_count; i++)
        if (geometry_is_large(work->jobs[i].shape))
            TRY(deform(context, work, i, error));
    return parallel_try(context, work->source->deformed_count, deform_small, work, error);
}

brume_pose_options brume_pose_defaults(void) {
    return (brume_pose_options){.animation = BRUME_ANIMATION_AUTO};
}

static brume_status check_options(const brume_model *model, const brume_pose_options *options,
                                  brume_error *error) {
    if (options->animation < BRUME_ANIMATION_NONE || options->animation >= (int64_t)model->animation_count)
        return FAIL_INVALID(error, "pose: there is no animation %d, as the model has %zu", options->animation,
                            model->animation_count);
    if (isnan(options->time))
        return FAIL_INVALID(error, "pose: its time is NaN");
    return CHECK_RESERVED(options, "pose", error);
}

brume_status brume_model_pose(brume_context *context, const brume_model *model,
                              const brume_pose_options *options, brume_pose *pose, brume_error *error) {
    REQUIRE(pose, error);
    *pose = (brume_pose){0};
    REQUIRE(context, error);
    REQUIRE(model, error);
    const brume_pose_options moment = options ? *options : brume_pose_defaults();
    TRY(check_options(model, &moment, error));
    deformed_meshes *deformed =
        allocate_zeroed(1, sizeof *deformed + model->deformed_count * sizeof(brume_mesh *));
    if (deformed)
        deformed->count = model->deformed_count;
    *pose = (brume_pose){.instances = allocate(model->instance_count, sizeof(brume_instance)),
                         .instance_count = model->instance_count,
                         .lights = allocate(model->lights.count, sizeof(brume_light)),
                         .light_count = model->lights.count,
                         .cameras = allocate(model->cameras.count, sizeof(brume_camera)),
                         .camera_aspects = allocate(model->cameras.count, sizeof(double)),
                         .camera_count = model->cameras.count,
                         .internal = deformed};
    posing work = {
        .source = model, .jobs = allocate(model->deformed_count, sizeof(deform_job)), .pose = pose};
    const brume_status status = fill_pose(context, &work, &moment, error);
    node_states_release(&work.states);
    free(work.jobs);
    if (status != BRUME_OK) {
        brume_pose_release(pose);
        error_prefix(error, "%s", model->path);
    }
    return status;
}

void brume_pose_release(brume_pose *pose) {
    if (!pose)
        return;
    deformed_meshes *deformed = pose->internal;
    for (size_t i = 0; deformed && i < deformed->count; i++)
        brume_mesh_destroy(deformed->items[i]);
    free(deformed);
    free(pose->instances);
    free(pose->lights);
    free(pose->cameras);
    free(pose->camera_aspects);
    *pose = (brume_pose){0};
}
