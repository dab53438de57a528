/* A texture's levels in memory, and making each from the one before. */
#pragma once

#include "kernels/shade/material.h"

#include <stddef.h>

/* One level, without its border. */
typedef struct mip_level {
    char *first;
    ptrdiff_t row_bytes, texel_bytes;
    int width, height;
} mip_level;

/* Fills in the layout's levels from its size, and returns the bytes that they take. */
size_t mipmaps_lay_out(texture_data *data, bool mipmaps);

mip_level mip_level_of(const texture_data *data, char *texels, int index);

/* Makes the other levels from the first, and every border. With `by_alpha`, for wide texels, each colour is
 * the mean of what can be seen, so that a far leaf takes on nothing of the clear texels around it. */
void mipmaps_fill(const texture_data *data, char *texels, bool by_alpha);
