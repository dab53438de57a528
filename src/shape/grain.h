/* Bumps for ground that is seen from closer than its triangles can follow. */
#pragma once

#include <brume/scene.h>

/* A normal map that tiles. It is GRAIN_SWELLS of its broadest bumps across. */
brume_status grain_create(brume_context *context, brume_texture **texture, brume_error *error);

enum {
    GRAIN_SWELLS = 16
};
