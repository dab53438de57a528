#include "shape/grid.h"

#include "core/numeric.h"

#include <string.h>

void grid_triangulate(int32_t columns, int32_t rows, uint32_t *indices) {
    for (int32_t top = 0; top < rows; top += GRID_BLOCK)
        for (int32_t left = 0; left < columns; left += GRID_BLOCK)
            for (int32_t row = top; row < MIN(top + GRID_BLOCK, rows); row++)
                for (int32_t column = left; column < MIN(left + GRID_BLOCK, columns); column++) {
                    const uint32_t above = (uint32_t)(row * (columns + 1) + column);
                    const uint32_t below = above + (uint32_t)columns + 1;
                    const uint32_t cell[6] = {above, below, above + 1, above + 1, below, below + 1};
                    memcpy(indices, cell, sizeof cell);
                    indices += 6;
                }
}
