#include "raster/ceiling.h"

#include "core/numeric.h"

#include <math.h>
#include <string.h>

/* The first texel within reach of one of the ceiling's squares, and the one past the last. */
static void span_square(int square, double size, int32_t span[2]) {
    const double step = (size - 2 + 2 * CEILING_REACH) / CEILING_SIDE;
    span[0] = (int32_t)MAX(1 + square * step - 2 * CEILING_REACH, 0);
    span[1] = (int32_t)MIN(ceil(1 + (square + 1) * step), size);
}

/* The greatest heights of eight columns, between two rows. */
static void highest_of_columns(const impostor *made, int32_t left, const int32_t rows[2],
                               uint8_t *restrict highest) {
    memset(highest, 0, 8);
    for (int32_t y = rows[0]; y < rows[1]; y++) {
        const uint8_t *run = &made->heights[IMPOSTOR_INDEX(left, y, (int32_t)made->frame.width)];
        for (int i = 0; i < 8; i++)
            highest[i] = MAX(run[i], highest[i]);
    }
}

static void fit_squares(impostor *made) {
    int32_t rows[CEILING_SIDE][2], columns[CEILING_SIDE][2];
    for (int i = 0; i < CEILING_SIDE; i++) {
        span_square(i, made->frame.height, rows[i]);
        span_square(i, made->frame.width, columns[i]);
    }
    for (int row = 0; row < CEILING_SIDE; row++) {
        for (int32_t left = 0; left < (int32_t)made->frame.width; left += 8) {
            uint8_t highest[8];
            highest_of_columns(made, left, rows[row], highest);
            for (int column = 0; column < CEILING_SIDE; column++)
                for (int32_t x = MAX(columns[column][0], left); x < MIN(columns[column][1], left + 8); x++)
                    made->ceiling[row][column] = MAX(highest[x - left], made->ceiling[row][column]);
        }
    }
}

/* The mean rise per texel, between squares that are not empty. `step` leads to the next one. */
static float mean_slope(const uint8_t *squares, int step, float size) {
    int rise = 0, count = 0;
    for (int at = 0; at < CEILING_SIDE * CEILING_SIDE; at++) {
        if (at / step % CEILING_SIDE == CEILING_SIDE - 1 || !squares[at] || !squares[at + step])
            continue;
        rise += squares[at + step] - squares[at];
        count++;
    }
    return (float)(rise * CEILING_SIDE) / ((float)MAX(count, 1) * (size - 2 + 2 * CEILING_REACH));
}

static void fit_roof(impostor *made) {
    impostor_frame *frame = &made->frame;
    const float per_column = mean_slope((const uint8_t *)made->ceiling, 1, frame->width),
                per_row = mean_slope((const uint8_t *)made->ceiling, CEILING_SIDE, frame->height);
    float highest = -1e6F;
    for (int32_t y = 0; y < (int32_t)frame->height; y++) {
        for (int32_t x = 0; x < (int32_t)frame->width; x++) {
            const uint8_t height = made->heights[IMPOSTOR_INDEX(x, y, (int32_t)frame->width)];
            if (height)
                highest = MAX((float)height - per_column * (float)x - per_row * (float)y, highest);
        }
    }
    frame->roof[0] = per_column;
    frame->roof[1] = per_row;
    frame->roof[2] = highest - MIN(per_column, 0) - MIN(per_row, 0) + 0.5F; /* the last for rounding */
}

void ceiling_fit(impostor *made) {
    fit_squares(made);
    fit_roof(made);
}
