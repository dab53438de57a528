#include "io/model/material.h"

#include "core/numeric.h"
#include "io/model/draft.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_IMAGES = 16384,
    MAX_TEXTURES_PER_IMAGE = 1024,
};

draft_material material_plain(void) {
    draft_material plain = {.name = "", .material = brume_material_defaults(), .uv_sets = {0, 1}};
    for (map_slot slot = 0; slot < MAP_COUNT; slot++)
        plain.textures[slot] = NONE;
    return plain;
}

brume_material_extensions *material_extend(draft *work, draft_material *material) {
    if (!material->extensions && (material->extensions = draft_keep(work, 1, sizeof *material->extensions)))
        *material->extensions = brume_material_extensions_defaults();
    return draft_ok(work) ? material->extensions : NULL;
}

brume_map *material_map(draft_material *material, map_slot slot) {
    brume_material *core = &material->material;
    brume_material_extensions *more = material->extensions;
    if (slot < MAP_SPECULAR)
        return (brume_map *[]){&core->color_map, &core->metal_rough_map, &core->normal_map,
                               &core->occlusion_map, &core->emissive_map}[slot];
    return (brume_map *[]){
        &more->specular_map,    &more->specular_color_map,      &more->transmission_map,
        &more->clearcoat_map,   &more->clearcoat_roughness_map, &more->clearcoat_normal_map,
        &more->sheen_color_map, &more->sheen_roughness_map}[slot - MAP_SPECULAR];
}

/* Glass is seen through under any shading. */
bool draft_wants_map(const draft *work, map_slot slot) {
    return slot == MAP_COLOR || slot == MAP_TRANSMISSION || !work->options->albedo_only;
}

int32_t draft_add_image(draft *work, draft_image image) {
    char key[DRAFT_KEY_SIZE];
    snprintf(key, sizeof key, "pixels %zu %p %s", image.size, (const void *)image.bytes,
             image.path ? image.path : "");
    const draft_link earlier = draft_recall(work, key);
    if (earlier.known)
        return earlier.index;
    if (work->images.count == MAX_IMAGES)
        DRAFT_FAIL(work, BRUME_ERROR_LIMIT, "the model has more images than the limit of %d", MAX_IMAGES);
    image.first_texture = NONE;
    return draft_remember(work, key, DRAFT_PUSH(work, &work->images, image));
}

static bool same_texture(const draft_texture *a, const draft_texture *b) {
    const brume_texture_options *x = &a->options, *y = &b->options;
    return x->wrap_u == y->wrap_u && x->wrap_v == y->wrap_v && x->mag_filter == y->mag_filter &&
           x->min_filter == y->min_filter && x->mip_filter == y->mip_filter && x->is_data == y->is_data &&
           memcmp((const char *)&a->recipe, (const char *)&b->recipe, sizeof a->recipe) == 0;
}

int32_t draft_add_texture(draft *work, draft_texture texture) {
    const int32_t owner = texture.recipe.layers[texture.recipe.layers[0].image == NONE].image;
    if (owner == NONE)
        return NONE;
    draft_image *image = &work->images.items[owner];
    int32_t uses = 0;
    for (int32_t i = image->first_texture; i != NONE; i = work->textures.items[i].next, uses++)
        if (same_texture(&work->textures.items[i], &texture)) {
            work->textures.items[i].surveyed |= texture.surveyed;
            return i;
        }
    if (uses == MAX_TEXTURES_PER_IMAGE)
        DRAFT_FAIL(work, BRUME_ERROR_LIMIT, "%s is sampled in more ways than the limit of %d", image->name,
                   uses);
    texture.next = image->first_texture;
    const int32_t index = DRAFT_PUSH(work, &work->textures, texture);
    if (index != NONE)
        image->first_texture = index;
    return index;
}

int32_t draft_add_material(draft *work, const draft_material *material) {
    return draft_spend(work, 2, sizeof *material) ? DRAFT_PUSH(work, &work->materials, *material) : NONE;
}

static double map_determinant(const brume_map *map) {
    return (double)map->transform[0][0] * map->transform[1][1] -
           (double)map->transform[0][1] * map->transform[1][0];
}

