/* What a PLY file's header declares. */
#pragma once

#include "io/model/draft.h"
#include "io/model/text.h"

typedef enum ply_type {
    PLY_NO_TYPE,
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT,
    PLY_DOUBLE,
} ply_type;

/* What a property means, under any of its usual names. */
typedef enum ply_role {
    ROLE_X,
    ROLE_Y,
    ROLE_Z,
    ROLE_NORMAL_X,
    ROLE_NORMAL_Y,
    ROLE_NORMAL_Z,
    ROLE_RED,
    ROLE_GREEN,
    ROLE_BLUE,
    ROLE_ALPHA,
    ROLE_PACKED_COLOR,
    ROLE_SPLAT_RED,
    ROLE_SPLAT_GREEN,
    ROLE_SPLAT_BLUE,
    ROLE_U,
    ROLE_V,
    ROLE_TEXTURE,
    ROLE_MATERIAL,
    ROLE_FACE,
    ROLE_START,
    ROLE_END,     /* of an edge */
    ROLE_INDICES, /* from here on, they are lists */
    ROLE_UV_INDICES,
    ROLE_CORNER_UVS,
    ROLE_CORNER_COLORS,
    ROLE_UNUSED,
    ROLE_COUNT
} ply_role;

typedef struct ply_property {
    ply_role role;
    ply_type type, count_type; /* the second is for a list */
} ply_property;

typedef struct ply_element {
    text name;
    size_t count, first_property, property_count;
    ply_type types[ROLE_COUNT]; /* PLY_NO_TYPE for a role that it lacks */
} ply_element;

typedef struct ply_header {
    bool binary, big_endian;
    LIST(ply_element) elements;
    LIST(ply_property) properties;
    LIST(text) textures;
    text body;
} ply_header;

static inline size_t ply_type_size(ply_type type) {
    return type == PLY_FLOAT ? 4 : type == PLY_DOUBLE ? 8 : (size_t)1 << (type - 1) / 2;
}

/* Release it after a failure too. */
ply_header ply_header_read(draft *work, text whole);
void ply_header_release(ply_header *header);
