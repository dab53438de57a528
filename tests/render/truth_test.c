/* Ground truth: poses, and what is at each pixel. */
#include "tests/render/studio.h"

#include <string.h>

enum {
    WIDTH = 83,
    HEIGHT = 67,
    PIXELS = WIDTH * HEIGHT
};

static studio scattered_cards(void) {
    studio s = studio_open(WIDTH, HEIGHT);
    brume_material material = matte(1, 1, 1);
    material.double_sided = true;
    for (uint32_t i = 0; i < 12; i++) {
        const dvec3 center = studio_random_point(&s, 2), right = studio_random_point(&s, 1);
        studio_add_card(&s, center, right, studio_random_point(&s, 1), material);
        s.instances.items[i].id = 4000000000U + i;
    }
    studio_aim(&s, (dvec3){1, 2, 5}, (dvec3){0});
    s.view.samples = 4;
    return s;
}

Test(truth, depth_alone_is_the_depth_that_comes_with_colour) {
    studio s = scattered_cards();
    static float alone[PIXELS];
    for (int32_t variant = 0; variant < 4; variant++) {
        s.view.samples = variant % 2 ? 1 : 4;
        s.view.passes = 1;
        studio_render(&s);
        s.view.passes = variant < 2 ? 1 : 3;
        const brume_target target = {.depth = brume_image_packed(alone, WIDTH, HEIGHT, BRUME_FORMAT_FLOAT),
                                     .stats = &s.stats};
        studio_render_into(&s, &target);
        cr_assert_arr_eq(alone, s.depth, sizeof alone);
        cr_assert(s.stats.fog_ms == 0 && s.stats.shadow_ms == 0);
        studio_render(&s);
        cr_assert_arr_eq(alone, s.depth, sizeof alone);
    }
    studio_close(&s);
}

Test(truth, ids_normals_and_centre_depth_are_the_ray_tracers) {
    studio s = scattered_cards();
    s.view.depth_at = BRUME_DEPTH_AT_CENTER;
    static uint32_t ids[PIXELS];
    static float normals[PIXELS][3];
    const brume_output outputs[] = {
        {.type = BRUME_OUTPUT_NORMALS,
         .image = brume_image_packed(normals, WIDTH, HEIGHT, BRUME_FORMAT_RGB_FLOAT)},
        {.type = BRUME_OUTPUT_IDS, .image = brume_image_packed(ids, WIDTH, HEIGHT, BRUME_FORMAT_UINT32)}};
    studio_render_into(
        &s, &(brume_target){.depth = brume_image_packed(s.depth, WIDTH, HEIGHT, BRUME_FORMAT_FLOAT),
                            .outputs = outputs,
                            .output_count = 2});
    int seen = 0, disputed = 0;
    for (int32_t i = 0; i < PIXELS; i++) {
        const int32_t x = i % WIDTH, y = i / WIDTH;
        const ray r = studio_ray(&s, x + 0.5, y + 0.5);
        const hit h = studio_trace(&s, r, 0, INFINITY, false);
        const dvec3 got = dvec3_from_floats(normals[i]);
        if (ids[i] != (h.triangle ? 4000000000U + h.triangle->material : 0)) {
            disputed++; /* an edge within a 256th of a pixel of its centre */
        } else if (h.triangle) {
            const dvec3 *c = h.triangle->corners;
            const dvec3 normal = dvec3_normalize(dvec3_cross(dvec3_sub(c[1], c[0]), dvec3_sub(c[2], c[0])));
            const dvec3 facing = dvec3_scale(normal, dvec3_dot(normal, r.direction) < 0 ? 1 : -1);
            cr_assert_lt(dvec3_length(dvec3_sub(got, facing)), 1e-4);
            cr_assert_float_eq(s.depth[i], h.distance, 1e-4);
            seen++;
        } else {
            cr_assert(dvec3_length(got) == 0 && isinf(s.depth[i]));
        }
    }
    cr_assert(seen > 500 && disputed < 4, "%d seen, %d disputed", seen, disputed);
    studio_close(&s);
}

