/* libdraco, for C. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_geometry draco_geometry;

typedef struct draco_outcome {
    size_t vertex_count, triangle_count; /* a point cloud has no triangles */
    bool out_of_memory, too_new;
    char reason[200]; /* after a failure */
} draco_outcome;

/* NULL after a failure. */
draco_geometry *draco_open(const uint8_t *bytes, size_t size, draco_outcome *outcome);
void draco_close(draco_geometry *geometry);

void draco_read_triangles(const draco_geometry *geometry, uint32_t *indices);

/* Gives `components` floats for each vertex, with integers as they are. False if there is no such attribute.
 */
bool draco_read_attribute(draco_geometry *geometry, uint32_t id, size_t components, float *values,
                          bool *integers);

#ifdef __cplusplus
}
#endif
