/* The simplest versions of a mesh. A tree that is a few pixels tall has hundreds of overlapping triangles,
 * which no merging of vertices makes few. But a closed hull of a dozen looks the same. */
#pragma once

#include "scene/mesh.h"

/* No hull is closer to its mesh than this share of the mesh's longest side. */
#define LEAST_HULL_ERROR (1.0 / 48)

/* Fills in the mesh's `hulls`. It gets none if it has UVs, or is a sheet that is not seen from behind. False
 * when memory runs out. */
bool hulls_make(brume_mesh *mesh);
