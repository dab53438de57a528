#include "scene/indexed.h"

#include "scene/meshlet.h"

#include <stdlib.h>
#include <string.h>

bool indexed_mesh_read(const brume_mesh *mesh, indexed_mesh *result) {
    *result = (indexed_mesh){allocate(mesh->vertex_count, sizeof *result->positions),
                             allocate(mesh->vertex_count, sizeof *result->attributes),
                             allocate(mesh->triangle_count, sizeof *result->triangles),
                             .bounds = mesh->bounds, .has_normals = mesh->meshlets->has_normals};
    uint32_t *known = allocate(mesh->vertex_count, sizeof *known);
    const bool fits = known && result->positions && result->triangles && result->attributes;
    if (fits)
        memset(known, 0xff, mesh->vertex_count * sizeof *known);
    for (const meshlet *m = mesh->meshlets; fits && m < mesh->meshlets + mesh->meshlet_count; m++) {
        const uint32_t *own = meshlet_vertex_numbers(m);
        for (int i = 0; i < m->vertex_count; i++) {
            if (known[own[i]] != UINT32_MAX)
                continue;
            dvec3_store_floats(result->positions[result->vertex_count], meshlet_position(m, i));
            result->attributes[result->vertex_count] = m->attributes + (size_t)i * m->vertex_quads * 4;
            known[own[i]] = result->vertex_count++;
        }
        for (int i = 0; i < m->triangle_count; i++, result->triangle_count++)
            for (int corner = 0; corner < 3; corner++)
                result->triangles[result->triangle_count][corner] = known[own[meshlet_corner(m, i, corner)]];
    }
    free(known);
    return fits;
}

void indexed_mesh_release(indexed_mesh *mesh) {
    free(mesh->positions);
    free(mesh->attributes);
    free(mesh->triangles);
}
