/* The keys of light, lit fog, the studio and a Z-up world, from the file to the view. */
#include "core/numeric.h"
#include "document/fixture.h"
#include "support/box_model.h"
#include "support/scratch.h"

#include <brume/image_file.h>
#include <string.h>

static brume_view view_of(const char *text) {
    return brume_document_view(open_text(text), 60, 64, 48);
}

Test(scene_light, a_present_key_turns_its_feature_on_with_its_defaults) {
    const brume_view off = view_of("{}");
    cr_expect(off.bloom == 0 && off.occlusion.strength == 0 && !off.fog.scattering.enabled &&
              !off.fog.noise.enabled && off.floor.shadow == 0 && off.backdrop.type == BRUME_BACKDROP_SKY &&
              off.time == 2);
    const brume_view on = view_of("image: {bloom: {}}\nlights:\n  occlusion:\nsky: {backdrop: '#fff'}\n"
                                  "fog: {atmosphere: {scattering: {}, noise: {}}}");
    cr_expect(on.bloom == 0.04F && on.occlusion.strength == 1 && on.occlusion.radius == 0);
    cr_expect(on.backdrop.type == BRUME_BACKDROP_COLOR && on.backdrop.color[1] == 1);
    cr_expect(on.fog.scattering.enabled && on.fog.scattering.anisotropy == 0.5F &&
              on.fog.scattering.reach == 100);
    cr_expect(on.fog.noise.enabled && on.fog.noise.amount == 0.7F && on.fog.noise.size == 20);
    cr_expect_eq(view_of("sky: {backdrop: {blur: 9}}").backdrop.type, BRUME_BACKDROP_BLURRED);
}

Test(scene_light, scattering_blurs_the_atmospheres_haze_alone) {
    cr_expect_null(view_of("fog: {atmosphere: {}}").fog.atmosphere.haze);
    const brume_fog lit = view_of("fog: {atmosphere: {scattering: {}}}").fog;
    cr_expect(lit.atmosphere.haze && !lit.haze);
    const brume_fog sharper = view_of("fog: {distance: {blur: 20}, atmosphere: {blur: 4}}").fog;
    cr_expect(sharper.atmosphere.haze && sharper.haze && sharper.atmosphere.haze != sharper.haze);
    cr_expect_eq(read_text("volumes: [{fog: {atmosphere: {scattering: {}}}}]", NULL)->atmosphere_blur, 30);
}

Test(scene_light, a_body_turns_like_an_object_and_a_volume_blends_only_numbers) {
    const brume_view view = view_of(
        "fog: {atmosphere: {bodies: [{box: {}, rotation: [0, 90, 0]}, {sphere: {}, noise: {size: 3}}]}}\n"
        "volumes: [{fog: {atmosphere: {scattering: {sun: 2}, noise: {amount: 1}}}}]");
    cr_assert_eq(view.fog.body_count, 2);
    expect_point(view.fog.bodies[0].axes[0], 0, 0, -1);
    cr_expect(!view.fog.bodies[0].noise.enabled && view.fog.bodies[1].noise.enabled);
    cr_expect(view.fog.bodies[1].shape == BRUME_BODY_SPHERE && view.fog.bodies[1].noise.size == 3);
    cr_expect_eq(view.volumes[0].keys, BRUME_FOG_KEY_BIT(BRUME_FOG_KEY_SCATTERING_SUN) |
                                           BRUME_FOG_KEY_BIT(BRUME_FOG_KEY_NOISE_AMOUNT));
}

