/* This family's part of kernels/kernels.h. */
#pragma once

#define AIR_TABLES(X)
