/* This family's part of kernels/kernels.h. */
#pragma once

#define PHOTO_TABLES(X) X(edges)
