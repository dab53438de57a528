#include "shape/grain.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/space.h"
#include "shape/noise.h"

#include <stdlib.h>

enum {
    SIZE = 256
};

/* Adds the slope of value noise that has `cells` cells across and wraps around. Every octave is as steep as
 * the last, as in stone. */
static inline void add_octave(uint32_t cells, uint32_t x, uint32_t y, float slope[2]) {
    const uint32_t span = SIZE / cells, left = x / span, top = y / span;
    const uint32_t right = (left + 1) % cells, bottom = (top + 1) % cells;
    const float u = ((float)(x % span) + 0.5f) / (float)span, v = ((float)(y % span) + 0.5f) / (float)span;
    const float a = noise_unit(cells, left, top), b = noise_unit(cells, right, top);
    const float c = noise_unit(cells, left, bottom), d = noise_unit(cells, right, bottom);
    slope[0] += blend(b - a, d - c, v);
    slope[1] += blend(c - a, d - b, u);
}

static void fill_row(void *user, size_t y, int32_t worker) {
    (void)worker;
    uint8_t(*texels)[3] = user;
    float slopes[SIZE][2] = {0};
    /* Each octave is shifted, so that their lattices do not line up. Unrolled, it divides by constants. */
#pragma GCC unroll 8
    for (uint32_t cells = GRAIN_SWELLS; cells < SIZE; cells *= 2)
        for (uint32_t x = 0; x < SIZE; x++)
            add_octave(cells, (x + 80 / cells) % SIZE, ((uint32_t)y + 112 / cells) % SIZE, slopes[x]);
    for (size_t x = 0; x < SIZE; x++) {
        float normal[3];
        dvec3_store_floats(normal, dvec3_normalize((dvec3){-slopes[x][0], slopes[x][1], 1.5}));
        for (int axis = 0; axis < 3; axis++)
            texels[y * SIZE + x][axis] = (uint8_t)(127.5f * normal[axis] + 128);
    }
}

brume_status grain_create(brume_context *context, brume_texture **texture, brume_error *error) {
    void *texels = allocate((size_t)SIZE * SIZE, 3);
    if (!texels)
        return FAIL_MEMORY(error);
    brume_parallel_for(context, SIZE, fill_row, texels);
    brume_texture_options options = brume_texture_defaults();
    options.image = brume_image_packed(texels, SIZE, SIZE, BRUME_FORMAT_RGB8);
    options.is_data = true;
    const brume_status status = brume_texture_create(&options, texture, error);
    free(texels);
    return status;
}
