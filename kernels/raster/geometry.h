/* Meshes and their instances, as the kernels read them. */
#pragma once

#include "kernels/shade/material.h"

#include <stdalign.h>

enum {
    MESHLET_VERTICES = 64,
    MESHLET_TRIANGLES = 128,
    GROUP_MESHLETS = 16,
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

/* A few triangles that lie close together: the unit of culling and binning. */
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

/* The bounds of neighbouring meshlets, one in each lane. */
typedef struct meshlet_group {
    alignas(64) float center[3][GROUP_MESHLETS];
    float extent[3][GROUP_MESHLETS]; /* half of the box's size */
    /* Every face normal is within an angle of the axis. The sine is 1 or more when that is no use. */
    float cone_axis[3][GROUP_MESHLETS], cone_sine[GROUP_MESHLETS];
    const meshlet *meshlets;
    int count;
    bool has_cones;
} meshlet_group;

typedef struct instance_data {
    double transform[3][4];
    float normal_matrix[3][4]; /* by column, scaled to about unit size */
    float color[4]; /* its material's, kept here so that materials that differ in colour alone are one */
    const meshlet_group *groups;
    uint32_t group_count;
    uint32_t material;
    uint32_t id;      /* the caller's, for ground truth */
    alpha_mode alpha; /* opaque too when nothing in the material or mesh is clear enough to matter */
    bool double_sided, mirrored;
} instance_data;
