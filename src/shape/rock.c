/* A ball with flat faces split off it, then weathered by noise. Each direction has one radius. */
#include "shape/nature.h"
#include "shape/noise.h"

enum {
    CUTS = 18,
    OCTAVES = 4,
};

typedef struct boulder {
    dvec3 cuts[CUTS]; /* each plane's normal over its distance */
} boulder;

/* About -1 to 1. */
static double weathering(dvec3 at) {
    double sum = 0;
    for (uint32_t octave = 0; octave < OCTAVES; octave++) {
        const double scale = 2.1 * (1 << octave);
        const float x = (float)(scale * at.x), y = (float)(scale * at.y), z = (float)(scale * at.z);
        sum += (noise_smooth(octave, x + 0.4F * z, y) + noise_smooth(~octave, y + 0.4F * x, z)) /
               (2 + 1.5 * octave);
    }
    return sum;
}

static dvec3 surface_toward(const boulder *stone, dvec3 toward) {
    const dvec3 direction = dvec3_normalize(toward);
    double nearest = 1;
    for (const dvec3 *cut = stone->cuts; cut < stone->cuts + CUTS; cut++)
        nearest = MAX(nearest, dvec3_dot(*cut, direction));
    return dvec3_scale(direction, MIN(0.485 / nearest * (1 + 0.035 * weathering(direction)), 0.5));
}

/* The vertices of two sides that meet come from the same numbers, so the rock is watertight. */
static void add_side(mesh_builder *rock, const boulder *stone, int axis, double sign, uint32_t cells) {
    const uint32_t first = (uint32_t)rock->vertices.count, row = cells + 1;
    for (uint32_t i = 0; i < row * row; i++) {
        const uint32_t u = i % row, v = i / row;
        double on_cube[3];
        on_cube[axis] = sign;
        on_cube[(axis + 1) % 3] = sign * (2.0 * u - cells) / cells;
        on_cube[(axis + 2) % 3] = (2.0 * v - cells) / cells;
        const dvec3 direction = dvec3_normalize(dvec3_from(on_cube));
        const dvec3 east = dvec3_normalize(dvec3_cross((dvec3){0.31, 0.83, 0.47}, direction));
        const dvec3 north = dvec3_cross(direction, east);
        const double near = 0.5 / cells;
        const dvec3 normal = dvec3_cross(dvec3_sub(surface_toward(stone, step(direction, east, near)),
                                                   surface_toward(stone, step(direction, east, -near))),
                                         dvec3_sub(surface_toward(stone, step(direction, north, near)),
                                                   surface_toward(stone, step(direction, north, -near))));
        const double light = (0.7 + 0.3 * CLAMP(weathering(direction), -1, 1)) * (0.85 + 0.15 * direction.y);
        const uint32_t last = builder_vertex(rock, surface_toward(stone, direction), normal, grey(light));
        if (last - first < row || u == 0)
            continue;
        builder_triangle(rock, last - row - 1, last - row, last);
        builder_triangle(rock, last - row - 1, last, last - 1);
    }
}

void carve_rock(mesh_builder *rock, uint32_t cells) {
    boulder stone;
    for (uint32_t i = 0; i < CUTS; i++) {
        const double y = 1 - (2 * i + 1.0) / CUTS;
        const dvec3 normal = step(dvec3_scale(UPWARD, y), outward(GOLDEN_ANGLE * i + 40 * noise_signed(i, 1)),
                                  sqrt(1 - y * y));
        stone.cuts[i] = dvec3_scale(normal, 1 / (0.76 + 0.14 * noise_signed(i, 2)));
    }
    for (int side = 0; side < 6; side++)
        add_side(rock, &stone, side / 2, side % 2 ? -1 : 1, cells);
}
