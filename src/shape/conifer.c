#include "shape/conifer.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/space.h"
#include "shape/noise.h"

#include <stdlib.h>

enum {
    TRUNK_SIDES = 3,
    FEWEST_BOUGHS_SEEN_FROM_BELOW = 9, /* simpler trees are for the distance, and have no undersides */
};

typedef struct tree_vertex {
    float position[3], normal[3], color[4];
} tree_vertex;

typedef struct tree_mesh {
    tree_vertex *vertices;
    uint32_t (*triangles)[3];
    uint32_t vertex_count, triangle_count;
} tree_mesh;

/* `height` is from the ground. Normals lean out and up whatever the faces do, so a crown is lit as a whole.
 */
static uint32_t add_vertex(tree_mesh *tree, double angle, double radius, double height, float shade) {
    const double x = sin_degrees(angle), z = cos_degrees(angle), lean = radius > 0;
    tree_vertex *vertex = &tree->vertices[tree->vertex_count];
    *vertex = (tree_vertex){.color = {shade, shade, shade, 1}};
    dvec3_store_floats(vertex->position, (dvec3){x * radius, height - 0.5, z * radius});
    dvec3_store_floats(vertex->normal, dvec3_normalize((dvec3){x * lean, 0.3, z * lean}));
    return tree->vertex_count++;
}

/* Joins a ring of vertices, which runs counter-clockwise seen from above, to a point on the trunk. */
static void add_fan(tree_mesh *tree, uint32_t hub, uint32_t ring, uint32_t count, bool faces_up) {
    for (uint32_t step = 0; step < count; step++) {
        uint32_t *corners = tree->triangles[tree->triangle_count++];
        corners[0] = hub;
        corners[faces_up ? 1 : 2] = ring + step;
        corners[faces_up ? 2 : 1] = ring + (step + 1) % count;
    }
}

/* A star whose points are the boughs' tips, and whose notches lie higher and nearer the trunk. */
static void add_tier(tree_mesh *tree, uint32_t tier, uint32_t tiers, uint32_t boughs) {
    const double spacing = 0.88 / (tiers + 0.6), level = 0.12 + tier * spacing;
    const double above = (1 - level) / 0.88; /* the share of the crown */
    const double reach = 0.5 * above * (1.45 - 0.45 * above) * (1 - 0.2 * noise_unit(4, tier, 0));
    const double top = MIN(level + 1.6 * spacing + 0.06 * reach, 1.0);
    const float light = (float)(1 - 0.5 * above); /* the sky reaches less of the lower tiers */
    const uint32_t ring = tree->vertex_count;
    for (uint32_t point = 0; point < 2 * boughs; point++) {
        const double angle = 137.5 * tier + (point + 0.7 * noise_unit(1, tier, point)) * 180 / boughs;
        const double length = 1 - 0.35 * noise_unit(2, tier, point), droop = 0.8 * noise_unit(3, tier, point);
        if (point % 2 == 0)
            add_vertex(tree, angle, reach * length, level - droop * MIN(spacing, 0.06), light);
        else
            add_vertex(tree, angle, 0.42 * reach * length, level + 0.25 * (top - level), 0.55F * light);
    }
    add_fan(tree, add_vertex(tree, 0, 0, top, tier + 1 == tiers ? 1 : 0.4F * light), ring, 2 * boughs, true);
    if (boughs >= FEWEST_BOUGHS_SEEN_FROM_BELOW)
        add_fan(tree, add_vertex(tree, 0, 0, level + 0.3 * (top - level), 0.15F), ring, 2 * boughs, false);
}

static void add_trunk(tree_mesh *tree) {
    const uint32_t ring = tree->vertex_count;
    for (int side = 0; side < TRUNK_SIDES; side++)
        add_vertex(tree, side * 360.0 / TRUNK_SIDES, 0.05, 0, 0.25F);
    add_fan(tree, add_vertex(tree, 0, 0, 0.9, 0.25F), ring, TRUNK_SIDES, true);
}

brume_status conifer_create(int32_t boughs, brume_mesh **mesh, brume_error *error) {
    if (boughs < 3 || boughs > CONIFER_MAX_BOUGHS)
        return FAIL_INVALID(error, "a conifer's segments must be from 3 to %d, not %d", CONIFER_MAX_BOUGHS,
                            boughs);
    const uint32_t points = 2 * (uint32_t)boughs, tiers = (uint32_t)MAX(boughs, 3 * boughs - 12);
    tree_mesh tree = {.vertices = allocate(tiers * (points + 2) + TRUNK_SIDES + 1, sizeof *tree.vertices),
                      .triangles = allocate(tiers * 2 * points + TRUNK_SIDES, sizeof *tree.triangles)};
    brume_status status = tree.vertices && tree.triangles ? BRUME_OK : FAIL_MEMORY(error);
    if (status == BRUME_OK) {
        for (uint32_t tier = tiers; tier-- > 0;)
            add_tier(&tree, tier, tiers, (uint32_t)boughs);
        add_trunk(&tree);
        brume_mesh_options options = brume_mesh_defaults();
        options.vertex_count = tree.vertex_count;
        options.positions = (brume_attribute){tree.vertices->position, sizeof *tree.vertices};
        options.normals = (brume_attribute){tree.vertices->normal, sizeof *tree.vertices};
        options.colors = (brume_attribute){tree.vertices->color, sizeof *tree.vertices};
        options.triangle_count = tree.triangle_count;
        options.indices = (const uint32_t *)tree.triangles;
        status = brume_mesh_create(&options, mesh, error);
    }
    free(tree.vertices);
    free(tree.triangles);
    return status;
}
