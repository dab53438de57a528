#include "io/model/phong.h"

#include "core/numeric.h"

#include <string.h>

#define LARGEST_NUMBER 1e6f

phong_material phong_defaults(void) {
    phong_material plain = {.name = "",
                            .diffuse = {0.6f, 0.6f, 0.6f},
                            .opacity = 1,
                            .specular = {0.5f, 0.5f, 0.5f},
                            .roughness = -1,
                            .ior = 1.5f};
    for (phong_slot slot = 0; slot < PHONG_SLOT_COUNT; slot++)
        plain.maps[slot] = (phong_map){.layer = recipe_of(RECIPE_COLOR, NONE).layers[0],
                                       .mapping = brume_material_defaults().color_map,
                                       .strength = 1};
    plain.maps[PHONG_OPACITY].layer.channel = CHANNEL_COVERAGE;
    return plain;
}

static float unit(float value) {
    return CLAMP(value, 0.0f, 1.0f);
}

static float bounded(float value) {
    return isnan(value) ? 0 : CLAMP(value, -LARGEST_NUMBER, LARGEST_NUMBER);
}

static bool has_image(const phong_map *map) {
    return map && map->layer.image != NONE;
}

/* A mesh's UVs have V running down, so the transform goes between two flips. */
static brume_map flip_mapping(brume_map map) {
    float(*rows)[3] = map.transform;
    rows[0][2] += rows[0][1];
    rows[1][2] = 1 - rows[1][1] - rows[1][2];
    rows[0][1] = -rows[0][1];
    rows[1][0] = -rows[1][0];
    for (int i = 0; i < 6; i++)
        rows[i / 3][i % 3] = bounded(rows[i / 3][i % 3]);
    return map;
}

/* `second` is optional. False if the slot gets no texture. */
static bool add_map(draft *work, draft_material *result, map_slot slot, recipe_kind kind,
                    const phong_map *first, const phong_map *second) {
    if ((!has_image(first) && !has_image(second)) || !draft_wants_map(work, slot) ||
        (slot >= MAP_SPECULAR && !material_extend(work, result)))
        return false;
    draft_texture texture = {
        .recipe = recipe_of(kind, NONE), .options = brume_texture_defaults(), .surveyed = slot == MAP_COLOR};
    brume_map mappings[2] = {0};
    for (int i = 1; i >= 0; i--) {
        const phong_map *map = i ? second : first;
        if (!has_image(map))
            continue;
        texture.recipe.layers[i] = map->layer;
        texture.recipe.layers[i].bias = bounded(map->layer.bias);
        texture.recipe.layers[i].gain = bounded(map->layer.gain);
        texture.options.wrap_u = map->wrap[0];
        texture.options.wrap_v = map->wrap[1];
        mappings[i] = flip_mapping(map->mapping);
    }
    texture.options.is_data = map_is_data(slot);
    *material_map(result, slot) = material_join_maps(work, result->name, mappings, &texture.recipe);
    return (result->textures[slot] = draft_add_texture(work, texture)) != NONE;
}

static void convert_color(draft *work, const phong_material *source, draft_material *result) {
    const phong_map *diffuse = &source->maps[PHONG_DIFFUSE], *mask = &source->maps[PHONG_OPACITY];
    brume_material *material = &result->material;
    /* Exporters name the colour texture as the mask too, whether or not it has alpha. */
    const bool own_alpha = mask->layer.image == diffuse->layer.image && mask->layer.gain == 1 &&
                           (mask->layer.channel == CHANNEL_COVERAGE || mask->layer.channel == CHANNEL_ALPHA);
    const bool masked = has_image(mask) && !own_alpha;
    add_map(work, result, MAP_COLOR, masked ? RECIPE_MASKED : RECIPE_COLOR, diffuse, masked ? mask : NULL);
    result->cuts_out = mask->named;
    for (int channel = 0; channel < 3; channel++) {
        result->bare.color[channel] = unit(source->diffuse[channel]);
        material->color[channel] = has_image(diffuse) ? 1 : result->bare.color[channel];
    }
    /* Exporters disagree on which way opacity runs, and nobody means a model to be invisible. */
    material->color[3] = source->opacity > 0 ? unit(source->opacity) : 1;
    if (material->color[3] < 1)
        material->alpha_mode = BRUME_ALPHA_BLEND;
    const phong_map *glow = &source->maps[PHONG_EMISSIVE];
    const bool glow_map = add_map(work, result, MAP_EMISSIVE, RECIPE_COLOR, glow, NULL);
    for (int channel = 0; channel < 3; channel++)
        material->emissive[channel] = glow->named ? glow_map : MAX(bounded(source->emissive[channel]), 0.0f);
}