/* The result spans one tile of the coarser map. It repeats truly if that holds whole tiles of the finer. */
brume_map material_join_maps(draft *work, const char *owner, const brume_map maps[2],
                             texture_recipe *recipe) {
    if (recipe->layers[0].image == NONE || recipe->layers[1].image == NONE)
        return maps[recipe->layers[0].image == NONE];
    const int coarse = fabs(map_determinant(&maps[1])) < fabs(map_determinant(&maps[0]));
    const float(*from)[3] = maps[coarse].transform, (*to)[3] = maps[!coarse].transform;
    const double determinant = map_determinant(&maps[coarse]);
    bool exact = maps[0].uv_set == maps[1].uv_set;
    for (int row = 0; determinant != 0 && row < 2; row++) {
        const double u = ((double)to[row][0] * from[1][1] - (double)to[row][1] * from[1][0]) / determinant,
                     v = ((double)to[row][1] * from[0][0] - (double)to[row][0] * from[0][1]) / determinant;
        const double between[3] = {u, v, to[row][2] - u * from[0][2] - v * from[1][2]};
        exact = exact && fabs(u - round(u)) + fabs(v - round(v)) < 1e-3;
        for (int column = 0; column < 3; column++)
            recipe->layers[!coarse].transform[row][column] = (float)CLAMP(between[column], -1e6, 1e6);
    }
    if (!exact)
        draft_warn(work, "the material \"%s\" places \"%s\" and \"%s\" differently, so one may be misplaced",
                   owner, work->images.items[recipe->layers[0].image].name,
                   work->images.items[recipe->layers[1].image].name);
    return maps[coarse];
}

int32_t draft_material_for(draft *work, int32_t geometry_index, int32_t material) {
    if (geometry_index == NONE || material == NONE)
        return NONE;
    const geometry_source *source = &work->geometries.items[geometry_index];
    if (source->mode >= MODE_TRIANGLES || source->attributes.of[ATTRIBUTE_NORMAL])
        return material;
    draft_material unlit = work->materials.items[material];
    const float *color = unlit.material.color;
    /* A bare white cloud would be a blank patch, so there the little solids are lit after all. */
    if (!source->attributes.of[ATTRIBUTE_COLOR] && unlit.textures[MAP_COLOR] == NONE &&
        color[0] + color[1] + color[2] >= 3)
        return material;
    unlit.material.unlit = true;
    for (int channel = 0; channel < 3; channel++)
        unlit.material.color[channel] = MIN(color[channel] + unlit.material.emissive[channel], 1.0f);
    char key[32];
    snprintf(key, sizeof key, "unlit %d", material);
    const draft_link earlier = draft_recall(work, key);
    return earlier.known ? earlier.index : draft_remember(work, key, draft_add_material(work, &unlit));
}

int32_t material_tangent_set(draft_material *material) {
    const map_slot slot = material->textures[MAP_NORMAL] != NONE ? MAP_NORMAL : MAP_CLEARCOAT_NORMAL;
    return material->textures[slot] != NONE ? material_map(material, slot)->uv_set : NONE;
}

/* Only glTF says how alpha is meant. */
static void settle_alpha(draft *work, draft_material *source) {
    if (source->textures[MAP_COLOR] == NONE)
        return;
    const draft_texture *texture = &work->textures.items[source->textures[MAP_COLOR]];
    brume_alpha_mode *mode = &source->material.alpha_mode;
    if (texture->alpha == ALPHA_SOLID || *mode != BRUME_ALPHA_OPAQUE)
        return;
    if (source->cuts_out)
        *mode = texture->alpha == ALPHA_SOFT ? BRUME_ALPHA_BLEND : BRUME_ALPHA_MASK;
    else if (texture->recipe.layers[0].image != NONE)
        draft_warn(work,
                   "no material names the alpha of \"%s\" as a mask, so it is left out unless the object has "
                   "alpha_mode: mask",
                   work->images.items[texture->recipe.layers[0].image].name);
}

void materials_finish(draft *work) {
    brume_model *result = work->result;
    for (size_t i = 0; i < result->material_count; i++) {
        draft_material *source = &work->materials.items[i];
        for (map_slot slot = 0; slot < MAP_COUNT; slot++)
            if (source->textures[slot] != NONE)
                material_map(source, slot)->texture = result->textures[source->textures[slot]];
        /* Without the map that picks out the lamps, the whole surface would glow. */
        if (source->textures[MAP_EMISSIVE] != NONE && !source->material.emissive_map.texture)
            memset(source->material.emissive, 0, sizeof source->material.emissive);
        settle_alpha(work, source);
        result->materials[i] = source->material;
        result->materials[i].extensions = source->extensions;
    }
}
