/* What the users of Assimp share. */
#pragma once

#include "io/model/assimp/assimp.h"
#include "io/model/text.h"

#include <assimp/scene.h>

enum {
    LONGEST_NAME = 1024 /* that Assimp keeps */
};

/* import.c: Assimp sees this one file, and no other. Release the result with aiReleaseImport. NULL after a
 * failure. */
const struct aiScene *import_scene(draft *work, file_bytes file);

/* A number among a node's or a scene's metadata, which may be NULL. */
double import_number(const struct aiMetadata *metadata, const char *key, double fallback);

/* materials.c. `from_blender` is for an FBX, where it gives several properties a meaning of its own. */
draft_material import_material(draft *work, const struct aiScene *scene, const struct aiMaterial *source,
                               bool from_blender);

/* fbx.c: refuses an old version, and gives a copy in which Assimp will not skip the Visibility property. */
file_bytes fbx_prepare(draft *work, file_bytes file);
affine fbx_axes_and_unit(const struct aiScene *scene);

/* Both note what a file says of its nodes and Assimp does not pass on. */
void fbx_survey(draft *work, text whole);
void collada_survey(draft *work, text whole);

/* hidden.c */
typedef enum node_note {
    NODE_HIDDEN = 1,
    NODE_LEVELS, /* its children are levels of detail, the finest first */
} node_note;

void hidden_note(draft *work, text name, node_note kind);

typedef struct imported_node {
    const struct aiNode *source;
    int32_t parent;
    bool hidden;
} imported_node;

/* Marks hidden nodes, coarser levels of detail and collision shapes, with all that hangs from them. Parents
 * come before their children, and siblings are together. */
void hidden_mark(draft *work, imported_node *nodes, size_t count);
