/* Making and addressing cubemaps. */
#pragma once

#include "kernels/cubemap.h"

#include <brume/sky.h>

struct brume_cubemap {
    cubemap_texels texels;
};
