#include "output/window.h"

#include "core/image.h"
#include "core/numeric.h"

#include <string.h>

brume_image window_at(const brume_image *image, int32_t x, int32_t y) {
    return (brume_image){(char *)image_row(image, y) + (size_t)x * brume_format_size(image->format),
                         image->stride, MIN(image->width - x, TILE_SIZE), MIN(image->height - y, TILE_SIZE),
                         image->format};
}

static int32_t round_up(int32_t pixels, int32_t step) {
    return (pixels + step - 1) / step * step;
}

static brume_format with_alpha(brume_format format) {
    return format == BRUME_FORMAT_RGB8        ? BRUME_FORMAT_RGBA8
           : format == BRUME_FORMAT_RGB_FLOAT ? BRUME_FORMAT_RGBA_FLOAT
                                              : format;
}

/* The window, or room for it in that format and in whole blocks. */
static brume_image padded(const brume_image *window, brume_format format, int32_t step,
                          window_buffer *spare) {
    const int32_t width = round_up(window->width, step), height = round_up(window->height, BLOCK_SIZE);
    if (format == window->format && width == window->width && height == window->height)
        return *window;
    return brume_image_packed(spare->pixels, width, height, format);
}

/* Between images of one format, or of which one has alpha and the other does not. */
static void copy_rows(const kernel_set *kernels, const brume_image *from, const brume_image *to) {
    const int32_t width = MIN(from->width, to->width), height = MIN(from->height, to->height);
    const size_t row_bytes = (size_t)width * brume_format_size(from->format);
    for (int32_t y = 0; y < height; y++) {
        const void *source = image_row(from, y);
        void *target = image_row(to, y);
        if (from->format == to->format) {
            memcpy(target, source, row_bytes);
        } else if (from->format == BRUME_FORMAT_RGB8) {
            kernels->pixels->add_alpha(source, target, width);
        } else if (from->format == BRUME_FORMAT_RGB_FLOAT) {
            for (ptrdiff_t x = 0; x < width; x++) {
                memcpy((float *)target + x * 4, (const float *)source + x * 3, sizeof(float[3]));
                ((float *)target)[x * 4 + 3] = 1;
            }
        } else {
            for (ptrdiff_t x = 0; x < width; x++)
                memcpy((float *)target + x * 3, (const float *)source + x * 4, sizeof(float[3]));
        }
    }
}

brume_image window_read(const kernel_set *kernels, const brume_image *window, window_buffer *spare) {
    const brume_image copy = padded(window, with_alpha(window->format), BLOCK_SIZE, spare);
    if (copy.pixels == window->pixels)
        return copy;
    copy_rows(kernels, window, &copy);
    const size_t size = brume_format_size(copy.format), used = (size_t)window->width * size;
    for (int32_t y = 0; y < window->height; y++) {
        char *row = image_row(&copy, y);
        for (size_t word = 0; word < size; word += 4)
            for (size_t at = used + word; at < (size_t)copy.stride; at += size)
                memcpy(row + at, row + used - size + word, 4);
    }
    for (int32_t y = window->height; y < copy.height; y++)
        memcpy(image_row(&copy, y), image_row(&copy, y - 1), (size_t)copy.stride);
    return copy;
}

brume_image window_draft(const brume_image *window, window_buffer *spare) {
    return padded(window,
                  window->format == BRUME_FORMAT_RGB8 ? BRUME_FORMAT_RGB8 : with_alpha(window->format), SPAN,
                  spare);
}

void window_commit(const kernel_set *kernels, const brume_image *draft, const brume_image *window) {
    if (draft->pixels != window->pixels)
        copy_rows(kernels, draft, window);
}
