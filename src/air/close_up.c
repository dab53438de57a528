/* The lattice cannot place a body's sharp outline: the pixels on its two sides would get the same colour, and
 * the same share of the light. So where that would show, they are marched as the rays of a second table. */
#include "air/state.h"
#include "core/numeric.h"
#include "kernels/air/outline.h"

enum {
    AT_ONCE = LATTICE_RAYS - WIDEST_VECTOR /* a reading touches the ray after its own */
};

/* Pixel i lies on ray i, in a lattice of one row whose rays are a pixel apart. */
static void take_pixels(air_tile *close, const air_tile *tile, const int32_t *pixels, int count) {
    froxels *table = &close->table;
    air_pixels *own = &close->pixels;
    air_tile_start_table(close, tile->table.left, tile->table.top, tile->table.slices);
    table->shift = table->side = 0;
    table->ray_count = padded_count(count + 1);
    own->blocks = block_set_holding(count);
    own->depth = close->tint[0]; /* for the doubts alone, which go unread */
    own->deepest = 0;
    for (int i = 0; i < table->ray_count; i++) {
        const int32_t pixel = pixels[MIN(i, count - 1)], place = tile->pixels.place[pixel];
        table->x[i] = (float)(table->left + (place & 255)) + 0.5F;
        table->y[i] = (float)(table->top + (place >> 16)) + 0.5F;
        own->place[i] = MIN(i, count - 1);
        own->cell[i] = tile->pixels.cell[pixel];
        own->tau[i] = tile->pixels.tau[pixel];
        own->deepest = MAX(own->cell[i], own->deepest);
    }
}

static void take_shares(air_tile *tile, const air_sun *sun, const int32_t *pixels, int count) {
    air_tile *close = tile->close_up;
    const bool whole = air_tile_has_all_of(close, sun);
    for (int c = 0; c < tile->stage->air.channels; c++) {
        if (!whole)
            tile->stage->kernels->froxel->share(&close->table, &close->columns[sun->column], &close->pixels,
                                                c, &(share_contrast){NULL, 1, 1}, close->share[0],
                                                &close->doubts);
        for (int i = 0; i < count; i++)
            if (tile->share[c][pixels[i]] > 0) /* or light could leak */
                tile->share[c][pixels[i]] = whole ? 1 : close->share[0][i];
    }
}

static void take_tints(air_tile *tile, const int32_t *pixels, int count) {
    air_tile *close = tile->close_up;
    for (int c = 0; c < 3; c++) {
        tile->stage->kernels->froxel->tint(&close->table, &close->pixels, c, close->share[0]);
        for (int i = 0; i < count; i++)
            tile->tint[c][pixels[i]] = close->share[0][i];
    }
}

static bool open_close_up(air_tile *tile) {
    if (!tile->close_up)
        tile->close_up = air_tile_create();
    if (!tile->close_up)
        return false;
    tile->close_up->stage = tile->stage;
    tile->close_up->is_close_up = true;
    return !tile->stage->shadows || shadow_reader_start(&tile->close_up->reader, tile->stage->shadows);
}

bool air_tile_mend_outlines(air_tile *tile, const air_sun *sun, block_set blocks) {
    const outline_kernels *kernels = tile->stage->kernels->outline;
    const body_set bodies = tile->table.bodies & tile->stage->hard_bodies;
    if (!bodies || tile->pixels.packed)
        return true;
    if (!sun)
        kernels->narrow(&tile->table, bodies, &blocks);
    const int listed = kernels->list(&tile->table, bodies, &tile->pixels, &blocks, tile->listed);
    if (listed > 0 && !open_close_up(tile))
        return false;
    for (int first = 0; first < listed; first += AT_ONCE) {
        const int count = MIN(listed - first, AT_ONCE);
        take_pixels(tile->close_up, tile, tile->listed + first, count);
        if (!air_tile_march(tile->close_up, tile->close_up->pixels.deepest))
            return false;
        tile->reader.drawing_ms += air_tile_take_shadow_ms(tile->close_up);
        if (sun)
            take_shares(tile, sun, tile->listed + first, count);
        else
            take_tints(tile, tile->listed + first, count);
    }
    return true;
}
