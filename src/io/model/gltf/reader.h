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

/* An index into one of the draft's lists, which may be NONE. */
typedef struct gltf_link {
    int32_t index;
    bool known;
} gltf_link;

typedef struct gltf {
    draft *work;
    json_t *root;
    byte_span binary_chunk;
    int32_t variant; /* the chosen one, or NONE */
    json_t *seen;    /* geometries and files, by a text that identifies each */
    /* One for each entry of the file's array of that name. */
    byte_span *buffers, *views;
    gltf_accessor *accessors;
    gltf_mesh *meshes;
    model_skin *skins;
    gltf_link *images;
    gltf_link *materials; /* after one for the default material */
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

static inline bool gltf_reads_webp(void) {
    return brume_image_file_format_of("a.webp")->available;
}

/* What `seen` holds for a text. Unknown until gltf_remember. */
static inline gltf_link gltf_recall(const gltf *file, const char *text) {
    const json_t *index = json_object_get(file->seen, text);
    return (gltf_link){(int32_t)json_integer_value(index), index != NULL};
}

static inline int32_t gltf_remember(gltf *file, const char *text, int32_t index) {
    draft_allocated(file->work, json_object_set_new_nocheck(file->seen, text, json_integer(index)) == 0);
    return index;
}
