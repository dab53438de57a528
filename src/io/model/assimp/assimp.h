/* What Assimp reads for us. In a build without it, these fail and say what is missing. */
#pragma once

#include "io/model/draft.h"
#include "io/model/features.h"

/* OBJ, PLY, STL or FBX, by the draft's path. `file` lives as long as the draft. */
void assimp_read(draft *work, file_bytes file);

enum {
    DRACO_MAX_ATTRIBUTES = 9
};

typedef struct draco_attribute {
    uint32_t id;
    stream *values; /* comes with its count, components and type, and receives its data */
} draco_attribute;

typedef struct draco_request {
    const uint8_t *bytes;
    size_t size, index_count;
    draco_attribute attributes[DRACO_MAX_ATTRIBUTES]; /* the positions first */
    size_t attribute_count;
} draco_request;

/* Gives the indices of the triangles, or NULL after a failure. */
const stream *draco_decode(draft *work, const draco_request *request);
