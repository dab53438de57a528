#include "output/film.h"

#include <stdlib.h>
#include <string.h>

void film_release(film *f) {
    free(f->tiles.bytes);
}

bool film_start(film *f, const kernel_set *kernels, int32_t width, int32_t height, bool transparent) {
    f->kernels = kernels;
    f->tiles_across = (width + TILE_SIZE - 1) / TILE_SIZE;
    f->passes = 0;
    f->transparent = transparent;
    return scratch_reserve(&f->tiles,
                           (size_t)f->tiles_across * (size_t)((height + TILE_SIZE - 1) / TILE_SIZE),
                           sizeof(film_tile));
}

static film_tile *tile_at(const film *f, int32_t x, int32_t y) {
    return (film_tile *)f->tiles.bytes + (y / TILE_SIZE * f->tiles_across + x / TILE_SIZE);
}

void film_add(film *f, int32_t x, int32_t y, const tile_layer *pass) {
    film_tile *sum = tile_at(f, x, y);
    if (f->passes > 0) {
        f->kernels->film->add(pass, f->transparent, sum);
        return;
    }
    for (int channel = 0; channel < 3; channel++)
        memcpy(sum->color[channel], pass->color[channel], sizeof sum->color[channel]);
    if (f->transparent)
        memcpy(sum->alpha, pass->alpha, sizeof sum->alpha);
}

void film_develop(const film *f, const bloom *glow, int32_t x, int32_t y, tile_layer *picture) {
    const float mean = 1 / (float)f->passes;
    tile_glow corners;
    if (glow)
        bloom_get_tile(glow, x, y, &corners);
    f->kernels->film->develop(tile_at(f, x, y), glow ? mean * (1 - glow->strength) : mean,
                              f->transparent ? mean : 0, glow ? &corners : NULL, picture);
}
