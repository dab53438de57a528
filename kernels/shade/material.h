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
    float transform[2][3];
    bool transformed, second_uv;
    uint8_t footprint; /* the same for those of a material's maps that read the same places */
} map_data;

typedef enum alpha_mode {
    ALPHA_OPAQUE,
    ALPHA_MASK,
    ALPHA_BLEND
} alpha_mode;

enum {
    MAP_COLOR,
    MAP_LIGHT,
    MAP_METAL_ROUGH,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE,
    MAP_COUNT
};

typedef struct material_data {
    map_data maps[MAP_COUNT];
    float emissive[3];
    float metallic, roughness, normal_scale, occlusion_strength, lightmap_intensity, alpha_cutoff;
    bool unlit, uses_second_uv;
} material_data;
