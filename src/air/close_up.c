/* The lattice cannot place a body's sharp outline: the pixels on its two sides would get the same share of
 * the light. So where that would show, they are marched as the rays of a second table. */
#include "air/state.h"
#include "core/numeric.h"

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

static bool look_at_some(air_tile *tile, const air_sun *sun, const int32_t *pixels, int count) {
    air_tile *close = tile->close_up;
    take_pixels(close, tile, pixels, count);
    if (!air_tile_march(close, close->pixels.deepest))
        return false;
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
    return true;
}

bool air_tile_look_closer(air_tile *tile, const air_sun *sun, const int32_t *pixels, int count) {
    if (!tile->close_up)
        tile->close_up = air_tile_create();
    air_tile *close = tile->close_up;
    if (!close || (tile->stage->shadows && !shadow_reader_start(&close->reader, tile->stage->shadows)))
        return false;
    close->stage = tile->stage;
    close->is_close_up = true;
    for (int first = 0; first < count; first += AT_ONCE)
        if (!look_at_some(tile, sun, pixels + first, MIN(count - first, AT_ONCE)))
            return false;
    tile->reader.drawing_ms += air_tile_take_shadow_ms(close);
    return true;
}
