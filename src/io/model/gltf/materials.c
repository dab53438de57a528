/* Materials, textures and samplers. */
#include "io/model/gltf/fields.h"

#include "core/numeric.h"
#include "io/model/choice.h"

#define DIELECTRIC_SPECULAR 0.04f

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

static draft_texture read_texture(gltf *file, const json_t *info, map_slot slot) {
    const json_t *texture =
        field_require(file, info, "index") ? field_target(file, info, "index", "textures", NULL) : NULL;
    const json_t *webp = gltf_reads_webp() ? field_extension(file, texture, "EXT_texture_webp") : NULL;
    const json_t *sampler = field_target(file, texture, "sampler", "samplers", NULL);
    if (texture && !webp && !json_object_get(texture, "source") && !gltf_recall(file, "no source").known) {
        draft_warn(file->work, "textures with no image in a supported format are left out");
        gltf_remember(file, "no source", NONE);
    }
    draft_texture result = {.image = gltf_image(file, webp ? webp : texture, "source"),
                            .options = brume_texture_defaults()};
    result.options.wrap_u = read_wrap(file, sampler, "wrapS");
    result.options.wrap_v = read_wrap(file, sampler, "wrapT");
    result.options.mag_filter = read_filter(file, sampler, "magFilter", NULL);
    result.options.min_filter = read_filter(file, sampler, "minFilter", &result.options.mip_filter);
    result.options.is_data = map_is_data(slot);
    return result;
}

