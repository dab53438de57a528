/* This family's part of kernels/kernels.h. */
#pragma once

#define SHADOW_TABLES(X) X(projection) X(shadow)
