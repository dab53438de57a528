/* How much of each pixel's fog a directional light reaches: from the lattice, and where that is in doubt,
 * along the pixel's own ray. */
#include "air/state.h"
#include "core/numeric.h"
#include "kernels/air/follow.h"

enum {
    ROUGH_PIXELS = 3 /* fewer in a block are the edge of something, which hides the error */
};

/* `places` are as in air_pixels. */
static ray_list rays_through(air_tile *tile, const int32_t *places, int count) {
    halo_rays *room = &tile->rays;
    for (int i = 0; i < padded_count(count); i++) {
        const int32_t place = places[MIN(i, count - 1)];
        room->x[i] = (float)(tile->table.left + (place & 255)) + 0.5F;
        room->y[i] = (float)(tile->table.top + (place >> 16)) + 0.5F;
    }
    return (ray_list){room->x, room->y, count, &room->shadows, NOT_AIMED};
}

static int block_at(const air_pixels *pixels, int at) {
    return pixel_of_place(pixels->place[at]) / BLOCK_PIXELS;
}

/* Of the block that one of the layer's pixels is in. */
static pixel_run run_around(const air_pixels *pixels, int at) {
    pixel_run run = {at & -BLOCK_PIXELS, BLOCK_PIXELS, block_at(pixels, at)};
    if (!pixels->packed)
        return run;
    for (run.first = at; run.first > 0 && block_at(pixels, run.first - 1) == run.block;)
        run.first--;
    int end = at + 1;
    while (block_set_has(&pixels->blocks, end / BLOCK_PIXELS) && pixels->cell[end] >= 0 &&
           block_at(pixels, end) == run.block)
        end++;
    run.count = end - run.first;
    return run;
}

static bool follow_block(air_tile *tile, air_sun *sun, pixel_run pixels) {
    const follow_kernels *kernels = tile->stage->kernels->follow;
    followed_block block;
    block.table = &tile->table;
    block.light = &tile->columns[sun->column];
    block.pixels = pixels;
    if (!kernels->start(&tile->pixels, &tile->doubts, &block))
        return true;
    ray_list rays = rays_through(tile, tile->pixels.place + pixels.first, pixels.count);
    for (cell_runs runs = {block.first_run, 0}; runs.first <= block.last_run; runs.first += runs.count) {
        runs.count = MIN(block.last_run + 1 - runs.first, CHUNK_RUNS - runs.first % CHUNK_RUNS);
        if (!air_tile_find_lit(tile, sun, &rays, runs, false, tile->lit))
            return false;
        kernels->add(runs, tile->lit, rays.aims->between, &block);
    }
    kernels->finish(&block, &tile->doubts, tile->share);
    return true;
}

/* A ray of the lattice may pass outside a wall that a pixel's ray stays inside. So where light borders on
 * none, each pixel asks whether its own ray meets any. Those that do leave the list. */
static bool stop_leaks(air_tile *tile, air_sun *sun, const int32_t *leaks, int count) {
    int32_t pixels[LATTICE_RAYS] = {0}, cells[LATTICE_RAYS] = {0}, deepest = 0;
    for (int i = 0; i < count; i++) {
        pixels[i] = leaks[i];
        cells[i] = MAX((int32_t)tile->pixels.cell[leaks[i]], 1);
        deepest = MAX(deepest, cells[i]);
    }
    ray_list rays = {0};
    for (int chunk = MIN(deepest / CHUNK_CELLS, tile->table.marched / CHUNK_SLICES - 1);
         chunk >= 0 && count > 0; chunk--) {
        if (rays.count != count) {
            int32_t places[LATTICE_RAYS];
            for (int i = 0; i < count; i++)
                places[i] = tile->pixels.place[pixels[i]];
            rays = rays_through(tile, places, count);
        }
        if (!air_tile_find_lit(tile, sun, &rays, runs_of_chunk(chunk), true, tile->lit))
            return false;
        count = tile->stage->kernels->follow->drop_lit(tile->lit, chunk, pixels, cells, count);
    }
    for (int i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            tile->share[c][pixels[i]] = 0;
    return true;
}

/* Adds a pixel of each rough block to the tile's list, unless the block is `listed` already. */
static int list_rough_blocks(air_tile *tile, block_set *listed, int count) {
    const share_doubts *doubts = &tile->doubts;
    for (int i = ROUGH_PIXELS - 1; i < doubts->rough_count; i++) {
        const int block = block_at(&tile->pixels, doubts->rough[i]);
        if (block_set_has(listed, block) ||
            block != block_at(&tile->pixels, doubts->rough[i + 1 - ROUGH_PIXELS]))
            continue;
        block_set_add(listed, block, true);
        tile->listed[count++] = doubts->rough[i];
    }
    return count;
}

bool air_tile_has_all_of(const air_tile *tile, const air_sun *sun) {
    if (sun->column < 0)
        return true;
    const int clear = tile->columns[sun->column].clear;
    return clear == tile->table.marched || tile->pixels.deepest < (float)(clear * SLICE_CELLS);
}

bool air_tile_find_share(air_tile *tile, air_sun *sun, const float *seen) {
    const air_stage *stage = tile->stage;
    share_doubts *doubts = &tile->doubts;
    const share_contrast contrast = {seen, tile->brightness[sun->column], stage->white};
    block_set rough = {0};
    int rough_count = 0;
    for (int c = 0; c < stage->air.channels; c++) {
        stage->kernels->froxel->share(&tile->table, &tile->columns[sun->column], &tile->pixels, c, &contrast,
                                      tile->share[c], doubts);
        rough_count = list_rough_blocks(tile, &rough, rough_count);
    }
    for (int i = 0; i < rough_count && sun->shadows; i++)
        if (!follow_block(tile, sun, run_around(&tile->pixels, tile->listed[i])))
            return false;
    if (!air_tile_mend_outlines(tile, sun, rough))
        return false;
    for (int first = 0; first < doubts->leak_count && sun->shadows; first += LATTICE_RAYS)
        if (!stop_leaks(tile, sun, doubts->leaks + first, MIN(doubts->leak_count - first, LATTICE_RAYS)))
            return false;
    return true;
}