Test(truth, a_matrix_places_the_camera_in_either_axes) {
    const double matrix[16] = {0, 0, 2, 7, 0, 2, 0, 8, -2, 0, 0, 9, 0, 0, 0, 1};
    brume_camera camera = brume_camera_defaults();
    cr_assert_eq(brume_camera_set_matrix(&camera, matrix, BRUME_AXES_OPENGL, NULL), BRUME_OK);
    cr_assert(camera.position[2] == 9 && camera.look_at[0] == 6 && camera.look_at[1] == 8 &&
              camera.up[1] == 1);
    cr_assert_eq(brume_camera_set_matrix(&camera, matrix, BRUME_AXES_OPENCV, NULL), BRUME_OK);
    cr_assert(camera.look_at[0] == 8 && camera.up[1] == -1);

    static const struct {
        int entry;
        double value;
        const char *cause;
    } faults[] = {{5, -2, "mirrors"},
                  {1, 1, "right angles"},
                  {5, 0, "right angles"},
                  {12, 7, "transposed"},
                  {3, NAN, "finite"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        double wrong[16];
        memcpy(wrong, matrix, sizeof wrong);
        wrong[faults[i].entry] = faults[i].value;
        brume_error error;
        cr_assert_eq(brume_camera_set_matrix(&camera, wrong, BRUME_AXES_OPENGL, &error), BRUME_ERROR_INVALID);
        cr_assert(strstr(error.message, faults[i].cause), "%s", error.message);
    }
}

/* With the default sky, occlusion, a floor and height fog. */
static studio block_in_mist(brume_up up) {
    studio s = studio_open(WIDTH, HEIGHT);
    const bool z = up == BRUME_UP_Z;
    studio_add_box(&s, z ? (dvec3){0, -1, 1} : (dvec3){0, 1, 1}, z ? (dvec3){1, 2, 1} : (dvec3){1, 1, 2},
                   matte(1, 1, 1));
    studio_aim(&s, z ? (dvec3){4, -7, 3} : (dvec3){4, 3, 7}, z ? (dvec3){0, 0, 1} : (dvec3){0, 1, 0});
    dvec3_store(s.view.camera.up, z ? (dvec3){0, 0, 1} : (dvec3){0, 1, 0});
    dvec3_store_floats(s.view.sun.direction, z ? (dvec3){1, -3, 2} : (dvec3){1, 2, 3});
    s.view.up = up;
    s.view.sky = NULL;
    s.view.sky_rotation = 40;
    s.view.shading = BRUME_SHADING_PBR;
    s.view.ambient_from_sky = s.view.fog.height.enabled = s.view.fog.atmosphere.enabled = true;
    s.view.fog.height.min = -1;
    s.view.fog.height.max = 1;
    s.view.fog.height.opacity = 0.5F;
    s.view.floor.shadow = s.view.occlusion.strength = 1;
    studio_render(&s);
    return s;
}

Test(truth, a_world_with_z_up_looks_like_its_twin_with_y_up) {
    studio y = block_in_mist(BRUME_UP_Y), z = block_in_mist(BRUME_UP_Z);
    for (int32_t i = 0; i < PIXELS; i++)
        expect_pixel(&z, i % WIDTH, i / WIDTH, dvec3_from_floats(y.color[i]), 0.002);
    studio_close(&y);
    studio_close(&z);
}

/* The map leans every normal 45 degrees toward the tangent, which turns from +X to +Y across the triangle. */
Test(truth, normals_follow_tangents_that_vary) {
    studio s = studio_open(WIDTH, HEIGHT);
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = HEIGHT;
    vertex vertices[3] = {vertex_at((dvec3){-WIDTH / 2.0, -HEIGHT, -1}), vertex_at((dvec3){WIDTH, 0, -1}),
                          vertex_at((dvec3){-WIDTH / 2.0, HEIGHT, -1})};
    for (int k = 0; k < 3; k++)
        vertices[k].tangent[k == 1] = vertices[k].tangent[3] = 1;
    brume_material material = matte(1, 1, 1);
    material.normal_map.texture =
        studio_texture(&s, (brume_texture_options){.is_data = true}, (uint8_t[]){255, 128, 255, 255}, 1, 1);
    studio_add(&s, vertices, 1, material, AFFINE_IDENTITY);
    static float normals[HEIGHT][WIDTH][3];
    const brume_output output = {.type = BRUME_OUTPUT_NORMALS,
                                 .image = brume_image_packed(normals, WIDTH, HEIGHT, BRUME_FORMAT_RGB_FLOAT)};
    studio_render_into(&s, &(brume_target){.outputs = &output, .output_count = 1});
    for (int x = 0; x < WIDTH; x++) {
        const double turned = (x + 0.5) / (1.5 * WIDTH);
        const dvec3 tangent = dvec3_normalize((dvec3){1 - turned, turned, 0}),
                    expected = dvec3_normalize(dvec3_add(tangent, (dvec3){0, 0, 1}));
        cr_assert_lt(dvec3_length(dvec3_sub(dvec3_from_floats(normals[HEIGHT / 2][x]), expected)), 0.005);
    }
    studio_close(&s);
}
