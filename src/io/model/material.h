/* A draft's images, textures and materials. */
#pragma once

#include "io/model/recipe.h"

#include <brume/scene.h>

typedef struct draft draft;

typedef enum map_slot {
    MAP_COLOR,
    MAP_METAL_ROUGH,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE,
    MAP_SPECULAR, /* from here on, they are in brume_material_extensions */
    MAP_SPECULAR_COLOR,
    MAP_TRANSMISSION,
    MAP_CLEARCOAT,
    MAP_CLEARCOAT_ROUGHNESS,
    MAP_CLEARCOAT_NORMAL,
    MAP_SHEEN_COLOR,
    MAP_SHEEN_ROUGHNESS,
    MAP_COUNT
} map_slot;

/* Whether a map holds plain numbers, and not sRGB colour. */
static inline bool map_is_data(map_slot slot) {
    return slot != MAP_COLOR && slot != MAP_EMISSIVE && slot != MAP_SPECULAR_COLOR && slot != MAP_SHEEN_COLOR;
}

typedef struct draft_image {
    const char *name;     /* for messages */
    const char *path;     /* read when it is needed; or else */
    const uint8_t *bytes; /* the file's content */
    size_t size;
    int32_t first_texture; /* the start of the chain of those made from it */
} draft_image;

typedef enum alpha_content {
    ALPHA_SOLID,
    ALPHA_CUT_OUT,
    ALPHA_SOFT,
} alpha_content;

typedef struct draft_texture {
    texture_recipe recipe;
    brume_texture_options options; /* all but the image */
    int32_t next;
    bool surveyed;       /* whether to fill in `alpha` */
    alpha_content alpha; /* once it is made */
} draft_texture;

typedef struct draft_material {
    const char *name;                      /* lives as long as the model */
    brume_material material;               /* all but the textures and the extensions */
    brume_material_extensions *extensions; /* optional, and shared by copies of the material */
    int32_t textures[MAP_COUNT];
    int32_t uv_sets[2]; /* the file's sets that become a mesh's first and second */
    struct {
        float color[3], metallic, roughness;
    } bare;        /* outside glTF: for faces that have no UVs to show its textures */
    bool cuts_out; /* the colour texture's alpha is a mask, and decides the alpha mode */
} draft_material;

/* A material with no textures. */
draft_material material_plain(void);

/* Gives it the defaults if it has none yet. NULL after any failure. */
brume_material_extensions *material_extend(draft *work, draft_material *material);

/* A slot of the extensions needs material_extend first. */
brume_map *material_map(draft_material *material, map_slot slot);

/* Whether the options call for this map. */
bool draft_wants_map(const draft *work, map_slot slot);

/* Each gives an index, or NONE. For the first two, it is that of an equal earlier one if there is one. */
int32_t draft_add_image(draft *work, draft_image image);
int32_t draft_add_texture(draft *work, draft_texture texture);
int32_t draft_add_material(draft *work, const draft_material *material);

/* One texture has one mapping, so this moves the difference between two into the recipe, and gives the one
 * that is left. `owner` names the material, for a warning where that is not exact. */
brume_map material_join_maps(draft *work, const char *owner, const brume_map maps[2], texture_recipe *recipe);

/* Points and lines have no surface to light unless they bring normals, so their colour is shown as it is. */
int32_t draft_material_for(draft *work, int32_t geometry_index, int32_t material);

/* The UV set that a mesh's tangents must follow, or NONE when nothing needs them. */
int32_t material_tangent_set(draft_material *material);

/* Fills in the model's materials, once its textures are made. */
void materials_finish(draft *work);
