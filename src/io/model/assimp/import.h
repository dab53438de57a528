/* What the users of Assimp share. */
#pragma once

#include "io/model/assimp/assimp.h"

#include <assimp/scene.h>

/* Imports `file` as if it were called `name`, with its polygons cut into triangles. Any other file that it
 * asks for goes through folder_find. Release the result with aiReleaseImport. NULL after a failure. */
const struct aiScene *import_scene(draft *work, const char *name, file_bytes file);

/* A copy of `count` elements of `components` floats, `stride` bytes apart, that lives as long as the draft.
 * NULL without `values`, and after a failure. */
stream *import_floats(draft *work, const char *name, const void *values, size_t count, size_t components,
                      size_t stride);

/* The indices of the mesh's faces that have `corners` corners. NULL if there are none, and after a failure.
 */
const stream *import_faces(draft *work, const struct aiMesh *mesh, unsigned corners);

/* materials.c: gives an index among the draft's materials, or NONE. */
int32_t import_material(draft *work, const struct aiScene *scene, const struct aiMaterial *source,
                        bool vertex_colors);

/* truncation.c: Assimp draws what there is of a file that is cut short, so these look for that first. */
void ply_check(draft *work, file_bytes file);
void stl_check(draft *work, file_bytes file);
