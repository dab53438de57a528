/* Blurring a sky into the cubemap that fog takes its colour from. */
#pragma once

#include "sky/tree.h"

/* In degrees. Less blur than this is finer than the largest tree, and counts as none. */
#define LEAST_BLUR 0.2F

/* The size of the tree that a blur of so many degrees needs. */
int32_t bake_tree_size(const sky_source *source, float blur);

brume_status bake_blurred(brume_context *context, const sphere_tree *tree, int32_t size, float blur,
                          cubemap_texels *cube, brume_error *error);
