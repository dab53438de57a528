/* How much of each pixel's fog a directional light reaches: from the lattice, and where that is in doubt,
 * along the pixel's own ray. */
#include "air/state.h"
#include "core/numeric.h"

static ray_list aim_at_pixels(air_tile *tile, const air_sun *sun, const int32_t *pixels, int count) {
    halo_rays *room = &tile->rays;
    for (int i = 0; i < ((count + 15) & -16); i++) {
        const int32_t pixel = pixels[MIN(i, count - 1)];
        room->x[i] = (float)(tile->table.left + tile_x(pixel)) + 0.5F;
        room->y[i] = (float)(tile->table.top + tile_y(pixel)) + 0.5F;
    }
    air_aim_rays(tile->stage, sun, room->x, room->y, count, &room->shadows);
    return (ray_list){room->x, room->y, count, &room->shadows};
}

static int chunk_of(const air_tile *tile, float cell) {
    return MIN((int)cell / CHUNK_CELLS, tile->table.marched / CHUNK_SLICES - 1);
}

/* How far apart the four rays around a block are in what they gather from a chunk. */
static float spread_in_chunk(const froxels *table, const froxel_light *light, int block, int chunk) {
    const int slice = chunk * CHUNK_SLICES, channel = table->air->channels - 1;
    float least = INFINITY, greatest = 0;
    for (int k = 0; k < 4; k++) {
        const int ray = first_ray_of(table, block) + k / 2 * table->side + k % 2;
        const float gained =
            light->sums[channel][slice + CHUNK_SLICES][ray] - light->sums[channel][slice][ray];
        least = MIN(gained, least);
        greatest = MAX(gained, greatest);
    }
    return greatest - least;
}

/* The pixels look for shadows only in the chunks where they end, or where the lattice's rays part ways. */
static bool follow_block(air_tile *tile, air_sun *sun, int block) {
    const froxel_kernels *kernels = tile->stage->kernels->froxel;
    const froxel_light *light = &tile->columns[sun->column];
    int32_t pixels[BLOCK_PIXELS];
    float nearest = INFINITY, deepest = 0, tolerance = INFINITY;
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        pixels[i] = block * BLOCK_PIXELS + i;
        const float cell = tile->pixels.cell[pixels[i]];
        if (cell < 0)
            continue;
        nearest = MIN(cell, nearest);
        deepest = MAX(cell, deepest);
        tolerance = MIN(tile->doubts.tolerance[pixels[i]], tolerance);
    }
    const ray_list rays = aim_at_pixels(tile, sun, pixels, BLOCK_PIXELS);
    block_rays sums = {.block = block};
    for (int chunk = 0; chunk <= chunk_of(tile, deepest); chunk++) {
        const bool own = chunk >= chunk_of(tile, nearest) ||
                         spread_in_chunk(&tile->table, light, block, chunk) > tolerance / 2;
        if (own && !air_tile_find_lit(tile, sun, &rays, chunk, false, tile->lit))
            return false;
        kernels->follow(&tile->table, light, &tile->pixels, chunk,
                        own ? (const uint32_t(*)[LATTICE_RAYS])tile->lit : NULL, &sums);
    }
    kernels->replace(&tile->table, &tile->pixels, &sums, tile->share);
    return true;
}

static bool any_lit(lit_cells lit, int ray, int cells) {
    uint32_t any = 0;
    for (int word = 0; word < CHUNK_CELLS / 32 && cells > 0; word++, cells -= 32)
        any |= lit[word][ray] << MAX(32 - cells, 0);
    return any;
}

/* A ray of the lattice may pass outside a wall that a pixel's ray stays inside. So where light borders on
 * none, each pixel asks whether its own ray meets any. */
static bool stop_leaks(air_tile *tile, air_sun *sun, const int32_t *pixels, int count) {
    const ray_list rays = aim_at_pixels(tile, sun, pixels, count);
    float deepest = 0;
    for (int i = 0; i < count; i++)
        deepest = MAX(deepest, tile->pixels.cell[pixels[i]]);
    bool reached[LATTICE_RAYS] = {0};
    int unreached = count;
    for (int chunk = chunk_of(tile, deepest); chunk >= 0 && unreached > 0; chunk--) {
        if (!air_tile_find_lit(tile, sun, &rays, chunk, true, tile->lit))
            return false;
        unreached = 0;
        for (int i = 0; i < count; i++) {
            reached[i] |=
                any_lit(tile->lit, i, MAX((int)tile->pixels.cell[pixels[i]], 1) - chunk * CHUNK_CELLS);
            unreached += !reached[i];
        }
    }
    for (int i = 0; i < count; i++)
        for (int c = 0; c < 3 && !reached[i]; c++)
            tile->share[c][pixels[i]] = 0;
    return true;
}

bool air_tile_find_share(air_tile *tile, air_sun *sun, const float *seen) {
    const air_stage *stage = tile->stage;
    share_doubts *doubts = &tile->doubts;
    const share_contrast contrast = {sun->shadows ? seen : NULL, air_tile_brightness(tile, sun),
                                     8 * stage->darkest};
    doubts->rough = (block_set){0};
    for (int c = 0; c < stage->air.channels; c++)
        stage->kernels->froxel->share(&tile->table, &tile->columns[sun->column], &tile->pixels, c, &contrast,
                                      tile->share[c], doubts);
    for (int quarter = 0; quarter < 4; quarter++)
        for (uint64_t left = block_set_quarter(&doubts->rough, quarter); left; left &= left - 1)
            if (!follow_block(tile, sun, quarter * 64 + __builtin_ctzll(left)))
                return false;
    for (int first = 0; first < doubts->leak_count && sun->shadows; first += LATTICE_RAYS)
        if (!stop_leaks(tile, sun, doubts->leaks + first, MIN(doubts->leak_count - first, LATTICE_RAYS)))
            return false;
    return true;
}
