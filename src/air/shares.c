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

/* Whether the four rays around a block are more than `tolerance` apart in what they gather from a run,
 * scaled to the length of a coarse one. */
static bool rays_differ(const froxels *table, const froxel_light *light, int block, int run,
                        float tolerance) {
    const lit_froxel *front =
        light->sheets[0] + (run * RUN_SLICES * table->ray_count + first_ray_of(table, block));
    const int rays[4] = {0, 1, table->side, table->side + 1};
    uint32_t differing = 0;
    for (int i = 0; i < RUN_SLICES; i++)
        for (int k = 1; k < 4; k++)
            differing |=
                front[i * table->ray_count + rays[k]].bits ^ front[i * table->ray_count + rays[0]].bits;
    if (!(differing & CELL_BITS))
        return false;
    float least = INFINITY, greatest = 0;
    for (int k = 0; k < 4; k++) {
        const lit_froxel *last = &front[(RUN_SLICES - 1) * table->ray_count + rays[k]];
        const float gained = last->lit + last->each * (float)lit_cells_of(last) - front[rays[k]].lit;
        least = MIN(gained, least);
        greatest = MAX(gained, greatest);
    }
    return (greatest - least) * (float)(1 << table->slices->chunks[run / CHUNK_RUNS].grade) > tolerance;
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

/* A block's pixels look for their own shadows from where the lattice's rays part ways. Those may agree again
 * by chance, a whole stripe apart, so no later run is left out. */
static bool follow_block(air_tile *tile, air_sun *sun, pixel_run pixels) {
    const froxels *table = &tile->table;
    const froxel_light *light = &tile->columns[sun->column];
    float deepest = 0, tolerance = INFINITY;
    for (int at = pixels.first; at < pixels.first + pixels.count; at++) {
        const float cell = tile->pixels.cell[at];
        deepest = MAX(cell, deepest);
        if (cell >= (float)(light->clear * SLICE_CELLS))
            tolerance = MIN(tile->doubts.tolerance[at], tolerance);
    }
    const int last = MIN((int)deepest / RUN_CELLS, table->marched / RUN_SLICES - 1);
    int first = light->clear / RUN_SLICES;
    while (first <= last && !rays_differ(table, light, pixels.block, first, tolerance / 2))
        first++;
    if (first > last)
        return true;
    const follow_kernels *kernels = tile->stage->kernels->follow;
    ray_list rays = rays_through(tile, tile->pixels.place + pixels.first, pixels.count);
    followed_block block = {.table = table, .light = light, .pixels = pixels, .first_run = first};
    kernels->start(&tile->pixels, &block);
    for (cell_runs runs = {first, 0}; runs.first <= last; runs.first += runs.count) {
        runs.count = MIN(last + 1 - runs.first, CHUNK_RUNS - runs.first % CHUNK_RUNS);
        if (!air_tile_find_lit(tile, sun, &rays, runs, false, tile->lit))
            return false;
        kernels->add(runs, tile->lit, rays.aims->between, &block);
    }
    kernels->finish(&block, &tile->doubts, tile->share);
    return true;
}

static bool any_lit(lit_cells lit, int ray, int cells) {
    uint32_t any = 0;
    for (int run = 0; run < CHUNK_RUNS && cells > 0; run++, cells -= RUN_CELLS)
        any |= (lit[run][0][ray] & lit[run][1][ray]) << MAX(RUN_CELLS - cells, 0);
    return any;
}

/* A ray of the lattice may pass outside a wall that a pixel's ray stays inside. So where light borders on
 * none, each pixel asks whether its own ray meets any. Those that do leave the list. */
static bool stop_leaks(air_tile *tile, air_sun *sun, int32_t *pixels, int count) {
    float deepest = 0;
    for (int i = 0; i < count; i++)
        deepest = MAX(deepest, tile->pixels.cell[pixels[i]]);
    ray_list rays = {0};
    for (int chunk = MIN((int)deepest / CHUNK_CELLS, tile->table.marched / CHUNK_SLICES - 1);
         chunk >= 0 && count > 0; chunk--) {
        if (rays.count != count) {
            int32_t places[LATTICE_RAYS];
            for (int i = 0; i < count; i++)
                places[i] = tile->pixels.place[pixels[i]];
            rays = rays_through(tile, places, count);
        }
        if (!air_tile_find_lit(tile, sun, &rays, runs_of_chunk(chunk), true, tile->lit))
            return false;
        count = 0;
        for (int i = 0; i < rays.count; i++) {
            const int32_t pixel = pixels[count] = pixels[i];
            count += !any_lit(tile->lit, i, MAX((int)tile->pixels.cell[pixel], 1) - chunk * CHUNK_CELLS);
        }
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
