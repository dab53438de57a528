/* A point, spot or directional light, as kernels see it. kernels/shade/lamp_falloff.h shapes its light. */
#pragma once

#include <stdbool.h>

typedef struct lamp {
    float position[3]; /* from the camera; or, when directional, the unit direction toward it */
    float color[3];    /* times its intensity */
    float direction[3];
    float cone_scale, cone_offset; /* 0 and 1 without a cone */
    float inverse_range_squared;   /* 0 without a range */
    float radius;
    bool directional, shadows;
} lamp;

/* Of the angle at which a spot's light ends. */
static inline float lamp_outer_cosine(const lamp *spot) {
    return -spot->cone_offset / spot->cone_scale;
}
