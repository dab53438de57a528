/* Faults that users have met in other renderers' fog, where it takes geometry to show them. */
#include "../fog/picture.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum {
    MAX_PANELS = 32
};

/* Unlit rectangles, and what it takes to look at them. */
typedef struct stage_set {
    brume_context *context;
    brume_view view;
    brume_mesh *square;
    brume_sky *sky;
    brume_instance panels[MAX_PANELS];
    brume_material materials[MAX_PANELS];
    uint32_t count;
} stage_set;

/* From -1 to 1 in x and y, facing +Z, in `cells` squared pairs of triangles. */
static brume_mesh *make_square(int cells) {
    const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    brume_mesh_options options = brume_mesh_defaults();
    options.triangle_count = (size_t)cells * (size_t)cells * 2;
    options.vertex_count = options.triangle_count * 3;
    float(*positions)[3] = calloc(options.vertex_count, sizeof *positions);
    cr_assert_not_null(positions);
    for (int i = 0; i < cells * cells * 6; i++) {
        const int column = i / 6 % cells + corners[i % 6][0], row = i / 6 / cells + corners[i % 6][1];
        dvec3_store_floats(positions[i], (dvec3){2.0 * column / cells - 1, 2.0 * row / cells - 1, 0});
    }
    options.positions.data = positions[0];
    brume_mesh *mesh;
    cr_assert_eq(brume_mesh_create(&options, &mesh, NULL), BRUME_OK);
    free(positions);
    return mesh;
}

static dvec3 dusk(dvec3 direction) {
    (void)direction;
    return (dvec3){0.9, 0.4, 0.1};
}

static stage_set open_set(color_field *sky, int cells) {
    stage_set set = {
        .context = make_context(BRUME_ISA_BEST, 1), .view = plain_view(), .square = make_square(cells)};
    set.view.sky = set.sky = make_sky(set.context, sky, 2, 1, 16);
    set.view.shading = BRUME_SHADING_UNLIT;
    set.view.fog.atmosphere.enabled = true;
    return set;
}

static void close_set(const stage_set *set) {
    brume_mesh_destroy(set->square);
    brume_sky_destroy(set->sky);
    brume_context_destroy(set->context);
}

/* A black panel that reaches `right` and `up` from its centre. Returns its material. */
static brume_material *add_panel(stage_set *set, dvec3 center, dvec3 right, dvec3 up) {
    const dvec3 columns[4] = {right, up, dvec3_normalize(dvec3_cross(right, up)), center};
    brume_instance *panel = &set->panels[set->count];
    *panel = (brume_instance){.mesh = set->square, .material = set->count};
    for (int k = 0; k < 4; k++) {
        panel->transform[0][k] = columns[k].x;
        panel->transform[1][k] = columns[k].y;
        panel->transform[2][k] = columns[k].z;
    }
    brume_material *material = &set->materials[set->count++];
    *material = brume_material_defaults();
    dvec3_store_floats(material->color, (dvec3){0});
    return material;
}

static brume_material *add_wall(stage_set *set, double x, double distance) {
    return add_panel(set, (dvec3){x, 0, -distance}, (dvec3){50, 0, 0}, (dvec3){0, 50, 0});
}

static void add_floor(stage_set *set, double y, double reach) {
    add_panel(set, (dvec3){0, y, 0}, (dvec3){reach, 0, 0}, (dvec3){0, 0, -reach});
}

static void shoot(const stage_set *set, const brume_image *color, const brume_image *depth) {
    const brume_scene_options options = {.instances = set->panels,
                                         .instance_count = set->count,
                                         .materials = set->materials,
                                         .material_count = set->count};
    brume_scene *scene;
    cr_assert_eq(brume_scene_create(&options, &scene, NULL), BRUME_OK);
    const brume_target target = {.color = *color, .depth = *depth};
    brume_error error = {0};
    cr_assert_eq(brume_render(set->context, scene, &set->view, &target, &error), BRUME_OK, "%s",
                 error.message);
    brume_scene_destroy(scene);
}

