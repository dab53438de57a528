/* The glow is a sum of blurs that each have twice the width of the last, and the same share of the light. So
 * it falls off as the square of the distance, like the glare in an eye or a lens. */
#include "output/bloom.h"

#include "core/numeric.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The blurs span this many doublings. In a frame of the given height, the narrowest is that of level 1. */
enum {
    DOUBLINGS = 6,
    REFERENCE_HEIGHT = 1440
};

void bloom_release(bloom *b) {
    free(b->room.bytes);
}

bool bloom_start(bloom *b, int32_t width, int32_t height, float strength) {
    b->width = width;
    b->height = height;
    b->strength = strength;
    const double size = (double)MAX(height, 32) / REFERENCE_HEIGHT;
    const double narrowest = 1 + natural_log(size) / natural_log(2);
    b->level_count = MAX((int)ceil(narrowest + DOUBLINGS), 2);
    size_t count = 0;
    double taken = 0;
    for (int k = 0; k < b->level_count; k++) {
        const double up_to_here = CLAMP((k + 1 - narrowest) / DOUBLINGS, 0, 1);
        b->levels[k] = (bloom_level){.width = ((width - 1) / BLOCK_SIZE >> k) + 1,
                                     .height = ((height - 1) / BLOCK_SIZE >> k) + 1,
                                     .weight = (float)(up_to_here - taken)};
        taken = up_to_here;
        count += (size_t)b->levels[k].width * (size_t)b->levels[k].height;
    }
    bloom_texel *next = scratch_reserve(&b->room, count + 2 * (size_t)b->levels[0].height, sizeof *next);
    if (!next)
        return false;
    for (bloom_level *level = b->levels; level < b->levels + b->level_count; level++) {
        level->texels = next;
        next += (ptrdiff_t)level->width * level->height;
    }
    b->row_totals = (bloom_texel(*)[2])next;
    return true;
}

/* Past its ends, a level repeats its last row. */
static bloom_texel *row_of(const bloom_level *level, int32_t y) {
    return level->texels + (ptrdiff_t)CLAMP(y, 0, level->height - 1) * level->width;
}

/* How many of a block's columns or rows lie in a frame that is `size` pixels that way. */
static int32_t pixels_inside(int32_t block, int32_t size) {
    return MIN(size - block * BLOCK_SIZE, BLOCK_SIZE);
}

static bloom_texel partial_mean(const tile_layer *layer, int first, int32_t columns, int32_t rows) {
    bloom_texel sum = {0};
    for (int32_t i = 0; i < columns * rows; i++) {
        const int pixel = first + i / columns * BLOCK_SIZE + i % columns;
        sum += (bloom_texel){layer->color[0][pixel], layer->color[1][pixel], layer->color[2][pixel], 0};
    }
    return sum / (float)(columns * rows);
}

static inline bloom_texel load_row(const float *block, ptrdiff_t row) {
    bloom_texel loaded;
    memcpy(&loaded, block + row * BLOCK_SIZE, sizeof loaded);
    return loaded;
}

static inline bloom_texel column_sums(const float *block) {
    return (load_row(block, 0) + load_row(block, 1)) + (load_row(block, 2) + load_row(block, 3));
}

/* The sums of a's neighbouring lanes, and then of b's. */
static inline bloom_texel add_pairs(bloom_texel a, bloom_texel b) {
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
}

static inline bloom_texel block_mean(const tile_layer *layer, int first) {
    const bloom_texel red = column_sums(layer->color[0] + first),
                      green = column_sums(layer->color[1] + first),
                      blue = column_sums(layer->color[2] + first);
    return add_pairs(add_pairs(red, green), add_pairs(blue, (bloom_texel){0})) * (1.0F / BLOCK_PIXELS);
}

void bloom_add(bloom *b, int32_t x, int32_t y, const tile_layer *pass, bool first_pass) {
    const int32_t width = MIN(b->width - x, TILE_SIZE), height = MIN(b->height - y, TILE_SIZE);
    for (int32_t row = 0; row * BLOCK_SIZE < height; row++) {
        bloom_texel *to = row_of(b->levels, y / BLOCK_SIZE + row) + x / BLOCK_SIZE;
        const int32_t rows = pixels_inside(row, height), whole = rows == BLOCK_SIZE ? width / BLOCK_SIZE : 0;
        for (int32_t column = 0; column * BLOCK_SIZE < width; column++) {
            const int first = (row * TILE_BLOCKS_ACROSS + column) * BLOCK_PIXELS;
            const bloom_texel mean = column < whole
                                         ? block_mean(pass, first)
                                         : partial_mean(pass, first, pixels_inside(column, width), rows);
            to[column] = first_pass ? mean : to[column] + mean;
        }
    }
}

typedef struct level_job {
    const bloom *bloom;
    int level;
} level_job;

/* Levels shrink and grow through the filter 1 5 10 10 5 1. With fewer taps, their grids show in the glow. */
static bloom_texel binomial(const bloom_texel t[6]) {
    return ((t[0] + t[5]) + (t[1] + t[4]) * 5 + (t[2] + t[3]) * 10) * (1.0F / 32);
}

/* The half of that filter that reaches one finer texel, which lies in `near`, on the side of `beside`. */
static bloom_texel half_binomial(bloom_texel near, bloom_texel beside, bloom_texel opposite) {
    return near * (10.0F / 16) + beside * (5.0F / 16) + opposite * (1.0F / 16);
}

static inline bloom_texel shrink_column(const bloom_texel *const rows[6], int32_t x) {
    return binomial((bloom_texel[]){rows[0][x], rows[1][x], rows[2][x], rows[3][x], rows[4][x], rows[5][x]});
}

