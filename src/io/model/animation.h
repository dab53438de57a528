/* Where every node is at one moment. */
#pragma once

#include "io/model/draft.h"

typedef struct node_states {
    affine *worlds;  /* from each node's space to the model's */
    double *weights; /* laid out like the model's */
} node_states;

/* After a failure, `states` still has to be released. */
brume_status node_states_create(const brume_model *source, const brume_pose_options *moment,
                                node_states *states, brume_error *error);
void node_states_release(node_states *states);

static inline affine node_copy_transform(const model_node *node, const affine *world, size_t copy) {
    return node->copies ? affine_multiply(world, &node->copies[copy]) : *world;
}

/* Some files hold alternatives, such as a walk and a run, and others one animation for each object that all
 * play together. Marking those that do not clash with an earlier one suits both. */
void animations_choose_automatic(draft *work);
