#include "io/model/textures.h"

#include "core/image.h"
#include "core/numeric.h"
#include "io/image/decode.h"

#include <stdlib.h>

static brume_status decode(const draft_image *image, brume_image *pixels, brume_error *error) {
    if (!image->path)
        return image_decode(image->bytes, image->size, pixels, error);
    file_bytes file;
    TRY(file_read(image->path, BRUME_MAX_FILE_SIZE, &file, error));
    const brume_status status = image_decode(file.data, file.size, pixels, error);
    free(file.data);
    return status;
}

/* A 16-bit file arrives as linear light, but a normal map's numbers are not light. Going back to the file's
 * encoding suits both kinds of map. The bytes replace the floats in place. */
static void narrow_to_bytes(brume_image *image) {
    const size_t channels = (size_t)format_channels(image->format);
    const float *floats = image->pixels;
    uint8_t *bytes = image->pixels;
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height * channels; i++) {
        const float value = CLAMP(floats[i], 0.0f, 1.0f);
        bytes[i] = (uint8_t)(255 * (i % channels == 3 ? value : brume_linear_to_srgb(value)) + 0.5f);
    }
    *image = brume_image_packed(bytes, image->width, image->height,
                                channels == 4 ? BRUME_FORMAT_RGBA8 : BRUME_FORMAT_RGB8);
}

static brume_status create_roughness(brume_texture_options options, float gloss, brume_texture **texture,
                                     brume_error *error) {
    const brume_image source = options.image;
    const size_t count = (size_t)source.width * (size_t)source.height;
    uint8_t *roughness = allocate_zeroed(count, 3);
    if (!roughness)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        const float alpha =
            source.format == BRUME_FORMAT_RGBA8 ? ((const uint8_t *)source.pixels)[4 * i + 3] : 255;
        roughness[3 * i + 1] = (uint8_t)(255.5f - gloss * alpha);
    }
    options.image = brume_image_packed(roughness, source.width, source.height, BRUME_FORMAT_RGB8);
    const brume_status status = brume_texture_create(&options, texture, error);
    free(roughness);
    return status;
}

static brume_status create_each(const draft *work, int32_t first, const brume_image *pixels,
                                _Atomic uint64_t *texels, brume_error *error) {
    uint64_t needed = 0;
    for (int32_t i = first; i != NONE; i = work->textures.items[i].next)
        needed += (uint64_t)pixels->width * (uint64_t)pixels->height;
    if (atomic_fetch_add(texels, needed) + needed > MODEL_MAX_TEXELS)
        return FAIL(error, BRUME_ERROR_LIMIT, "the model's textures have more texels than the limit of %llu",
                    (unsigned long long)MODEL_MAX_TEXELS);
    for (int32_t i = first; i != NONE; i = work->textures.items[i].next) {
        const draft_texture *wanted = &work->textures.items[i];
        brume_texture_options options = wanted->options;
        options.image = *pixels;
        brume_texture **texture = &work->result->textures[i];
        TRY(wanted->from_gloss ? create_roughness(options, wanted->gloss, texture, error)
                               : brume_texture_create(&options, texture, error));
    }
    return BRUME_OK;
}

brume_status textures_create(const draft *work, const draft_image *image, _Atomic uint64_t *texels,
                             brume_error *error) {
    brume_image pixels = {0};
    brume_status status = decode(image, &pixels, error);
    if (status == BRUME_OK) {
        if (format_is_float(pixels.format))
            narrow_to_bytes(&pixels);
        status = create_each(work, image->first_texture, &pixels, texels, error);
    }
    brume_image_free(&pixels);
    if (status != BRUME_OK)
        error_prefix(error, "%s", image->name);
    return status;
}
