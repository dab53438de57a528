#include "document/fixture.h"
#include "support/box_model.h"
#include "support/scratch.h"

#include <unistd.h>

Test(scene_override, replaces_one_key_and_creates_missing_parents) {
    const brume_fog fog =
        read_text("fog: {distance: {start: 5, end: 9}}",
                  OVERRIDES("fog.distance.end=1", "fog.distance.end=300", "fog.height.max=2"))
            ->view.fog;
    cr_expect(fog.distance.start == 5 && fog.distance.end == 300);
    cr_expect(fog.height.enabled && fog.height.max == 2);
}

Test(scene_override, takes_yaml_or_a_bare_colour) {
    const scene_settings *scene = read_text("", OVERRIDES("sky.color=#ff0000", "image={size: [3, 4]}"));
    cr_expect(scene->sky.kind == BRUME_SKY_COLOR && scene->sky.color[0] == 1 && scene->sky.color[1] == 0);
    cr_expect(scene->size[0] == 3 && scene->size[1] == 4);
}

Test(scene_override, null_removes_and_never_creates) {
    const brume_fog fog =
        read_text("fog: {distance: {end: 9}, height: {}}",
                  OVERRIDES("fog.height=null", "fog.distance.end=null", "fog.atmosphere.base=null"))
            ->view.fog;
    cr_expect(fog.distance.enabled && fog.distance.end == 50);
    cr_expect_not(fog.height.enabled || fog.atmosphere.enabled);
}

Test(scene_override, edits_appends_and_removes_list_items) {
    const scene_settings *scene =
        read_text("objects: [{shape: box}, {shape: cone, position: [1, 2, 3]}]",
                  OVERRIDES("objects[1].position.2=7", "objects.+={shape: plane}", "objects.0=null"));
    cr_assert_eq(scene->objects.count, 2);
    expect_point(scene->objects.items[0].position, 1, 2, 7);
    cr_expect_eq(scene->objects.items[1].shape, SHAPE_PLANE);
}

Test(scene_override, leaves_the_other_uses_of_an_anchor_alone) {
    const scene_settings *scene =
        read_text("objects: [&it {shape: box, scale: 2}, *it]", OVERRIDES("objects.1.scale=5"));
    cr_expect(scene->objects.items[0].scale[0] == 2 && scene->objects.items[1].scale[0] == 5);
}

Test(scene_override, displaces_a_key_that_excludes_it) {
    const scene_settings *scene =
        read_text("camera: {ortho_height: 3}\nsky: {image: gone.hdr}\nfog: {atmosphere: {density: 1}}",
                  OVERRIDES("camera.fov=20", "sky.color=#000", "fog.atmosphere.visibility=150"));
    cr_expect_eq(scene->view.camera.projection, BRUME_PROJECTION_PERSPECTIVE);
    cr_expect_eq(scene->sky.kind, BRUME_SKY_COLOR);
    expect_near(scene->view.fog.atmosphere.first.density, 0.01997155, 1e-8);
}

Test(scene_override, paths_start_from_the_working_directory_and_the_files_own_from_its_folder) {
    write_box_model("box.gltf", PLAIN_BOX, "");
    scratch_text("inner/scene.yaml", "objects: [{model: ../box.gltf}, {model: '..\\box.gltf'}]");
    cr_assert_eq(chdir(scratch_folder()), 0);
    const brume_document *document =
        open_path("inner/scene.yaml", OVERRIDES("objects.+.model=box.gltf"), BRUME_PURPOSE_RENDER);
    cr_expect_eq(brume_scene_summarize(document->staged->first.scene).triangles, 36);
    cr_expect_eq(document->store.assets.count, 2, "beside the sky, three names for one file load it once");
}

Test(scene_override, a_bad_one_is_named) {
    expect_refusal(
        "", OVERRIDES("fog.distance.ned=3"),
        "--set fog.distance.ned=3: unknown key 'fog.distance.ned'; the nearest valid name is 'end'");
    expect_refusal("fog: {}", OVERRIDES("fog.hieght=null"), "'height'");
    expect_refusal("objects: []", OVERRIDES("objects.3.scale=2"), "no place in a list of 0");
    expect_refusal("", OVERRIDES("image.size=[1,"), "--set image.size=[1,: ");
    expect_refusal("", OVERRIDES("fps"), "KEY=VALUE");
}
