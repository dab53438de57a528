/* This family's part of kernels/kernels.h. */
#pragma once

#define SHADOW_TABLES(X) X(page) X(projection) X(window) X(pcf) X(pcss) X(quiet) X(sweep)
