/* The four corners of a lattice cell are worked on together, as the compiler's plain vectors. */
#include "shape/noise.h"

#include <math.h>

typedef float corner_floats __attribute__((vector_size(16)));
typedef int32_t corner_ints __attribute__((vector_size(16)));
typedef uint32_t corner_bits __attribute__((vector_size(16)));

typedef struct lattice_cell {
    corner_bits random;
    corner_floats x, y; /* of the point, from each corner */
    corner_floats weight;
} lattice_cell;

static inline corner_floats to_floats(corner_ints values) {
    return __builtin_convertvector(values, corner_floats);
}

static inline corner_ints to_ints(corner_floats values) {
    return __builtin_convertvector(values, corner_ints);
}

static inline corner_floats magnitude(corner_floats values) {
    return (corner_floats)((corner_bits)values & 0x7fffffffu);
}

static inline float sum(corner_floats values) {
    return (values[0] + values[2]) + (values[1] + values[3]);
}

static inline lattice_cell locate(uint32_t seed, float x, float y) {
    corner_floats point = {x, y, x, y};
    point =
        (corner_floats)((corner_ints)point & (magnitude(point) < 1e9f)); /* keeps the conversion defined */
    const corner_ints truncated = to_ints(point);
    const corner_ints whole = truncated + (to_floats(truncated) > point);
    const corner_floats t = point - to_floats(whole), far = t * t * t * (t * (t * 6 - 15) + 10),
                        near = 1 - far;
    corner_bits bits = NOISE_MIX(seed, (uint32_t)whole[0], (uint32_t)whole[1]) +
                       (corner_bits){0, NOISE_MIX(0, 1, 0), NOISE_MIX(0, 0, 1), NOISE_MIX(0, 1, 1)};
    NOISE_FINISH(bits);
    return (lattice_cell){bits, t[0] - (corner_floats){0, 1, 0, 1}, t[1] - (corner_floats){0, 0, 1, 1},
                          (corner_floats){near[0], far[0], near[0], far[0]} *
                              (corner_floats){near[1], near[1], far[1], far[1]}};
}

float noise_smooth(uint32_t seed, float x, float y) {
    const lattice_cell cell = locate(seed, x, y);
    const corner_floats slope_x = to_floats((corner_ints)(cell.random >> 16)) - 32767.5f;
    const corner_floats slope_y = to_floats((corner_ints)(cell.random & 0xffff)) - 32767.5f;
    return sum(cell.weight * (slope_x * cell.x + slope_y * cell.y)) * (1.6f / 32768);
}

/* Within 2% of the cosine of `turns`, which must be above -4. */
static inline corner_floats rough_cosine(corner_floats turns) {
    const corner_floats shifted = turns + 4;
    const corner_floats t = magnitude(2 * (shifted - to_floats(to_ints(shifted))) - 1);
    return t * t * (6 - 4 * t) - 1;
}

float noise_waves(uint32_t seed, float x, float y, const float across[2]) {
    const lattice_cell cell = locate(seed, x, y);
    const corner_floats turns =
        cell.x * across[0] + cell.y * across[1] + to_floats((corner_ints)(cell.random >> 8)) * 0x1p-24f;
    const float cosine = sum(cell.weight * rough_cosine(turns));
    const float sine = sum(cell.weight * rough_cosine(turns - 0.25f));
    /* The phase as a triangle wave, fading out where the four corners cancel and it is undefined. */
    return cosine / MAX(fabsf(cosine) + fabsf(sine), 0.7f);
}
