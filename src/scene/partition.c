/* Triangles are sorted along a Z-order curve and cut into runs. Every tile that a meshlet touches transforms
 * all of it, so small bounds matter more here than sharing the most vertices. */
#include "scene/partition.h"

#include <stdlib.h>

static sort_item *sort_triangles(const brume_mesh_options *mesh, box bounds, sort_item *items) {
    const double size = box_longest_side(bounds);
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        box around = BOX_EMPTY;
        for (size_t corner = 0; corner < 3; corner++)
            around = box_include(around, dvec3_from_floats(attribute_at(mesh->positions, 3,
                                                                        mesh_index(mesh, triangle, corner))));
        items[triangle] =
            (sort_item){.key = morton_key(box_center(around), bounds.low, size), .index = triangle};
    }
    return sort_by_key(items, mesh->triangle_count);
}

/* The curve jumps furthest where its keys differ in the highest bit, so a run of `fitting` triangles ends
 * best at such a place, if that leaves it at least half full. */
static size_t choose_cut(const sort_item *run, size_t fitting) {
    size_t best = fitting;
    for (size_t cut = fitting - 1; cut > fitting / 2; cut--)
        if ((run[cut].key ^ run[cut - 1].key) / 2 > (run[best].key ^ run[best - 1].key))
            best = cut;
    return best;
}

/* Appends one meshlet from the front of `run`, and returns how many triangles it took. `local` holds
 * 1 + each vertex's number in the meshlet, and is all zeros between calls. */
static size_t take_meshlet(const brume_mesh_options *mesh, const sort_item *run, size_t left, uint8_t *local,
                           partition *result) {
    uint32_t *vertices = result->vertices.items + result->vertices.count;
    uint8_t *corners = result->corners.items + result->corners.count;
    uint8_t vertices_used[MESHLET_TRIANGLES + 1] = {0}, count = 0;
    size_t taken = 0;
    for (; taken < MIN(left, MESHLET_TRIANGLES); taken++) {
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t vertex = mesh_index(mesh, run[taken].index, corner);
            if (!local[vertex]) {
                vertices[count++] = vertex;
                local[vertex] = count;
            }
            corners[taken * 3 + corner] = (uint8_t)(local[vertex] - 1);
        }
        if (count > MESHLET_VERTICES)
            break;
        vertices_used[taken + 1] = count;
    }
    for (size_t i = 0; i < count; i++)
        local[vertices[i]] = 0;

    if (taken < left)
        taken = choose_cut(run, taken);
    result->sizes.items[result->sizes.count++] = (meshlet_size){vertices_used[taken], (uint8_t)taken};
    result->vertices.count += vertices_used[taken];
    result->corners.count += taken * 3;
    return taken;
}

bool partition_mesh(const brume_mesh_options *mesh, box bounds, partition *result) {
    *result = (partition){0};
    sort_item *items = allocate(mesh->triangle_count * 2, sizeof *items);
    uint8_t *local = allocate_zeroed(mesh->vertex_count, 1);
    bool fits = items && local && LIST_RESERVE(&result->corners, mesh->triangle_count * 3);
    const sort_item *sorted = fits ? sort_triangles(mesh, bounds, items) : NULL;
    for (size_t done = 0; fits && done < mesh->triangle_count;) {
        fits = LIST_RESERVE(&result->sizes, 1) && LIST_RESERVE(&result->vertices, MESHLET_VERTICES + 3);
        if (fits)
            done += take_meshlet(mesh, sorted + done, mesh->triangle_count - done, local, result);
    }
    free(local);
    free(items);
    return fits;
}

void partition_release(partition *result) {
    free(result->sizes.items);
    free(result->vertices.items);
    free(result->corners.items);
}
