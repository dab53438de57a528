#include "shape/nature.h"
#include "shape/noise.h"

enum {
    TRUNK_SIDES = 3,
    FEWEST_BOUGHS_SEEN_FROM_BELOW = 9, /* simpler trees are for the distance, and have no undersides */
};

/* `height` is from the ground. Normals lean out and up whatever the faces do, so a crown is lit as a whole.
 */
static uint32_t add_vertex(mesh_builder *tree, double angle, double radius, double height, float shade) {
    const double x = sin_degrees(angle), z = cos_degrees(angle), lean = radius > 0;
    return builder_vertex(tree, (dvec3){x * radius, height - 0.5, z * radius},
                          (dvec3){x * lean, 0.3, z * lean}, grey(shade));
}

/* Joins a ring of vertices, which runs counter-clockwise seen from above, to a point on the trunk. */
static void add_fan(mesh_builder *tree, uint32_t hub, uint32_t ring, uint32_t count, bool faces_up) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t here = ring + i, next = ring + (i + 1) % count;
        builder_triangle(tree, hub, faces_up ? here : next, faces_up ? next : here);
    }
}

/* A star whose points are the boughs' tips, and whose notches lie higher and nearer the trunk. */
static void add_tier(mesh_builder *tree, uint32_t tier, uint32_t tiers, uint32_t boughs) {
    const double spacing = 0.88 / (tiers + 0.6), level = 0.12 + tier * spacing;
    const double above = (1 - level) / 0.88; /* the share of the crown */
    const double reach = 0.5 * above * (1.45 - 0.45 * above) * (1 - 0.2 * noise_unit(4, tier, 0));
    const double top = MIN(level + 1.6 * spacing + 0.06 * reach, 1.0);
    const float light = (float)(1 - 0.5 * above); /* the sky reaches less of the lower tiers */
    const uint32_t ring = (uint32_t)tree->vertices.count;
    for (uint32_t point = 0; point < 2 * boughs; point++) {
        const double angle = GOLDEN_ANGLE * tier + (point + 0.7 * noise_unit(1, tier, point)) * 180 / boughs;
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

static void add_trunk(mesh_builder *tree) {
    const uint32_t ring = (uint32_t)tree->vertices.count;
    for (int side = 0; side < TRUNK_SIDES; side++)
        add_vertex(tree, side * 360.0 / TRUNK_SIDES, 0.05, 0, 0.25F);
    add_fan(tree, add_vertex(tree, 0, 0, 0.9, 0.25F), ring, TRUNK_SIDES, true);
}

void grow_conifer(mesh_builder *tree, uint32_t boughs) {
    const uint32_t tiers = boughs < 6 ? boughs : 3 * boughs - 12;
    for (uint32_t tier = tiers; tier-- > 0;)
        add_tier(tree, tier, tiers, boughs);
    add_trunk(tree);
}