/* Its `color` and its `output` are two 8-bit takes to compare. */
static brume_fog_pass two_takes(void) {
    return picture_create(48, 32, BRUME_FORMAT_RGB8, BRUME_FORMAT_RGB8);
}

static void expect_takes_within(const brume_fog_pass *takes, double codes) {
    for (int i = 0; i < 48 * 32; i++)
        expect_color(color_at(&takes->output, i % 48, i / 48), color_at(&takes->color, i % 48, i / 48),
                     codes);
    picture_destroy(takes);
}

static void expect_center(stage_set *set, double value) {
    float pixel[3];
    const brume_image image = brume_image_packed(pixel, 1, 1, BRUME_FORMAT_RGB_FLOAT);
    set->view.camera.fov = 1;
    shoot(set, &image, &(brume_image){0});
    close_set(set);
    cr_assert_float_eq(pixel[0], value, 1e-4);
}

Test(fog_cases, smoothed_edges_get_no_halo) {
    stage_set set = open_set(dusk, 1);
    add_wall(&set, 50, 10);
    add_wall(&set, 0, 200);
    expect_center(&set, 0.47991);
}

Test(fog_cases, glass_does_not_take_the_fog_of_what_is_behind_it) {
    stage_set set = open_set(dusk, 1);
    brume_material *glass = add_wall(&set, 7, 10);
    glass->alpha_mode = BRUME_ALPHA_BLEND;
    glass->color[3] = 0.5F;
    add_wall(&set, 0, 200);
    expect_center(&set, 0.47991);
}

static void shoot_floor(int cells, double near_plane, double far_plane, const brume_image *image) {
    stage_set set = open_set(dusk, cells);
    set.view.camera.near_plane = near_plane;
    set.view.camera.far_plane = far_plane;
    set.view.fog.height =
        (brume_height_fog){.enabled = true, .min = -30, .max = 30, .opacity = 0.5F, .sky = 1};
    set.view.fog.atmosphere.sky = 0.5F;
    add_floor(&set, -5, 300);
    shoot(&set, image, &(brume_image){0});
    close_set(&set);
}

Test(fog_cases, fog_does_not_depend_on_tessellation) {
    const brume_fog_pass takes = two_takes();
    shoot_floor(1, 0.1, 1000, &takes.color);
    shoot_floor(100, 0.1, 1000, &takes.output);
    expect_takes_within(&takes, 1);
}

Test(fog_cases, clip_planes_do_not_change_the_fog) {
    const brume_fog_pass takes = two_takes();
    shoot_floor(1, 0.1, 1000, &takes.color);
    shoot_floor(1, 1, 100000, &takes.output);
    expect_takes_within(&takes, 1);
}

/* A wall past the end of the distance fog, then nothing. */
static void expect_hidden_wall(stage_set *set, double codes) {
    const brume_fog_pass takes = two_takes();
    set->view.fog.distance.enabled = true;
    add_wall(set, 0, 200);
    shoot(set, &takes.color, &takes.depth);
    cr_assert_float_eq(channel_at(&takes.depth, 24, 16, 0), 200, 0.01);
    set->count = 0;
    shoot(set, &takes.output, &takes.depth);
    expect_takes_within(&takes, codes);
}

Test(fog_cases, dissolved_objects_do_not_show_against_the_sky) {
    stage_set set = open_set(speckle, 1);
    set.view.fog.distance.sky_share = 1;
    set.view.fog.distance.dissolve = 0.2F;
    set.view.fog.atmosphere.first.falloff = 0.2F;
    expect_hidden_wall(&set, 1);
    close_set(&set);
}

