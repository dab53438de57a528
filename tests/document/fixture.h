/* Opening scene text. What these return lives until the next call, or the end of the test. */
#pragma once

#include "io/document/document.h"

#include <criterion/criterion.h>

#define OVERRIDES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Reads and checks the text as "scene.yaml", and loads nothing. `overrides` may be NULL. */
const scene_settings *read_text(const char *text, const char *const *overrides);

const brume_document *open_path(const char *path, const char *const *overrides, brume_purpose purpose);
const brume_document *open_text(const char *text);
const brume_frame *frame_of(const brume_document *document, int32_t index, int32_t width, int32_t height);

/* Linear RGBA, with one sample a pixel. At most 64x64. */
typedef float pixel[4];
pixel *render_frame(const brume_document *document, int32_t index, int32_t width, int32_t height);

/* Opening must fail with a message that holds `expected`. */
void expect_refusal(const char *text, const char *const *overrides, const char *expected);

/* Every warning so far, each on a line. */
const char *warnings(void);

#define expect_near(value, expected, tolerance)                                                              \
    cr_expect_float_eq(value, expected, tolerance, "%s is %.9g, not %.9g", #value, (double)(value),          \
                       (double)(expected))
void expect_point(const double point[3], double x, double y, double z);
