#include "air/state.h"
#include "core/numeric.h"

#include <stdlib.h>

air_tile *air_tile_create(void) {
    return allocate_zeroed(1, sizeof(air_tile));
}

void air_tile_destroy(air_tile *tile) {
    if (!tile)
        return;
    shadow_reader_release(&tile->reader);
    free(tile->sheets.bytes);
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
    air_tile_start_table(tile, x, y);
    return (!stage->shadows || shadow_reader_start(&tile->reader, stage->shadows)) &&
           air_tile_list_lamps(tile, x, y);
}

bool air_tile_measure(air_tile *tile, const float *depth, const block_set *blocks, const pixel_choice *choice,
                      air_planes *planes) {
    air_stage *stage = tile->stage;
    const froxel_kernels *kernels = stage->kernels->froxel;
    const medium *air = &stage->air;
    air_pixels *pixels = &tile->pixels;
    pixels->depth = depth;
    pixels->blocks = *blocks;
    *planes = (air_planes){pixels->tau, NULL};
    stage->kernels->path->locate(&tile->table, choice, pixels);
    if (!medium_is_shaped(air) && stage->column_count == 0)
        return true;
    if (!air_tile_march(tile, pixels->deepest))
        return false;
    if (air->noise.amount > 0 || tile->table.bodies & ~air->plain_bodies)
        kernels->shape(&tile->table, pixels);

    if (stage->sun_count > 0 && stage->suns[0].dims_haze && !air_tile_has_all_of(tile, &stage->suns[0])) {
        if (!air_tile_find_share(tile, &stage->suns[0], NULL))
            return false;
        for (int c = 0; c < 3; c++)
            memcpy(tile->tint[c], tile->share[c % air->channels], sizeof tile->tint[c]);
        planes->tint = (const float *)tile->tint;
    } else if (air->colored && tile->table.bodies) {
        for (int c = 0; c < 3; c++)
            kernels->tint(&tile->table, pixels, c, tile->tint[c]);
        planes->tint = (const float *)tile->tint;
    }
    return true;
}

static int strongest(const float color[3]) {
    const int first = color[1] > color[0];
    return color[2] > color[first] ? 2 : first;
}

bool air_tile_scatter(air_tile *tile, float color[3][TILE_PLANE]) {
    air_stage *stage = tile->stage;
    for (air_sun *sun = stage->suns; sun < stage->suns + stage->sun_count; sun++) {
        if (sun->dims_haze)
            continue;
        const bool whole = air_tile_has_all_of(tile, sun);
        if (!whole && !air_tile_find_share(tile, sun, color[strongest(sun->color)]))
            return false;
        stage->kernels->path->scatter(&tile->table, &tile->pixels, sun->direction, sun->color,
                                      whole ? NULL : (const float *)tile->share, color);
    }
    return tile->lamps.count == 0 || air_tile_add_halos(tile, color);
}
