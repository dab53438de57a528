#include "material/material.h"

#include "core/arguments.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "core/sort.h"
#include "material/texture.h"

#include <stdlib.h>
#include <string.h>

#define NO_MAP                                                                                               \
    {                                                                                                        \
        .transform = { {1, 0, 0}, {0, 1, 0} }                                                                \
    }

static const brume_material_extensions NO_EXTENSIONS = {
    .ior = 1.5F,
    .specular = 1,
    .specular_color = {1, 1, 1},
    .clearcoat_normal_scale = 1,
    .specular_map = NO_MAP,
    .specular_color_map = NO_MAP,
    .transmission_map = NO_MAP,
    .clearcoat_map = NO_MAP,
    .clearcoat_roughness_map = NO_MAP,
    .clearcoat_normal_map = NO_MAP,
    .sheen_color_map = NO_MAP,
    .sheen_roughness_map = NO_MAP,
};

brume_material_extensions brume_material_extensions_defaults(void) {
    return NO_EXTENSIONS;
}

brume_material brume_material_defaults(void) {
    brume_material material = {
        .color = {1, 1, 1, 1},
        .roughness = 0.8F,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .lightmap_intensity = 1,
        .alpha_cutoff = 0.5F,
        .color_map = NO_MAP,
        .metal_rough_map = NO_MAP,
        .normal_map = NO_MAP,
        .occlusion_map = NO_MAP,
        .emissive_map = NO_MAP,
        .lightmap = NO_MAP,
        .waves = {.length = 2, .wind = {1, 0, 0}},
    };
    material.lightmap.uv_set = 1;
    return material;
}

static const brume_material_extensions *extensions_of(const brume_material *material) {
    return material->extensions ? material->extensions : &NO_EXTENSIONS;
}

static const brume_map *map_of(const brume_material *material, int kind) {
    const brume_material_extensions *more = extensions_of(material);
    switch (kind) {
    case MAP_COLOR: return &material->color_map;
    case MAP_LIGHT: return &material->lightmap;
    case MAP_METAL_ROUGH: return &material->metal_rough_map;
    case MAP_NORMAL: return &material->normal_map;
    case MAP_OCCLUSION: return &material->occlusion_map;
    case MAP_EMISSIVE: return &material->emissive_map;
    case MAP_SPECULAR: return &more->specular_map;
    case MAP_SPECULAR_COLOR: return &more->specular_color_map;
    case MAP_TRANSMISSION: return &more->transmission_map;
    case MAP_CLEARCOAT: return &more->clearcoat_map;
    case MAP_CLEARCOAT_ROUGHNESS: return &more->clearcoat_roughness_map;
    case MAP_CLEARCOAT_NORMAL: return &more->clearcoat_normal_map;
    case MAP_SHEEN_COLOR: return &more->sheen_color_map;
    default: return &more->sheen_roughness_map;
    }
}

static int map_count(const brume_material *material) {
    return material->extensions ? MAP_KINDS : MAP_SPECULAR;
}

typedef struct factor_range {
    const char *name;
    const float *values;
    size_t count;
    float low, high;
} factor_range;

static brume_status check_ranges(const factor_range *ranges, size_t count, brume_error *error) {
    for (const factor_range *r = ranges; r < ranges + count; r++)
        for (size_t k = 0; k < r->count; k++)
            if (!(r->values[k] >= r->low && r->values[k] <= r->high))
                return FAIL_INVALID(error, "%s is %g, but must be from %g to %g", r->name,
                                    (double)r->values[k], (double)r->low, (double)r->high);
    return BRUME_OK;
}

static brume_status check_extensions(const brume_material_extensions *more, brume_error *error) {
    const factor_range ranges[] = {
        {"ior", &more->ior, more->ior != 0, 1, BRUME_MAX_FACTOR},
        {"specular", &more->specular, 1, 0, 1},
        {"specular_color", more->specular_color, 3, 0, BRUME_MAX_FACTOR},
        {"transmission", &more->transmission, 1, 0, 1},
        {"clearcoat", &more->clearcoat, 1, 0, 1},
        {"clearcoat_roughness", &more->clearcoat_roughness, 1, 0, 1},
        {"clearcoat_normal_scale", &more->clearcoat_normal_scale, 1, -BRUME_MAX_FACTOR, BRUME_MAX_FACTOR},
        {"sheen_color", more->sheen_color, 3, 0, 1},
        {"sheen_roughness", &more->sheen_roughness, 1, 0, 1},
    };
    TRY(CHECK_RESERVED(more, "extensions", error));
    return check_ranges(ranges, COUNT_OF(ranges), error);
}

