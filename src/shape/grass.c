#include "shape/nature.h"
#include "shape/noise.h"

enum {
    JOINTS = 3 /* below the tip */
};

/* It leans out the more the farther from the middle it is rooted, and arches over. Its normals point mostly
 * up, so that a meadow is lit like the ground under it. */
static void add_blade(mesh_builder *tuft, uint32_t index, double spread) {
    const double angle = GOLDEN_ANGLE * index, heading = angle + 70 * noise_signed(index, 0);
    const double height = 1 - 0.6 * noise_unit(index, 1, 0) * MIN(3 * spread, 1);
    const double reach = 0.26 * (0.3 + 0.7 * spread) * (0.4 + 0.6 * noise_unit(index, 2, 0));
    const double straw = noise_unit(index, 3, 0) * noise_unit(index, 4, 0);
    const dvec3 root = step((dvec3){0, -0.5, 0}, outward(angle), 0.22 * spread);
    const dvec3 lean = outward(heading), across = outward(heading + 90), normal = step(UPWARD, lean, -0.7);
    const uint32_t first = (uint32_t)tuft->vertices.count;
    for (uint32_t joint = 0; joint <= JOINTS; joint++) {
        const double t = (double)joint / JOINTS, light = 0.35 + 0.65 * t, half_width = 0.012 * (1 - t * t);
        const dvec3 at = step(step(root, UPWARD, height * t * (1.5 - 0.5 * t)), lean, reach * t * t);
        const dvec3 color = {light * (0.6 + 0.4 * straw), light * (1 - 0.2 * straw), light * 0.8};
        const uint32_t right = builder_vertex(tuft, step(at, across, half_width), normal, color);
        if (right > first)
            builder_triangle(tuft, right - 2, right - 1, right);
        if (joint == JOINTS)
            break;
        builder_vertex(tuft, step(at, across, -half_width), normal, color);
        if (right > first)
            builder_triangle(tuft, right - 1, right + 1, right);
    }
}

void grow_grass(mesh_builder *tuft, uint32_t blades) {
    for (uint32_t i = 0; i < blades; i++)
        add_blade(tuft, i, sqrt((double)i / blades));
}
