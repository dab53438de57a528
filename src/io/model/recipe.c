#include "io/model/recipe.h"

#include "core/image.h"
#include "core/numeric.h"
#include "io/model/data.h"

#include <string.h>

#define DIELECTRIC_SPECULAR 0.04f
#define BUMP_HEIGHT 0.02f /* of white over black, as a share of the image's width: no format states one */

enum {
    LARGEST_TILED_SIDE = 4096, /* up to which a result grows to keep the detail of a layer that repeats */
    ENCODING_STEPS = 1024,
};

typedef struct texel {
    float of[4];
} texel;

typedef struct bound_layer {
    recipe_layer settings;
    brume_image image;
    bool aligned; /* texel for texel with the result */
} bound_layer;

typedef struct baker {
    recipe_kind kind;
    bound_layer layers[2];
    int32_t width, height;
    float decoded[256];
    float encoded[ENCODING_STEPS + 1]; /* by the square root of the light, which spaces them about evenly */
} baker;

texture_recipe recipe_of(recipe_kind kind, int32_t image) {
    const recipe_layer white = {NONE, CHANNEL_LUMINANCE, 0, 1, {1, 1, 1, 1}, {{1, 0, 0}, {0, 1, 0}}};
    texture_recipe recipe = {kind, {white, white}};
    recipe.layers[0].image = image;
    return recipe;
}

bool recipe_is_copy(const texture_recipe *recipe) {
    return recipe->kind == RECIPE_COLOR && recipe->layers[0].bias == 0 && recipe->layers[0].gain == 1;
}

/* The exponent n matches a microfacet alpha of sqrt(2 / (n + 2)), which is roughness squared. */
float roughness_of_shininess(float exponent) {
    return sqrtf(sqrtf(2 / (MAX(exponent, 0.0f) + 2)));
}

/* Finds the metalness m at which one base colour gives both the diffuse colour, base * 0.96 * (1 - m), and
 * the specular one, mix(0.04, base, m). That is a quadratic in m, here for the brightest channel. */
float metalness_of_specular(float color[3], const float specular[3]) {
    const float shine = MAX(MAX(specular[0], specular[1]), specular[2]),
                diffuse = MAX(MAX(color[0], color[1]), color[2]);
    if (shine <= DIELECTRIC_SPECULAR)
        return 0;
    const float a = DIELECTRIC_SPECULAR, b = diffuse * (1 - shine) / (1 - a) + shine - 2 * a, c = a - shine;
    const float metallic = MIN((sqrtf(b * b - 4 * a * c) - b) / (2 * a), 1.0f);
    for (int channel = 0; channel < 3; channel++) {
        const float base = color[channel] * (1 - shine) / (1 - a) + specular[channel] - a * (1 - metallic);
        color[channel] = CLAMP(base, 0.0f, 1.0f);
    }
    return metallic;
}

static texel fetch(const brume_image *image, int32_t x, int32_t y) {
    const void *row = image_row(image, y);
    switch (image->format) {
    case BRUME_FORMAT_RGB8: {
        const uint8_t *at = (const uint8_t *)row + 3 * x;
        return (texel){{at[0] / 255.0f, at[1] / 255.0f, at[2] / 255.0f, 1}};
    }
    case BRUME_FORMAT_RGBA8: {
        const uint8_t *at = (const uint8_t *)row + 4 * x;
        return (texel){{at[0] / 255.0f, at[1] / 255.0f, at[2] / 255.0f, at[3] / 255.0f}};
    }
    default: {
        const int channels = format_channels(image->format);
        const float *at = (const float *)row + channels * x;
        return channels == 1 ? (texel){{at[0], at[0], at[0], 1}}
                             : (texel){{at[0], at[1], at[2], channels == 4 ? at[3] : 1}};
    }
    }
}

/* Bilinear, and repeating. */
static texel resample(const brume_image *image, const double uv[2]) {
    const double x = (uv[0] - floor(uv[0]) + 1) * image->width - 0.5,
                 y = (uv[1] - floor(uv[1]) + 1) * image->height - 0.5;
    const float right = (float)(x - floor(x)), below = (float)(y - floor(y));
    texel sum = {0};
    for (int tap = 0; tap < 4; tap++) {
        const texel value =
            fetch(image, ((int32_t)x + tap % 2) % image->width, ((int32_t)y + tap / 2) % image->height);
        const float weight = (tap % 2 ? right : 1 - right) * (tap / 2 ? below : 1 - below);
        for (int channel = 0; channel < 4; channel++)
            sum.of[channel] += weight * value.of[channel];
    }
    return sum;
}

