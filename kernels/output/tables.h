/* This family's part of kernels/kernels.h. */
#pragma once

#define OUTPUT_TABLES(X) X(pixels) X(film)
