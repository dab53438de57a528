/* Assimp's materials. */
#include "io/model/assimp/import.h"

#include "core/numeric.h"
#include "io/model/phong.h"
#include "io/model/search.h"

#include <assimp/material.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct material_reader {
    draft *work;
    const struct aiScene *scene;
    const struct aiMaterial *source;
    phong_material result;
} material_reader;

static const char *base_name(const char *path) {
    for (const char *at = path; *at; at++)
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    return path;
}

/* "*2" is the third embedded image. FBX also embeds them under their files' names. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    const struct aiTexture *found = NULL;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const char *own = scene->mTextures[i]->mFilename.data;
        if (name[0] == '*'
                ? strtoul(name + 1, NULL, 10) == i
                : strcmp(own, name) == 0 || (!found && strcmp(base_name(own), base_name(name)) == 0))
            found = scene->mTextures[i];
    }
    return found && found->mHeight == 0 && found->mWidth > 0 ? found : NULL;
}

static int32_t add_image(const material_reader *reader, const char *name) {
    draft *work = reader->work;
    const struct aiTexture *embedded = find_embedded(reader->scene, name);
    if (!embedded)
        return search_image(work, "", name);
    char key[48];
    snprintf(key, sizeof key, "embedded %p", (const void *)embedded);
    const draft_link earlier = draft_recall(work, key);
    if (earlier.known)
        return earlier.index;
    uint8_t *bytes = draft_scratch(work, embedded->mWidth, 1);
    if (!bytes)
        return NONE;
    memcpy(bytes, embedded->pcData, embedded->mWidth);
    return draft_remember(work, key,
                          search_embedded_image(work,
                                                embedded->mFilename.length ? embedded->mFilename.data : name,
                                                bytes, embedded->mWidth));
}

static brume_wrap convert_wrap(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Wrap     ? BRUME_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? BRUME_WRAP_MIRROR
                                             : BRUME_WRAP_CLAMP;
}

static void read_transform(const material_reader *reader, enum aiTextureType type, brume_map *map) {
    float values[5] = {0, 0, 1, 1, 0}; /* an aiUVTransform: translation, scaling and rotation */
    aiGetMaterialFloatArray(reader->source, AI_MATKEY_UVTRANSFORM(type, 0), values, &(unsigned){5});
    const double angle = isfinite(values[4]) ? values[4] : 0;
    const float cosine = (float)cos_degrees(angle), sine = (float)sin_degrees(angle);
    const float rows[2][3] = {{cosine * values[2], -sine * values[3], values[0]},
                              {sine * values[2], cosine * values[3], values[1]}};
    memcpy(map->transform, rows, sizeof rows);
}

static void read_map(material_reader *reader, enum aiTextureType type, phong_slot slot) {
    phong_map *map = &reader->result.maps[slot];
    struct aiString name;
    unsigned uv_set = 0;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (map->named ||
        aiGetMaterialTexture(reader->source, type, 0, &name, NULL, &uv_set, NULL, NULL, modes, NULL) !=
            aiReturn_SUCCESS ||
        !name.data[0])
        return;
    map->named = true;
    map->layer.image = add_image(reader, name.data);
    map->wrap[0] = convert_wrap(modes[0]);
    map->wrap[1] = convert_wrap(modes[1]);
    map->mapping.uv_set = uv_set == 1;
    read_transform(reader, type, &map->mapping);
    if (uv_set > 1 && uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS)
        draft_warn(reader->work,
                   "the texture \"%s\" takes the first UV set, as sets past the second are left out",
                   name.data);
    if (aiGetMaterialTextureCount(reader->source, type) > 1)
        draft_warn(reader->work, "the layers over the texture \"%s\" are left out", name.data);
}

static void read_maps(material_reader *reader, bool from_blender) {
    static const struct {
        enum aiTextureType type;
        phong_slot slot;
    } maps[] = {
        {aiTextureType_BASE_COLOR, PHONG_DIFFUSE},  {aiTextureType_DIFFUSE, PHONG_DIFFUSE},
        {aiTextureType_OPACITY, PHONG_OPACITY},     {aiTextureType_SPECULAR, PHONG_SPECULAR},
        {aiTextureType_SHININESS, PHONG_SHININESS}, {aiTextureType_DIFFUSE_ROUGHNESS, PHONG_ROUGHNESS},
        {aiTextureType_METALNESS, PHONG_METALLIC},  {aiTextureType_NORMAL_CAMERA, PHONG_NORMAL},
        {aiTextureType_NORMALS, PHONG_BUMP}, /* COLLADA has one slot for both kinds */
        {aiTextureType_HEIGHT, PHONG_BUMP},         {aiTextureType_AMBIENT_OCCLUSION, PHONG_OCCLUSION},
        {aiTextureType_LIGHTMAP, PHONG_OCCLUSION},  {aiTextureType_EMISSION_COLOR, PHONG_EMISSIVE},
        {aiTextureType_EMISSIVE, PHONG_EMISSIVE}};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        read_map(reader, maps[i].type,
                 from_blender && maps[i].slot == PHONG_SHININESS ? PHONG_ROUGHNESS : maps[i].slot);
    phong_map *occlusion = &reader->result.maps[PHONG_OCCLUSION];
    if (occlusion->layer.image == reader->result.maps[PHONG_DIFFUSE].layer.image)
        occlusion->layer.image = NONE; /* COLLADA's ambient slot, which often repeats the diffuse one */
    if (aiGetMaterialTextureCount(reader->source, aiTextureType_DISPLACEMENT) > 0)
        draft_warn(reader->work, "the displacement map of the material \"%s\" is left out",
                   reader->result.name);
    if (aiGetMaterialTextureCount(reader->source, aiTextureType_REFLECTION) > 0)
        draft_warn(reader->work, "the reflection map of the material \"%s\" is left out",
                   reader->result.name);
}

/* Leaves `values` alone if the property is absent. */
static void read_floats(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                        float *values, unsigned count) {
    aiGetMaterialFloatArray(source, key, type, index, values, &count);
}

draft_material import_material(draft *work, const struct aiScene *scene, const struct aiMaterial *source,
                               bool from_blender) {
    material_reader reader = {work, scene, source, phong_defaults()};
    phong_material *result = &reader.result;
    struct aiString name;
    if (aiGetMaterialString(source, AI_MATKEY_NAME, &name) == aiReturn_SUCCESS)
        result->name = draft_keep_name(work, name.data, strlen(name.data));
    read_floats(source, AI_MATKEY_COLOR_DIFFUSE, result->diffuse, 3);
    read_floats(source, AI_MATKEY_COLOR_EMISSIVE, result->emissive, 3);
    read_floats(source, AI_MATKEY_SHININESS, &result->shininess, 1);
    read_floats(source, AI_MATKEY_METALLIC_FACTOR, &result->metallic, 1);
    read_floats(source, AI_MATKEY_OPACITY, &result->opacity, 1);
    if (from_blender) {
        result->roughness = 1 - sqrtf(CLAMP(result->shininess, 0.0f, 100.0f)) / 10;
        read_floats(source, AI_MATKEY_REFLECTIVITY, &result->metallic, 1);
    }
    read_maps(&reader, from_blender);
    draft_material converted = phong_convert(work, result);
    int shading = 0;
    aiGetMaterialIntegerArray(source, AI_MATKEY_SHADING_MODEL, &shading, NULL);
    converted.material.unlit = shading == aiShadingMode_NoShading && converted.textures[MAP_COLOR] != NONE;
    return converted;
}
