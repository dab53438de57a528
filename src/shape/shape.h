/* Simple solids, which have UVs, and natural things, which have vertex colours. Each is centred on the origin
 * and one unit across. */
#pragma once

#include <brume/brume.h>

typedef enum shape_kind {
    SHAPE_BOX,
    SHAPE_SPHERE,
    SHAPE_CYLINDER, /* along Y, like the cone, whose tip is on top */
    SHAPE_CONE,
    SHAPE_PLANE, /* in XZ, facing +Y */
    SHAPE_CONIFER,
    SHAPE_SPRUCE, /* its crown */
    SHAPE_GRASS,
    SHAPE_ROCK,
} shape_kind;

#define SHAPE_MAX_SEGMENTS 2048

/* 1 for the flat shapes, and enough for a smooth outline for the round ones. */
int32_t shape_default_segments(shape_kind kind);

/* `segments` counts the steps along an edge of a flat shape (1 or more), or around a round one (3 or more).
 */
brume_status shape_create(shape_kind kind, int32_t segments, brume_mesh **mesh, brume_error *error);
brume_material shape_material(shape_kind kind);

/* The second part of a spruce. */
brume_status shape_create_trunk(brume_mesh **mesh, brume_error *error);
brume_material shape_bark(void);
