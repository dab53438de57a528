/* The picture, in the form in which its edges guide depth that is missing. */
#pragma once

#include "core/memory.h"

#include <brume/base.h>
#include <stdlib.h>

typedef struct guide_pixel {
    uint8_t codes[3];
    bool may_be_sky;
} guide_pixel;

typedef struct guide {
    LIST(guide_pixel) pixels;
    int32_t width, height;
} guide;

/* False when memory runs out. */
bool guide_load(guide *picture, const brume_image *color);

static inline guide_pixel *guide_at(const guide *picture, int32_t x, int32_t y) {
    return &picture->pixels.items[(ptrdiff_t)y * picture->width + x];
}

/* From 0 to 765. */
static inline int guide_difference(const guide_pixel *a, const guide_pixel *b) {
    return abs(a->codes[0] - b->codes[0]) + abs(a->codes[1] - b->codes[1]) + abs(a->codes[2] - b->codes[2]);
}

/* How much one pixel should say about another's depth: 1 for the same colour, and never 0. */
static inline float guide_weight(const guide_pixel *a, const guide_pixel *b) {
    const float apart = (float)guide_difference(a, b) * (1 / 16.0F), root = 1 / (1 + apart * apart);
    return root * root;
}
