/* A lidar sees neither the sky nor the tops of tall things. Those tops mostly look like the highest returns
 * below them, so the sky is a large smooth region above the returns that does not. Its colours then tell
 * the rest of it, such as the gaps in a tree. */
#include "fog_pass/sparse_sky.h"

#include "core/numeric.h"

#include <math.h>

enum {
    COLUMNS = 48,       /* at most, across the picture */
    LEAST_COLUMN = 8,   /* pixels */
    HIGHEST = 16,       /* returns that each column remembers */
    ALIKE = 45,         /* the guide_difference within which a pixel is like a return */
    SMOOTH = 24,        /* and within which neighbours are one region */
    LEAST_REGION = 200, /* as a part of the picture */
    BIN_SHIFT = 3,
    BINS = 256 >> BIN_SHIFT,
};

typedef struct column {
    int32_t top, count;
    guide_pixel highest[HIGHEST];
} column;

typedef struct sky_search {
    const guide *picture;
    int32_t column_width, column_count;
    column columns[COLUMNS];
    bool seen[BINS][BINS][BINS], palette[BINS][BINS][BINS]; /* the sky's colours, and those near them */
    LIST(uint32_t) region;
} sky_search;

/* A column with no return takes those of its neighbour. False when there is none at all. */
static bool find_highest_returns(sky_search *search, const float *depth) {
    const guide *picture = search->picture;
    column *columns = search->columns;
    for (int32_t y = 0; y < picture->height; y++)
        for (int32_t x = 0; x < picture->width; x++, depth++) {
            if (*depth == 0 || isinf(*depth))
                continue;
            column *c = &columns[x / search->column_width];
            c->top = c->count ? c->top : y;
            if (c->count < HIGHEST)
                c->highest[c->count++] = *guide_at(picture, x, y);
        }
    for (int32_t i = 1; i < search->column_count; i++)
        columns[i] = columns[i].count ? columns[i] : columns[i - 1];
    for (int32_t i = search->column_count - 2; i >= 0; i--)
        columns[i] = columns[i].count ? columns[i] : columns[i + 1];
    return columns[0].count > 0;
}

static bool is_like_returns(const sky_search *search, int32_t index, const guide_pixel *pixel) {
    for (int32_t i = MAX(index - 1, 0); i <= MIN(index + 1, search->column_count - 1); i++)
        for (int32_t k = 0; k < search->columns[i].count; k++)
            if (guide_difference(pixel, &search->columns[i].highest[k]) < ALIKE)
                return true;
    return false;
}

/* Gathers the marked pixels that are smoothly joined to `first`, and takes their marks. */
static bool gather_region(sky_search *search, uint32_t first) {
    const uint32_t width = (uint32_t)search->picture->width,
                   count = width * (uint32_t)search->picture->height;
    guide_pixel *pixels = search->picture->pixels.items;
    search->region.count = 0;
    pixels[first].may_be_sky = false;
    if (!LIST_PUSH(&search->region, first))
        return false;
    for (size_t i = 0; i < search->region.count; i++) {
        const uint32_t at = search->region.items[i];
        const uint32_t next[] = {at % width ? at - 1 : at, (at + 1) % width ? at + 1 : at,
                                 at >= width ? at - width : at, at + width < count ? at + width : at};
        for (int k = 0; k < 4; k++) {
            if (!pixels[next[k]].may_be_sky || guide_difference(&pixels[at], &pixels[next[k]]) >= SMOOTH)
                continue;
            pixels[next[k]].may_be_sky = false;
            if (!LIST_PUSH(&search->region, next[k]))
                return false;
        }
    }
    return true;
}

static bool *bin_of(bool bins[BINS][BINS][BINS], const guide_pixel *pixel) {
    return &bins[pixel->codes[0] >> BIN_SHIFT][pixel->codes[1] >> BIN_SHIFT][pixel->codes[2] >> BIN_SHIFT];
}

static void add_to_palette(sky_search *search, const guide_pixel *pixel) {
    if (*bin_of(search->seen, pixel))
        return;
    *bin_of(search->seen, pixel) = true;
    for (int i = 0; i < 27; i++) {
        guide_pixel near = *pixel;
        for (int c = 0, digits = i; c < 3; c++, digits /= 3)
            near.codes[c] = (uint8_t)CLAMP(near.codes[c] + (digits % 3 - 1) * (1 << BIN_SHIFT), 0, 255);
        *bin_of(search->palette, &near) = true;
    }
}

static bool find_sky(sky_search *search, float *depth) {
    const guide *picture = search->picture;
    const size_t count = (size_t)picture->width * (size_t)picture->height;
    guide_pixel *pixels = picture->pixels.items;
    for (int32_t x = 0; x < picture->width; x++)
        for (int32_t y = 0, index = x / search->column_width; y < search->columns[index].top; y++)
            guide_at(picture, x, y)->may_be_sky = !is_like_returns(search, index, guide_at(picture, x, y));
    for (uint32_t at = 0; at < count; at++) {
        if (isinf(depth[at]))
            add_to_palette(search, &pixels[at]);
        if (!pixels[at].may_be_sky)
            continue;
        if (!gather_region(search, at))
            return false;
        for (size_t i = 0; i < search->region.count && search->region.count > count / LEAST_REGION; i++)
            add_to_palette(search, &pixels[search->region.items[i]]);
    }
    for (int32_t y = 0; y < picture->height; y++)
        for (int32_t x = 0; x < picture->width; x++, pixels++, depth++) {
            pixels->may_be_sky = *bin_of(search->palette, pixels);
            if (pixels->may_be_sky && y < search->columns[x / search->column_width].top)
                *depth = INFINITY;
        }
    return true;
}

bool sparse_find_sky(const guide *picture, float *depth) {
    sky_search *search = allocate_zeroed(1, sizeof *search);
    if (!search)
        return false;
    search->picture = picture;
    search->column_width = MAX((picture->width + COLUMNS - 1) / COLUMNS, LEAST_COLUMN);
    search->column_count = (picture->width + search->column_width - 1) / search->column_width;
    const bool done = !find_highest_returns(search, depth) || find_sky(search, depth);
    free(search->region.items);
    free(search);
    return done;
}
