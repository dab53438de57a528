#ifdef HAVE_EXR

#include "core/numeric.h"
#include "io/image/dwa.h"

#include <math.h>

enum {
    SIDE = 8,
    AREA = SIDE * SIDE,
    ZERO_RUN = 0xff00, /* a NaN, with the run's length in its low byte; 0 ends the block */
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
};

typedef struct transform {
    float basis[SIDE][SIDE]; /* by frequency, then by position */
    uint8_t zigzag[AREA];
} transform;

static transform make_transform(void) {
    transform made;
    for (int k = 0; k < SIDE; k++)
        for (int x = 0; x < SIDE; x++)
            made.basis[k][x] = (float)(cos_degrees(k ? k * (2 * x + 1) * 90.0 / SIDE : 45) / 2);
    for (int diagonal = 0, next = 0; diagonal < 2 * SIDE - 1; diagonal++)
        for (int i = MAX(diagonal - SIDE + 1, 0); i <= MIN(diagonal, SIDE - 1); i++)
            made.zigzag[next++] =
                (uint8_t)(diagonal % 2 ? i * SIDE + diagonal - i : (diagonal - i) * SIDE + i);
    return made;
}

/* Rounds to the nearest, and to the even one of two. NaN becomes infinity. */
static uint16_t float_to_half(float value) {
    const uint16_t sign = signbit(value) ? HALF_SIGN : 0;
    const float size = fabsf(value);
    if (!(size < 65520))
        return sign | HALF_INFINITY;
    if (size < 0x1p-14F)
        return sign | (uint16_t)rintf(size * 0x1p24F);
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    return sign | (uint16_t)((bits - (112U << 23) + 0xfff + (bits >> 13 & 1)) >> 13);
}

/* The curve is a gamma of 2.2 up to 1, and a logarithm above. Each value is worked out when first met. */
static uint16_t undo_curve(uint16_t half, uint16_t *linear) {
    const uint16_t size = half % HALF_SIGN;
    if (size >= HALF_INFINITY || size == 0)
        return 0;
    if (!linear[size]) {
        const double value = half_to_float(size);
        const double light = value <= 1 ? power(value, 2.2) : natural_exp(2.2 * (value - 1));
        linear[size] = float_to_half((float)light) | HALF_SIGN; /* the sign marks it as known */
    }
    return linear[size] & (half | (HALF_SIGN - 1));
}

static bool read_block(dwa_coefficients *in, uint16_t dc, const transform *dct, float block[AREA]) {
    memset(block, 0, AREA * sizeof *block);
    block[0] = half_to_float(dc);
    for (int i = 1; i < AREA;) {
        if (in->ac == in->ac_end)
            return false;
        const uint16_t value = *in->ac++;
        if (value >= ZERO_RUN)
            i += value == ZERO_RUN ? AREA : value - ZERO_RUN;
        else
            block[dct->zigzag[i++]] = half_to_float(value);
    }
    return true;
}

/* Transforms the columns and transposes, so two calls do the whole block. */
static void inverse_pass(const transform *dct, const float *restrict in, float *restrict out) {
    for (int column = 0; column < SIDE; column++) {
        float sums[SIDE] = {0};
        for (int k = 0; k < SIDE; k++)
            for (int x = 0; x < SIDE; x++)
                sums[x] += in[k * SIDE + column] * dct->basis[k][x];
        memcpy(out + column * SIDE, sums, sizeof sums);
    }
}

static void blocks_to_pixels(const transform *dct, int count, float blocks[3][AREA]) {
    for (int c = 0; c < count; c++) {
        float between[AREA];
        inverse_pass(dct, blocks[c], between);
        inverse_pass(dct, between, blocks[c]);
    }
    for (int i = 0; i < AREA && count == 3; i++) { /* Rec. 709, rounded as the format has it */
        const float luma = blocks[0][i], blue = blocks[1][i], red = blocks[2][i];
        blocks[0][i] = luma + 1.5747F * red;
        blocks[1][i] = luma - 0.1873F * blue - 0.4682F * red;
        blocks[2][i] = luma + 1.8556F * blue;
    }
}

static void store_block(const dwa_group *group, int c, int32_t left, int32_t top, const float block[AREA],
                        uint16_t *linear) {
    for (int32_t y = top; y < MIN(top + SIDE, group->height); y++)
        for (int32_t x = left; x < MIN(left + SIDE, group->width); x++) {
            uint8_t *row = group->rows[c] + (size_t)y * group->stride;
            uint16_t half = float_to_half(block[(y - top) * SIDE + x - left]);
            if (group->is_perceptual)
                half = undo_curve(half, linear);
            if (group->is_float[c])
                memcpy(row + (size_t)x * sizeof(float), &(float){half_to_float(half)}, sizeof(float));
            else
                memcpy(row + (size_t)x * sizeof half, &half, sizeof half);
        }
}

bool dwa_decode_group(const dwa_group *group, dwa_coefficients *coefficients, uint16_t *linear) {
    const int32_t across = (group->width + SIDE - 1) / SIDE;
    const ptrdiff_t block_count = across * (ptrdiff_t)((group->height + SIDE - 1) / SIDE);
    if (coefficients->dc_end - coefficients->dc < group->count * block_count)
        return false;
    const transform dct = make_transform();
    for (int32_t i = 0; i < block_count; i++) {
        float blocks[3][AREA];
        for (int c = 0; c < group->count; c++)
            if (!read_block(coefficients, coefficients->dc[c * block_count + i], &dct, blocks[c]))
                return false;
        if (!group->rows[0])
            continue;
        blocks_to_pixels(&dct, group->count, blocks);
        for (int c = 0; c < group->count; c++)
            store_block(group, c, i % across * SIDE, i / across * SIDE, blocks[c], linear);
    }
    coefficients->dc += group->count * block_count;
    return true;
}

#endif
