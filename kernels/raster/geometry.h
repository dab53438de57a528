/* Meshes and their instances, as the kernels read them. */
#pragma once

#include "kernels/shade/material.h"

#include <stdalign.h>

enum {
    MESHLET_VERTICES = 64,
    MESHLET_TRIANGLES = 128,
    BVH_WIDTH = 16,
    WIDEST_VECTOR = 16, /* planes are padded to it, so that no kernel has a tail */
};

static inline int padded_count(int count) {
    return (count + WIDEST_VECTOR - 1) & -WIDEST_VECTOR;
}

/* What is interpolated across a triangle, in groups of four floats. A mesh stores the groups it needs. */
typedef struct vertex_attributes {
    float normal[3], u;
    float v, color[3];
    float alpha, second_uv[2], unused;
    float tangent[4];
} vertex_attributes;

enum {
    QUAD_NORMAL_U,
    QUAD_V_COLOR,
    QUAD_ALPHA_SECOND_UV,
    QUAD_TANGENT,
    VERTEX_QUADS
};

/* A few triangles that lie close together: the unit of culling and drawing. */
typedef struct meshlet {
    const float *positions;  /* planes of x, y and z, padded with the first vertex */
    const uint8_t *corners;  /* three planes of vertex numbers, padded with zeros */
    const float *attributes; /* the first vertex_quads groups of vertex_attributes, for each vertex */
    uint8_t vertex_count, triangle_count, vertex_quads;
    bool has_normals;
} meshlet;

static inline int meshlet_corner(const meshlet *m, int triangle, int corner) {
    return m->corners[corner * padded_count(m->triangle_count) + triangle];
}

/* A node of a bounding-volume hierarchy, with a child's box in each lane. */
typedef struct bvh_node {
    alignas(64) float center[3][BVH_WIDTH];
    float extent[3][BVH_WIDTH]; /* half of the box's size */
    double origin[3];           /* of the boxes, in the world; zero in a mesh */
    uint32_t first;             /* the first child: a node or, in a leaf, an instance or a meshlet */
    int32_t count;
    uint16_t all_blended[2]; /* in a scene, a bit for each child with nothing solid; [1] masks cutouts */
    uint16_t small;          /* in a scene's leaf, a bit for each instance of one meshlet */
    bool is_leaf;
    bool has_cones;
} bvh_node;

/* Every face normal of a meshlet is within an angle of the axis. The sine is 1 or more when that is no use.
 */
typedef struct normal_cones {
    float axis[3][BVH_WIDTH], sine[BVH_WIDTH];
} normal_cones;

typedef struct mesh_node {
    bvh_node node;
    normal_cones cones;
} mesh_node;

/* A mask's or a blended surface's alpha, apart from its colours: a quarter of the bytes, and one load for
 * each bilinear lookup. It has its texture's layout, and in each place a texel and the one below it.
 *
 * For a mask, levels past the first hold the share of texels that pass the cutoff. A level's `spread` is the
 * range of shares around 1/2 that are dithered: 0 while the shapes are large enough to keep their area with
 * sharp edges, and 1 once they are not. */
typedef struct alpha_map {
    float spread[TEXTURE_LEVELS];
    const uint8_t (*pairs)[2];
    bool holds_coverage;
} alpha_map;

typedef struct instance_data {
    /* Rasterizing what is opaque reads the first two cache lines alone. */
    alignas(64) double transform[3][4];
    const struct brume_mesh *mesh;
    const alpha_map *alpha_map; /* NULL when it is opaque, or has no colour map */
    uint32_t number;            /* its place in the caller's list */
    float stretch;              /* the most that the transform lengthens anything */
    alpha_mode alpha; /* opaque too when nothing in the material or mesh is clear enough to matter */
    bool double_sided, mirrored;
    bool is_cutout; /* blended, but mostly clear or solid, as leaves are: its shadow and depth are a mask's */

    float normal_matrix[3][3]; /* by column, scaled to about unit size */
    uint32_t material;
    uint32_t id;    /* the caller's, for ground truth */
    float color[4]; /* its material's, kept here so that materials that differ in colour alone are one */
} instance_data;

/* Whether it waits until all that is solid has been drawn. */
static inline bool is_blended(const instance_data *instance, bool masks_cutouts) {
    return instance->alpha == ALPHA_BLEND && !(masks_cutouts && instance->is_cutout);
}
