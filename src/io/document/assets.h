/* What a document loads or generates. Each is made once, however often it is named. */
#pragma once

#include "io/document/settings.h"
#include "io/model/model.h"

#include <brume/document.h>

typedef struct file_identity {
    uint64_t device, inode;
} file_identity;

typedef enum asset_kind {
    ASSET_MODEL,
    ASSET_SHAPE,
    ASSET_TERRAIN,
    ASSET_TEXTURE,
    ASSET_LIGHTMAP,
} asset_kind;

typedef struct asset {
    /* What it is made from. */
    asset_kind kind;
    file_identity file;
    int32_t variant[2]; /* of a model, z_up; of a shape, its kind and segments; of a texture, its filter */
    const char *scene;
    const node *recipe; /* a terrain's mapping, which its aliases share */

    const object_settings *first_user;
    const node *place; /* to blame for a failure */

    /* What was made: one of these. */
    model *model;
    brume_mesh *mesh;
    terrain *terrain;
    brume_texture *texture;

    const char *path;
    bool has_holes; /* a texture that is not all opaque */
    float peak;     /* what a lightmap brighter than white was divided by, or 1 */
} asset;

typedef struct asset_store {
    arena *memory;
    brume_context *context; /* these two only while the document opens */
    const brume_document_options *options;
    bool albedo_only;

    LIST(asset *) assets; /* in the order of the file */
    void *index;          /* the same, in a tsearch tree */
    LIST(file_identity) files;
    bool lost_a_file; /* memory ran out in a callback */
    uint64_t generated_triangles, placements;
} asset_store;

void assets_release(asset_store *store);

/* Remembers an input file, if it exists. */
brume_status assets_note_file(asset_store *store, const char *path, brume_error *error);
bool assets_use_file(const asset_store *store, const char *path);

/* The path that a node's text names, which is noted as an input. It lives as long as the arena. */
brume_status assets_find_path(asset_store *store, const node *name, const char **path, brume_error *error);

/* Loads all that the objects and their members name, and fills in their last fields. */
brume_status assets_load(asset_store *store, object_settings *objects, size_t count, brume_error *error);
