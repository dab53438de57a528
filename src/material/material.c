#include "material/material.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "core/sort.h"
#include "material/texture.h"

#include <stdlib.h>
#include <string.h>

static const brume_map NO_MAP = {.transform = {{1, 0, 0}, {0, 1, 0}}};

brume_material_extensions brume_material_extensions_defaults(void) {
    return (brume_material_extensions){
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

static const brume_map *map_of(const brume_material *material, int kind) {
    const brume_map *const maps[MAP_COUNT] = {
        [MAP_COLOR] = &material->color_map,
        [MAP_LIGHT] = &material->lightmap,
        [MAP_METAL_ROUGH] = &material->metal_rough_map,
        [MAP_NORMAL] = &material->normal_map,
        [MAP_OCCLUSION] = &material->occlusion_map,
        [MAP_EMISSIVE] = &material->emissive_map,
    };
    return maps[kind];
}

brume_status material_check(const brume_material *material, brume_error *error) {
    const struct {
        const char *name;
        const float *values;
        size_t count;
        float low, high;
    } ranges[] = {
        {"color", material->color, 4, 0, 1e9F},
        {"emissive", material->emissive, 3, 0, 1e9F},
        {"metallic", &material->metallic, 1, 0, 1},
        {"roughness", &material->roughness, 1, 0, 1},
        {"normal_scale", &material->normal_scale, 1, -1e9F, 1e9F},
        {"occlusion_strength", &material->occlusion_strength, 1, 0, 1},
        {"lightmap_intensity", &material->lightmap_intensity, 1, 0, 1e9F},
        {"alpha_cutoff", &material->alpha_cutoff, 1, 0, 1e9F},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        for (size_t k = 0; k < ranges[i].count; k++)
            if (!(ranges[i].values[k] >= ranges[i].low && ranges[i].values[k] <= ranges[i].high))
                return FAIL_INVALID(error, "%s is %g, but must be from %g to %g", ranges[i].name,
                                    (double)ranges[i].values[k], (double)ranges[i].low,
                                    (double)ranges[i].high);
    if ((unsigned)material->alpha_mode > BRUME_ALPHA_BLEND)
        return FAIL_INVALID(error, "alpha_mode %d is not an alpha mode", (int)material->alpha_mode);
    for (int kind = 0; kind < MAP_COUNT; kind++) {
        const brume_map *map = map_of(material, kind);
        if ((unsigned)map->uv_set > 1 || !floats_are_finite(map->transform[0], 3) ||
            !floats_are_finite(map->transform[1], 3))
            return FAIL_INVALID(error, "a map needs a uv_set of 0 or 1, and a finite transform");
    }
    return BRUME_OK;
}

static bool read_same_places(const map_data *a, const map_data *b) {
    bool same = a->texture && a->second_uv == b->second_uv;
    for (int i = 0; i < 6; i++)
        same &= a->transform[i / 3][i % 3] == b->transform[i / 3][i % 3];
    return same && memcmp(&a->texture->layout, &b->texture->layout, sizeof(texture_layout)) == 0;
}

/* Padding is zeroed too, so that equal materials have equal bytes. */
static void convert(const brume_material *material, material_data *out) {
    memset(out, 0, sizeof *out);
    for (int kind = 0; kind < MAP_COUNT; kind++) {
        const brume_map *map = map_of(material, kind);
        if (!map->texture)
            continue;
        map_data *to = &out->maps[kind];
        to->texture = &map->texture->data;
        to->second_uv = map->uv_set == 1;
        memcpy(to->transform, map->transform, sizeof to->transform);
        for (int i = 0; i < 6; i++)
            to->transformed |= map->transform[i / 3][i % 3] != (i / 3 == i % 3 ? 1.0F : 0.0F);
        while (to->footprint < kind && !read_same_places(&out->maps[to->footprint], to))
            to->footprint++;
        out->uses_second_uv |= to->second_uv;
    }
    memcpy(out->emissive, material->emissive, sizeof out->emissive);
    out->metallic = material->metallic;
    out->roughness = material->roughness;
    out->normal_scale = material->normal_scale;
    out->occlusion_strength = material->occlusion_strength;
    out->lightmap_intensity = material->lightmap_intensity;
    out->alpha_cutoff = material->alpha_cutoff;
    out->unlit = material->unlit;
}

/* FNV-1a, a word at a time. */
static uint64_t hash_material(const material_data *material) {
    uint32_t words[sizeof *material / sizeof(uint32_t)];
    memcpy(words, material, sizeof words);
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = (hash ^ words[i]) * 0x100000001b3;
    return hash;
}

bool materials_convert(const brume_material *materials, size_t count, material_data *converted,
                       uint32_t *numbers) {
    sort_item *items = allocate(count * 2, sizeof *items);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++) {
        convert(&materials[i], &converted[i]);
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
    const brume_texture *texture = material->color_map.texture;
    const float least = least_alpha * material->color[3] * (texture ? texture->least_alpha : 1);
    if (material->alpha_mode == BRUME_ALPHA_MASK && least < material->alpha_cutoff)
        return ALPHA_MASK;
    return material->alpha_mode == BRUME_ALPHA_BLEND && least < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
}
