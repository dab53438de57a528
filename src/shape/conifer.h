/* A tree for forests: tiers of drooping boughs on a trunk. */
#pragma once

#include <brume/brume.h>

#define CONIFER_MAX_BOUGHS 64

/* It fits the unit cube, like the other shapes. `boughs`, from 3 up, counts those in a tier and sets the
 * number of tiers. Vertex colours darken it toward the trunk, and a material gives its green. */
brume_status conifer_create(int32_t boughs, brume_mesh **mesh, brume_error *error);
