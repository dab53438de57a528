/* The heights of a terrain. */
#pragma once

#include "shape/terrain.h"

#include "core/numeric.h"

typedef struct relief {
    float *heights;        /* metres, for (columns + 1) x (rows + 1) vertices; row 0 is at -Z */
    int32_t columns, rows; /* of cells */
    float size[2];         /* metres along X and Z */
} relief;

/* Allocates and fills `heights`, from options that have been checked. */
brume_status relief_create(brume_context *context, const terrain_options *options, relief *field,
                           brume_error *error);

static inline size_t relief_index(const relief *field, int32_t column, int32_t row) {
    return (size_t)row * (size_t)(field->columns + 1) + (size_t)column;
}

/* Past an edge, the height on it. */
static inline float relief_height(const relief *field, int32_t column, int32_t row) {
    return field->heights[relief_index(field, CLAMP(column, 0, field->columns), CLAMP(row, 0, field->rows))];
}

static inline float relief_x(const relief *field, int32_t column) {
    return ((float)column / (float)field->columns - 0.5f) * field->size[0];
}

static inline float relief_z(const relief *field, int32_t row) {
    return ((float)row / (float)field->rows - 0.5f) * field->size[1];
}

/* The rise per metre along X and Z, measured `reach` cells to either side. */
void relief_gradient(const relief *field, int32_t column, int32_t row, int32_t reach, float gradient[2]);
