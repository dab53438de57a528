/* Between a plate's own primaries and those of sRGB, in which Brume's colours are given. */
#pragma once

#include <brume/base.h>

typedef struct color_matrix {
    double rows[3][3];
} color_matrix;

/* `xy` are the chromaticities of red, green, blue and white. White stays white, by Bradford's adaptation.
 * False when they are sRGB's own, or span no colour space. */
bool primaries_to_srgb(const float xy[8], color_matrix *to_srgb, color_matrix *from_srgb);

/* On `count` pixels of `channels` floats each. */
void transform_colors(const color_matrix *matrix, float *pixels, size_t count, int channels);
