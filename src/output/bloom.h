/* The glow into which a lens spreads a share of all light. It is smooth, so it is kept by the block. */
#pragma once

#include "core/context.h"
#include "core/memory.h"
#include "kernels/output/film.h"

enum {
    BLOOM_LEVELS = 13 /* enough for the largest image */
};

/* Red, green, blue and a spare. */
typedef float bloom_texel __attribute__((vector_size(16)));

typedef struct bloom_level {
    bloom_texel *texels;
    int32_t width, height;
    float weight; /* its share of the glow */
} bloom_level;

/* All zeros is ready for use. */
typedef struct bloom {
    scratch_memory room;
    bloom_level
        levels[BLOOM_LEVELS]; /* the first has a texel for each block, and each next is half the size */
    int level_count;
    bloom_texel (*row_totals)[2]; /* of the first level, before and after the blur */
    bloom_texel gain;
    int32_t width, height; /* of the frame */
    float strength;
} bloom;

void bloom_release(bloom *b);

/* False when memory runs out. */
bool bloom_start(bloom *b, int32_t width, int32_t height, float strength);

/* Takes in one pass's tile, whose top left pixel is (x, y). */
void bloom_add(bloom *b, int32_t x, int32_t y, const tile_layer *pass, bool first_pass);

/* Blurs all that was added, on all threads. */
void bloom_finish(bloom *b, brume_context *context, int32_t passes);
void bloom_get_tile(const bloom *b, int32_t x, int32_t y, tile_glow *glow);
