#include "core/arguments.h"
#include "core/image.h"
#include "io/file.h"
#include "io/image/exif.h"
#include "io/image/plate.h"

#include <brume/photo.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* A photo's `internal` is the file_bytes of its EXR, or NULL for any other format. */

brume_photo_options brume_photo_defaults(void) {
    return (brume_photo_options){0};
}

__attribute__((format(printf, 2, 3))) static void warn(const brume_photo_options *options, const char *format,
                                                       ...) {
    char message[sizeof(brume_error){0}.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (options->warn)
        options->warn(options->user, message);
}

static brume_status unpack_depth(const encoded_image *input, brume_depth_packing packing, brume_photo *photo,
                                 brume_error *error) {
    brume_image packed;
    TRY(image_decode_as(input, raster_to_color, &packed, NULL, error));
    photo->depth = brume_image_packed(NULL, packed.width, packed.height, BRUME_FORMAT_FLOAT);
    photo->depth.pixels = allocate((size_t)packed.height, (size_t)photo->depth.stride);
    photo->depth_bits = packing == BRUME_PACKING_RGB24 ? 24 : 0;
    const brume_status status =
        photo->depth.pixels ? brume_depth_unpack(&packed, packing, &photo->depth, error) : FAIL_MEMORY(error);
    brume_image_free(&packed);
    return status;
}

static brume_status read_depth(const brume_photo_options *options, brume_photo *photo, brume_error *error) {
    if (options->depth_packing == BRUME_PACKING_NONE)
        return brume_image_read_depth(options->depth_path, &photo->depth, &photo->depth_bits, error);
    file_bytes file;
    TRY(file_read(options->depth_path, BRUME_MAX_FILE_SIZE, &file, error));
    const brume_status status = unpack_depth(&(encoded_image){.bytes = file.data, .size = file.size},
                                             options->depth_packing, photo, error);
    if (status != BRUME_OK)
        error_prefix(error, "%s", options->depth_path);
    free(file.data);
    return status;
}

static bool is_exr(const char *path) {
    return codec_for_path(path) == codec_for_path(".exr");
}

/* Takes the file's bytes if it is a plate. */
static brume_status adopt_plate(const brume_photo_options *options, file_bytes *file, brume_photo *photo,
                                brume_error *error) {
#ifdef HAVE_EXR
    if (codec_for_bytes(file->data, file->size) != codec_for_path(".exr"))
        return BRUME_OK;
    plate_notes notes;
    TRY(plate_inspect(&(encoded_image){.bytes = file->data, .size = file->size}, &notes, error));
    const brume_image *color = &photo->color;
    if (notes.has_primaries)
        transform_colors(&notes.to_srgb, color->pixels, (size_t)color->width * (size_t)color->height,
                         format_channels(color->format));
    if (notes.has_overscan)
        warn(options, "%s: what lies outside the display window gets no fog", options->color_path);
    if (!(photo->internal = malloc(sizeof *file)))
        return FAIL_MEMORY(error);
    *(file_bytes *)photo->internal = *file;
    *file = (file_bytes){0};
#else
    (void)options, (void)file, (void)photo, (void)error;
#endif
    return BRUME_OK;
}

static brume_status read_color(const brume_photo_options *options, brume_photo *photo, int *orientation,
                               brume_error *error) {
    file_bytes file;
    TRY(file_read(options->color_path, BRUME_MAX_FILE_SIZE, &file, error));
    const encoded_image input = {.bytes = file.data, .size = file.size};
    brume_status status = image_decode_as(&input, raster_to_color, &photo->color, NULL, error);
    if (status == BRUME_OK && !options->ignore_exif)
        status = exif_read_orientation(&input, orientation, error);
    if (status == BRUME_OK)
        status = adopt_plate(options, &file, photo, error);
    if (status != BRUME_OK)
        error_prefix(error, "%s", options->color_path);
    free(file.data);
    return status;
}

static bool fits(const brume_photo *photo) {
    return brume_depth_fits(photo->depth.width, photo->depth.height, photo->color.width, photo->color.height);
}

static brume_status read_photo(const brume_photo_options *options, brume_photo *photo, brume_error *error) {
    int orientation = EXIF_UPRIGHT;
    TRY(read_color(options, photo, &orientation, error));
    TRY(read_depth(options, photo, error));
    const bool fits_stored = fits(photo);
    const brume_image *color = &photo->color, *depth = &photo->depth;
    TRY(exif_turn_upright(&photo->color, orientation, error));
    if (!fits(photo) && fits_stored)
        return exif_turn_upright(&photo->depth, orientation, error);
    if (!fits(photo))
        return FAIL_INVALID(
            error, "the sizes differ, and so do the shapes: %s is %dx%d, but its depth %s is %dx%d%s",
            options->color_path, color->width, color->height, options->depth_path, depth->width,
            depth->height,
            brume_depth_fits(depth->height, depth->width, color->width, color->height)
                ? "; is one of them transposed or rotated?"
                : "");
    if (fits_stored && orientation != EXIF_UPRIGHT)
        warn(
            options,
            "%s is turned upright by its EXIF orientation, and its depth is taken as upright already; if the "
            "depth has the stored order, use --exif ignore",
            options->color_path);
    return BRUME_OK;
}

brume_status brume_photo_read(const brume_photo_options *options, brume_photo *photo, brume_error *error) {
    if (photo)
        *photo = (brume_photo){0};
    REQUIRE(options, error);
    REQUIRE(options->color_path, error);
    REQUIRE(options->depth_path, error);
    REQUIRE(photo, error);
    TRY(CHECK_RESERVED(options, "options", error));
    const brume_status status = read_photo(options, photo, error);
    if (status != BRUME_OK)
        brume_photo_release(photo);
    return status;
}

void brume_photo_release(brume_photo *photo) {
    if (!photo)
        return;
    brume_image_free(&photo->color);
    brume_image_free(&photo->depth);
    if (photo->internal)
        free(((file_bytes *)photo->internal)->data);
    free(photo->internal);
    *photo = (brume_photo){0};
}

bool brume_photo_is_plate(const brume_photo *photo, const char *path) {
    return photo && path && photo->internal && is_exr(path);
}

brume_status brume_photo_write(brume_context *context, const brume_photo *photo, const char *path,
                               const brume_image *image, brume_error *error) {
    REQUIRE(photo, error);
    REQUIRE(path, error);
    REQUIRE(image, error);
    TRY(CHECK_RESERVED(photo, "photo", error));
#ifdef HAVE_EXR
    if (brume_photo_is_plate(photo, path)) {
        TRY(image_check_color(image, path, error));
        const brume_image *color = &photo->color;
        if (image->format != color->format || image->width != color->width || image->height != color->height)
            return FAIL_INVALID(error, "%s: the image must have the size and the format of the plate", path);
        const file_bytes *source = photo->internal;
        byte_list file = {0};
        brume_status status =
            plate_encode(&(encoded_image){.bytes = source->data, .size = source->size}, image, &file, error);
        if (status == BRUME_OK)
            status = brume_file_write(path, file.items, file.count, error);
        else
            error_prefix(error, "cannot write %s", path);
        free(file.items);
        return status;
    }
#endif
    return brume_image_write(context, path, image, error);
}
