/* This family's part of kernels/kernels.h. */
#pragma once

#define SKY_TABLES(X) X(sky) X(sphere)
