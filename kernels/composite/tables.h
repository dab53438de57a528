/* This family's part of kernels/kernels.h. */
#pragma once

#define COMPOSITE_TABLES(X) X(composite) X(layer)
