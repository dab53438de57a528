/* Sky, light and fog keys, from the file to the view. */
#include "document/fixture.h"
#include "support/scratch.h"

#include <brume/image_file.h>
#include <string.h>

Test(scene_view, colours_are_srgb_and_levels_are_linear) {
    const scene_settings *scene = read_text("lights: {ambient: 0.5, sun: {color: '#80FF00'}}\n"
                                            "objects: [{shape: box, color: [0.5, 0.5, 0.5, 0.5]}]\n"
                                            "fog: {atmosphere: {color: '#888', extinction: [0.5, 1, 2]}}",
                                            NULL);
    expect_near(scene->view.sun.color[0], 0.2158605, 1e-6);
    expect_near(scene->objects.items[0].surface.color[0], 0.2140411, 1e-6);
    expect_near(scene->view.fog.atmosphere.color[2], 0.2462013, 1e-6);
    cr_expect_eq(scene->objects.items[0].surface.color[3], 0.5F);
    cr_expect(!scene->view.ambient_from_sky && scene->view.ambient[2] == 0.5F);
    cr_expect(scene->view.fog.atmosphere.sky_share == 0 && scene->view.fog.atmosphere.extinction[0] == 0.5F);
}

Test(scene_view, a_second_layer_and_a_glow_are_on_when_present) {
    const brume_atmosphere air =
        read_text("fog: {atmosphere: {second: {}, sun_glow: {}}}", NULL)->view.fog.atmosphere;
    cr_expect(air.second.density == 0.01F && air.glow_intensity == 1);
}

Test(scene_view, a_volume_moves_only_the_keys_that_it_names) {
    const brume_volume volume =
        read_text("volumes: [{sphere: {radius: 3}, fog: {height: {max: 10}, atmosphere: {visibility: 300}}}]",
                  NULL)
            ->volumes.items[0]
            .volume;
    cr_expect(volume.shape == BRUME_VOLUME_SPHERE && volume.radius == 3 && volume.weight == 1);
    cr_expect_eq(volume.keys, BRUME_FOG_KEY_BIT(BRUME_FOG_KEY_HEIGHT_MAX) |
                                  BRUME_FOG_KEY_BIT(BRUME_FOG_KEY_ATMOSPHERE_DENSITY));
    cr_expect(volume.fog.height.enabled && volume.fog.atmosphere.enabled && !volume.fog.distance.enabled);
}

/* Two metres outside, t is 0.75 and height.max is 8, so a surface at y = 4 is exactly half fogged. */
Test(scene_view, a_volume_blends_in_as_the_camera_nears_it) {
    const brume_document *document = open_text(
        "shading: unlit\nfps: 1\nobjects: [{shape: box, position: [0, 4, -20], scale: 9, color: '#000'}]\n"
        "camera: {path: [{position: [0, 4, 20]}, {position: [0, 4, 7]}, {position: [0, 4, 0]}]}\n"
        "fog: {height: {max: 0.5}}\nvolumes: [{box: {size: 10}, blend_distance: 4, fog: {height: {max: "
        "10.5}}}]");
    const double inside = 4 / 10.5;
    expect_near(render_frame(document, 0, 1, 1)[0][0], 0, 1e-4);
    expect_near(render_frame(document, 1, 1, 1)[0][0], 0.5, 1e-4);
    expect_near(render_frame(document, 2, 1, 1)[0][0], 1 - inside * inside * (3 - 2 * inside), 1e-4);
}

Test(scene_view, idle_height_fog_is_one_warning) {
    open_text("\nfog: {height: {min: 3, max: 1}}");
    cr_expect(strstr(warnings(), "scene.yaml:2:15: fog.height is off"), "%s", warnings());
    cr_expect_eq(strchr(warnings(), '\n')[1], '\0');
}

Test(scene_view, the_glow_stays_on_the_sun_when_the_sky_turns) {
    const brume_document *document =
        open_text("camera: {look_at: [1, 1, 0], fov: 1}\nlights: {sun: {direction: [1, 1, 0]}}\n"
                  "sky: {rotation: 70, zenith: '#000', horizon: '#000', glow: '#000', sun_color: '#fff', "
                  "sun_size: 10}");
    cr_expect_gt(render_frame(document, 0, 1, 1)[0][0], 0.9F);
}

static void write_flat_image(const char *name, int32_t width, int32_t height, float level) {
    float pixels[8 * 4 * 3];
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        pixels[i] = level;
    const brume_image image = brume_image_packed(pixels, width, height, BRUME_FORMAT_RGB_FLOAT);
    cr_assert_eq(brume_image_write(NULL, scratch_path(name), &image, NULL), BRUME_OK);
}

Test(scene_view, an_hdr_sky_gets_the_neutral_tone_map_in_a_render_alone) {
    write_flat_image("sky.HDR", 8, 4, 2);
    write_flat_image("sky.png", 8, 4, 1);
    cr_expect_eq(open_text("sky: {image: sky.png}")->view.tonemap, BRUME_TONEMAP_NONE);
    cr_expect_eq(open_text("sky: {image: sky.HDR}\nimage: {tonemap: none}")->view.tonemap,
                 BRUME_TONEMAP_NONE);
    cr_expect_eq(open_text("sky: {image: sky.HDR}")->view.tonemap, BRUME_TONEMAP_NEUTRAL);
    cr_expect_eq(open_path(scratch_path("scene.yaml"), NULL, BRUME_PURPOSE_FOG)->view.tonemap,
                 BRUME_TONEMAP_NONE);
}

Test(scene_view, six_faces_make_a_sky_and_a_cubemap_colours_the_fog) {
    write_flat_image("dark.pfm", 2, 2, 0.125F);
    write_flat_image("ahead.pfm", 2, 2, 0.75F);
    write_flat_image("haze.pfm", 8, 4, 0.5F);
    const brume_document *document =
        open_text("sky: {image: [dark.pfm, dark.pfm, dark.pfm, dark.pfm, ahead.pfm, dark.pfm]}\n"
                  "camera: {position: [0, 0, 0], fov: 1}\nobjects: [{shape: box, position: [-0.5, 0, -9]}]\n"
                  "fog: {distance: {end: 1, cubemap: haze.pfm}}");
    pixel *pixels = render_frame(document, 0, 2, 1);
    expect_near(pixels[0][0], 0.5, 1e-3);
    expect_near(pixels[1][0], 0.75, 1e-3);
}

Test(scene_view, a_fog_pass_has_plain_defaults_and_loads_no_objects) {
    const char *path = scratch_text("scene.yaml", "objects: [{model: gone.glb}]");
    const brume_view view = brume_document_view(open_path(path, NULL, BRUME_PURPOSE_FOG), 0, 64, 48);
    cr_expect(!view.sky && !view.dither && view.camera.fov == 60 && isinf(view.camera.far_plane));
    expect_point(view.camera.position, 0, 0, 0);
    expect_point(view.camera.look_at, 0, 0, -1);
    const brume_document *written_out =
        open_path(NULL, OVERRIDES("image.dither=true", "sky={}"), BRUME_PURPOSE_FOG);
    cr_expect(written_out->view.dither && written_out->view.sky);
}