/* Leaves the file's own number in uv_set, for choose_uv_sets. */
static void read_mapping(gltf *file, const json_t *info, brume_map *map) {
    const json_t *transform = field_extension(file, info, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    field_numbers(file, transform, "offset", offset, 2);
    field_numbers(file, transform, "scale", scale, 2);
    const double angle = field_number(file, transform, "rotation", 0) * (180 / PI);
    const double cosine = cos_degrees(angle), sine = sin_degrees(angle);
    dvec3_store_floats(map->transform[0], (dvec3){cosine * scale[0], sine * scale[1], offset[0]});
    dvec3_store_floats(map->transform[1], (dvec3){-sine * scale[0], cosine * scale[1], offset[1]});
    const size_t set = field_size(file, transform, "texCoord", field_size(file, info, "texCoord", 0));
    map->uv_set = (int32_t)MIN(set, INT32_MAX);
}

/* Gives the texture's info. `gloss` is the factor of a glossiness texture, or NULL for any other. */
static const json_t *read_map(gltf *file, const json_t *owner, const char *key, map_slot slot,
                              const float *gloss, draft_material *result) {
    const json_t *info = field_object(file, owner, key);
    if (!info || !draft_wants_map(file->work, slot) || (result->material.unlit && slot != MAP_COLOR))
        return info;
    draft_texture texture = read_texture(file, info, slot);
    texture.from_gloss = gloss != NULL;
    texture.gloss = gloss ? *gloss : 0;
    result->textures[slot] = draft_add_texture(file->work, texture);
    read_mapping(file, info, material_map(&result->material, slot));
    return info;
}

static void read_metal_roughness(gltf *file, const json_t *pbr, draft_material *result) {
    field_color(file, pbr, "baseColorFactor", result->material.color, 4, 1);
    result->material.metallic = field_factor(file, pbr, "metallicFactor", 1, 1);
    result->material.roughness = field_factor(file, pbr, "roughnessFactor", 1, 1);
    read_map(file, pbr, "baseColorTexture", MAP_COLOR, NULL, result);
    read_map(file, pbr, "metallicRoughnessTexture", MAP_METAL_ROUGH, NULL, result);
}

/* Finds the metalness m at which one base colour gives both the diffuse colour, base * 0.96 * (1 - m), and
 * the specular one, mix(0.04, base, m). That is a quadratic in m, here for the brightest channel. */
static void convert_specular(const float specular[3], brume_material *material) {
    float *color = material->color;
    const float shine = MAX(MAX(specular[0], specular[1]), specular[2]),
                diffuse = MAX(MAX(color[0], color[1]), color[2]);
    if (shine <= DIELECTRIC_SPECULAR)
        return;
    const float a = DIELECTRIC_SPECULAR, b = diffuse * (1 - shine) / (1 - a) + shine - 2 * a, c = a - shine;
    const float metallic = MIN((sqrtf(b * b - 4 * a * c) - b) / (2 * a), 1.0f);
    for (int channel = 0; channel < 3; channel++) {
        const float base = color[channel] * (1 - shine) / (1 - a) + specular[channel] - a * (1 - metallic);
        color[channel] = CLAMP(base, 0.0f, 1.0f);
    }
    material->metallic = metallic;
}

static void read_specular_glossiness(gltf *file, const json_t *pbr, draft_material *result) {
    float specular[3] = {1, 1, 1};
    field_color(file, pbr, "specularFactor", specular, 3, 1);
    field_color(file, pbr, "diffuseFactor", result->material.color, 4, 1);
    const float gloss = field_factor(file, pbr, "glossinessFactor", 1, 1);
    const bool diffuse_map = read_map(file, pbr, "diffuseTexture", MAP_COLOR, NULL, result);
    const bool specular_map =
        read_map(file, pbr, "specularGlossinessTexture", MAP_METAL_ROUGH, &gloss, result);
    result->material.roughness = result->textures[MAP_METAL_ROUGH] == NONE ? 1 - gloss : 1;
    if (!diffuse_map && !specular_map)
        convert_specular(specular, &result->material);
}

/* Glass is blended: what shows through is the light that its colour lets pass, less enough to keep it seen.
 * The rest is reflected as by a metal, since a diffuse share would look like milk. */
static void read_transmission(gltf *file, const json_t *source, draft_material *result) {
    brume_material *material = &result->material;
    const json_t *glass = field_extension(file, source, "KHR_materials_transmission");
    const bool metal_varies =
        json_object_get(json_object_get(source, "pbrMetallicRoughness"), "metallicRoughnessTexture");
    const float passed =
        field_factor(file, glass, "transmissionFactor", 0, 1) * (metal_varies ? 1 : 1 - material->metallic);
    if (passed == 0)
        return;
    const float clarity = (material->color[0] + material->color[1] + material->color[2]) / 3;
    if (material->alpha_mode == BRUME_ALPHA_OPAQUE)
        material->color[3] = 1;
    material->color[3] *= 1 - passed * (0.35f + 0.45f * clarity);
    material->alpha_mode = BRUME_ALPHA_BLEND;
    material->metallic = MIN(material->metallic + passed, 1.0f);
}

/* A mesh has two UV sets. They are the file's first two, unless a map needs a later one and leaves one free.
 */
static void choose_uv_sets(gltf *file, int32_t index, draft_material *result) {
    bool taken[2] = {false, false};
    for (map_slot slot = 0; slot < MAP_COUNT; slot++) {
        const int32_t set = material_map(&result->material, slot)->uv_set;
        if (result->textures[slot] != NONE && set < 2)
            taken[set] = true;
    }
    for (map_slot slot = 0; slot < MAP_COUNT; slot++) {
        int32_t *set = &material_map(&result->material, slot)->uv_set;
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

static draft_material read_material(gltf *file, const json_t *source, int32_t index) {
    draft_material result = draft_plain_material();
    brume_material *material = &result.material;
    result.name = gltf_name(file, source);
    material->unlit = field_extension(file, source, "KHR_materials_unlit");
    material->double_sided = field_flag(file, source, "doubleSided");
    material->alpha_mode = (brume_alpha_mode)field_choice(
        file, source, "alphaMode", (const char *const[]){"OPAQUE", "MASK", "BLEND", NULL});
    material->alpha_cutoff = field_factor(file, source, "alphaCutoff", 0.5f, LARGEST_FACTOR);
    /* A file that has both workflows was converted by its author, and better than we could. */
    const json_t *pbr = field_object(file, source, "pbrMetallicRoughness");
    const json_t *glossy = field_extension(file, source, "KHR_materials_pbrSpecularGlossiness");
    if (glossy && !json_object_get(pbr, "baseColorTexture"))
        read_specular_glossiness(file, glossy, &result);
    else
        read_metal_roughness(file, pbr, &result);
    const float normal_scale = (float)field_number(
        file, read_map(file, source, "normalTexture", MAP_NORMAL, NULL, &result), "scale", 1);
    material->normal_scale = CLAMP(normal_scale, -LARGEST_FACTOR, LARGEST_FACTOR);
    material->occlusion_strength = field_factor(
        file, read_map(file, source, "occlusionTexture", MAP_OCCLUSION, NULL, &result), "strength", 1, 1);
    const bool emissive_map = read_map(file, source, "emissiveTexture", MAP_EMISSIVE, NULL, &result);
    field_color(file, source, "emissiveFactor", material->emissive, 3, LARGEST_FACTOR);
    const float strength =
        field_factor(file, field_extension(file, source, "KHR_materials_emissive_strength"),
                     "emissiveStrength", 1, LARGEST_FACTOR);
    /* Without the map that picks out the lamps, the whole surface would glow. */
    const float glow = emissive_map && result.textures[MAP_EMISSIVE] == NONE ? 0 : strength;
    for (int channel = 0; channel < 3; channel++)
        material->emissive[channel] = MIN(material->emissive[channel] * glow, LARGEST_FACTOR);
    read_transmission(file, source, &result);
    choose_uv_sets(file, index, &result);
    return result;
}

static const json_t *list_variants(gltf *file) {
    return field_array(file, field_extension(file, file->root, "KHR_materials_variants"), "variants");
}

void gltf_choose_variant(gltf *file) {
    draft *work = file->work;
    brume_model *result = work->result;
    const json_t *variants = list_variants(file);
    result->variant_count = json_array_size(variants);
    result->variant_names = (const char **)draft_keep(work, result->variant_count, sizeof(char *));
    FOR_EACH_OBJECT(file, variants, i, variant) {
        result->variant_names[i] = gltf_name(file, variant);
    }
    file->variant = NONE;
    if (work->options->variant && draft_ok(work))
        choice_find(work->options->variant, result->variant_names, result->variant_count, "variant",
                    &file->variant, &work->failure);
}

/* The object that names a primitive's material: its mapping for the chosen variant, or else itself. */
static const json_t *material_owner(gltf *file, const json_t *primitive) {
    if (file->variant == NONE)
        return primitive;
    const json_t *mappings =
        field_array(file, field_extension(file, primitive, "KHR_materials_variants"), "mappings");
    FOR_EACH_OBJECT(file, mappings, index, mapping) {
        const json_t *variants = field_array(file, mapping, "variants");
        for (size_t i = 0; i < json_array_size(variants); i++)
            if (item_index(file, variants, i, list_variants(file)) == file->variant)
                return mapping;
    }
    return primitive;
}

int32_t gltf_material(gltf *file, const json_t *primitive) {
    int32_t index = NONE;
    const json_t *source =
        field_target(file, material_owner(file, primitive), "material", "materials", &index);
    gltf_link *link = &file->materials[index + 1];
    if (!link->known && draft_spend(file->work, 1, sizeof(draft_material))) {
        const draft_material material = read_material(file, source, index);
        *link = (gltf_link){DRAFT_PUSH(file->work, &file->work->materials, material), true};
    }
    return draft_ok(file->work) ? link->index : NONE;
}