static texel layer_texel(const baker *bake, int index, int32_t x, int32_t y) {
    const bound_layer *layer = &bake->layers[index];
    if (!layer->image.pixels)
        return (texel){{1, 1, 1, 1}};
    if (layer->aligned)
        return fetch(&layer->image, x, y);
    double uv[2];
    for (int axis = 0; axis < 2; axis++) {
        const float *row = layer->settings.transform[axis];
        uv[axis] = row[0] * (x + 0.5) / bake->width + row[1] * (y + 0.5) / bake->height + row[2];
    }
    return resample(&layer->image, uv);
}

static texel layer_color(const baker *bake, int index, int32_t x, int32_t y) {
    const recipe_layer *settings = &bake->layers[index].settings;
    texel value = layer_texel(bake, index, x, y);
    for (int channel = 0; channel < 3; channel++)
        value.of[channel] = settings->bias + settings->gain * value.of[channel];
    return value;
}

static float layer_number(const baker *bake, int index, int32_t x, int32_t y) {
    const recipe_layer *settings = &bake->layers[index].settings;
    const texel value = layer_texel(bake, index, x, y);
    const float number = settings->channel <= CHANNEL_ALPHA
                             ? value.of[settings->channel]
                             : 0.2126f * value.of[0] + 0.7152f * value.of[1] + 0.0722f * value.of[2];
    return settings->bias + settings->gain * number;
}

static uint8_t to_byte(float value) {
    return (uint8_t)(255 * CLAMP(value, 0.0f, 1.0f) + 0.5f);
}

static texel normal_of_heights(const baker *bake, int32_t x, int32_t y) {
    const int32_t width = bake->width, height = bake->height;
    const float left = layer_number(bake, 0, (x + width - 1) % width, y),
                right = layer_number(bake, 0, (x + 1) % width, y),
                above = layer_number(bake, 0, x, (y + height - 1) % height),
                below = layer_number(bake, 0, x, (y + 1) % height);
    const float steepness = BUMP_HEIGHT * (float)width / 2;
    const float u = (left - right) * steepness, v = (below - above) * steepness;
    const float half = 0.5f / sqrtf(u * u + v * v + 1);
    return (texel){{0.5f + half * u, 0.5f + half * v, 0.5f + half, 1}};
}

static texel convert_glossy(const baker *bake, int32_t x, int32_t y) {
    texel light[2];
    for (int i = 0; i < 2; i++) {
        const texel stored = layer_texel(bake, i, x, y);
        for (int channel = 0; channel < 4; channel++)
            light[i].of[channel] = bake->layers[i].settings.factor[channel] *
                                   (channel < 3 ? bake->decoded[to_byte(stored.of[channel])] : stored.of[3]);
    }
    const float metallic = metalness_of_specular(light[0].of, light[1].of);
    if (bake->kind == RECIPE_GLOSSY_METAL_ROUGH)
        return (texel){{0, 1 - light[1].of[3], metallic, 1}};
    for (int channel = 0; channel < 3; channel++)
        light[0].of[channel] = bake->encoded[(int)(sqrtf(light[0].of[channel]) * ENCODING_STEPS + 0.5f)];
    return light[0];
}

static texel bake_texel(const baker *bake, int32_t x, int32_t y) {
    switch (bake->kind) {
    case RECIPE_COLOR: return layer_color(bake, 0, x, y);
    case RECIPE_MASKED: {
        texel color = layer_color(bake, 0, x, y);
        color.of[3] = layer_number(bake, 1, x, y);
        return color;
    }
    case RECIPE_NUMBER: {
        const float number = layer_number(bake, 0, x, y);
        return (texel){{number, number, number, number}};
    }
    case RECIPE_METAL_ROUGH: return (texel){{0, layer_number(bake, 0, x, y), layer_number(bake, 1, x, y), 1}};
    case RECIPE_METAL_SHININESS:
        return (texel){
            {0, roughness_of_shininess(layer_number(bake, 0, x, y)), layer_number(bake, 1, x, y), 1}};
    case RECIPE_BUMP: return normal_of_heights(bake, x, y);
    default: return convert_glossy(bake, x, y);
    }
}

