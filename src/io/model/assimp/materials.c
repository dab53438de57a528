/* Assimp's materials, which are mostly Phong's, as metal and roughness. */
#include "io/model/assimp/import.h"

#include "core/numeric.h"
#include "io/model/folder.h"

#include <assimp/material.h>
#include <stdlib.h>
#include <string.h>

static const char *base_name(const char *path) {
    for (const char *at = path; *at; at++)
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    return path;
}

/* "*2" is the third embedded image. FBX also embeds them under their files' names. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (name[0] == '*' ? strtoul(name + 1, NULL, 10) == i
                           : strcmp(base_name(scene->mTextures[i]->mFilename.data), base_name(name)) == 0)
            return scene->mTextures[i]->mHeight == 0 ? scene->mTextures[i] : NULL;
    return NULL;
}

/* These formats often hold a path on the author's machine, so the file is also looked for beside the model.
 */
static found_file find_texture(draft *work, const char *name) {
    const found_file as_written = folder_find(work, name);
    static const char *const folders[] = {".", "textures", "Textures"};
    for (size_t i = 0; as_written.outcome != LOOKUP_FOUND && i < COUNT_OF(folders); i++) {
        const char *path = draft_adopt(work, path_join(folders[i], base_name(name)));
        const found_file nearby = path ? folder_find(work, path) : as_written;
        if (nearby.outcome == LOOKUP_FOUND)
            return nearby;
    }
    return as_written;
}

static int32_t add_image(draft *work, const struct aiScene *scene, const char *name) {
    const struct aiTexture *embedded = find_embedded(scene, name);
    if (!embedded) {
        const found_file found = find_texture(work, name);
        return folder_add_image(work, name, &found);
    }
    for (size_t i = 0; i < work->images.count; i++)
        if (strcmp(work->images.items[i].name, name) == 0)
            return (int32_t)i;
    uint8_t *bytes = draft_scratch(work, embedded->mWidth, 1);
    if (!bytes)
        return NONE;
    memcpy(bytes, embedded->pcData, embedded->mWidth);
    return draft_add_image(
        work,
        (draft_image){.name = draft_adopt(work, strdup(name)), .bytes = bytes, .size = embedded->mWidth});
}

static brume_wrap convert_wrap(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Wrap     ? BRUME_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? BRUME_WRAP_MIRROR
                                             : BRUME_WRAP_CLAMP;
}

static void read_maps(draft *work, const struct aiScene *scene, const struct aiMaterial *source,
                      draft_material *result) {
    static const struct {
        enum aiTextureType type;
        map_slot slot;
    } maps[] = {{aiTextureType_BASE_COLOR, MAP_COLOR},
                {aiTextureType_DIFFUSE, MAP_COLOR},
                {aiTextureType_NORMALS, MAP_NORMAL},
                {aiTextureType_NORMAL_CAMERA, MAP_NORMAL},
                {aiTextureType_AMBIENT_OCCLUSION, MAP_OCCLUSION},
                {aiTextureType_EMISSION_COLOR, MAP_EMISSIVE},
                {aiTextureType_EMISSIVE, MAP_EMISSIVE}};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        const map_slot slot = maps[i].slot;
        struct aiString name;
        unsigned uv_set = 0;
        enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
        if (result->textures[slot] != NONE || !draft_wants_map(work, slot) ||
            aiGetMaterialTexture(source, maps[i].type, 0, &name, NULL, &uv_set, NULL, NULL, modes, NULL) !=
                aiReturn_SUCCESS)
            continue;
        draft_texture texture = {.image = add_image(work, scene, name.data),
                                 .options = brume_texture_defaults()};
        texture.options.wrap_u = convert_wrap(modes[0]);
        texture.options.wrap_v = convert_wrap(modes[1]);
        texture.options.is_data = map_is_data(slot);
        result->textures[slot] = draft_add_texture(work, texture);
        /* V runs upward in these formats. */
        brume_map *map = material_map(&result->material, slot);
        map->transform[1][1] = -1;
        map->transform[1][2] = 1;
        map->uv_set = uv_set == 1;
    }
}

static float read_factor(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                         float fallback, float highest) {
    float value = fallback;
    aiGetMaterialFloatArray(source, key, type, index, &value, NULL);
    return CLAMP(value, 0.0f, highest);
}

static void read_color(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                       float color[3]) {
    struct aiColor4D value;
    if (aiGetMaterialColor(source, key, type, index, &value) != aiReturn_SUCCESS)
        return;
    color[0] = CLAMP(value.r, 0.0f, 1.0f);
    color[1] = CLAMP(value.g, 0.0f, 1.0f);
    color[2] = CLAMP(value.b, 0.0f, 1.0f);
}

int32_t import_material(draft *work, const struct aiScene *scene, const struct aiMaterial *source,
                        bool vertex_colors) {
    draft_material result = draft_plain_material();
    brume_material *material = &result.material;
    material->double_sided = true; /* the formats do not say, and their windings are often mixed */
    read_maps(work, scene, source, &result);
    /* Here a texture or vertex colours replace the diffuse colour, where in glTF they would multiply it. */
    if (result.textures[MAP_COLOR] == NONE && !vertex_colors) {
        material->color[0] = material->color[1] = material->color[2] = 0.6f;
        if (!path_has_extension(work->path, ".stl .ply"))
            read_color(source, AI_MATKEY_COLOR_DIFFUSE, material->color);
    }
    if (result.textures[MAP_EMISSIVE] != NONE)
        material->emissive[0] = material->emissive[1] = material->emissive[2] = 1;
    else if (aiGetMaterialTextureCount(source, aiTextureType_EMISSIVE) == 0 &&
             aiGetMaterialTextureCount(source, aiTextureType_EMISSION_COLOR) == 0)
        read_color(source, AI_MATKEY_COLOR_EMISSIVE, material->emissive);
    /* Blinn-Phong's exponent n matches a microfacet alpha of sqrt(2 / (n + 2)), which is roughness squared.
     */
    const float shininess = read_factor(source, AI_MATKEY_SHININESS, 0, 1e4f);
    material->roughness = shininess > 0 ? sqrtf(sqrtf(2 / (shininess + 2))) : 0.6f;
    material->metallic = read_factor(source, AI_MATKEY_METALLIC_FACTOR, 0, 1);
    /* Exporters disagree on which way opacity runs, and nobody means a model to be invisible. */
    const float opacity = read_factor(source, AI_MATKEY_OPACITY, 1, 1);
    material->color[3] = opacity > 0 ? opacity : 1;
    if (material->color[3] < 1)
        material->alpha_mode = BRUME_ALPHA_BLEND;
    else if (aiGetMaterialTextureCount(source, aiTextureType_OPACITY) > 0)
        material->alpha_mode =
            BRUME_ALPHA_MASK; /* by the colour texture's alpha, which is what such a map names */
    return draft_spend(work, 1, sizeof result) ? DRAFT_PUSH(work, &work->materials, result) : NONE;
}
