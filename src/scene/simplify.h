/* Making a simpler version of a mesh. */
#pragma once

#include "scene/mesh.h"

/* How many of its triangles are narrower than `width`. Few others can go, within that error. */
size_t mesh_count_narrow(const brume_mesh *mesh, double width);

/* No vertex moves by more than `error`. What is finer than that keeps its area, in fewer and wider triangles.
 * The result has the mesh's origin. NULL when memory runs out. */
brume_mesh *mesh_simplify(const brume_mesh *mesh, double error);
