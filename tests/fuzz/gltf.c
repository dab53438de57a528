/* Reads the input as a glTF or GLB file in an empty folder, and poses whatever loads. */
#include "io/model/model.h"
#include "tests/fuzz/json_mutator.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static brume_context *context;
static char folder[] = "/tmp/brume-fuzz-XXXXXX", path[64];

static void finish(void) {
    unlink(path);
    rmdir(folder);
    brume_context_destroy(context);
}

static void start(void) {
    brume_context_options options = brume_context_defaults();
    options.threads = 1;
    if (!mkdtemp(folder) || brume_context_create(&options, &context, NULL) != BRUME_OK || atexit(finish) != 0)
        abort();
    snprintf(path, sizeof path, "%s/input.glb", folder);
}

/* The library must accept whatever the reader makes. */
static void check_scene(const model *loaded, const model_pose *pose) {
    const model_contents contents = model_describe(loaded);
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!context)
        start();
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
    model *loaded = NULL;
    brume_error error;
    if (model_load(context, path, &(model_options){0}, &loaded, &error) != BRUME_OK)
        return 0;
    model_pose pose;
    const model_moment moment = {MODEL_ANIMATION_AUTO, 0.4, true};
    if (model_pose_create(context, loaded, &moment, &pose, &error) == BRUME_OK)
        check_scene(loaded, &pose);
    model_pose_release(&pose);
    model_destroy(loaded);
    return 0;
}
