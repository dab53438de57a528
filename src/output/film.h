/* A whole frame's linear light, summed over its passes. Its size does not depend on how many there are. */
#pragma once

#include "kernels/kernels.h"
#include "output/bloom.h"

/* All zeros is ready for use. */
typedef struct film {
    scratch_memory tiles;
    const kernel_set *kernels;
    int32_t tiles_across;
    int32_t passes; /* that are complete; the caller counts them */
    bool transparent;
} film;

void film_release(film *f);

/* False when memory runs out. */
bool film_start(film *f, const kernel_set *kernels, int32_t width, int32_t height, bool transparent);

/* Adds the present pass's tile whose top left pixel is (x, y). Its colour is premultiplied. */
void film_add(film *f, int32_t x, int32_t y, const tile_layer *pass);

/* The mean of the passes, still premultiplied. `glow` is finished, or NULL. */
void film_develop(const film *f, const bloom *glow, int32_t x, int32_t y, tile_layer *picture);
