#include "core/arguments.h"
#include "io/file.h"
#include "io/image/codecs.h"
#include "io/image/decode.h"

#include <stdlib.h>

/* Names what users most often bring in place of an image that can be read. */
static brume_status fail_unknown_format(const encoded_image *input, brume_error *error) {
    static const char *const known[][2] = {
        {"PK\3\4", "a zip archive, such as an .npz; save the one array with numpy.save"},
        {GIT_LFS_MARK, "a Git LFS pointer; fetch the image with `git lfs pull`"},
        {"II*", "a TIFF file; convert it to PNG or EXR"},
        {"MM", "a TIFF file; convert it to PNG or EXR"},
        {"GIF8", "a GIF file; convert it to PNG"},
        {"\xabKTX", "a KTX texture; convert it to PNG"},
        {"DDS ", "a DDS texture; convert it to PNG"},
    };
    if (input->size == 0)
        return FAIL_INVALID(error, "the file is empty");
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (bytes_start_with(input->bytes, input->size, known[i][0]))
            return FAIL(error, BRUME_ERROR_UNSUPPORTED, "this is %s", known[i][1]);
    return FAIL_INVALID(error, "not a PNG, JPEG, WebP, BMP, TGA, HDR, EXR, .npy or PFM image");
}

brume_status image_decode_as(const encoded_image *input, raster_finisher *finish, brume_image *image,
                             int32_t *integer_bits, brume_error *error) {
    *image = (brume_image){0};
    const image_codec *codec = codec_for_bytes(input->bytes, input->size);
    if (!codec)
        return fail_unknown_format(input, error);
    TRY(codec_check_available(codec, error));
    raster stored = {0};
    brume_status status = codec->decode(input, &stored, error);
    if (status == BRUME_OK)
        status = finish(&stored, image, error);
    if (status == BRUME_OK && integer_bits)
        *integer_bits = stored.integer_bits;
    free(stored.samples);
    return status;
}

static brume_status read_image(const char *path, raster_finisher *finish, brume_image *image,
                               int32_t *integer_bits, brume_error *error) {
    if (image)
        *image = (brume_image){0};
    REQUIRE(path, error);
    REQUIRE(image, error);
    file_bytes file;
    TRY(file_read(path, BRUME_MAX_FILE_SIZE, &file, error));
    const encoded_image input = {file.data, file.size, .wants_depth = finish == raster_to_depth,
                                 .takes_either = finish == raster_to_values};
    const brume_status status = image_decode_as(&input, finish, image, integer_bits, error);
    if (status != BRUME_OK)
        error_prefix(error, "%s", path);
    free(file.data);
    return status;
}

brume_status image_decode(const void *bytes, size_t size, brume_image *image, brume_error *error) {
    return image_decode_as(&(encoded_image){.bytes = bytes, .size = size}, raster_to_color, image, NULL,
                           error);
}

brume_status brume_image_read(const char *path, brume_image *image, brume_error *error) {
    return read_image(path, raster_to_color, image, NULL, error);
}

brume_status brume_image_read_depth(const char *path, brume_image *depth, int32_t *integer_bits,
                                    brume_error *error) {
    return read_image(path, raster_to_depth, depth, integer_bits, error);
}

brume_status brume_image_read_values(const char *path, brume_image *image, int32_t *integer_bits,
                                     brume_error *error) {
    return read_image(path, raster_to_values, image, integer_bits, error);
}

void brume_image_free(brume_image *image) {
    if (image) {
        free(image->pixels);
        *image = (brume_image){0};
    }
}
