/* Working out the light that a sky casts. */
#pragma once

#include "kernels/sky/sky_light.h"
#include "sky/tree.h"

/* `mirror` and `tree` are the same sky, with its sun dimmed. Release light->reflection with free(). */
brume_status light_create(brume_context *context, const cubemap_texels *mirror, const sphere_tree *tree,
                          sky_light *light, brume_error *error);
