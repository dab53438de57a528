#include "document/fixture.h"
#include "support/scratch.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Test(scene_syntax, one_scene_reads_the_same_however_it_is_saved) {
    const char *const forms[] = {
        "fog:\n  distance:\n    start: 2.5\n    end: 300\n",
        "\uFEFFfog:\r\n  distance:\r\n    start: 2.5\r\n    end: 300\r\n",
        "{\"fog\":{\"distance\":{\"start\":2.5,\"end\":3e2,\"color\":null}}}",
        "{\n\t\"fog\": {\n\t\t\"distance\": {\"start\": \"2.5\", \"end\": 300.0}\n\t}\n}",
        "%YAML 1.1\n---\n# note\nfog: {distance: {start: +2.5, end: 300,}}  # note\n...\n---\n",
        "fog: {distance: {<<: [{start: 2.5, end: 1}, {start: 7}], end: 300}}",
        "fog: {height: {min: &low 2.5}, distance: {start: *low, end: 300}}",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const brume_distance_fog fog = read_text(forms[i], NULL)->view.fog.distance;
        cr_expect(fog.enabled && fog.start == 2.5F && fog.end == 300, "form %zu", i);
    }
}

Test(scene_syntax, utf16_is_read) {
    const char text[] = "\xFF\xFE"
                        "f\0p\0s\0:\0 \0"
                        "5\0";
    const char *path = scratch_write("wide.yaml", text, sizeof text - 1);
    cr_expect_eq(brume_document_summarize(open_path(path, NULL, BRUME_PURPOSE_FOG)).fps, 5);
}

Test(scene_syntax, an_empty_file_has_the_defaults_and_a_warning) {
    const scene_settings *scene = &open_text("# nothing yet\n")->settings;
    cr_expect(strstr(warnings(), "scene.yaml:1:1: the scene file is empty"));
    cr_expect(scene->size[0] == 1920 && scene->size[1] == 1080);
    cr_expect(scene->view.samples == 4 && scene->view.dither && scene->view.ambient_from_sky);
    cr_expect_not(scene->view.fog.distance.enabled || scene->view.fog.height.enabled);
}

Test(scene_syntax, a_part_of_the_fog_is_on_when_its_key_is_present) {
    const brume_fog fog = read_text("fog:\n  distance: {}\n  height:\n  atmosphere: null\n", NULL)->view.fog;
    cr_expect(fog.distance.enabled && fog.height.enabled && !fog.atmosphere.enabled);
    cr_expect(fog.distance.start == 0 && fog.distance.end == 50 && fog.distance.sky_share == 1);
}

/* Few machines have such a locale installed, so this writes one in glibc's format: a magic number, a count,
 * and the offsets of the decimal point, the separator, the grouping, the first two again wide, and the
 * codeset. */
static void use_decimal_commas(void) {
    const uint32_t numeric[] = {0x20031114, 6, 32, 36, 36, 32, 36, 36, ',', 0};
    scratch_write("comma/LC_NUMERIC", numeric, sizeof numeric);
    setenv("LOCPATH", scratch_folder(), 1);
    if (!setlocale(LC_NUMERIC, "comma"))
        cr_skip_test("this C library reads locales in another format");
    cr_assert_eq(strtod("0,5", NULL), 0.5);
}

Test(scene_syntax, a_comma_locale_changes_no_number) {
    use_decimal_commas();
    cr_expect_eq(read_text("fps: 12.5", NULL)->fps, 12.5);
}

Test(scene_syntax, an_unknown_key_gives_its_place_and_the_nearest_name) {
    expect_refusal("fog:\n  distnace: {}\n", NULL,
                   "scene.yaml:2:3: unknown key 'fog.distnace'; the nearest valid name is 'distance'");
    expect_refusal("objects:\n- {shape: box}\n- {shape: box, colour: '#fff'}", NULL,
                   ":3:16: unknown key 'objects.1.colour'; the nearest valid name is 'color'");
    expect_refusal("exposure: 1", NULL, "there is also image.exposure");
    expect_refusal("image.size: [4, 4]", NULL, "unknown key 'image.size'");
}

Test(scene_syntax, a_repeated_key_gives_both_lines) {
    expect_refusal("fps: 1\nshading: pbr\nfps: 2\n", NULL, ":3:1: repeated key 'fps', first given on line 1");
}

Test(scene_syntax, a_bare_colour_is_explained) {
    expect_refusal("sky:\n  color: #a64223\n", NULL,
                   "sky.color is empty: an unquoted #rrggbb is a YAML comment");
    expect_refusal("sky: {color: #a64223}\n", NULL, "an unquoted #rrggbb is a YAML comment");
}

