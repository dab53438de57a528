/* What a loaded model holds, whatever its format. */
#pragma once

#include "core/memory.h"
#include "io/model/formats.h"
#include "io/model/geometry.h"

enum {
    NONE = -1 /* in place of an index */
};

/* What an animation can drive. */
typedef enum node_property {
    PROPERTY_TRANSLATION,
    PROPERTY_ROTATION, /* a quaternion, x y z w */
    PROPERTY_SCALE,
    PROPERTY_WEIGHTS,
} node_property;

typedef struct placement {
    double of[PROPERTY_WEIGHTS][4];
} placement;

#define PLACEMENT_IDENTITY ((placement){{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}})

#define Z_UP_TO_Y_UP ((affine){{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}})

affine placement_matrix(const placement *place);

/* One geometry with one material. */
typedef struct model_part {
    int32_t geometry, material;
} model_part;

typedef struct model_skin {
    const int32_t *joints; /* nodes */
    const affine *inverse_binds;
    size_t joint_count;
} model_skin;

typedef struct model_node {
    const char *name; /* optional */
    int32_t parent;
    placement rest;
    const affine *matrix; /* optional, in place of `rest` */
    const model_part *parts;
    size_t part_count;
    const affine *copies; /* optional: the parts appear once for each, in the node's space */
    size_t copy_count;    /* 1 without them */
    const model_skin *skin;
    size_t first_weight, weight_count; /* of its morph targets, among the model's weights */
} model_node;

typedef enum interpolation {
    INTERPOLATION_LINEAR,
    INTERPOLATION_STEP,
    INTERPOLATION_CUBIC, /* each key holds an incoming tangent, a value and an outgoing tangent */
} interpolation;

typedef struct model_channel {
    int32_t node;
    node_property property;
    interpolation curve;
    const float *times, *values; /* the times never fall */
    size_t key_count, width;
} model_channel;

typedef struct model_animation {
    const model_channel *channels;
    size_t channel_count;
    bool automatic; /* plays under BRUME_ANIMATION_AUTO */
} model_animation;

/* Lights and cameras point along their node's -Z. */
typedef struct model_light {
    int32_t node;
    brume_light light;
} model_light;

typedef struct model_camera {
    int32_t node;
    brume_camera camera;
    double aspect;
} model_camera;

struct brume_model {
    const char *path;
    model_format format;
    affine root; /* above every node: turns the file's axes and units into ours */
    model_node *nodes;
    int32_t *node_order; /* parents before their children */
    size_t node_count;
    LIST(double) weights; /* at rest */
    LIST(model_light) lights;
    LIST(model_camera) cameras;
    model_animation *animations;

    const char **animation_names;
    double *animation_durations;
    size_t animation_count;
    geometry *geometries;
    size_t geometry_count;
    const brume_mesh **rigid_meshes;
    size_t rigid_mesh_count;
    brume_material *materials;
    const char **material_names;
    size_t material_count;
    const char **variant_names;
    size_t variant_count;
    brume_texture **textures;
    size_t texture_count;
    size_t scene_count, mesh_count;
    const char **instance_names;
    size_t instance_count, deformed_count; /* in any pose */
    LIST(void *) blocks;                   /* own every array above that is not a list */
};
