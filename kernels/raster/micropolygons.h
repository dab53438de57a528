/* Opaque triangles of at most 4x4 pixels, as most of a dense mesh's are. For kernels/raster/coverage.c. */
#pragma once

#include "kernels/raster/coverage.h"

/* If most of the short triangles are that small, draws those, lists the others, and returns how many they
 * are. If not, it draws nothing and returns -1. */
int FOR_ISA(draw_micropolygons)(visibility *tile, const triangle_setups *s, int32_t others[SETUP_PLANE]);
