/* Three smooth functions over a tile, as bicubic polynomials through 4x4 exact values. */
#pragma once

#include "kernels/simd/vector3.h"
#include "kernels/tile.h"

/* Across the tile, from -1 at the first pixel's centre to 1 at the last's. The nodes are the roots of the
 * fourth Chebyshev polynomial, and the probes are peaks of it, where the error is largest. */
#define CUBIC_INNER 0.38268343F
#define CUBIC_OUTER 0.92387953F
#define CUBIC_NODES                                                                                          \
    { -CUBIC_OUTER, -CUBIC_INNER, CUBIC_INNER, CUBIC_OUTER }
#define CUBIC_PROBES                                                                                         \
    { -1, 0, 0.70710678F, 1 }
#define CUBIC_HALF_TILE ((TILE_SIZE - 1) * 0.5F)

typedef struct tile_cubic {
    quad terms[4][4]; /* [power of x][power of y], with a function in each of the first three lanes */
} tile_cubic;

/* Replaces the values at the four nodes, `step` apart, by the factors of 1, t, t^2 and t^3. */
INLINE void cubic_through(quad *v, ptrdiff_t step) {
    const float inner_squared = CUBIC_INNER * CUBIC_INNER,
                per_gap = 1 / (CUBIC_OUTER * CUBIC_OUTER - inner_squared);
    const quad even = (v[2 * step] + v[step]) * 0.5F, odd = (v[2 * step] - v[step]) * (0.5F / CUBIC_INNER);
    const quad square = ((v[3 * step] - even) + (v[0] - even)) * (0.5F * per_gap);
    const quad cube = ((v[3 * step] - v[0]) * (0.5F / CUBIC_OUTER) - odd) * per_gap;
    v[0] = even - square * inner_squared;
    v[step] = odd - cube * inner_squared;
    v[2 * step] = square;
    v[3 * step] = cube;
}

/* `values` are at the nodes, in row order. */
INLINE void tile_cubic_fit(tile_cubic *cubic, const float *values, ptrdiff_t stride) {
    quad *terms = (quad *)cubic;
    for (int node = 0; node < 16; node++)
        terms[node % 4 * 4 + node / 4] =
            (quad){values[node], values[stride + node], values[2 * stride + node]};
    for (int line = 0; line < 4; line++)
        cubic_through(terms + line, 4);
    for (ptrdiff_t line = 0; line < 4; line++)
        cubic_through(terms + line * 4, 1);
}

/* The polynomials along x, for a y in each lane. */
typedef struct row_cubic {
    vf3 terms[4];
} row_cubic;

INLINE vf3 row_cubic_at(const row_cubic *row, vf t) {
    return vf3_fma(vf3_fma(vf3_fma(row->terms[3], t, row->terms[2]), t, row->terms[1]), t, row->terms[0]);
}

INLINE row_cubic tile_cubic_row(const tile_cubic *cubic, vf y) {
    row_cubic row;
    UNROLL
    for (int power = 0; power < 4; power++) {
        row_cubic column;
        UNROLL
        for (int term = 0; term < 4; term++)
            column.terms[term] = vf3_set((const float *)&cubic->terms[power][term]);
        row.terms[power] = row_cubic_at(&column, y);
    }
    return row;
}

/* From a pixel's column or row in the tile. */
INLINE vf cubic_coordinate(vf pixel) {
    return vf_fma(pixel, vf_set(1 / CUBIC_HALF_TILE), vf_set(-1));
}
