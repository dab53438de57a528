#include "core/error.h"
#include "core/image.h"

brume_status image_check_layout(const brume_image *image, const char *name, brume_error *error) {
    if (image->width < 1 || image->height < 1)
        return FAIL_INVALID(error, "%s: its size is %dx%d", name, image->width, image->height);
    if (image->width > BRUME_MAX_IMAGE_SIZE || image->height > BRUME_MAX_IMAGE_SIZE)
        return FAIL(error, BRUME_ERROR_LIMIT, "%s: %dx%d is past the limit of %d pixels on a side", name,
                    image->width, image->height, BRUME_MAX_IMAGE_SIZE);
    if (!image->pixels)
        return FAIL_INVALID(error, "%s: it has no pixels", name);
    const ptrdiff_t row = image->width * (ptrdiff_t)brume_format_size(image->format);
    if (image->stride < row && image->stride > -row)
        return FAIL_INVALID(error, "%s: a stride of %td bytes is less than a row of %td", name, image->stride,
                            row);
    if (((uintptr_t)image->pixels | (uintptr_t)image->stride) % (uintptr_t)format_channel_size(image->format))
        return FAIL_INVALID(error, "%s: 32-bit pixels and their stride must be aligned to 4 bytes", name);
    return BRUME_OK;
}

brume_status image_check_color(const brume_image *image, const char *name, brume_error *error) {
    if (!image)
        return FAIL_INVALID(error, "%s is NULL", name);
    if (format_channels(image->format) < 3)
        return FAIL_INVALID(error, "%s: format %d is not a colour format", name, (int)image->format);
    return image_check_layout(image, name, error);
}

brume_status image_check_format(const brume_image *image, brume_format format, const brume_image *like,
                                const char *name, brume_error *error) {
    static const char *const names[] = {"RGBA8",     "BGRA8", "RGB8",  "RGBA_FLOAT",
                                        "RGB_FLOAT", "FLOAT", "UINT32"};
    if (image->format != format)
        return FAIL_INVALID(error, "%s: its format must be BRUME_FORMAT_%s", name, names[format]);
    if (like && (image->width != like->width || image->height != like->height))
        return FAIL_INVALID(error, "%s is %dx%d, but the colour image is %dx%d", name, image->width,
                            image->height, like->width, like->height);
    return image_check_layout(image, name, error);
}

brume_status image_check_plane(const brume_image *image, const brume_image *color, const char *name,
                               brume_error *error) {
    return image_check_format(image, BRUME_FORMAT_FLOAT, color, name, error);
}
