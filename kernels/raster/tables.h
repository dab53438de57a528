/* This family's part of kernels/kernels.h. */
#pragma once

#define RASTER_TABLES(X) X(cull) X(hiz) X(raster) X(impostor) X(blend)
