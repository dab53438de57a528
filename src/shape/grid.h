/* Triangles over a rectangle of vertices, which run to the right and then down as seen from the front. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    GRID_BLOCK = 7 /* cells on the side of a block, whose 64 vertices make one compact meshlet */
};

/* Writes six indices a cell, block by block. Each cell is cut from its top right to its bottom left. */
void grid_triangulate(int32_t columns, int32_t rows, uint32_t *indices);
