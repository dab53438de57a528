/* How much of each pixel's fog a directional light reaches: from the lattice, and where that is in doubt,
 * along the pixel's own ray. */
#include "air/state.h"
#include "core/numeric.h"

static ray_list aim_at_pixels(air_tile *tile, const air_sun *sun, const int32_t *pixels, int count) {
    halo_rays *room = &tile->rays;
    for (int i = 0; i < padded_count(count); i++) {
        const int32_t pixel = pixels[MIN(i, count - 1)];
        room->x[i] = (float)(tile->table.left + tile_x(pixel)) + 0.5F;
        room->y[i] = (float)(tile->table.top + tile_y(pixel)) + 0.5F;
    }
    air_aim_rays(tile->stage, sun, room->x, room->y, count, &room->shadows);
    return (ray_list){room->x, room->y, count, &room->shadows};
}

/* Whether the four rays around a block are more than `tolerance` apart in what they gather from a run. */
static bool rays_differ(const froxels *table, const froxel_light *light, int block, int run,
                        float tolerance) {
    const int slice = run * RUN_SLICES, first = first_ray_of(table, block);
    const int rays[4] = {first, first + 1, first + table->side, first + table->side + 1};
    int32_t differing = 0;
    for (int i = 0; i < RUN_SLICES; i++)
        for (int k = 1; k < 4; k++)
            differing |= light->bits[slice + i][rays[k]] ^ light->bits[slice + i][first];
    if (!differing)
        return false;
    float least = INFINITY, greatest = 0;
    for (int k = 0; k < 4; k++) {
        const float gained = light->sums[0][slice + RUN_SLICES][rays[k]] - light->sums[0][slice][rays[k]];
        least = MIN(gained, least);
        greatest = MAX(gained, greatest);
    }
    return greatest - least > tolerance;
}

/* A block's pixels look for their own shadows wherever the lattice's rays part ways. */
static bool follow_block(air_tile *tile, air_sun *sun, int block) {
    const froxels *table = &tile->table;
    const froxel_light *light = &tile->columns[sun->column];
    int32_t pixels[BLOCK_PIXELS];
    float deepest = 0, tolerance = INFINITY;
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        pixels[i] = block * BLOCK_PIXELS + i;
        const float cell = tile->pixels.cell[pixels[i]];
        deepest = MAX(cell, deepest);
        tolerance = MIN(cell < 0 ? INFINITY : tile->doubts.tolerance[pixels[i]], tolerance);
    }
    ray_list rays = {0};
    for (int run = MIN((int)deepest / RUN_CELLS, table->marched / RUN_SLICES - 1); run >= 0; run--) {
        if (!rays_differ(table, light, block, run, tolerance / 2))
            continue;
        const uint16_t tag = (uint16_t)(1 + run * MOST_SUNS + sun->column);
        block_run *own = &tile->kept.runs[block][run % KEPT_RUNS];
        if (tile->kept.tags[block][run % KEPT_RUNS] != tag) {
            if (rays.count == 0)
                rays = aim_at_pixels(tile, sun, pixels, BLOCK_PIXELS);
            if (!air_tile_find_lit(tile, sun, &rays, (cell_runs){run, 1}, false, tile->lit))
                return false;
            for (int row = 0; row < 2; row++)
                memcpy(own->lit[row], tile->lit[0][row], sizeof own->lit[row]);
            memcpy(own->between, rays.aims->between, sizeof own->between);
            tile->kept.tags[block][run % KEPT_RUNS] = tag;
        }
        tile->stage->kernels->froxel->correct(table, light, &tile->pixels, block, run, own, &tile->doubts,
                                              tile->share);
    }
    return true;
}

static bool any_lit(lit_cells lit, int ray, int cells) {
    uint32_t any = 0;
    for (int run = 0; run < CHUNK_RUNS && cells > 0; run++, cells -= RUN_CELLS)
        any |= (lit[run][0][ray] & lit[run][1][ray]) << MAX(RUN_CELLS - cells, 0);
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
    for (int chunk = MIN((int)deepest / CHUNK_CELLS, tile->table.marched / CHUNK_SLICES - 1);
         chunk >= 0 && unreached > 0; chunk--) {
        if (!air_tile_find_lit(tile, sun, &rays, runs_of_chunk(chunk), true, tile->lit))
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
    const share_contrast contrast = {seen, air_tile_brightness(tile, sun), stage->white};
    doubts->rough = (block_set){0};
    for (int c = 0; c < stage->air.channels; c++)
        stage->kernels->froxel->share(&tile->table, &tile->columns[sun->column], &tile->pixels, c, &contrast,
                                      tile->share[c], doubts);
    for (int quarter = 0; quarter < 4 && sun->shadows; quarter++)
        for (uint64_t left = block_set_quarter(&doubts->rough, quarter); left; left &= left - 1)
            if (!follow_block(tile, sun, quarter * 64 + __builtin_ctzll(left)))
                return false;
    for (int first = 0; first < doubts->leak_count && sun->shadows; first += LATTICE_RAYS)
        if (!stop_leaks(tile, sun, doubts->leaks + first, MIN(doubts->leak_count - first, LATTICE_RAYS)))
            return false;
    return true;
}
