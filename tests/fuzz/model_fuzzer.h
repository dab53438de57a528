/* Loads a model from memory, and poses whatever loads. */
#pragma once

#include "io/model/formats.h"

#include <brume/model.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The library must accept whatever a reader makes. */
static inline void check_scene(const brume_model *model, const brume_pose *pose) {
    const brume_model_summary contents = brume_model_summarize(model);
    brume_scene_options options = brume_scene_defaults();
    options.materials = contents.materials;
    options.material_count = contents.material_count;
    options.instances = pose->instances;
    options.instance_count = pose->instance_count;
    options.lights = pose->lights;
    options.light_count = pose->light_count;
    brume_scene *scene = NULL;
    brume_error error;
    if (brume_scene_create(&options, &scene, &error) != BRUME_OK) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    brume_scene_destroy(scene);
}

static inline void ignore_warning(void *user, const char *message) {
    (void)user;
    (void)message;
}

/* With no `folder`, the model reaches no file. */
static inline void fuzz_model(const char *name, const void *bytes, size_t size, const char *folder) {
    static brume_context *context;
    if (!context && brume_context_create(&(brume_context_options){.threads = 1}, &context, NULL) != BRUME_OK)
        abort();
    model_format format;
    if (model_format_find((file_bytes){(uint8_t *)bytes, size}, name, &format, NULL) == BRUME_OK &&
        (format == FORMAT_FBX || format == FORMAT_COLLADA))
        return; /* Assimp is not ours to fuzz, and it leaks when it refuses a file */
    const brume_model_options options = {
        .path = name, .bytes = bytes, .size = size, .folder = folder, .warn = ignore_warning};
    brume_model *model = NULL;
    brume_error error;
    if (brume_model_load(context, &options, &model, &error) != BRUME_OK)
        return;
    brume_pose pose;
    const brume_pose_options moment = {.animation = BRUME_ANIMATION_AUTO, .time = 0.4, .loop = true};
    if (brume_model_pose(context, model, &moment, &pose, &error) == BRUME_OK)
        check_scene(model, &pose);
    brume_pose_release(&pose);
    brume_model_destroy(model);
}