brume_status material_check(const brume_material *material, brume_error *error) {
    const brume_waves *waves = &material->waves;
    const factor_range ranges[] = {
        {"color", material->color, 4, 0, BRUME_MAX_FACTOR},
        {"emissive", material->emissive, 3, 0, BRUME_MAX_FACTOR},
        {"metallic", &material->metallic, 1, 0, 1},
        {"roughness", &material->roughness, 1, 0, 1},
        {"normal_scale", &material->normal_scale, 1, -BRUME_MAX_FACTOR, BRUME_MAX_FACTOR},
        {"occlusion_strength", &material->occlusion_strength, 1, 0, 1},
        {"lightmap_intensity", &material->lightmap_intensity, 1, 0, BRUME_MAX_FACTOR},
        {"alpha_cutoff", &material->alpha_cutoff, 1, 0, BRUME_MAX_FACTOR},
        {"translucency", &material->translucency, 1, 0, 1},
        {"waves.height", &waves->height, 1, 0, BRUME_MAX_FACTOR},
        {"waves.length", &waves->length, waves->height > 0, 1e-6F, BRUME_MAX_FACTOR},
        {"waves.wind", waves->wind, 3, -BRUME_MAX_FACTOR, BRUME_MAX_FACTOR},
    };
    TRY(CHECK_RESERVED(material, "material", error));
    TRY(check_ranges(ranges, COUNT_OF(ranges), error));
    if ((unsigned)material->alpha_mode > BRUME_ALPHA_BLEND)
        return FAIL_INVALID(error, "alpha_mode %d is not an alpha mode", (int)material->alpha_mode);
    for (int kind = 0; kind < map_count(material); kind++) {
        const brume_map *map = map_of(material, kind);
        TRY(CHECK_RESERVED(map, "a map", error));
        if ((unsigned)map->uv_set > 1 || !floats_are_finite(map->transform[0], 3) ||
            !floats_are_finite(map->transform[1], 3))
            return FAIL_INVALID(error, "a map needs a uv_set of 0 or 1, and a finite transform");
    }
    return material->extensions ? check_extensions(material->extensions, error) : BRUME_OK;
}

static float greatest(const float color[3]) {
    return MAX(color[0], MAX(color[1], color[2]));
}

/* What the material stops of the light, on the whole, by being glass or not. It is 1 only where it is not. */
static float glass_opacity(const brume_material *material) {
    const brume_material_extensions *more = extensions_of(material);
    const brume_texture *map = more->transmission_map.texture;
    if (more->transmission == 0 || material->unlit)
        return 1;
    const float passed = more->transmission * (map ? texture_mean_red(map) : 1) *
                         (material->metal_rough_map.texture ? 1 : 1 - material->metallic);
    const float clarity = (material->color[0] + material->color[1] + material->color[2]) / 3;
    return passed > 0 ? CLAMP(1 - 0.9F * passed * clarity, 0.1F, 0.98F) : 1;
}

static bool is_glass(const brume_material *material) {
    return glass_opacity(material) < 1;
}

float material_opacity(const brume_material *material) {
    const bool ignores_alpha = material->alpha_mode == BRUME_ALPHA_OPAQUE && is_glass(material);
    return glass_opacity(material) * (ignores_alpha ? 1 : material->color[3]);
}

static uint32_t features_of(const brume_material *material) {
    const brume_material_extensions *more = extensions_of(material);
    const float *tint = more->specular_color;
    const bool plain_specular = more->ior == 1.5F && more->specular == 1 && tint[0] == 1 && tint[1] == 1 &&
                                tint[2] == 1 && !more->specular_map.texture &&
                                !more->specular_color_map.texture;
    const bool polished = material->roughness * material->roughness < LEAST_ALPHA &&
                          !material->normal_map.texture && material->waves.height == 0;
    if (material->unlit)
        return FEATURE_UNLIT;
    const uint32_t features = (material->translucency > 0 ? FEATURE_TRANSLUCENCY : 0U) |
                              (greatest(material->emissive) > 0 ? FEATURE_EMISSIVE : 0U) |
                              (material->occlusion_map.texture ? FEATURE_OCCLUSION : 0U) |
                              (material->reflect ? FEATURE_MIRROR : 0U) | (polished ? FEATURE_POLISH : 0U) |
                              (plain_specular ? 0U : FEATURE_SPECULAR) |
                              (is_glass(material) ? FEATURE_TRANSMISSION : 0U) |
                              (more->clearcoat > 0 ? FEATURE_CLEARCOAT : 0U) |
                              (greatest(more->sheen_color) > 0 ? FEATURE_SHEEN : 0U);
    const bool fully_rough = material->roughness == 1 && material->metallic == 0 &&
                             !material->metal_rough_map.texture && material->waves.height == 0 &&
                             !(features & LAYERED_FEATURES);
    return features | (fully_rough ? 0U : FEATURE_GLOSS);
}

static bool read_same_places(const map_data *a, const map_data *b) {
    bool same = a->texture && a->second_uv == b->second_uv;
    for (int i = 0; i < 6; i++)
        same &= a->transform[i / 3][i % 3] == b->transform[i / 3][i % 3];
    return same && memcmp(&a->texture->layout, &b->texture->layout, sizeof(texture_layout)) == 0;
}

