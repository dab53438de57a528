/* Reading an image from bytes that a test has made, and saying what must come of it. */
#pragma once

#include "scratch.h"

#include <brume/image_file.h>

/* Both fail the test unless the file can be read. Release the image with brume_image_free. */
brume_image read_color(const char *path);
brume_image read_depth(const char *path, int32_t *integer_bits);

/* The image has exactly this size, format and content. Releases it. */
void expect_image(brume_image image, int32_t width, int32_t height, brume_format format, const void *pixels);

/* Reading fails, with a message that names the file and holds `cause`. */
void expect_color_refused(const char *path, const char *cause);
void expect_depth_refused(const char *path, const char *cause);

/* Every part of the file that lacks more than its last `spare` bytes is refused. */
void expect_truncations_refused(const char *path, size_t spare);

/* Writes the image to a scratch file, and returns its path. */
const char *write_image(const char *name, const void *pixels, int32_t width, int32_t height,
                        brume_format format);

/* A scratch file named "image" that holds a string literal, zero bytes and all. */
#define FILE_OF(text) scratch_write("image", text, sizeof(text) - 1)
