/* Finding the meshlets that may be seen, and where. */
#pragma once

#include "kernels/raster/draw.h"

typedef struct cull_kernels {
    /* Writes a draw for each meshlet that may cover a sample and face the camera, and returns how many. */
    int (*group)(const raster_view *view, const instance_data *instance, const meshlet_group *group,
                 draw draws[GROUP_MESHLETS]);
} cull_kernels;