Test(scene_light, each_refusal_names_its_key) {
    static const char *const cases[][2] = {
        {"fog: {atmosphere: {scattering: {anisotropy: 1}}}",
         "fog.atmosphere.scattering.anisotropy must be at most 0.95"},
        {"fog: {atmosphere: {noise: {size: 0}}}", "fog.atmosphere.noise.size must be above 0"},
        {"fog: {atmosphere: {bodies: [{density: 1}]}}", "bodies needs a 'box' or a 'sphere'"},
        {"fog: {atmosphere: {bodies: [{sphere: {}, rotation: [0, 1, 0]}]}}",
         "bodies.0.rotation applies only with 'box'"},
        {"volumes: [{fog: {atmosphere: {bodies: []}}}]", "volumes.0.fog.atmosphere.bodies cannot be blended"},
        {"volumes: [{fog: {atmosphere: {noise: {seed: 2}}}}]", "noise.seed cannot be blended"},
        {"image: {passes: 1025}", "image.passes must be at most 1024"},
        {"image: {bloom: true}", "image.bloom must be a mapping"},
        {"image: {bloom: 0.1}", "image.bloom must be a mapping, such as {strength: ...}"},
        {"camera: {intrinsics: [[5, 1, 3], [0, 6, 4], [0, 0, 1]]}",
         "camera.intrinsics must be [fx, fy, cx, cy]"},
        {"camera: {intrinsics: [[5, 0, 0], [0, 6, 0], [3, 4, 1]]}",
         "camera.intrinsics must be [fx, fy, cx, cy]"},
        {"sky: sunset.hdr", "sky must be a mapping, such as {image: ...}"},
        {"sky:\n  image:sunset.hdr", "with a space after the colon"},
        {"sky: {backdrop: {}}", "sky.backdrop must be a colour, or {blur: DEGREES}"},
        {"lights: {sun: {direction: sky}}", "lights.sun.direction: sky applies only with 'sky.image'"},
        {"lights: {sun: {direction: up}}", "lights.sun.direction must be sky or"},
        {"objects: [{shape: box, reflect: true}]", "reflect applies only with 'shape: plane'"},
        {"objects: [{shape: box, waves: {}}]", "waves applies only with 'shape: plane'"},
        {"objects: [{shape: box, lamps: {shadows: true}}]", "lamps applies only with 'model'"},
        {"objects: [{shape: box, id: -1}]", "objects.0.id must be at least 0"},
        {"objects: [{shape: box, scale: 2, matrix: [[1,0,0,0],[0,1,0,0],[0,0,1,0]]}]",
         "only one of 'matrix' and 'scale'"},
        {"camera: {matrix: [1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}", "camera.matrix must be four rows"},
        {"camera: {matrix: [[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,5,1]]}", "transpose"},
        {"camera: {matrix: [[1,0,0,0],[0,1,0,0],[0,0,-1,0]]}", "matrix"},
        {"camera: {matrix: [[1,0,0,0],[0,1,0,0],[0,0,1,0]], aperture: 1}",
         "camera.aperture needs camera.focus"},
        {"camera: {axes: opencv}", "camera.axes applies only with 'camera.matrix'"},
        {"up: x", "up must be one of: y z"},
        {"up: z\nobjects: [{terrain: {resolution: 2}, scatter: [{z: [0, 1], object: {shape: box}}]}]",
         "'z' points up"},
        {"objects: [{terrain: {resolution: 2}, scatter: [{count: 9000000, object: {shape: sphere, segments: "
         "128}}]}]",
         "the scatters pass the limit of 100000000000 triangles"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(cases[i][0], NULL, cases[i][1]);
}

static void write_sunny_sky(void) {
    static float pixels[32][64][3];
    for (size_t i = 0; i < sizeof pixels / sizeof(float); i++)
        pixels[i / 192][i / 3 % 64][i % 3] = i / 3 == 8 * 64 + 20 ? 2000 : 0.3F;
    const brume_image image = brume_image_packed(pixels, 64, 32, BRUME_FORMAT_RGB_FLOAT);
    cr_assert_eq(brume_image_write(NULL, scratch_path("sky.pfm"), &image, NULL), BRUME_OK);
}

#define SUNNY "sky: {image: sky.pfm}\nobjects: [{shape: box}]\n"

Test(scene_light, a_sky_with_a_sun_gets_one_line_unless_the_sun_is_placed) {
    write_sunny_sky();
    cr_expect(view_of(SUNNY "lights: {sun: {direction: sky}}").sun.from_sky);
    cr_expect(view_of(SUNNY "studio: {}").sun.from_sky);
    open_text(SUNNY "lights: {sun: {direction: [1, 1, 1]}}");
    cr_expect_str_empty(warnings());
    open_text(SUNNY);
    cr_assert(strstr(warnings(), "set lights.sun.direction to sky"), "%s", warnings());
    cr_expect_eq(strchr(warnings(), '\n')[1], '\0');
}

Test(scene_light, an_aperture_in_one_pass_is_a_warning) {
    open_text("camera: {aperture: 0.1}\nimage: {passes: 2}");
    cr_expect_str_empty(warnings());
    open_text("camera: {aperture: 0.1}");
    cr_expect(strstr(warnings(), "set image.passes"));
}

#define STUDIO "studio: {}\nobjects: [{shape: box, position: [0, 3, 0]}]\n"

Test(scene_light, a_mirror_without_pbr_gets_one_line) {
#define POND "objects: [{group: [{shape: plane, reflect: true}]}]\n"
    view_of(POND);
    cr_assert_str_empty(warnings());
    view_of(POND "shading: lambert");
    cr_assert(strstr(warnings(), "reflect shows nothing unless shading is pbr"), "%s", warnings());
}

Test(scene_light, so_does_a_scattered_one) {
    view_of("shading: lambert\n"
            "objects: [{terrain: {resolution: 4}, scatter: [{count: 1, slope: [0, 90], object: {shape: "
            "plane, reflect: true}}]}]");
    cr_assert(strstr(warnings(), "reflect shows nothing unless shading is pbr"), "%s", warnings());
}

Test(scene_studio, a_dark_subject_under_a_photographed_sky_gets_more_exposure) {
#define DARK "studio: {}\nsky: {image: sky.pfm}\nobjects: [{shape: box, color: '#747474'}]\n"
    write_sunny_sky();
    cr_expect_float_eq(view_of(DARK).exposure, 1, 0.01);
    cr_expect_eq(view_of(DARK "image: {exposure: -2}").exposure, -2);
}

Test(scene_studio, any_key_that_is_set_wins) {
    const brume_view plain = view_of(STUDIO);
    cr_expect(plain.tonemap == BRUME_TONEMAP_NEUTRAL && plain.occlusion.strength > 0 && plain.sun.angle > 0 &&
              plain.backdrop.type == BRUME_BACKDROP_COLOR && plain.floor.shadow > 0 &&
              plain.floor.height == 2.5);
    const brume_view set = view_of(STUDIO "image: {tonemap: none}\nsky: {color: '#00f'}\n"
                                          "lights: {occlusion: {strength: 0}, sun: {angle: 0}}");
    cr_expect(set.tonemap == BRUME_TONEMAP_NONE && set.occlusion.strength == 0 && set.sun.angle == 0 &&
              set.backdrop.type == BRUME_BACKDROP_SKY);
}

Test(scene_studio, the_floor_is_left_out_of_a_cutout_and_a_scene_unless_asked_for) {
    const char *path = scratch_text("shot.yaml", STUDIO);
    const char *const *without[] = {OVERRIDES("image.transparent=true"), OVERRIDES("objects.+={shape: cone}"),
                                    OVERRIDES("studio.floor=false"), OVERRIDES("studio=null")};
    for (size_t i = 0; i < COUNT_OF(without); i++)
        cr_expect_eq(open_path(path, without[i], BRUME_PURPOSE_RENDER)->view.floor.shadow, 0, "%s",
                     *without[i]);
    cr_expect_gt(
        open_path(path, OVERRIDES("image.transparent=true", "studio.floor=true"), BRUME_PURPOSE_RENDER)
            ->view.floor.shadow,
        0);
    cr_expect_not(open_path(write_box_model("box.gltf", PLAIN_BOX, ""), NULL, BRUME_PURPOSE_RENDER)
                      ->settings.studio.enabled,
                  "in the C API, a bare model must ask");
}

static double distance_to(brume_view view, dvec3 point) {
    return dvec3_length(dvec3_sub(dvec3_from(view.camera.position), point));
}

Test(scene_studio, a_subject_is_framed_without_the_wide_ground_under_it) {
#define ON_GROUND(size, at)                                                                                  \
    "studio: {}\nobjects: [{shape: plane, scale: " size "}, {shape: box, position: " at "}]\n"
    cr_expect_lt(distance_to(view_of(ON_GROUND("10", "[2, 0.5, -1]")), (dvec3){2, 0.5, -1}), 5);
    cr_expect_lt(distance_to(view_of(ON_GROUND("3000", "[70, 0.5, 30]")), (dvec3){70, 0.5, 30}), 5);
    cr_expect_lt(distance_to(view_of(ON_GROUND("50", "[7, 3, 0.5]") "up: z"), (dvec3){7, 3, 0.5}), 5);
    cr_expect_gt(distance_to(view_of(ON_GROUND("50", "[0, 0.5, 0]") "camera: {zoom: 1}"), (dvec3){0, 0, 0}),
                 50);

    /* Two things at its ends make the ground part of the subject. */
    cr_expect_gt(
        distance_to(
            view_of("studio: {}\nobjects: [{shape: plane, scale: 20}, {shape: box, position: [-8, 0.5, 0]},"
                    " {shape: box, position: [8, 0.5, 0]}]"),
            (dvec3){0, 0, 0}),
        30);
}

Test(scene_up, a_z_up_world_is_the_same_picture_turned) {
#define LAND "{terrain: {size: [8, 6], height: 1, resolution: 8}, scatter: [{count: 5, slope: [0, 90], "
    static pixel upright[32 * 24];
    write_box_model("box.gltf", "{\"mesh\": 0, \"scale\": [1, 3, 2]}", "");
    memcpy(
        upright,
        render_frame(
            open_text("lights: {sun: {shadows: false}}\nfog: {height: {max: 1}, atmosphere: {falloff: 1}}\n"
                      "objects: [{model: box.gltf, position: [1, 2, 3]}, " LAND
                      "z: [1, 3], object: {shape: cone, scale: [1, 2, 1]}}]}]"),
            0, 32, 24),
        sizeof upright);
    pixel *turned = render_frame(
        open_text(
            "up: z\nlights: {sun: {shadows: false}}\nfog: {height: {max: 1}, atmosphere: {falloff: 1}}\n"
            "objects: [{model: box.gltf, position: [1, -3, 2]}, " LAND
            "y: [-3, -1], object: {shape: cone, scale: [1, 1, 2]}}]}]"),
        0, 32, 24);
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(upright) * 4; i++)
        worst = fmax(worst, fabsf(turned[i / 4][i % 4] - upright[i / 4][i % 4]));
    cr_expect_lt(worst, 0.01, "%g", worst);
}

Test(scene_up, a_z_up_model_is_not_turned_and_a_matrix_places_an_object) {
    write_box_model("box.gltf", "{\"mesh\": 0, \"scale\": [2, 4, 6]}", "");
    const brume_document *document = open_text(
        "up: z\nobjects: [{model: box.gltf, z_up: true, matrix: [[1,0,0,10],[0,1,0,0],[0,0,2,0]]}]");
    expect_point(brume_scene_summarize(document->staged->first.scene).max, 11, 2, 6);
}

Test(scene_camera, a_bare_models_wide_camera_loses_nothing_in_a_narrower_picture) {
    const char *path = write_box_model(
        "wide.gltf", "{\"children\": [1], \"mesh\": 0}, {\"camera\": 0, \"translation\": [0, 0, 5]}",
        "\"cameras\": [{\"type\": \"perspective\", \"perspective\": {\"yfov\": 0.5, \"aspectRatio\": 2.39, "
        "\"znear\": 0.1}}],");
    const brume_document *document = open_path(path, NULL, BRUME_PURPOSE_RENDER);
    expect_near(tan_degrees(brume_document_view(document, 0, 160, 90).camera.fov / 2) * 160 / 90,
                tan(0.25) * 2.39, 1e-6);
    expect_near(brume_document_view(document, 0, 300, 100).camera.fov, 0.5 * 180 / PI, 1e-5);
    expect_near(view_of("objects: [{model: wide.gltf}]").camera.fov, 0.5 * 180 / PI, 1e-5);
}
