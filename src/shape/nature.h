/* Things to scatter on a terrain. Each fits the unit cube, and its vertex colours darken it where the sky
 * would not reach. They need `segments` to be within the range that shape.c gives. */
#pragma once

#include "shape/builder.h"

/* A tree for forests: tiers of drooping boughs on a trunk. `boughs` counts those in a tier, and sets the
 * number of tiers. */
void grow_conifer(mesh_builder *tree, uint32_t boughs);

/* A tree for the foreground, with separate boughs that sky and sun show through. It looks right when the cube
 * is 2.5 times as high as wide. `detail` sets how finely the boughs divide, and leaves the outline as it is.
 */
void grow_spruce_crown(mesh_builder *tree, uint32_t detail);
void grow_spruce_trunk(mesh_builder *tree);

/* A tuft that spreads from the bottom of the cube. */
void grow_grass(mesh_builder *tuft, uint32_t blades);

/* A boulder, with `cells` along each edge of the cube that it is cut from. */
void carve_rock(mesh_builder *rock, uint32_t cells);