Test(fog_cases, fog_equals_a_background_of_its_colour_under_every_tone_map) {
    stage_set set = open_set(dusk, 1);
    set.view.fog.atmosphere.enabled = false;
    set.view.exposure = 0.5F;
    dvec3_store_floats(set.view.fog.distance.color, dusk((dvec3){0}));
    for (int i = 0; i < 6; i++) {
        set.view.tonemap = (brume_tonemap)(i % 3);
        set.view.fog.distance.sky_share = i < 3 ? 0 : 1;
        expect_hidden_wall(&set, 0);
    }
    close_set(&set);
}

static stage_set open_sample_scene(void) {
    stage_set set = open_set(dusk, 1);
    set.view.samples = 1;
    set.view.camera = (brume_camera){.position = {0, 4, 10},
                                     .look_at = {0, 4 - 0.17632698070846498, 9},
                                     .up = {0, 1, 0},
                                     .fov = 60,
                                     .near_plane = 0.3,
                                     .far_plane = 1000};
    set.view.fog.atmosphere.enabled = false;
    set.view.fog.height =
        (brume_height_fog){.enabled = true, .max = 2, .color = {0.18F, 0.08F, 0.2F}, .opacity = 1, .sky = 1};
    return set;
}

Test(fog_cases, the_sample_scene_has_its_horizon_on_the_right_rows) {
    const stage_set set = open_sample_scene();
    const brume_fog_pass take = picture_create(1, 1080, BRUME_FORMAT_RGB_FLOAT, BRUME_FORMAT_RGB_FLOAT);
    shoot(&set, &take.color, &take.depth);
    const double expected[] = {0, 0.184, 0.896, 1};
    for (int i = 0; i < 4; i++)
        cr_assert_float_eq((channel_at(&take.color, 0, 376 + i, 0) - 0.9) / (0.18 - 0.9), expected[i], 5e-4);
    picture_destroy(&take);
    close_set(&set);
}

static void add_box(stage_set *set, dvec3 center, const dvec3 reach[3]) {
    for (int axis = 0; axis < 3; axis++) {
        add_panel(set, dvec3_add(center, reach[axis]), reach[(axis + 1) % 3], reach[(axis + 2) % 3]);
        add_panel(set, dvec3_sub(center, reach[axis]), reach[(axis + 2) % 3], reach[(axis + 1) % 3]);
    }
}

Test(fog_cases, the_sample_scene_is_seen_from_the_top_of_its_wall) {
    stage_set set = open_sample_scene();
    add_floor(&set, 0, 10);
    for (int side = -10; side <= 10; side += 20) {
        add_box(&set, (dvec3){side, 2, 0}, (dvec3[]){{0.5, 0, 0}, {0, 2, 0}, {0, 0, 10}});
        add_box(&set, (dvec3){0, 2, side}, (dvec3[]){{10, 0, 0}, {0, 2, 0}, {0, 0, 0.5}});
    }
    const double half = sqrt(0.125);
    add_box(&set, (dvec3){0, 3, 0}, (dvec3[]){{half, 0, -half}, {0, 3, 0}, {half, 0, half}});
    const brume_fog_pass take = picture_create(65, 54, BRUME_FORMAT_RGB_FLOAT, BRUME_FORMAT_RGB_FLOAT);
    shoot(&set, &take.output, &take.depth);
    for (int y = 0; y < 54; y++) {
        /* Down the middle there is sky, then the pillar's edge, then the floor. */
        const reference_ray ray = reference_ray_at(&set.view.camera, 65, 54, 32, y);
        const double to_pillar = (2 * half - 10) / ray.step.z, height = 4 + ray.step.y * to_pillar;
        const double z = height > 6 ? INFINITY : height > 0 ? to_pillar : -4 / ray.step.y;
        const dvec3 color = isinf(z) ? dusk(ray.step) : (dvec3){0};
        expect_color(color_at(&take.output, 32, y), reference_fog(&set.view, ray, color, z).color, 1e-4);
    }
    picture_destroy(&take);
    close_set(&set);
}
