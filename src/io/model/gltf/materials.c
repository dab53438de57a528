/* Materials, and the variants that choose among them. */
#include "io/model/gltf/fields.h"

#include "core/numeric.h"
#include "io/model/choice.h"

#include <string.h>

static void read_metal_roughness(gltf *file, const json_t *pbr, draft_material *result) {
    field_color(file, pbr, "baseColorFactor", result->material.color, 4, 1);
    result->material.metallic = field_factor(file, pbr, "metallicFactor", 1, 1);
    result->material.roughness = field_factor(file, pbr, "roughnessFactor", 1, 1);
    gltf_read_map(file, pbr, "baseColorTexture", MAP_COLOR, result);
    gltf_read_map(file, pbr, "metallicRoughnessTexture", MAP_METAL_ROUGH, result);
}

/* Both textures go into a base colour and a metal-roughness map, texel by texel. */
static bool convert_glossy_maps(gltf *file, const json_t *glossy, const float specular[4],
                                draft_material *result) {
    const json_t *infos[2] = {field_object(file, glossy, "diffuseTexture"),
                              field_object(file, glossy, "specularGlossinessTexture")};
    const draft_texture textures[2] = {gltf_texture(file, infos[0]), gltf_texture(file, infos[1])};
    const brume_map mappings[2] = {gltf_mapping(file, infos[0]), gltf_mapping(file, infos[1])};
    const bool has_diffuse = textures[0].recipe.layers[0].image != NONE;
    if (!has_diffuse && textures[1].recipe.layers[0].image == NONE)
        return false;
    brume_material *material = &result->material;
    draft_texture both = textures[!has_diffuse];
    for (int i = 0; i < 2; i++)
        both.recipe.layers[i] = textures[i].recipe.layers[0];
    memcpy(both.recipe.layers[0].factor, material->color, 3 * sizeof(float));
    memcpy(both.recipe.layers[1].factor, specular, 4 * sizeof(float));
    material->color_map = material->metal_rough_map =
        material_join_maps(file->work, result->name, mappings, &both.recipe);
    both.recipe.kind = RECIPE_GLOSSY_COLOR;
    result->textures[MAP_COLOR] = draft_add_texture(file->work, both);
    both.recipe.kind = RECIPE_GLOSSY_METAL_ROUGH;
    both.options.is_data = true;
    if (draft_wants_map(file->work, MAP_METAL_ROUGH))
        result->textures[MAP_METAL_ROUGH] = draft_add_texture(file->work, both);
    material->color[0] = material->color[1] = material->color[2] = material->roughness = 1;
    material->metallic = result->textures[MAP_METAL_ROUGH] != NONE;
    return true;
}

static void read_specular_glossiness(gltf *file, const json_t *glossy, draft_material *result) {
    brume_material *material = &result->material;
    float specular[4] = {1, 1, 1, field_factor(file, glossy, "glossinessFactor", 1, 1)};
    field_color(file, glossy, "specularFactor", specular, 3, 1);
    field_color(file, glossy, "diffuseFactor", material->color, 4, 1);
    material->roughness = 1 - specular[3];

    const bool specular_map = json_object_get(glossy, "specularGlossinessTexture"),
               diffuse_map = json_object_get(glossy, "diffuseTexture");
    /* Beside a diffuse texture, an even grey is how exporters carry over a Phong highlight, and not metal. */
    const bool grey = specular[0] == specular[1] && specular[1] == specular[2];
    if (material->unlit || (diffuse_map && !specular_map && grey))
        gltf_read_map(file, glossy, "diffuseTexture", MAP_COLOR, result);
    else if (!convert_glossy_maps(file, glossy, specular, result) && !specular_map && !diffuse_map)
        material->metallic = metalness_of_specular(material->color, specular);
}

static float read_normal_map(gltf *file, const json_t *owner, const char *key, map_slot slot,
                             draft_material *result) {
    const float scale = (float)field_number(file, gltf_read_map(file, owner, key, slot, result), "scale", 1);
    return CLAMP(scale, -LARGEST_FACTOR, LARGEST_FACTOR);
}

