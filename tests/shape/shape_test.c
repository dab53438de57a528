#include "shape/shape.h"
#include "tests/model/fixture.h"

#include <math.h>

/* How far from the origin a ray toward it from (x, y, z) meets the shape, or -infinity. */
static double reach(shape_kind kind, double x, double y, double z) {
    brume_instance instance = brume_instance_defaults();
    brume_mesh *mesh = NULL;
    cr_assert_eq(shape_create(kind, shape_default_segments(kind), &mesh, NULL), BRUME_OK);
    instance.mesh = mesh;
    brume_scene *scene = scene_of(&instance, 1);
    const double distance = probe_scene(scene, (const double[]){x, y, z}, (const double[]){0, 0, 0}).distance;
    brume_scene_destroy(scene);
    brume_mesh_destroy(mesh);
    return sqrt(x * x + y * y + z * z) - distance;
}

Test(shape, solids_are_one_unit_across_and_face_outward) {
    for (int side = 0; side < 6; side++) {
        double from[3] = {0.01, 0.02, 0.03};
        from[side / 2] = side % 2 ? -5 : 5;
        cr_expect_float_eq(reach(SHAPE_BOX, from[0], from[1], from[2]), 0.5, 2e-3);
        cr_expect_float_eq(reach(SHAPE_SPHERE, from[0], from[1], from[2]), 0.5, 2e-3);
        cr_expect_float_eq(reach(SHAPE_CYLINDER, from[0], from[1], from[2]), 0.5, 2e-3);
        cr_expect_float_eq(reach(SHAPE_CONE, from[0], from[1], from[2]), side / 2 == 1 ? 0.5 : 0.25, 1e-2);
    }
    cr_expect_float_eq(reach(SHAPE_BOX, 3, 0.01, 2.99), sqrt(0.5), 2e-3);
    cr_expect_float_eq(reach(SHAPE_SPHERE, 3, 2, 1), 0.5, 2e-3);
}

Test(shape, a_plane_shows_only_from_above) {
    cr_expect_float_eq(reach(SHAPE_PLANE, 1, 3, 1), 0, 1e-3);
    cr_expect(isinf(reach(SHAPE_PLANE, 1, -3, 1)));
}

Test(shape, segments_set_the_triangle_count_with_none_wasted_at_poles) {
    const uint64_t expected[] = {[SHAPE_BOX] = 768,
                                 [SHAPE_SPHERE] = 48,
                                 [SHAPE_CYLINDER] = 32,
                                 [SHAPE_CONE] = 16,
                                 [SHAPE_PLANE] = 128};
    for (shape_kind kind = SHAPE_BOX; kind <= SHAPE_PLANE; kind++) {
        brume_instance instance = brume_instance_defaults();
        brume_mesh *mesh = NULL;
        cr_expect_eq(shape_create(kind, 0, &mesh, NULL), BRUME_ERROR_INVALID);
        cr_assert_eq(shape_create(kind, 8, &mesh, NULL), BRUME_OK);
        instance.mesh = mesh;
        brume_scene *scene = scene_of(&instance, 1);
        cr_expect_eq(brume_scene_summarize(scene).triangles, expected[kind]);
        brume_scene_destroy(scene);
        brume_mesh_destroy(mesh);
    }
}

Test(shape, natural_things_fill_the_unit_cube_at_any_detail) {
    for (shape_kind kind = SHAPE_SPRUCE; kind <= SHAPE_ROCK; kind++) {
        uint64_t coarser = 0;
        for (int32_t segments = 6; segments <= 12; segments += 6) {
            brume_instance instance = brume_instance_defaults();
            brume_mesh *mesh = NULL;
            cr_expect_eq(shape_create(kind, 2000, &mesh, NULL), BRUME_ERROR_INVALID);
            cr_assert_eq(shape_create(kind, segments, &mesh, NULL), BRUME_OK);
            instance.mesh = mesh;
            brume_scene *scene = scene_of(&instance, 1);
            const brume_scene_summary found = brume_scene_summarize(scene);
            cr_expect_gt(found.triangles, coarser);
            coarser = found.triangles;
            for (int axis = 0; axis < 3; axis++)
                cr_expect(found.min[axis] > -0.501 && found.max[axis] < 0.501 &&
                              found.max[axis] - found.min[axis] > 0.45,
                          "shape %d, axis %d: %g to %g", kind, axis, found.min[axis], found.max[axis]);
            brume_scene_destroy(scene);
            brume_mesh_destroy(mesh);
        }
    }
}

Test(shape, each_side_of_a_rock_faces_outward) {
    for (int side = 0; side < 6; side++) {
        double from[3] = {0.01, 0.02, 0.03};
        from[side / 2] = side % 2 ? -5 : 5;
        cr_expect_float_eq(reach(SHAPE_ROCK, from[0], from[1], from[2]), 0.39, 0.111);
    }
}
