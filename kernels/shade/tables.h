/* This family's part of kernels/kernels.h. */
#pragma once

#define SHADE_TABLES(X) X(record) X(surface) X(light) X(lamps) X(tint)
