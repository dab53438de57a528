#include "fog_pass/edges.h"

#include "core/image.h"
#include "core/numeric.h"

#include <math.h>

/* The image's own row or column for one of the patch's, which repeats the border. */
static int32_t inside(int32_t first, int index, int32_t size) {
    return CLAMP(first + index - EDGE_REACH, 0, size - 1);
}

static void load_nearness(const brume_image *depth, int32_t left, int32_t top, edge_patch *patch) {
    for (int y = 0; y < PATCH_SIZE; y++) {
        const float *row = image_row(depth, inside(top, y, depth->height));
        for (int x = 0; x < PATCH_SIZE; x++)
            patch->nearness[y * PATCH_SIZE + x] = row[inside(left, x, depth->width)];
    }
    for (int i = 0; i < PATCH_PIXELS; i++)
        patch->nearness[i] = 1 / (patch->nearness[i] + 1 / PATCH_LARGEST);
}

/* Returns whether any pixel has an alpha of 0, and marks those in `empty`. */
static bool load_colors(const edge_source *source, int32_t left, int32_t top, edge_patch *patch,
                        bool *empty) {
    const brume_image *image = &source->color;
    const int channels = format_channels(image->format), red = image->format == BRUME_FORMAT_BGRA8 ? 2 : 0;
    const bool floats = format_is_float(image->format);
    bool any = false;
    for (int y = 0, i = 0; y < PATCH_SIZE; y++) {
        const void *row = image_row(image, inside(top, y, image->height));
        for (int x = 0; x < PATCH_SIZE; x++, i++) {
            const int at = inside(left, x, image->width) * channels;
            const float *values = (const float *)row + (floats ? at : 0);
            const uint8_t *codes = (const uint8_t *)row + at;
            for (int c = 0; c < 3; c++)
                patch->color[c][i] = floats ? CLAMP(values[c], 0, PATCH_LARGEST)
                                            : source->decoded[codes[c == 1 ? 1 : c ^ red]];
            any |= empty[i] = channels == 4 && (floats ? values[3] == 0 : codes[3] == 0);
        }
    }
    return any;
}

/* Against an empty background, alpha already holds the coverage, and the colour is the one surface's alone.
 * Where the centre of the pixel missed that surface, it takes the depth of its neighbours. */
static void keep_cutouts_whole(const edge_patch *patch, const bool *empty, const tile_layer *whole,
                               tile_layer *own, float *share) {
    for (int y = 0; y < TILE_SIZE; y++)
        for (int x = 0; x < TILE_SIZE; x++) {
            const int center = (y + EDGE_REACH) * PATCH_SIZE + x + EDGE_REACH, at = tile_index(x, y);
            const bool missed = patch->nearness[center] == 0 && !empty[center];
            bool cut_out = false;
            float nearest = 0;
            for (int i = 0; i < 25 && (missed || share[at] > 0); i++) {
                const int there = center + (i / 5 - 2) * PATCH_SIZE + i % 5 - 2;
                cut_out |= empty[there];
                nearest = MAX(patch->nearness[there], nearest);
            }
            if (!cut_out)
                continue;
            for (int c = 0; c < 3; c++)
                own->color[c][at] = whole->color[c][at];
            own->depth[at] = missed ? 1 / nearest : whole->depth[at];
            share[at] = 0;
        }
}

block_set edges_split_tile(const edge_source *source, int32_t x, int32_t y, edge_room *room, tile_layer *own,
                           tile_layer *other) {
    load_nearness(&source->depth, x, y, &room->patch);
    block_set blocks = source->kernels->edges->find(&room->patch);
    const block_set in_image =
        block_set_covering(MIN(source->color.width - x, TILE_SIZE), MIN(source->color.height - y, TILE_SIZE));
    for (int row = 0; row < TILE_BLOCKS_ACROSS; row++)
        blocks.rows[row] &= in_image.rows[row];
    if (block_set_is_empty(&blocks))
        return blocks;
    const bool has_cutouts = load_colors(source, x, y, &room->patch, room->empty);
    if (has_cutouts)
        room->whole = *own;
    *other = *own;
    memset(other->alpha, 0, sizeof other->alpha);
    source->kernels->edges->split(&room->patch, &blocks, own, other);
    if (has_cutouts)
        keep_cutouts_whole(&room->patch, room->empty, &room->whole, own, other->alpha);
    return blocks;
}

void edges_join(const block_set *blocks, const float *restrict share, const float *restrict other,
                float *restrict own) {
    if (block_set_is_empty(blocks))
        return;
    for (int block = 0; block < TILE_BLOCKS; block++)
        if (block_set_has(blocks, block))
            for (int i = block * BLOCK_PIXELS; i < (block + 1) * BLOCK_PIXELS; i++)
                own[i] += (other[i] - own[i]) * share[i];
}