static bool convert_maps(const brume_material *material, material_data *out) {
    map_data *last = NULL;
    for (int kind = 0; kind < map_count(material); kind++) {
        const brume_map *map = map_of(material, kind);
        if (!map->texture)
            continue;
        map_data *to = &out->maps[kind];
        const bool has_opacity = kind == MAP_COLOR && material->alpha_mode != BRUME_ALPHA_OPAQUE;
        to->texture = has_opacity ? &map->texture->data : texture_unweighted(map->texture);
        if (!to->texture)
            return false;
        to->second_uv = map->uv_set == 1;
        memcpy(to->transform, map->transform, sizeof to->transform);
        for (int i = 0; i < 6; i++)
            to->transformed |= map->transform[i / 3][i % 3] != (i / 3 == i % 3 ? 1.0F : 0.0F);
        while (to->footprint < kind && !read_same_places(&out->maps[to->footprint], to))
            to->footprint++;
        if (last && last->footprint == to->footprint && last->texture != to->texture)
            last->next = to->texture;
        last = to;
        out->has_maps = true;
        out->uses_second_uv |= to->second_uv;
    }
    return true;
}

static void convert_extensions(const brume_material *material, material_data *out) {
    static const alpha_mode modes[] = {[BRUME_ALPHA_OPAQUE] = ALPHA_OPAQUE,
                                       [BRUME_ALPHA_MASK] = ALPHA_MASK,
                                       [BRUME_ALPHA_BLEND] = ALPHA_BLEND};
    const brume_material_extensions *more = material->extensions;
    const float amplitude = (more->ior - 1) / (more->ior + 1);
    for (int c = 0; c < 3; c++) {
        out->specular_color[c] = amplitude * amplitude * more->specular_color[c];
        out->sheen_color[c] = more->sheen_color[c];
    }
    out->specular = more->specular;
    out->transmission = more->transmission;
    out->glass_opacity = glass_opacity(material);
    out->glass_alpha_mode = modes[material->alpha_mode];
    out->clearcoat = more->clearcoat;
    out->clearcoat_roughness = more->clearcoat_roughness;
    out->clearcoat_normal_scale = more->clearcoat_normal_scale;
    out->sheen_roughness = more->sheen_roughness;
}

/* Padding is zeroed too, so that equal materials have equal bytes. */
static bool convert(const brume_material *material, material_data *out) {
    memset(out, 0, sizeof *out);
    out->features = features_of(material);
    memcpy(out->emissive, material->emissive, sizeof out->emissive);
    out->metallic = material->metallic;
    out->roughness = material->roughness;
    out->normal_scale = material->normal_scale;
    out->occlusion_strength = material->occlusion_strength;
    out->lightmap_intensity = material->lightmap_intensity;
    out->alpha_cutoff = material->alpha_cutoff;
    out->translucency = material->translucency;
    const brume_waves *waves = &material->waves;
    if (waves->height > 0)
        out->waves =
            (wave_data){waves->height, waves->length, {waves->wind[0], waves->wind[1], waves->wind[2]}};
    if (material->extensions)
        convert_extensions(material, out);
    return convert_maps(material, out);
}

/* FNV-1a, a word at a time, with the high half folded back in. */
static uint64_t hash_material(const material_data *material) {
    uint64_t words[sizeof *material / sizeof(uint64_t)];
    memcpy(words, material, sizeof words);
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = (hash ^ hash >> 32 ^ words[i]) * 0x100000001b3;
    return hash;
}

bool materials_convert(const brume_material *materials, size_t count, material_data *converted,
                       uint32_t *numbers) {
    sort_item *items = allocate(count * 2, sizeof *items);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!convert(&materials[i], &converted[i])) {
            free(items);
            return false;
        }
        items[i] = (sort_item){.key = hash_material(&converted[i]), .index = i};
    }
    const sort_item *sorted = sort_by_key(items, count);
    for (size_t i = 0, first = 0; i < count; i++) {
        const void *bytes = &converted[sorted[i].index], *first_bytes = &converted[sorted[first].index];
        if (memcmp(bytes, first_bytes, sizeof *converted) != 0)
            first = i;
        numbers[sorted[i].index] = (uint32_t)sorted[first].index;
    }
    free(items);
    return true;
}

alpha_mode material_alpha_mode(const brume_material *material, float least_alpha) {
    if (is_glass(material))
        return ALPHA_BLEND;
    const brume_texture *texture = material->color_map.texture;
    const float least = least_alpha * material->color[3] * (texture ? texture->least_alpha : 1);
    if (material->alpha_mode == BRUME_ALPHA_MASK && least < material->alpha_cutoff)
        return ALPHA_MASK;
    return material->alpha_mode == BRUME_ALPHA_BLEND && least < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
}
