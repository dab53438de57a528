/* This family's part of kernels/kernels.h. */
#pragma once

#define INDIRECT_TABLES(X) X(occlusion) X(horizon) X(mirror) X(floor)
