/* Bounds on an impostor's heights, by which most of it is found to be hidden without being read. */
#pragma once

#include "kernels/raster/impostor.h"

/* Fills in the ceiling and the frame's roof, which must be zeros. */
void ceiling_fit(impostor *made);
