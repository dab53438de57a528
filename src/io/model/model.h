/* The names that the scene loader still uses for <brume/model.h>. */
#pragma once

#include "io/model/formats.h"

typedef struct model_options {
    const char *scene;
    bool z_up, allow_outside, albedo_only;
    void (*warn)(void *user, const char *message);
    void (*note_input)(void *user, const char *path);
    void *warn_user;
} model_options;

typedef brume_model model;
typedef brume_pose model_pose;

typedef struct model_clip {
    const char *name;
    double duration;
} model_clip;

typedef struct model_contents {
    const brume_material *materials;
    size_t material_count;
    const model_clip *animations;
    size_t animation_count;
    size_t scene_count, node_count, mesh_count, texture_count;
} model_contents;

model_contents model_describe(const model *loaded);

typedef struct model_moment {
    int32_t animation;
    double time;
    bool loop;
} model_moment;

#define MODEL_ANIMATION_AUTO BRUME_ANIMATION_AUTO
#define MODEL_ANIMATION_NONE BRUME_ANIMATION_NONE
#define model_destroy brume_model_destroy
#define model_find_animation brume_model_find_animation
#define model_pose_release brume_pose_release

static inline brume_status model_load(brume_context *context, const char *path, const model_options *options,
                                      model **loaded, brume_error *error) {
    const brume_model_options all = {.path = path,
                                     .scene = options->scene,
                                     .z_up = options->z_up,
                                     .allow_outside_paths = options->allow_outside,
                                     .albedo_only = options->albedo_only,
                                     .warn = options->warn,
                                     .note_file = options->note_input,
                                     .user = options->warn_user};
    return brume_model_load(context, &all, loaded, error);
}

static inline brume_status model_pose_create(brume_context *context, const model *loaded,
                                             const model_moment *moment, model_pose *pose,
                                             brume_error *error) {
    const brume_pose_options options = {
        .animation = moment->animation, .time = moment->time, .loop = moment->loop};
    return brume_model_pose(context, loaded, &options, pose, error);
}