static void shrink_row(void *user, size_t index, int32_t worker) {
    (void)worker;
    const level_job *job = user;
    const bloom_level *level = &job->bloom->levels[job->level], *finer = level - 1;
    const int32_t y = (int32_t)index, last = finer->width - 1;
    const bloom_texel *rows[6];
    for (int32_t i = 0; i < 6; i++)
        rows[i] = row_of(finer, 2 * y - 2 + i);
    bloom_texel *to = row_of(level, y);
    bloom_texel a = shrink_column(rows, 0), b = a, c = a, d = shrink_column(rows, MIN(1, last));
    for (int32_t x = 0; x < level->width; x++) {
        const bloom_texel e = shrink_column(rows, MIN(2 * x + 2, last)),
                          f = shrink_column(rows, MIN(2 * x + 3, last));
        to[x] = binomial((bloom_texel[]){a, b, c, d, e, f});
        a = c;
        b = d;
        c = e;
        d = f;
    }
}

/* How many pixels' worth of light a column or row of the first level stands for, in a frame that is `size`
 * pixels that way. It differs from a block's only in the last two, and there interpolation has a say too. */
static float extent_of(int32_t block, int32_t size, bool interpolated) {
    const int32_t last = (size - 1) / BLOCK_SIZE;
    if (!interpolated || last == 0 || block < last - 1)
        return (float)pixels_inside(block, size);
    const float inside = (float)pixels_inside(last, size), shared = inside / 2 - inside * inside / 16;
    return block == last ? 1 + inside - shared : 3 + shared;
}

static bloom_texel row_total(const bloom *b, int32_t y, bool interpolated) {
    const bloom_texel *row = row_of(b->levels, y);
    const int32_t width = b->levels[0].width;
    bloom_texel total = {0};
    int32_t x = 0;
    for (; x < width - 2; x++)
        total += row[x];
    for (total *= BLOCK_SIZE; x < width; x++)
        total += row[x] * extent_of(x, b->width, interpolated);
    return total * extent_of(y, b->height, interpolated);
}

/* Weighs a row, and adds the coarser levels, which are summed already but for the last. */
static void gather_row(void *user, size_t index, int32_t worker) {
    (void)worker;
    const level_job *job = user;
    const bloom *b = job->bloom;
    const bloom_level *level = &b->levels[job->level], *coarser = level + 1;
    const int32_t y = (int32_t)index;
    const float gain = job->level + 2 == b->level_count ? coarser->weight : 1;
    const int32_t side = y % 2 ? 1 : -1;
    const bloom_texel *near = row_of(coarser, y / 2), *beside = row_of(coarser, y / 2 + side),
                      *opposite = row_of(coarser, y / 2 - side);
    if (job->level == 0)
        b->row_totals[y][0] = row_total(b, y, false);
    const float weight = level->weight;
    bloom_texel *to = row_of(level, y), here = half_binomial(near[0], beside[0], opposite[0]) * gain,
                before = here;
    for (int32_t x = 0, width = level->width, last = coarser->width - 1; x < width; x += 2) {
        const int32_t next = MIN(x / 2 + 1, last);
        const bloom_texel after = half_binomial(near[next], beside[next], opposite[next]) * gain;
        to[x] = to[x] * weight + half_binomial(here, before, after);
        if (x + 1 < width)
            to[x + 1] = to[x + 1] * weight + half_binomial(here, after, before);
        before = here;
        here = after;
    }
    if (job->level == 0)
        b->row_totals[y][1] = row_total(b, y, true);
}

/* Only the two largest levels are worth waking the threads for. */
static void for_each_row(const bloom *b, brume_context *context, int level, brume_task *task) {
    level_job job = {b, level};
    const size_t rows = (size_t)b->levels[level].height;
    if (level < 2)
        pool_run(context->pool, rows, task, &job);
    for (size_t y = 0; level >= 2 && y < rows; y++)
        task(&job, y, 0);
}

void bloom_finish(bloom *b, brume_context *context, int32_t passes) {
    for (int level = 1; level < b->level_count; level++)
        for_each_row(b, context, level, shrink_row);
    for (int level = b->level_count - 2; level >= 0; level--)
        for_each_row(b, context, level, gather_row);

    /* Levels of odd size gain or lose a little at the frame's edges. This keeps the total. */
    for (int channel = 0; channel < 3; channel++) {
        double before = 0, after = 0;
        for (int32_t y = 0; y < b->levels[0].height; y++) {
            before += b->row_totals[y][0][channel];
            after += b->row_totals[y][1][channel];
        }
        b->gain[channel] = after > 0 ? (float)(before / after * b->strength / passes) : 0;
    }
}

void bloom_get_tile(const bloom *b, int32_t x, int32_t y, tile_glow *glow) {
    const bloom_level *level = b->levels;
    const int32_t left = x / BLOCK_SIZE, top = y / BLOCK_SIZE;
    for (int32_t row = 0; row <= TILE_BLOCKS_ACROSS; row++) {
        const bloom_texel *above = row_of(level, top + row - 1), *below = row_of(level, top + row);
        bloom_texel before = above[MAX(left - 1, 0)] + below[MAX(left - 1, 0)];
        for (int32_t column = 0; column <= TILE_BLOCKS_ACROSS; column++) {
            const int32_t at = MIN(left + column, level->width - 1);
            const bloom_texel after = above[at] + below[at], corner = (before + after) * b->gain * 0.25F;
            memcpy(glow->corners[row][column], &corner, sizeof corner);
            before = after;
        }
    }
}
