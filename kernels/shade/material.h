/* Textures and materials, as the kernels read them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    TEXTURE_LEVELS = 16,
    TEXEL_ONE = 255 << 7, /* 1.0 while filtering in 16 bits; exact for every byte */
};

typedef enum texture_wrap {
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_MIRROR
} texture_wrap;

/* All that decides which texels a lookup reads. Each level is half the size of the one before, rounded down,
 * and has a border of one texel that follows the wrap mode, so that the two texels of a bilinear row are
 * always one load. */
typedef struct texture_layout {
    int32_t first_texel[TEXTURE_LEVELS];
    int32_t width, height, last_level;
    texture_wrap wrap_u, wrap_v;
    int32_t magnify_nearest, minify_nearest,
        mip_nearest; /* 0 or 1; there is no padding, so memcmp compares */
} texture_layout;

/* A texel is R G B A in bytes or, when wide, R B G A in 16 bits: sRGB images are decoded once, and need the
 * precision. */
typedef struct texture_data {
    texture_layout layout;
    const char *texels;
    bool wide;
} texture_data;

typedef struct map_data {
    const texture_data *texture; /* NULL when there is no map */
    const texture_data *next;    /* the following map's, if that is another in the same places */
    float transform[2][3];
    bool transformed, second_uv;
    uint8_t footprint; /* the same for those of a material's maps that read the same places */
} map_data;

typedef enum alpha_mode {
    ALPHA_OPAQUE,
    ALPHA_MASK,
    ALPHA_BLEND
} alpha_mode;

/* In the order in which they are read. */
enum {
    MAP_COLOR,
    MAP_LIGHT,
    MAP_METAL_ROUGH,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE,
    MAP_SPECULAR,
    MAP_SPECULAR_COLOR,
    MAP_TRANSMISSION,
    MAP_CLEARCOAT,
    MAP_CLEARCOAT_ROUGHNESS,
    MAP_CLEARCOAT_NORMAL,
    MAP_SHEEN_COLOR,
    MAP_SHEEN_ROUGHNESS,
    MAP_KINDS
};

/* What a material has beyond the colour of a fully rough non-metal. Pixels pay only for what is in their
 * batch. */
enum {
    FEATURE_UNLIT = 1 << 0,
    FEATURE_TRANSLUCENCY = 1 << 1,
    FEATURE_EMISSIVE = 1 << 2,
    FEATURE_OCCLUSION = 1 << 3,
    FEATURE_MIRROR = 1 << 4,
    FEATURE_POLISH = 1 << 5,   /* so smooth that it shows a light's disc */
    FEATURE_SPECULAR = 1 << 6, /* or another index of refraction */
    FEATURE_TRANSMISSION = 1 << 7,
    FEATURE_CLEARCOAT = 1 << 8,
    FEATURE_SHEEN = 1 << 9,
    FEATURE_GLOSS = 1 << 10, /* a roughness or a metalness of its own, as every layered material has */

    LAMBERT_FEATURES = FEATURE_UNLIT | FEATURE_TRANSLUCENCY,
    /* Those that change the BRDF, and take its slower form. */
    LAYERED_FEATURES = FEATURE_MIRROR | FEATURE_POLISH | FEATURE_SPECULAR | FEATURE_TRANSMISSION |
                       FEATURE_CLEARCOAT | FEATURE_SHEEN,
};

/* GGX's alpha is never less, or a light's reflection in a curved mirror would fall between the pixels. */
#define LEAST_ALPHA 0.005F

typedef struct wave_data {
    float height, length, wind[3];
} wave_data;

typedef struct material_data {
    uint32_t features;
    bool has_maps, uses_second_uv;
    float metallic, roughness, normal_scale, occlusion_strength, lightmap_intensity, alpha_cutoff;
    float emissive[3], translucency;
    wave_data waves;

    float specular, specular_color[3]; /* the colour is times the reflectance that the ior gives */
    float transmission;
    /* Glass is always drawn as blended, with its alpha multiplied by this: see material_opacity(). */
    float glass_opacity;
    alpha_mode glass_alpha_mode;
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float sheen_color[3], sheen_roughness;
    map_data maps[MAP_KINDS];
} material_data;
