/* What a document has loaded or generated. Each asset is made once, however often it is named, and documents
 * that follow each other share it for as long as its files stay as they are. */
#pragma once

#include "io/document/file_stamp.h"
#include "io/document/node.h"
#include "shape/terrain.h"

#include <brume/document.h>
#include <brume/model.h>
#include <stdatomic.h>

enum {
    CUBE_FACES = 6
};

typedef struct input_file {
    char *path;
    file_stamp stamp;
} input_file;

typedef enum asset_kind {
    ASSET_MODEL,
    ASSET_SHAPE,
    ASSET_TERRAIN,
    ASSET_TEXTURE,
    ASSET_LIGHTMAP,
    ASSET_NORMAL_MAP,
    ASSET_SKY,
    ASSET_CUBEMAP,
    ASSET_HAZE,
} asset_kind;

/* All that an asset is made from. Equal recipes give one asset. */
typedef struct asset_recipe {
    asset_kind kind;
    const node *file;    /* a path, a list of six, or NULL */
    const void *numbers; /* with no padding among them */
    size_t size;
    const char *names[2]; /* either may be NULL */
} asset_recipe;

/* It never changes once its first document is open. */
typedef struct asset {
    asset_kind kind;
    LIST(char) key;         /* the recipe, as bytes */
    LIST(input_file) files; /* those of the recipe, then those that they name */
    atomic_int users;
    bool is_claimed;

    /* One of these. */
    brume_model *model;
    brume_mesh *mesh;
    terrain *terrain;
    brume_texture *texture;
    brume_sky *sky;
    brume_cubemap *cubemap;

    brume_mesh *trunk; /* of a spruce */
    bool has_holes;    /* a texture that is not all opaque */
    float peak;        /* what a lightmap brighter than white was divided by, or 1 */
} asset;

static inline const char *asset_path(const asset *item, size_t index) {
    return item->files.items[index].path;
}

/* True for the first caller alone, who must then make the asset. */
static inline bool asset_claim(asset *item) {
    return !item->is_claimed && (item->is_claimed = true);
}

typedef struct asset_store {
    arena *memory;

    /* These only while the document opens. */
    brume_context *context;
    const brume_document_options *options;
    const struct asset_store *previous; /* or NULL */
    bool trusts_previous;               /* its files count as unchanged, whatever is on the disk now */

    LIST(asset *) assets; /* in the order of the file */
    void *index;          /* the same, in a tsearch tree */
    LIST(input_file) files;
} asset_store;

void store_release(asset_store *store);

/* Remembers an input of the document, and of `reader` unless that is NULL. */
brume_status store_note_file(asset_store *store, asset *reader, const char *path, brume_error *error);
bool store_uses_file(const asset_store *store, const char *path);

/* Finds the asset here or in the previous store, or else lists an empty one. */
brume_status store_request(asset_store *store, const asset_recipe *recipe, asset **found, brume_error *error);
