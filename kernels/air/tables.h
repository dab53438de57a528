/* This family's part of kernels/kernels.h. */
#pragma once

#define AIR_TABLES(X)                                                                                        \
    X(medium) X(outline) X(path) X(march) X(follow) X(froxel) X(epipolar) X(halo) X(halo_plane)
