#include "io/model/textures.h"

#include "core/image.h"
#include "core/numeric.h"
#include "io/image/codecs.h"

#include <stdlib.h>

typedef struct decoded_image {
    brume_image numbers; /* as the file has them: bytes, or else floats from 0 to 1 */
    bool is_light;       /* the file holds floats, whose colours have no sRGB curve */
} decoded_image;

static brume_status keep_numbers(raster *stored, brume_image *image, brume_error *error) {
    if (stored->type == SAMPLE_UINT8)
        return raster_to_color(stored, image, error);
    TRY(raster_to_values(stored, image, error));
    const float scale = stored->integer_bits ? 1 / (ldexpf(1, stored->integer_bits) - 1) : 1;
    float *values = image->pixels;
    for (size_t i = 0; i < raster_pixel_count(stored) * (size_t)format_channels(image->format); i++)
        values[i] = CLAMP(values[i] * scale, 0.0f, 1.0f);
    return BRUME_OK;
}

static brume_status decode(const draft_image *image, decoded_image *result, brume_error *error) {
    file_bytes file = {0};
    if (image->path)
        TRY(file_read(image->path, BRUME_MAX_FILE_SIZE, &file, error));
    const encoded_image input = {.bytes = image->path ? file.data : image->bytes,
                                 .size = image->path ? file.size : image->size};
    int32_t integer_bits = 0;
    const brume_status status = image_decode_as(&input, keep_numbers, &result->numbers, &integer_bits, error);
    result->is_light = integer_bits == 0;
    free(file.data);
    if (status != BRUME_OK)
        error_prefix(error, "%s", image->name);
    return status;
}

/* Recipes take colours as sRGB, and plain numbers as they are. */
static brume_status prepare_layer(const decoded_image *source, bool is_color, brume_image *layer,
                                  brume_error *error) {
    *layer = source->numbers;
    if (!source->is_light || !is_color)
        return BRUME_OK;
    const size_t channels = (size_t)format_channels(layer->format),
                 count = (size_t)layer->width * (size_t)layer->height * channels;
    const float *light = layer->pixels;
    float *encoded = layer->pixels = allocate(count, sizeof *encoded);
    for (size_t i = 0; encoded && i < count; i++)
        encoded[i] = i % channels == 3 ? light[i] : brume_linear_to_srgb(light[i]);
    return encoded ? BRUME_OK : FAIL_MEMORY(error);
}

/* A cut-out has partial alpha only along its edges. */
static alpha_content survey_alpha(const brume_image *image) {
    const size_t count = (size_t)image->width * (size_t)image->height;
    const uint8_t *bytes = image->pixels;
    size_t clear = 0, solid = 0;
    if (image->format != BRUME_FORMAT_RGBA8)
        return ALPHA_SOLID;
    for (size_t i = 0; i < count; i++) {
        clear += bytes[4 * i + 3] < 16;
        solid += bytes[4 * i + 3] >= 240;
    }
    return solid == count ? ALPHA_SOLID : 2 * (count - clear - solid) > solid ? ALPHA_SOFT : ALPHA_CUT_OUT;
}

static uint64_t area(const brume_image *image) {
    return (uint64_t)image->width * (uint64_t)image->height;
}

static brume_status count_texels(_Atomic uint64_t *texels, uint64_t needed, brume_error *error) {
    if (atomic_fetch_add(texels, needed) + needed > MODEL_MAX_TEXELS)
        return FAIL(error, BRUME_ERROR_LIMIT, "the model's textures have more texels than the limit of %llu",
                    (unsigned long long)MODEL_MAX_TEXELS);
    return BRUME_OK;
}

static brume_status create_from(draft_texture *wanted, const brume_image layers[2], brume_texture **texture,
                                brume_error *error) {
    brume_texture_options options = wanted->options;
    options.image = layers[0];
    void *baked = NULL;
    if (!recipe_is_copy(&wanted->recipe) || format_is_float(layers[0].format)) {
        options.image = recipe_measure(&wanted->recipe, layers);
        baked = options.image.pixels =
            allocate(area(&options.image), brume_format_size(options.image.format));
        if (!baked)
            return FAIL_MEMORY(error);
        recipe_bake(&wanted->recipe, layers, &options.image);
    }
    if (wanted->surveyed)
        wanted->alpha = survey_alpha(&options.image);
    const brume_status status = brume_texture_create(&options, texture, error);
    free(baked);
    return status;
}

/* `own` is image number `image`. A recipe's other image is decoded for it alone. */
static brume_status create_texture(draft *work, int32_t index, int32_t image, const decoded_image *own,
                                   _Atomic uint64_t *texels, brume_error *error) {
    draft_texture *wanted = &work->textures.items[index];
    const recipe_kind kind = wanted->recipe.kind;
    decoded_image other = {0};
    brume_image layers[2] = {0};
    brume_status status = BRUME_OK;
    for (int i = 0; i < 2 && status == BRUME_OK; i++) {
        const int32_t source = wanted->recipe.layers[i].image;
        const bool is_color = kind >= RECIPE_GLOSSY_COLOR || (i == 0 && !wanted->options.is_data);
        if (source != NONE && source != image)
            status = decode(&work->images.items[source], &other, error);
        if (source != NONE && status == BRUME_OK)
            status = prepare_layer(source == image ? own : &other, is_color, &layers[i], error);
    }
    if (status == BRUME_OK) {
        const brume_image whole = recipe_measure(&wanted->recipe, layers);
        status = count_texels(texels, area(&whole) - area(&own->numbers), error);
    }
    if (status == BRUME_OK)
        status = create_from(wanted, layers, &work->result->textures[index], error);
    for (int i = 0; i < 2; i++)
        if (layers[i].pixels != own->numbers.pixels && layers[i].pixels != other.numbers.pixels)
            free(layers[i].pixels);
    brume_image_free(&other.numbers);
    return status;
}

brume_status textures_create(draft *work, int32_t image, _Atomic uint64_t *texels, brume_error *error) {
    const draft_image *source = &work->images.items[image];
    if (source->first_texture == NONE)
        return BRUME_OK;
    decoded_image own = {0};
    brume_status status = decode(source, &own, error);
    /* Counting them all first makes a refusal quick. */
    for (int32_t i = source->first_texture; i != NONE && status == BRUME_OK; i = work->textures.items[i].next)
        status = count_texels(texels, area(&own.numbers), error);
    for (int32_t i = source->first_texture; i != NONE && status == BRUME_OK; i = work->textures.items[i].next)
        status = create_texture(work, i, image, &own, texels, error);
    brume_image_free(&own.numbers);
    return status;
}
