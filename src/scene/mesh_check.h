/* One pass over a caller's mesh, to check and measure it. */
#pragma once

#include "scene/box.h"

#include <brume/scene.h>

typedef struct mesh_survey {
    box bounds;
    float least_alpha;
    uint64_t index_hash;
} mesh_survey;

brume_status mesh_check(const brume_mesh_options *mesh, mesh_survey *survey, brume_error *error);
