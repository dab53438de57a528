#include "air/state.h"
#include "core/numeric.h"

#include <stdlib.h>

air_tile *air_tile_create(void) {
    return allocate_zeroed(1, sizeof(air_tile));
}

/* NOLINTNEXTLINE(misc-no-recursion): a close-up has none of its own */
void air_tile_destroy(air_tile *tile) {
    if (!tile)
        return;
    air_tile_destroy(tile->close_up);
    shadow_reader_release(&tile->reader);
    free(tile->sheets.bytes);
    free(tile->room.bytes);
    free(tile->depths.items);
    free(tile->lamps.items);
    free(tile);
}

double air_tile_take_shadow_ms(air_tile *tile) {
    const double taken = tile->reader.drawing_ms;
    tile->reader.drawing_ms = 0;
    return taken;
}

bool air_tile_begin(air_tile *tile, air_stage *stage, int32_t x, int32_t y) {
    tile->stage = stage;
    memset(tile->grades, 0, sizeof tile->grades);
    air_tile_start_table(tile, x, y, &stage->slices);
    return (!stage->shadows || shadow_reader_start(&tile->reader, stage->shadows)) &&
           air_tile_list_lamps(tile, x, y);
}

static bool find_optical_depths(air_tile *tile) {
    const air_stage *stage = tile->stage;
    const medium *air = &stage->air;
    stage->kernels->path->locate(&tile->table, &tile->choice, &tile->pixels);
    if (!tile->table.is_needed)
        return true;
    if (!air_tile_march(tile, tile->pixels.deepest))
        return false;
    if (air->noise.amount > 0 || tile->table.bodies & ~air->plain_bodies)
        stage->kernels->froxel->shape(&tile->table, &tile->pixels);
    return true;
}

bool air_tile_measure(air_tile *tile, const float *depth, const block_set *blocks, const pixel_choice *choice,
                      air_planes *planes) {
    air_stage *stage = tile->stage;
    const medium *air = &stage->air;
    air_pixels *pixels = &tile->pixels;
    pixels->depth = depth;
    pixels->blocks = *blocks;
    tile->choice = *choice;
    *planes = (air_planes){pixels->tau, NULL};
    if (!find_optical_depths(tile))
        return false;
    if (stage->sun_count > 0 && stage->suns[0].dims_haze && !air_tile_has_all_of(tile, &stage->suns[0])) {
        if (!air_tile_find_share(tile, &stage->suns[0], NULL))
            return false;
        for (int c = 0; c < 3; c++)
            memcpy(tile->tint[c], tile->share[c % air->channels], sizeof tile->tint[c]);
        planes->tint = (const float *)tile->tint;
    } else if (air->colored && tile->table.bodies) {
        for (int c = 0; c < 3; c++)
            stage->kernels->froxel->tint(&tile->table, pixels, c, tile->tint[c]);
        planes->tint = (const float *)tile->tint;
        return air_tile_mend_outlines(tile, NULL, *blocks);
    }
    return true;
}

/* The tile's later layers keep the finer slices. */
static bool refine(air_tile *tile) {
    slices_refine(&tile->refined, &tile->stage->slices, tile->grades);
    air_tile_start_table(tile, tile->table.left, tile->table.top, &tile->refined);
    return air_stage_need_grade(tile->stage, tile->refined.finest_grade) && find_optical_depths(tile);
}

bool air_tile_scatter(air_tile *tile, float color[3][TILE_PLANE]) {
    air_stage *stage = tile->stage;
    if (!tile->pixels.packed && air_tile_raise_grades(tile, color) && !refine(tile))
        return false;
    for (air_sun *sun = stage->suns; sun < stage->suns + stage->sun_count; sun++) {
        if (sun->dims_haze)
            continue;
        const bool whole = air_tile_has_all_of(tile, sun);
        if (!whole && !air_tile_find_share(tile, sun, color[sun->strongest]))
            return false;
        stage->kernels->path->scatter(&tile->table, &tile->pixels, sun->direction, sun->color,
                                      whole ? NULL : (const float *)tile->share, color);
    }
    return tile->lamps.count == 0 || air_tile_add_halos(tile, color);
}
