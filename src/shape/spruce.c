/* It grows at its true proportions, one unit high, and is widened to the cube at the end. A bough is a frond
 * whose leaflets are smaller fronds. All are plain triangles: a mask would cost more than the geometry. */
#include "shape/nature.h"
#include "shape/noise.h"

enum {
    WHORLS = 26,
    BOUGHS_IN_A_WHORL = 8,
    DEAD_BOUGHS = 14,
    TRUNK_SIDES = 7,
};

static const double RADIUS = 0.2, CROWN_BASE = 0.17;
static const double KNEE = 0.65; /* where along a frond it bends */

typedef struct frond {
    dvec3 root, along, across; /* the last two are unit vectors */
    double length;
    double curl; /* how far its tip rises from a straight line, as a share of the length */
    uint32_t seed;
} frond;

static double crown_radius(double height) {
    const double below = CLAMP((1 - height) / (1 - CROWN_BASE), 0, 1);
    return RADIUS * (0.04 + 0.96 * below * (1.3 - 0.3 * below));
}

static uint32_t add_vertex(mesh_builder *tree, dvec3 at, dvec3 normal, dvec3 color) {
    const double widen = 0.5 / RADIUS;
    const dvec3 fitted = {CLAMP(widen * at.x, -0.5, 0.5), CLAMP(at.y, 0, 1) - 0.5,
                          CLAMP(widen * at.z, -0.5, 0.5)};
    return builder_vertex(tree, fitted, (dvec3){normal.x, widen * normal.y, normal.z}, color);
}

/* Needles point every way, so the normal is more the crown's than the blade's. Little sky reaches those near
 * the trunk, and the young ones at the rim are yellower. */
static void add_blade(mesh_builder *tree, dvec3 a, dvec3 b, dvec3 c) {
    const dvec3 crown = dvec3_normalize(step(dvec3_normalize((dvec3){c.x, 0, c.z}), UPWARD, 0.7));
    const dvec3 face = dvec3_normalize(dvec3_cross(dvec3_sub(b, a), dvec3_sub(c, a)));
    const bool is_reversed = dvec3_dot(face, crown) < 0;
    const dvec3 corners[] = {is_reversed ? b : a, is_reversed ? a : b, c};
    const uint32_t first = (uint32_t)tree->vertices.count;
    for (const dvec3 *at = corners; at < corners + 3; at++) {
        const double rim = MIN(sqrt(at->x * at->x + at->z * at->z) / crown_radius(at->y), 1);
        const double light = (0.2 + 0.8 * rim * rim) * (0.75 + 0.25 * at->y);
        add_vertex(tree, *at, step(crown, face, is_reversed ? -0.6 : 0.6),
                   (dvec3){light * (0.7 + 0.3 * rim), light, light * (1 - 0.2 * rim)});
    }
    builder_triangle(tree, first, first + 1, first + 2);
}

static dvec3 point_on(const frond *stem, double t) {
    const double rise = stem->curl * MAX(t - KNEE, 0) / (1 - KNEE);
    return step(step(stem->root, stem->along, t * stem->length), UPWARD, rise * stem->length);
}

/* Leaflets sweep forward on alternate sides, and hang the more the older they are. */
static frond leaflet_of(const frond *stem, uint32_t index, double t) {
    const uint32_t seed = stem->seed * 31 + index + 1;
    const double side = index % 2 ? 1 : -1, hang = (0.95 + 0.7 * noise_signed(seed, 0)) * (1.2 - t);
    const dvec3 along = dvec3_normalize(
        step(step(dvec3_scale(stem->across, side), stem->along, 0.85 + 0.3 * noise_signed(seed, 1)), UPWARD,
             -hang));
    const dvec3 across = dvec3_normalize(step(stem->along, along, -dvec3_dot(stem->along, along)));
    const double taper = MIN(0.6 + t, 1.3 * (1.2 - t));
    return (frond){
        point_on(stem, t), along, across, 0.42 * stem->length * taper * (1 + 0.3 * noise_signed(seed, 2)),
        .curl = -0.15,     seed};
}

/* One that is shorter than `finest` is a single triangle. */
static void add_frond(mesh_builder *tree, const frond *stem, double finest) {
    const bool divides = stem->length > finest;
    const double half_width = divides ? 0.08 * finest + 0.03 * stem->length : 0.26 * stem->length;
    const dvec3 base = point_on(stem, divides ? KNEE : 0.03);
    const dvec3 left = step(base, stem->across, -half_width), right = step(base, stem->across, half_width);
    add_blade(tree, left, right, point_on(stem, 1));
    if (!divides)
        return;
    add_blade(tree, left, right, point_on(stem, 0.01));
    const uint32_t count = 2 * (uint32_t)MIN(2 + stem->length / finest, 6);
    for (uint32_t i = 0; i < count; i++) {
        const frond leaflet = leaflet_of(stem, i, 0.1 + 0.86 * i / count);
        add_frond(tree, &leaflet, finest);
    }
}

