/* This family's part of kernels/kernels.h. */
#pragma once

#define FOG_TABLES(X) X(depth) X(fog) X(fog_bytes) X(fog_packed) X(haze)