static bool uses_alpha(const brume_image *image) {
    for (int32_t y = 0; image->pixels && format_channels(image->format) == 4 && y < image->height; y++)
        for (int32_t x = 0; x < image->width; x++)
            if (fetch(image, x, y).of[3] < 1)
                return true;
    return false;
}

/* Exporters name both kinds as a bump map. Heights are grey, and normals are unit vectors that lean to +Z. */
static bool holds_normals(const brume_image *image) {
    int votes = 0;
    for (int32_t y = 0; y < image->height; y += image->height / 64 + 1)
        for (int32_t x = 0; x < image->width; x += image->width / 64 + 1) {
            const texel value = fetch(image, x, y);
            const float u = 2 * value.of[0] - 1, v = 2 * value.of[1] - 1, w = 2 * value.of[2] - 1;
            const bool grey = fabsf(u - v) + fabsf(v - w) < 0.1f;
            if (!grey || (w > -0.9f && w < 0.9f)) /* black and white may be padding */
                votes += !grey && w > 0 && fabsf(u * u + v * v + w * w - 1) < 0.6f ? 1 : -1;
        }
    return votes > 0;
}

brume_image recipe_measure(const texture_recipe *recipe, const brume_image images[2]) {
    int32_t size[2] = {1, 1};
    for (int i = 0; i < 2; i++)
        for (int axis = 0; axis < 2; axis++) {
            const int32_t side = axis ? images[i].height : images[i].width;
            const float tiled = (float)side * fabsf(recipe->layers[i].transform[axis][axis]);
            size[axis] = MAX(size[axis], MAX(side, (int32_t)MIN(tiled, (float)LARGEST_TILED_SIDE)));
        }
    const bool colored = recipe->kind == RECIPE_COLOR || recipe->kind == RECIPE_GLOSSY_COLOR;
    const bool alpha = recipe->kind == RECIPE_MASKED || recipe->kind == RECIPE_NUMBER ||
                       (colored && format_channels(images[0].format) == 4);
    return brume_image_packed(NULL, size[0], size[1], alpha ? BRUME_FORMAT_RGBA8 : BRUME_FORMAT_RGB8);
}

static bound_layer bind(const recipe_layer *settings, const brume_image *image, const brume_image *result) {
    bound_layer layer = {*settings, *image, image->width == result->width && image->height == result->height};
    for (int i = 0; i < 6; i++)
        layer.aligned = layer.aligned && settings->transform[i / 3][i % 3] == (float)(i / 3 == i % 3);
    if (settings->channel == CHANNEL_COVERAGE && uses_alpha(image))
        layer.settings.channel = CHANNEL_ALPHA;
    return layer;
}

void recipe_bake(const texture_recipe *recipe, const brume_image images[2], const brume_image *result) {
    baker bake = {.kind = recipe->kind, .width = result->width, .height = result->height};
    for (int i = 0; i < 2; i++)
        bake.layers[i] = bind(&recipe->layers[i], &images[i], result);
    if (bake.kind == RECIPE_BUMP && holds_normals(&images[0]))
        bake.kind = RECIPE_COLOR;
    for (int code = 0; bake.kind >= RECIPE_GLOSSY_COLOR && code < 256; code++)
        bake.decoded[code] = brume_srgb_to_linear((float)code / 255);
    for (int step = 0; bake.kind == RECIPE_GLOSSY_COLOR && step <= ENCODING_STEPS; step++)
        bake.encoded[step] = brume_linear_to_srgb((float)(step * step) / (ENCODING_STEPS * ENCODING_STEPS));
    const int channels = format_channels(result->format);
    for (int32_t y = 0; y < result->height; y++) {
        uint8_t *bytes = image_row(result, y);
        for (int32_t x = 0; x < result->width; x++) {
            const texel value = bake_texel(&bake, x, y);
            for (int channel = 0; channel < channels; channel++)
                *bytes++ = to_byte(value.of[channel]);
        }
    }
}
