#include "core/arguments.h"
#include "core/image.h"
#include "core/numeric.h"
#include "io/image/codecs.h"

#include <stdlib.h>
#include <string.h>

brume_status brume_image_output_format(const char *path, brume_image_content content, brume_format *format,
                                       brume_error *error) {
    static const char *const names[] = {"colour",         "colour with alpha", "depth",   "one channel",
                                        "three channels", "normals",           "integers"};
    REQUIRE(path, error);
    REQUIRE(format, error);
    if ((size_t)content >= COUNT_OF(names))
        return FAIL_INVALID(error, "%s: content %d is unknown", path, (int)content);
    const image_codec *codec = codec_for_path(path);
    if (codec && codec->format.writable && codec_check_available(codec, error) != BRUME_OK) {
        error_prefix(error, "%s", path);
        return BRUME_ERROR_UNSUPPORTED;
    }
    if (!codec || !(codec->contents >> content & 1)) {
        char extensions[64];
        codec_list_extensions(content, extensions, sizeof extensions);
        return FAIL_INVALID(error, "%s: to hold %s, the extension must be one of %s", path, names[content],
                            extensions);
    }
    if (content == BRUME_CONTENT_COLOR)
        *format = codec->stores_floats ? BRUME_FORMAT_RGB_FLOAT : BRUME_FORMAT_RGB8;
    else if (content == BRUME_CONTENT_COLOR_ALPHA)
        *format = codec->stores_floats ? BRUME_FORMAT_RGBA_FLOAT : BRUME_FORMAT_RGBA8;
    else if (content == BRUME_CONTENT_FRACTION_RGB || content == BRUME_CONTENT_NORMAL)
        *format = BRUME_FORMAT_RGB_FLOAT;
    else
        *format = content == BRUME_CONTENT_INTEGER ? BRUME_FORMAT_UINT32 : BRUME_FORMAT_FLOAT;
    return BRUME_OK;
}

/* The value of each 8-bit code, and the least value that rounds to it: for colour, then for alpha. */
typedef struct code_table {
    float value[256], threshold[256];
} code_table;

static void fill_code_tables(code_table tables[2]) {
    for (int code = 0; code < 256; code++) {
        tables[0].value[code] = (float)srgb_to_linear(code / 255.0);
        tables[0].threshold[code] = (float)srgb_to_linear((code - 0.5) / 255);
        tables[1].value[code] = (float)(code / 255.0);
        tables[1].threshold[code] = (float)((code - 0.5) / 255);
    }
}

static uint8_t nearest_code(const code_table *table, float value) {
    unsigned code = 0;
    for (unsigned step = 128; step; step /= 2)
        code += value >= table->threshold[code + step] ? step : 0;
    return (uint8_t)code;
}

/* `to` has no more channels than `from`, and is never BGRA. */
static void convert_row(const brume_image *from, const brume_image *to, int32_t y,
                        const code_table tables[2]) {
    const void *source = image_row(from, y);
    void *target = image_row(to, y);
    if (from->format == to->format) {
        memcpy(target, source, (size_t)to->stride);
        return;
    }
    const int from_channels = format_channels(from->format), to_channels = format_channels(to->format);
    for (int x = 0; x < from->width; x++)
        for (int c = 0; c < to_channels; c++) {
            const code_table *table = &tables[c == 3];
            const int at = x * from_channels + (from->format == BRUME_FORMAT_BGRA8 && c < 3 ? 2 - c : c);
            const float value = format_is_float(from->format) ? ((const float *)source)[at]
                                                              : table->value[((const uint8_t *)source)[at]];
            if (format_is_float(to->format))
                ((float *)target)[x * to_channels + c] = value;
            else
                ((uint8_t *)target)[x * to_channels + c] = nearest_code(table, value);
        }
}

/* Colour is converted as needed. Other content must come in its own format. */
static brume_status check_image(const char *name, const brume_image *image, brume_image_content content,
                                brume_format format, brume_error *error) {
    if (content <= BRUME_CONTENT_COLOR_ALPHA)
        TRY(image_check_color(image, name, error));
    if (content <= BRUME_CONTENT_COLOR_ALPHA ? format_channels(image->format) < format_channels(format)
                                             : image->format != format)
        return FAIL_INVALID(error, "%s: pixel format %d does not suit content %d", name, (int)image->format,
                            (int)content);
    return image_check_layout(image, name, error);
}

static brume_status encode(encoder_input input, const image_codec *codec, brume_format format,
                           byte_list *file, brume_error *error) {
    const brume_image *image = input.image;
    brume_image packed = brume_image_packed(NULL, image->width, image->height, format);
    if (image->format == format && image->stride == packed.stride)
        return codec->encode(&input, file, error);
    packed.pixels = allocate((size_t)packed.height, (size_t)packed.stride);
    if (!packed.pixels)
        return FAIL_MEMORY(error);
    code_table tables[2];
    fill_code_tables(tables);
    for (int32_t y = 0; y < image->height; y++)
        convert_row(image, &packed, y, tables);
    input.image = &packed;
    const brume_status status = codec->encode(&input, file, error);
    free(packed.pixels);
    return status;
}

brume_status brume_image_encode(brume_context *context, const char *name, const brume_image *image,
                                brume_image_content content, void **bytes, size_t *size, brume_error *error) {
    REQUIRE(name, error);
    REQUIRE(image, error);
    REQUIRE(bytes, error);
    REQUIRE(size, error);
    *bytes = NULL;
    *size = 0;
    brume_format format;
    TRY(brume_image_output_format(name, content, &format, error));
    TRY(check_image(name, image, content, format, error));
    byte_list file = {0};
    const brume_status status =
        encode((encoder_input){context, image, content}, codec_for_path(name), format, &file, error);
    if (status != BRUME_OK) {
        free(file.items);
        error_prefix(error, "cannot write %s", name);
        return status;
    }
    *bytes = file.items;
    *size = file.count;
    return BRUME_OK;
}

brume_status brume_image_write_as(brume_context *context, const char *path, const brume_image *image,
                                  brume_image_content content, brume_error *error) {
    void *bytes;
    size_t size;
    TRY(brume_image_encode(context, path, image, content, &bytes, &size, error));
    const brume_status status = brume_file_write(path, bytes, size, error);
    free(bytes);
    return status;
}

/* Alpha is left out of a file that has no place for it. */
static brume_image_content content_of(const brume_image *image, const image_codec *codec) {
    if (image->format == BRUME_FORMAT_FLOAT)
        return BRUME_CONTENT_FRACTION;
    if (image->format == BRUME_FORMAT_UINT32)
        return BRUME_CONTENT_INTEGER;
    const bool keeps_alpha = codec && codec->contents >> BRUME_CONTENT_COLOR_ALPHA & 1;
    return keeps_alpha && format_channels(image->format) == 4 ? BRUME_CONTENT_COLOR_ALPHA
                                                              : BRUME_CONTENT_COLOR;
}

brume_status brume_image_write(brume_context *context, const char *path, const brume_image *image,
                               brume_error *error) {
    REQUIRE(path, error);
    REQUIRE(image, error);
    return brume_image_write_as(context, path, image, content_of(image, codec_for_path(path)), error);
}
