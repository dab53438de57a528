/* What the rasterizer borrows from shading, for masked and blended triangles. For kernels alone. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/record.h"
#include "kernels/vector.h"

void FOR_ISA(record_for_opacity)(const visibility *tile, uint32_t id, triangle_record *record);

/* The triangle's alpha in the vector that starts at `pixel`, given the samples that it covers there. */
vf FOR_ISA(surface_opacity)(const visibility *tile, const triangle_record *record, int pixel, vi coverage);
