#include "image_checks.h"

#include "io/image/decode.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

brume_image read_color(const char *path) {
    brume_image image;
    brume_error error;
    cr_assert_eq(brume_image_read(path, &image, &error), BRUME_OK, "%s", error.message);
    return image;
}

brume_image read_depth(const char *path, int32_t *integer_bits) {
    brume_image image;
    brume_error error;
    cr_assert_eq(brume_image_read_depth(path, &image, integer_bits, &error), BRUME_OK, "%s", error.message);
    return image;
}

void expect_image(brume_image image, int32_t width, int32_t height, brume_format format, const void *pixels) {
    cr_assert(image.width == width && image.height == height && image.format == format, "%dx%d of format %d",
              image.width, image.height, image.format);
    cr_expect_eq(memcmp(image.pixels, pixels, (size_t)(image.stride * height)), 0, "the pixels differ");
    brume_image_free(&image);
}

static void expect_refused(const char *path, bool as_depth, const char *cause) {
    brume_image image;
    brume_error error;
    cr_assert_neq(as_depth ? brume_image_read_depth(path, &image, NULL, &error)
                           : brume_image_read(path, &image, &error),
                  BRUME_OK, "expected: %s", cause);
    cr_expect_null(image.pixels);
    cr_expect(strstr(error.message, path) && strstr(error.message, cause), "%s", error.message);
}

void expect_color_refused(const char *path, const char *cause) {
    expect_refused(path, false, cause);
}

void expect_depth_refused(const char *path, const char *cause) {
    expect_refused(path, true, cause);
}

void expect_truncations_refused(const char *path, size_t spare) {
    size_t size;
    const char *bytes = scratch_read(path, &size);
    for (size_t kept = 1; kept + spare < size; kept++) {
        void *part = malloc(kept); /* of the exact size, so that a sanitizer sees any read past it */
        brume_image image;
        if (!part || image_decode(memcpy(part, bytes, kept), kept, &image, NULL) == BRUME_OK)
            cr_assert_fail("%zu of the %zu bytes of %s were accepted", kept, size, path);
        free(part);
    }
}

const char *write_image(const char *name, const void *pixels, int32_t width, int32_t height,
                        brume_format format) {
    const brume_image image = brume_image_packed((void *)pixels, width, height, format);
    const char *path = scratch_path(name);
    brume_error error;
    cr_assert_eq(brume_image_write(NULL, path, &image, &error), BRUME_OK, "%s", error.message);
    return path;
}