static void convert_finish(draft *work, const phong_material *source, draft_material *result) {
    brume_material *material = &result->material;
    const float shininess = bounded(source->shininess);
    material->metallic = result->bare.metallic = unit(source->metallic);
    material->roughness = result->bare.roughness = source->roughness >= 0 ? unit(source->roughness)
                                                   : shininess > 0        ? roughness_of_shininess(shininess)
                                                                          : 0.6f;
    phong_map rough = source->maps[PHONG_ROUGHNESS];
    const bool exponents = !has_image(&rough);
    if (exponents) {
        const float highest = shininess > 1 ? shininess : 100;
        rough = source->maps[PHONG_SHININESS];
        rough.layer.bias *= highest;
        rough.layer.gain *= highest;
    }
    const phong_map *metal = &source->maps[PHONG_METALLIC];
    const recipe_kind kind = exponents && has_image(&rough) ? RECIPE_METAL_SHININESS : RECIPE_METAL_ROUGH;
    if (add_map(work, result, MAP_METAL_ROUGH, kind, &rough, metal)) {
        material->roughness = has_image(&rough) ? 1 : material->roughness;
        material->metallic = has_image(metal) ? 1 : material->metallic;
    }
    const phong_map *normal = &source->maps[PHONG_NORMAL], *bump = &source->maps[PHONG_BUMP];
    if (add_map(work, result, MAP_NORMAL, RECIPE_COLOR, normal, NULL)) {
        material->normal_scale = bounded(normal->strength);
        if (has_image(bump) && bump->layer.image != normal->layer.image)
            draft_warn(work, "the bump map \"%s\" is left out, for the normal map beside it",
                       work->images.items[bump->layer.image].name);
    } else if (add_map(work, result, MAP_NORMAL, RECIPE_BUMP, bump, NULL)) {
        material->normal_scale = bounded(bump->strength);
    }
    add_map(work, result, MAP_OCCLUSION, RECIPE_NUMBER, &source->maps[PHONG_OCCLUSION], NULL);
}

/* A factor of 1 if the map is there. */
static float map_or_factor(draft *work, draft_material *result, map_slot slot, const phong_map *map,
                           float factor) {
    return add_map(work, result, slot, map_is_data(slot) ? RECIPE_NUMBER : RECIPE_COLOR, map, NULL)
               ? 1
               : unit(factor);
}

static void convert_extensions(draft *work, const phong_material *source, draft_material *result) {
    const phong_map *maps = source->maps;
    const float sheen = map_or_factor(work, result, MAP_SHEEN_COLOR, &maps[PHONG_SHEEN], source->sheen),
                clearcoat =
                    map_or_factor(work, result, MAP_CLEARCOAT, &maps[PHONG_CLEARCOAT], source->clearcoat);
    const bool specular_map =
        add_map(work, result, MAP_SPECULAR_COLOR, RECIPE_COLOR, &maps[PHONG_SPECULAR], NULL);
    float specular[3];
    bool usual = sheen == 0 && clearcoat == 0 && unit(source->transmission) == 0;
    for (int channel = 0; channel < 3; channel++) {
        specular[channel] = specular_map ? 2 : 2 * unit(source->specular[channel]);
        usual = usual && specular[channel] == 1;
    }
    brume_material_extensions *more = usual ? NULL : material_extend(work, result);
    if (!more)
        return;
    more->specular = unit(MAX(MAX(specular[0], specular[1]), specular[2]));
    for (int channel = 0; channel < 3; channel++) {
        more->specular_color[channel] = more->specular > 0 ? specular[channel] / more->specular : 1;
        more->sheen_color[channel] = sheen;
    }
    more->sheen_roughness = 0.5f;
    more->clearcoat = clearcoat;
    more->clearcoat_roughness = map_or_factor(work, result, MAP_CLEARCOAT_ROUGHNESS,
                                              &maps[PHONG_CLEARCOAT_ROUGHNESS], source->clearcoat_roughness);
    more->transmission = unit(source->transmission);
    if (more->transmission > 0 && source->ior >= 1)
        more->ior = bounded(source->ior);
}

draft_material phong_convert(draft *work, const phong_material *source) {
    draft_material result = material_plain();
    result.name = source->name;
    convert_color(work, source, &result);
    convert_finish(work, source, &result);
    convert_extensions(work, source, &result);
    return result;
}
