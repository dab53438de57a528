#pragma once

#include "kernels/shade/material.h"

#include <brume/scene.h>

struct brume_texture {
    texture_data data;
    float least_alpha;
};