static void read_extensions(gltf *file, const json_t *source, draft_material *result) {
    const json_t *ior = field_extension(file, source, "KHR_materials_ior"),
                 *specular = field_extension(file, source, "KHR_materials_specular"),
                 *glass = field_extension(file, source, "KHR_materials_transmission"),
                 *coat = field_extension(file, source, "KHR_materials_clearcoat"),
                 *sheen = field_extension(file, source, "KHR_materials_sheen");
    const bool any = (ior || specular || glass || coat || sheen) && !result->material.unlit;
    brume_material_extensions *more = any ? material_extend(file->work, result) : NULL;
    if (!more)
        return;
    const float index = field_factor(file, ior, "ior", 1.5f, LARGEST_FACTOR);
    more->ior = index == 0 ? 0 : MAX(index, 1.0f);
    more->specular = field_factor(file, specular, "specularFactor", 1, 1);
    field_color(file, specular, "specularColorFactor", more->specular_color, 3, LARGEST_FACTOR);
    gltf_read_map(file, specular, "specularTexture", MAP_SPECULAR, result);
    gltf_read_map(file, specular, "specularColorTexture", MAP_SPECULAR_COLOR, result);
    more->transmission = field_factor(file, glass, "transmissionFactor", 0, 1);
    gltf_read_map(file, glass, "transmissionTexture", MAP_TRANSMISSION, result);
    more->clearcoat = field_factor(file, coat, "clearcoatFactor", 0, 1);
    more->clearcoat_roughness = field_factor(file, coat, "clearcoatRoughnessFactor", 0, 1);
    gltf_read_map(file, coat, "clearcoatTexture", MAP_CLEARCOAT, result);
    gltf_read_map(file, coat, "clearcoatRoughnessTexture", MAP_CLEARCOAT_ROUGHNESS, result);
    more->clearcoat_normal_scale =
        read_normal_map(file, coat, "clearcoatNormalTexture", MAP_CLEARCOAT_NORMAL, result);
    field_color(file, sheen, "sheenColorFactor", more->sheen_color, 3, 1);
    more->sheen_roughness = field_factor(file, sheen, "sheenRoughnessFactor", 0, 1);
    gltf_read_map(file, sheen, "sheenColorTexture", MAP_SHEEN_COLOR, result);
    gltf_read_map(file, sheen, "sheenRoughnessTexture", MAP_SHEEN_ROUGHNESS, result);
}

static draft_material read_material(gltf *file, const json_t *source, int32_t index) {
    draft_material result = material_plain();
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
    material->normal_scale = read_normal_map(file, source, "normalTexture", MAP_NORMAL, &result);
    material->occlusion_strength = field_factor(
        file, gltf_read_map(file, source, "occlusionTexture", MAP_OCCLUSION, &result), "strength", 1, 1);
    const bool emissive_map = gltf_read_map(file, source, "emissiveTexture", MAP_EMISSIVE, &result);
    field_color(file, source, "emissiveFactor", material->emissive, 3, LARGEST_FACTOR);
    const float strength =
        field_factor(file, field_extension(file, source, "KHR_materials_emissive_strength"),
                     "emissiveStrength", 1, LARGEST_FACTOR);
    /* Without the map that picks out the lamps, the whole surface would glow. */
    const float glow = emissive_map && result.textures[MAP_EMISSIVE] == NONE ? 0 : strength;
    for (int channel = 0; channel < 3; channel++)
        material->emissive[channel] = MIN(material->emissive[channel] * glow, LARGEST_FACTOR);
    read_extensions(file, source, &result);
    gltf_choose_uv_sets(file, index, &result);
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
    draft_link *link = &file->materials[index + 1];
    if (!link->known && draft_ok(file->work)) {
        const draft_material material = read_material(file, source, index);
        *link = (draft_link){draft_add_material(file->work, &material), true};
    }
    return draft_ok(file->work) ? link->index : NONE;
}
