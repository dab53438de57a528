/* The calls of <brume/model.h> that load and describe a model. */
#include "core/arguments.h"
#include "io/model/3mf/3mf.h"
#include "io/model/assimp/assimp.h"
#include "io/model/choice.h"
#include "io/model/formats.h"
#include "io/model/gltf/gltf.h"
#include "io/model/obj/obj.h"
#include "io/model/ply/ply.h"
#include "io/model/stl/stl.h"

#include <stdlib.h>
#include <string.h>

brume_model_options brume_model_defaults(void) {
    return (brume_model_options){0};
}

/* `file` lives as long as the draft. */
static void read_model(draft *work, file_bytes file) {
    brume_model *result = work->result;
    result->root = work->options->z_up ? Z_UP_TO_Y_UP : AFFINE_IDENTITY;
    result->scene_count = 1;
    work->allowance.file_bytes = file.size;
    result->path = draft_keep_text(work, work->path);
    if (stl_binary_size(file) != file.size)
        file = draft_decode_text(work, file);
    if (!draft_ok(work) || model_format_find(file, work->path, &result->format, &work->failure) != BRUME_OK)
        return;
    if (result->format <= FORMAT_GLB) {
        gltf_read(work, file);
        return;
    }
    if (work->options->variant)
        choice_find(work->options->variant, NULL, 0, "variant", &(int32_t){0}, &work->failure);

    switch (result->format) {
    case FORMAT_OBJ: obj_read(work, file); break;
    case FORMAT_PLY: ply_read(work, file); break;
    case FORMAT_STL: stl_read(work, file); break;
    case FORMAT_3MF: threemf_read(work, file); break;
    default: assimp_read(work, file);
    }
}

static brume_status check_options(const brume_model_options *options, brume_error *error) {
    if (!options->path && !options->bytes)
        return FAIL_INVALID(error, "model: it needs a path or bytes");
    if (options->size > BRUME_MAX_FILE_SIZE)
        return FAIL(error, BRUME_ERROR_LIMIT, "model: it is larger than the limit of %d MiB",
                    (int)(BRUME_MAX_FILE_SIZE >> 20));
    return CHECK_RESERVED(options, "model", error);
}

brume_status brume_model_load(brume_context *context, const brume_model_options *options, brume_model **model,
                              brume_error *error) {
    REQUIRE(model, error);
    *model = NULL;
    REQUIRE(context, error);
    REQUIRE(options, error);
    TRY(check_options(options, error));
    file_bytes file = {(uint8_t *)options->bytes, options->size};
    if (!options->bytes) {
        TRY(file_read(options->path, BRUME_MAX_FILE_SIZE, &file, error));
        if (options->note_file)
            options->note_file(options->user, options->path);
    }
    draft work = {.context = context,
                  .result = calloc(1, sizeof(brume_model)),
                  .path = options->path ? options->path : "the model",
                  .options = options};
    if ((options->bytes || draft_adopt(&work, file.data)) && draft_allocated(&work, work.result)) {
        read_model(&work, file);
        draft_build(&work);
    }
    draft_release(&work);
    if (draft_ok(&work)) {
        *model = work.result;
        return BRUME_OK;
    }
    brume_model_destroy(work.result);
    error_prefix(&work.failure, "%s", work.path);
    return FAIL(error, work.failure.status, "%s", work.failure.message);
}

void brume_model_destroy(brume_model *model) {
    if (!model)
        return;
    for (size_t i = 0; i < model->geometry_count; i++) {
        geometry_release_arrays(&model->geometries[i]);
        brume_mesh_destroy(model->geometries[i].mesh);
    }
    for (size_t i = 0; i < model->texture_count; i++)
        brume_texture_destroy(model->textures[i]);
    for (size_t i = 0; i < model->blocks.count; i++)
        free(model->blocks.items[i]);
    free((void *)model->blocks.items);
    free(model->weights.items);
    free(model->lights.items);
    free(model->cameras.items);
    free(model);
}

brume_model_summary brume_model_summarize(const brume_model *model) {
    if (!model)
        return (brume_model_summary){0};
    return (brume_model_summary){.format = brume_model_file_format(model->format)->name,
                                 .materials = model->materials,
                                 .material_names = model->material_names,
                                 .material_count = model->material_count,
                                 .meshes = model->rigid_meshes,
                                 .mesh_count = model->rigid_mesh_count,
                                 .instance_names = model->instance_names,
                                 .instance_count = model->instance_count,
                                 .animation_names = model->animation_names,
                                 .animation_durations = model->animation_durations,
                                 .animation_count = model->animation_count,
                                 .variant_names = model->variant_names,
                                 .variant_count = model->variant_count,
                                 .scene_count = model->scene_count,
                                 .node_count = model->node_count,
                                 .texture_count = model->texture_count,
                                 .file_mesh_count = model->mesh_count};
}

brume_status brume_model_find_animation(const brume_model *model, const char *choice, int32_t *animation,
                                        brume_error *error) {
    REQUIRE(model, error);
    REQUIRE(animation, error);
    *animation = choice ? BRUME_ANIMATION_NONE : BRUME_ANIMATION_AUTO;
    if (!choice || strcmp(choice, "none") == 0)
        return BRUME_OK;
    const brume_status status =
        choice_find(choice, model->animation_names, model->animation_count, "animation", animation, error);
    if (status != BRUME_OK)
        error_prefix(error, "%s", model->path);
    return status;
}
