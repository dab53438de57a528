/* Making a simpler version of a mesh. */
#pragma once

#include "scene/mesh.h"

/* No vertex moves by more than `error`. What is finer than that keeps its area, in fewer and wider triangles.
 * The result has the mesh's origin. NULL when memory runs out. */
brume_mesh *mesh_simplify(const brume_mesh *mesh, double error);
