/* The materials of the formats other than glTF, which are Phong's with later additions. */
#pragma once

#include "io/model/draft.h"

typedef enum phong_slot {
    PHONG_DIFFUSE,
    PHONG_OPACITY,
    PHONG_SPECULAR,
    PHONG_SHININESS, /* a share of the exponent */
    PHONG_ROUGHNESS,
    PHONG_METALLIC,
    PHONG_NORMAL,
    PHONG_BUMP, /* heights or normals */
    PHONG_OCCLUSION,
    PHONG_EMISSIVE,
    PHONG_SHEEN,
    PHONG_CLEARCOAT,
    PHONG_CLEARCOAT_ROUGHNESS,
    PHONG_SLOT_COUNT
} phong_slot;

typedef struct phong_map {
    bool named;         /* by the file, even if its image was not found */
    recipe_layer layer; /* its transform is not used */
    brume_map mapping;  /* with V running upward, as in the file */
    brume_wrap wrap[2];
    float strength; /* of normals and bumps */
} phong_map;

/* A map takes the place of its factor, as exporters write 0 or grey beside one. Numbers may be out of range.
 */
typedef struct phong_material {
    const char *name; /* lives as long as the model */
    float diffuse[3], emissive[3], opacity;
    float specular[3]; /* as in Blender, 0.5 is what most materials reflect */
    float shininess;   /* the exponent, or 0 for none */
    float roughness;   /* wins over that, unless it is negative */
    float metallic, transmission, ior, sheen, clearcoat, clearcoat_roughness;
    phong_map maps[PHONG_SLOT_COUNT];
} phong_material;

/* Matte grey. */
phong_material phong_defaults(void);

/* Makes the textures too. */
draft_material phong_convert(draft *work, const phong_material *source);
