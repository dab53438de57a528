/* Textures and samplers, as materials use them. */
#include "io/model/gltf/fields.h"

#include "core/numeric.h"

static brume_wrap read_wrap(gltf *file, const json_t *sampler, const char *key) {
    const size_t code = field_size(file, sampler, key, 10497);
    if (code != 10497 && code != 33071 && code != 33648)
        field_fail(file, sampler, key, "%zu is not a wrapping mode that glTF defines", code);
    return code == 33071 ? BRUME_WRAP_CLAMP : code == 33648 ? BRUME_WRAP_MIRROR : BRUME_WRAP_REPEAT;
}

/* In OpenGL's codes the lowest bit means linear within a level, and the next linear between levels. */
static brume_filter read_filter(gltf *file, const json_t *sampler, const char *key,
                                brume_filter *between_levels) {
    const size_t code = field_size(file, sampler, key, 9987);
    const bool mipmapped = code >= 9984 && code <= 9987;
    if (!mipmapped && code != 9728 && code != 9729)
        field_fail(file, sampler, key, "%zu is not a filter that glTF defines", code);
    if (between_levels)
        *between_levels = !mipmapped ? BRUME_FILTER_NONE
                          : code & 2 ? BRUME_FILTER_LINEAR
                                     : BRUME_FILTER_NEAREST;
    return code & 1 ? BRUME_FILTER_LINEAR : BRUME_FILTER_NEAREST;
}

static const char *missing_decoder(const json_t *extensions) {
    if (json_object_get(extensions, "KHR_texture_basisu"))
        return "it is only in Basis Universal (KHR_texture_basisu), which is not supported";
    if (json_object_get(extensions, "EXT_texture_webp"))
        return "it needs libwebp, and this build lacks it (the meson feature \"webp\")";
    if (json_object_get(extensions, "EXT_texture_avif"))
        return "it is only in AVIF (EXT_texture_avif), which is not supported";
    return "it has no image in a supported format";
}

static int32_t read_image(gltf *file, const json_t *texture, int32_t index) {
    const bool reads_webp = brume_image_file_format_of("a.webp")->available;
    const json_t *webp = reads_webp ? field_extension(file, texture, "EXT_texture_webp") : NULL;
    if (texture && !webp && !json_object_get(texture, "source"))
        draft_warn(file->work, "textures[%d] is left out: %s", index,
                   missing_decoder(json_object_get(texture, "extensions")));
    return gltf_image(file, webp ? webp : texture, "source");
}

draft_texture gltf_texture(gltf *file, const json_t *info) {
    int32_t index = NONE;
    const json_t *texture = info && field_require(file, info, "index")
                                ? field_target(file, info, "index", "textures", &index)
                                : NULL;
    const json_t *sampler = field_target(file, texture, "sampler", "samplers", NULL);
    draft_texture result = {.recipe = recipe_of(RECIPE_COLOR, read_image(file, texture, index)),
                            .options = brume_texture_defaults()};
    result.options.wrap_u = read_wrap(file, sampler, "wrapS");
    result.options.wrap_v = read_wrap(file, sampler, "wrapT");
    result.options.mag_filter = read_filter(file, sampler, "magFilter", NULL);
    result.options.min_filter = read_filter(file, sampler, "minFilter", &result.options.mip_filter);
    return result;
}

brume_map gltf_mapping(gltf *file, const json_t *info) {
    const json_t *transform = field_extension(file, info, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    field_numbers(file, transform, "offset", offset, 2);
    field_numbers(file, transform, "scale", scale, 2);
    const double angle = field_number(file, transform, "rotation", 0) * (180 / PI);
    const double cosine = cos_degrees(angle), sine = sin_degrees(angle);
    const size_t set = field_size(file, transform, "texCoord", field_size(file, info, "texCoord", 0));
    brume_map map = {.uv_set = (int32_t)MIN(set, INT32_MAX)};
    dvec3_store_floats(map.transform[0], (dvec3){cosine * scale[0], sine * scale[1], offset[0]});
    dvec3_store_floats(map.transform[1], (dvec3){-sine * scale[0], cosine * scale[1], offset[1]});
    return map;
}

const json_t *gltf_read_map(gltf *file, const json_t *owner, const char *key, map_slot slot,
                            draft_material *result) {
    const json_t *info = field_object(file, owner, key);
    if (!info || !draft_wants_map(file->work, slot) || (result->material.unlit && slot != MAP_COLOR))
        return info;
    draft_texture texture = gltf_texture(file, info);
    texture.options.is_data = map_is_data(slot);
    result->textures[slot] = draft_add_texture(file->work, texture);
    *material_map(result, slot) = gltf_mapping(file, info);
    return info;
}

/* They are the file's first two, unless a map needs a later one and leaves one free. */
void gltf_choose_uv_sets(gltf *file, int32_t index, draft_material *result) {
    const map_slot slots = result->extensions ? MAP_COUNT : MAP_SPECULAR;
    bool taken[2] = {false, false};
    for (map_slot slot = 0; slot < slots; slot++) {
        const int32_t set = material_map(result, slot)->uv_set;
        if (result->textures[slot] != NONE && set < 2)
            taken[set] = true;
    }
    for (map_slot slot = 0; slot < slots; slot++) {
        int32_t *set = &material_map(result, slot)->uv_set;
        if (*set < 2)
            continue;
        const int32_t place = result->uv_sets[0] != *set && taken[0];
        if (result->uv_sets[place] != *set && taken[place]) {
            draft_warn(file->work, "materials[%d] uses more than two UV sets, so one map is left out", index);
            result->textures[slot] = NONE;
        } else {
            result->uv_sets[place] = *set;
            taken[place] = true;
        }
        *set = place;
    }
}
