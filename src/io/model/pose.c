/* A model at one moment, as the instances, lights and cameras of a scene. */
#include "io/model/deform.h"
#include "io/parallel.h"

#include <stdlib.h>
#include <string.h>

typedef struct deform_job {
    const model_node *node;
    const geometry *shape;
    affine transform;
    brume_instance *instances; /* one for each of the node's copies */
} deform_job;

typedef struct posing {
    const model *source;
    node_states states;
    deform_job *jobs;
    model_pose *pose;
} posing;

static void place_instances(const posing *work) {
    const model *source = work->source;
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
                const affine placed = node_copy_transform(node, &transform, copy);
                *instance = brume_instance_defaults();
                instance->mesh = shape->mesh;
                instance->material = (uint32_t)part->material;
                memcpy(instance->transform, placed.rows, sizeof placed.rows);
            }
        }
    }
}

static brume_status run_deform_job(void *user, size_t index, brume_error *error) {
    const posing *work = user;
    const deform_job *job = &work->jobs[index];
    brume_mesh **mesh = &work->pose->deformed[index];
    TRY(deform_mesh(job->node, job->shape, &work->states, &job->transform, mesh, error));
    for (size_t copy = 0; copy < job->node->copy_count; copy++)
        job->instances[copy].mesh = *mesh;
    return BRUME_OK;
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
        *camera = work->source->cameras.items[i].camera;
        dvec3_store(camera->position, affine_column(world, 3));
        dvec3_store(camera->look_at, dvec3_add(affine_column(world, 3), turned(world, forward)));
        dvec3_store(camera->up, turned(world, up));
    }
}

static brume_status fill_pose(brume_context *context, posing *work, const model_moment *moment,
                              brume_error *error) {
    model_pose *pose = work->pose;
    if (!pose->instances || !pose->lights || !pose->cameras || !pose->deformed || !work->jobs)
        return FAIL_MEMORY(error);
    TRY(node_states_create(work->source, moment, &work->states, error));
    place_instances(work);
    place_lights_and_cameras(work);
    return parallel_try(context, pose->deformed_count, run_deform_job, work, error);
}

brume_status model_pose_create(brume_context *context, const model *loaded, const model_moment *moment,
                               model_pose *pose, brume_error *error) {
    *pose = (model_pose){.instances = allocate(loaded->instance_count, sizeof(brume_instance)),
                         .instance_count = loaded->instance_count,
                         .lights = allocate(loaded->lights.count, sizeof(brume_light)),
                         .light_count = loaded->lights.count,
                         .cameras = allocate(loaded->cameras.count, sizeof(brume_camera)),
                         .camera_count = loaded->cameras.count,
                         .deformed = allocate_zeroed(loaded->deformed_count, sizeof(brume_mesh *)),
                         .deformed_count = loaded->deformed_count};
    posing work = {
        .source = loaded, .jobs = allocate(loaded->deformed_count, sizeof(deform_job)), .pose = pose};
    const brume_status status = fill_pose(context, &work, moment, error);
    node_states_release(&work.states);
    free(work.jobs);
    if (status != BRUME_OK) {
        model_pose_release(pose);
        error_prefix(error, "%s", loaded->path);
    }
    return status;
}

void model_pose_release(model_pose *pose) {
    for (size_t i = 0; pose->deformed && i < pose->deformed_count; i++)
        brume_mesh_destroy(pose->deformed[i]);
    free((void *)pose->deformed);
    free(pose->instances);
    free(pose->lights);
    free(pose->cameras);
    *pose = (model_pose){0};
}
