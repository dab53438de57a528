#include "io/model/model.h"

#include "io/model/assimp/assimp.h"
#include "io/model/choice.h"
#include "io/model/gltf/gltf.h"

#include <stdlib.h>
#include <string.h>

#define GLTF_EXTENSIONS ".gltf .glb"
#define ASSIMP_EXTENSIONS ".obj .ply .stl .fbx"

bool model_is_model_path(const char *path) {
    return path_has_extension(path, GLTF_EXTENSIONS " " ASSIMP_EXTENSIONS);
}

const char *model_formats(void) {
    return ASSIMP_AVAILABLE ? "glTF, GLB, Draco glTF, OBJ, PLY, STL, FBX" : "glTF, GLB";
}

/* A parser only says where it stumbled. These are the usual reasons why a file is no model at all. */
static void explain_failure(draft *work, file_bytes file) {
    static const char *const known[][2] = {
        {GIT_LFS_MARK, "a Git LFS pointer; fetch the model with `git lfs pull`"},
        {"\xff\xfe", "UTF-16 text; save it as UTF-8"},
        {"\xfe\xff", "UTF-16 text; save it as UTF-8"},
        {"PK\3\4", "a zip archive; unpack it first"},
        {"<!DOCTYPE html", "a web page; download the raw file"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (bytes_start_with(file.data, file.size, known[i][0]))
            error_set(&work->failure, BRUME_ERROR_INVALID, "this is %s", known[i][1]);
}

/* Takes over `file`. */
static void read_model(draft *work, file_bytes file) {
    model *result = work->result;
    result->root = work->options->z_up ? Z_UP_TO_Y_UP : AFFINE_IDENTITY;
    work->allowance.file_bytes = file.size;
    if (!draft_adopt(work, file.data) || !(result->path = draft_keep_text(work, work->path)))
        return;
    if (file.size == 0)
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "the file is empty");
    else if (path_has_extension(work->path, ASSIMP_EXTENSIONS))
        assimp_read(work, file);
    else
        gltf_read(work, file);
    if (work->failure.status == BRUME_ERROR_INVALID)
        explain_failure(work, file);
}

brume_status model_load(brume_context *context, const char *path, const model_options *options,
                        model **loaded, brume_error *error) {
    file_bytes file;
    TRY(file_read(path, BRUME_MAX_FILE_SIZE, &file, error));
    if (options->note_input)
        options->note_input(options->warn_user, path);
    draft work = {.result = calloc(1, sizeof(model)), .path = path, .options = options};
    if (draft_allocated(&work, work.result)) {
        read_model(&work, file);
        draft_build(context, &work);
    } else {
        free(file.data);
    }
    draft_release(&work);
    if (draft_ok(&work)) {
        *loaded = work.result;
        return BRUME_OK;
    }
    model_destroy(work.result);
    error_prefix(&work.failure, "%s", path);
    return FAIL(error, work.failure.status, "%s", work.failure.message);
}

void model_destroy(model *loaded) {
    if (!loaded)
        return;
    for (size_t i = 0; i < loaded->geometry_count; i++) {
        geometry_release_arrays(&loaded->geometries[i]);
        brume_mesh_destroy(loaded->geometries[i].mesh);
    }
    for (size_t i = 0; i < loaded->texture_count; i++)
        brume_texture_destroy(loaded->textures[i]);
    for (size_t i = 0; i < loaded->blocks.count; i++)
        free(loaded->blocks.items[i]);
    free((void *)loaded->blocks.items);
    free(loaded->weights.items);
    free(loaded->lights.items);
    free(loaded->cameras.items);
    free(loaded);
}

model_contents model_describe(const model *loaded) {
    return (model_contents){.materials = loaded->materials,
                            .material_count = loaded->material_count,
                            .animations = loaded->clips,
                            .animation_count = loaded->animation_count,
                            .scene_count = loaded->scene_count,
                            .node_count = loaded->node_count,
                            .mesh_count = loaded->mesh_count,
                            .texture_count = loaded->texture_count};
}

brume_status model_find_animation(const model *loaded, const char *choice, int32_t *animation,
                                  brume_error *error) {
    *animation = choice ? MODEL_ANIMATION_NONE : MODEL_ANIMATION_AUTO;
    if (!choice || strcmp(choice, "none") == 0)
        return BRUME_OK;
    const char **names = (const char **)allocate(loaded->animation_count, sizeof *names);
    for (size_t i = 0; names && i < loaded->animation_count; i++)
        names[i] = loaded->clips[i].name;
    const brume_status status =
        names ? choice_find(choice, names, loaded->animation_count, "animation", animation, error)
              : FAIL_MEMORY(error);
    free((void *)names);
    if (status != BRUME_OK)
        error_prefix(error, "%s", loaded->path);
    return status;
}
