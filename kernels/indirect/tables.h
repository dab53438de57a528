/* This family's part of kernels/kernels.h. */
#pragma once

#define INDIRECT_TABLES(X) X(occlusion) X(survey) X(horizon) X(mirror) X(floor)
