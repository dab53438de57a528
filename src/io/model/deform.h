/* Morphing and skinning. */
#pragma once

#include "io/model/animation.h"

/* The transform to give the meshes that deform_mesh makes for a node's `shape`. */
affine deform_transform(const model_node *node, const geometry *shape, const affine *world,
                        const node_states *states);

/* `transform` is deform_transform's. `context` is optional. */
brume_status deform_mesh(brume_context *context, const model_node *node, const geometry *shape,
                         const node_states *states, const affine *transform, brume_mesh **mesh,
                         brume_error *error);
