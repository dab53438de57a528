/* Textures that are computed from one image or two, as other formats pack their maps otherwise than glTF. */
#pragma once

#include <brume/base.h>

typedef enum recipe_kind {
    RECIPE_COLOR,              /* the first layer as it is */
    RECIPE_MASKED,             /* the first's colour, with the second's number as alpha */
    RECIPE_NUMBER,             /* the first's number in every channel */
    RECIPE_METAL_ROUGH,        /* roughness from the first's number, and metalness from the second's */
    RECIPE_METAL_SHININESS,    /* the same, where the first's number is a Phong exponent */
    RECIPE_BUMP,               /* normals, from a first layer that holds either normals or heights */
    RECIPE_GLOSSY_COLOR,       /* the base colour for a diffuse layer and a specular-glossiness one */
    RECIPE_GLOSSY_METAL_ROUGH, /* and the metalness and roughness that go with it */
} recipe_kind;

/* Where a layer's one number comes from. */
typedef enum layer_channel {
    CHANNEL_RED,
    CHANNEL_GREEN,
    CHANNEL_BLUE,
    CHANNEL_ALPHA,
    CHANNEL_LUMINANCE,
    CHANNEL_COVERAGE, /* alpha where the image makes use of it, and otherwise luminance */
} layer_channel;

/* These two have no padding, so that they can be compared as bytes. */
typedef struct recipe_layer {
    int32_t image; /* of the draft; with NONE the layer is white */
    layer_channel channel;
    float bias, gain;      /* applied to the numbers as they are stored */
    float factor[4];       /* for the glossy recipes, in linear light */
    float transform[2][3]; /* from the UVs of the result to the image's */
} recipe_layer;

typedef struct texture_recipe {
    recipe_kind kind;
    recipe_layer layers[2];
} texture_recipe;

/* Of one image, with a white second layer. */
texture_recipe recipe_of(recipe_kind kind, int32_t image);

/* Whether the first layer's image can serve as it is. */
bool recipe_is_copy(const texture_recipe *recipe);

/* `images` hold their numbers as stored, as bytes or floats, and one may be zeroed. Gives the size and
 * format of the result, with no pixels. */
brume_image recipe_measure(const texture_recipe *recipe, const brume_image images[2]);
void recipe_bake(const texture_recipe *recipe, const brume_image images[2], const brume_image *result);

/* Blinn-Phong's exponent as a microfacet roughness. */
float roughness_of_shininess(float exponent);

/* Turns a diffuse colour into the base colour that looks the same beside `specular`. Gives the metalness. */
float metalness_of_specular(float color[3], const float specular[3]);