/* The young boughs at the top reach up. The old ones sag, and turn up at their tips. */
static frond bough_at(uint32_t index) {
    const uint32_t whorl = index / BOUGHS_IN_A_WHORL;
    const double place = (whorl + 0.5 + 0.22 * noise_signed(index, 10)) / WHORLS,
                 age = place * (0.6 + 0.4 * place);
    const double angle =
        GOLDEN_ANGLE * whorl + 360.0 * index / BOUGHS_IN_A_WHORL + 20 * noise_signed(index, 3);
    const double height = 0.975 - (0.94 - CROWN_BASE) * age;
    const double slope = 0.8 - 1.35 * sqrt(age) + 0.09 * noise_signed(index, 4);
    const dvec3 along = step(outward(angle), UPWARD, slope);
    const double reach =
        crown_radius(height) * (0.82 + 0.14 * noise_signed(index, 5) + 0.1 * noise_signed(whorl, 11));
    return (frond){{0, height, 0},
                   dvec3_normalize(along),
                   dvec3_normalize(step(outward(angle + 90), UPWARD, 0.3 * noise_signed(index, 6))),
                   reach * dvec3_length(along),
                   .curl = 0.18,
                   index};
}

void grow_spruce_crown(mesh_builder *tree, uint32_t detail) {
    for (uint32_t i = 0; i < WHORLS * BOUGHS_IN_A_WHORL; i++) {
        const frond bough = bough_at(i);
        add_frond(tree, &bough, 0.3 / detail);
    }
    const dvec3 bud = {0, 0.95, 0};
    for (int side = 0; side < 3; side++) /* the leading shoot */
        add_blade(tree, step(bud, outward(120 * side), 0.003), step(bud, outward(120 * side + 120), 0.003),
                  step(UPWARD, outward(120 * side + 60), 1e-4));
}

static void add_trunk(mesh_builder *tree) {
    static const struct {
        double height, radius, shade;
    } rings[] = {{0, 0.017, 0.8},
                 {0.025, 0.0115, 1},
                 {CROWN_BASE, 0.0095, 0.6},
                 {0.3, 0.007, 0.25},
                 {0.96, 0.001, 0.3}};
    for (uint32_t i = 0; i < COUNT_OF(rings) * TRUNK_SIDES; i++) {
        const uint32_t ring = i / TRUNK_SIDES, next = ring * TRUNK_SIDES + (i + 1) % TRUNK_SIDES;
        const dvec3 out = outward(360.0 * i / TRUNK_SIDES);
        const double shade = rings[ring].shade * (0.8 + 0.2 * noise_signed(i, 7));
        add_vertex(tree, step(dvec3_scale(UPWARD, rings[ring].height), out, rings[ring].radius), out,
                   grey(shade));
        if (ring == 0)
            continue;
        builder_triangle(tree, i - TRUNK_SIDES, next - TRUNK_SIDES, i);
        builder_triangle(tree, next - TRUNK_SIDES, next, i);
    }
}

static void add_dead_bough(mesh_builder *tree, uint32_t index) {
    const double angle = GOLDEN_ANGLE * index;
    const dvec3 root = {0, CROWN_BASE * (0.5 + 0.6 * index / DEAD_BOUGHS), 0};
    const dvec3 along = step(outward(angle), UPWARD, 0.25 * noise_signed(index, 8) - 0.2);
    const uint32_t tip =
        add_vertex(tree, step(root, along, 0.06 + 0.035 * noise_signed(index, 9)), UPWARD, grey(0.8));
    for (uint32_t side = 0; side < 3; side++) {
        const dvec3 out =
            step(dvec3_scale(outward(angle + 90), cos_degrees(120 * side)), UPWARD, sin_degrees(120 * side));
        add_vertex(tree, step(root, out, 0.0018), out, grey(0.8));
        builder_triangle(tree, tip, tip + 1 + side, tip + 1 + (side + 1) % 3);
    }
}

void grow_spruce_trunk(mesh_builder *tree) {
    add_trunk(tree);
    for (uint32_t i = 0; i < DEAD_BOUGHS; i++)
        add_dead_bough(tree, i);
}
