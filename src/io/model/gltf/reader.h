/* What the parts of the glTF reader share. Each thing is read when the chosen scene first needs it, and once.
 */
#pragma once

#include "io/model/draft.h"

#include <jansson.h>

typedef struct byte_span {
    const uint8_t *data; /* NULL after a failure */
    size_t size;
    size_t stride; /* of a buffer view that gives one */
} byte_span;

typedef struct gltf_accessor {
    stream values;
    const float *floats; /* all of them, kept with the model, once gltf_floats has asked */
    bool known;
} gltf_accessor;

typedef struct gltf_mesh {
    model_part *parts; /* NULL until it is read */
    size_t part_count, target_count;
} gltf_mesh;

typedef struct gltf {
    draft *work;
    json_t *root;
    byte_span binary_chunk;
    int32_t variant; /* the chosen one, or NONE */

    /* One for each entry of the file's array of that name. */
    byte_span *buffers, *views;
    gltf_accessor *accessors;
    gltf_mesh *meshes;
    model_skin *skins;
    draft_link *images;
    draft_link *materials; /* after one for the default material */
} gltf;

/* A set of the component counts that an accessor may have. */
enum {
    SCALAR = 1 << 1,
    VEC2 = 1 << 2,
    VEC3 = 1 << 3,
    VEC4 = 1 << 4,
    MAT4 = 1 << 16,
};

/* Where a function takes `owner` and `key`, the owner's field of that name holds the index to follow. */

/* buffers.c */
byte_span gltf_view(gltf *file, const json_t *owner, const char *key);
int32_t gltf_image(gltf *file, const json_t *owner, const char *key);

/* meshopt.c: unpacks a view from the bytes that its extension `settings` points to. */
byte_span gltf_decompress_view(gltf *file, const json_t *settings, byte_span packed);

/* accessors.c. These give NULL when the field is absent, and after a failure. */
const stream *gltf_stream(gltf *file, const json_t *owner, const char *key, unsigned shapes);
const float *gltf_floats(gltf *file, const json_t *owner, const char *key, unsigned shapes, size_t *count);

/* extensions.c: refuses what is required and would change the shape, and warns of the rest that may show. */
void gltf_check_extensions(gltf *file);

/* draco.c, which only a build with libdraco has. */
typedef struct draco_attribute {
    uint32_t id;
    stream *values; /* comes with its components and type, and receives its data and count */
} draco_attribute;

typedef struct draco_request {
    draco_attribute attributes[ATTRIBUTE_COUNT + 2 * MAX_JOINT_SETS];
    size_t attribute_count;
} draco_request;

/* Gives `source` its indices and mode too. */
void gltf_decode_draco(gltf *file, const json_t *extension, const draco_request *request,
                       geometry_source *source);

/* maps.c. `info` is a material's reference to a texture, or NULL. A mapping's uv_set is the file's own
 * number, until gltf_choose_uv_sets fits them into the two that a mesh has. */
draft_texture gltf_texture(gltf *file, const json_t *info);
brume_map gltf_mapping(gltf *file, const json_t *info);
const json_t *gltf_read_map(gltf *file, const json_t *owner, const char *key, map_slot slot,
                            draft_material *result); /* gives the info */
void gltf_choose_uv_sets(gltf *file, int32_t index, draft_material *result);

/* materials.c */
void gltf_choose_variant(gltf *file);
int32_t gltf_material(gltf *file, const json_t *primitive);

/* meshes.c */
const gltf_mesh *gltf_node_mesh(gltf *file, const json_t *node);

/* nodes.c */
void gltf_read_nodes(gltf *file);

/* attachments.c: what a node of the chosen scene carries, other than a camera. */
void gltf_attach(gltf *file, const json_t *source, int32_t index);
void gltf_attach_camera(gltf *file, const json_t *source, int32_t node);

/* animations.c */
void gltf_read_animations(gltf *file);