Test(scene_syntax, bad_values_name_the_key_and_the_cause) {
    const char *const cases[][2] = {
        {"fps: fast", ":1:6: fps must be a number, not 'fast'"},
        {"fps: .nan", "must be a number"},
        {"fps: nan", "must be a number"},
        {"fps: 29,97", "decimal point"},
        {"fps: 1e999", "at most"},
        {"fps:", "is empty"},
        {"image: {size: [64]}", "a list of 2 numbers, as [a, b], not a list of 1"},
        {"image: {size: [64, 0]}", "at least 1"},
        {"image: {size: [64, 20000]}", "at most 16384"},
        {"image: {size: [64, 1.5]}", "a whole number"},
        {"image: {samples: 2}", "1 or 4"},
        {"image: {dither: maybe}", "true or false"},
        {"image: 5", "image must be a mapping"},
        {"shading: phong", "pbr lambert unlit, not 'phong'"},
        {"version: 2\nnovelty: 1", "version 2"},
        {"camera: {fov: 0}", "above 0"},
        {"camera: {fov: 40, ortho_height: 3}", "only one of 'camera.fov' and 'camera.ortho_height'"},
        {"camera: {near: 5, far: 2}", "must exceed"},
        {"camera: {position: [1, 2, 3], look_at: [1, 2, 3]}", "must differ"},
        {"camera: {path: [{time: 2}, {time: 1}]}", "must rise"},
        {"sky: {color: '#fff', zenith: '#000'}", "only one of"},
        {"sky: {image: [a.png, b.png]}", "a list of six"},
        {"sky: {image: gone.png}", "gone.png"},
        {"lights: {sun: {direction: [0, 0, 0]}}", "all zeros"},
        {"fog: {height: {color: [255, 128, 0]}}", "from 0 to 1"},
        {"fog: {height: {color: red}}", "not 'red'"},
        {"fog: {distance: {start: 60}}", "end (50) must exceed fog.distance.start (60)"},
        {"fog: {atmosphere: {density: 1, visibility: 5}}", "only one of"},
        {"objects: {shape: box}", "must be a list"},
        {"objects: [{scale: 2}]", "needs one of"},
        {"objects: [{shape: box, z_up: true}]", "applies only with 'model'"},
        {"objects: [{terrain: {}, scatter: [{count: 1}]}]", "needs an 'object'"},
        {"fog:\n\tdistance: {}", "never tabs"},
        {"# https://example.org\nfog:\n\tdistance: {}", "never tabs"},
        {"sky: {image: \"skies\\dusk.hdr\"}", "write a path's \\ as /"},
        {"sky: {image: \"C:\\Users\"}", "write a path's \\ as /"},
        {"volumes: [{fog: {distance: {blur: 2}}}]", "volumes.0.fog.distance.blur cannot be blended"},
        {"```yaml\nfps: 1\n```", "Markdown"},
        {"version:\u00a01\nfps: 1", "no-break spaces"},
        {"image:\n\u00a0\u00a0dither: no", "no-break spaces"},
        {"{\n// a note\n\"fps\": 1}", "//"},
        {"\"one\\ntwo\": 1", "'one?two'"},
        {"fps: 1\n---\nfps: 2", "second YAML document"},
        {"fps: *gone", "no anchor"},
        {"just some words", "neither a scene file"},
        {"fps: 1\n\x89PNG", ":2:1:"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(cases[i][0], NULL, cases[i][1]);
}

Test(scene_syntax, alias_bombs_and_cycles_are_refused) {
    char text[2048] = "objects:\n- &a0 {shape: box}\n";
    for (int i = 0; i < 30; i++)
        sprintf(strchr(text, '\0'), "- &a%d {group: [*a%d, *a%d, *a%d]}\n", i + 1, i, i, i);
    expect_refusal(text, NULL, "aliases");
    expect_refusal("objects: &all [{group: *all}]", NULL, "inside its own anchor");
}

Test(scene_syntax, deep_nesting_is_refused_with_or_without_aliases) {
    static char text[100000] = "objects: ";
    memset(strchr(text, '\0'), '[', 90000);
    expect_refusal(text, NULL, "nesting");
    strcpy(text, "objects:\n- &a0 {shape: box}\n");
    for (int i = 0; i < 100; i++)
        sprintf(strchr(text, '\0'), "- &a%d {group: [*a%d]}\n", i + 1, i);
    expect_refusal(text, NULL, "nesting");
}
