#include "tests/model/fixture.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <string.h>

#define SQUARE                                                                                               \
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3 4/4\n"

static void save_images(void) {
    save_quarters("model/quarters.png");
    save_png("model/red.png", 1, 1, (const uint8_t[]){255, 0, 0, 255});
}

TestSuite(mtl, .init = save_images);

/* Writes NAME.obj, a unit square whose UVs are its x and y, and its library. */
static const char *save_square(const char *name, const char *statements) {
    char path[64], text[512];
    snprintf(path, sizeof path, "model/%s.mtl", name);
    snprintf(text, sizeof text, "newmtl paint\n%s\n", statements);
    scratch_text(path, text);
    snprintf(path, sizeof path, "model/%s.obj", name);
    snprintf(text, sizeof text, "mtllib %s.mtl\n" SQUARE, name);
    return scratch_text(path, text);
}

static const opened_model *open_square(const char *statements) {
    return open_model(save_square("a", statements), (brume_model_options){0});
}

Test(mtl, a_texture_replaces_the_colour_and_v_runs_upward) {
    const opened_model *opened = open_square("Kd 0 0 0\nmap_Kd quarters.png");
    expect_warning(opened, NULL);
    EXPECT_COLOR(probe_model(opened, 0.25, 0.75), 1, 0, 0);
    EXPECT_COLOR(probe_model(opened, 0.25, 0.25), 0, 0, 1);
}

Test(mtl, options_tile_shift_clamp_and_scale_a_map) {
    const opened_model *opened = open_square("map_Kd -s 4 2 1 quarters.png");
    for (int tile = 0; tile < 4; tile++) {
        EXPECT_COLOR(probe_model(opened, (tile + 0.25) / 4, 0.375), 1, 0, 0);
        EXPECT_COLOR(probe_model(opened, (tile + 0.75) / 4, 0.875), 0, 1, 0);
    }
    EXPECT_COLOR(probe_model(open_square("map_Kd quarters.png -o 0.5 0.5"), 0.25, 0.25), 0, 1, 0);
    EXPECT_COLOR(probe_model(open_square("map_Kd -blendu on -clamp on -o 1 1 quarters.png"), 0.25, 0.25), 0,
                 1, 0);
    EXPECT_COLOR(probe_model(open_square("map_Kd -mm 0.737 0.263 red.png"), 0.5, 0.5), 1, 0.503f, 0.503f);
}

Test(mtl, a_mask_cuts_by_its_grey_its_alpha_or_a_named_channel) {
    save_png("model/grey.png", 2, 1, (const uint8_t[]){255, 255, 255, 255, 0, 0, 0, 255});
    save_png("model/alpha.png", 2, 1, (const uint8_t[]){255, 0, 0, 255, 255, 0, 0, 0});
    save_png("model/blue.png", 2, 1, (const uint8_t[]){0, 0, 255, 255, 255, 255, 0, 255});
    static const char *const forms[] = {"map_Kd red.png\nmap_d grey.png", "map_Kd red.png\nmap_d alpha.png",
                                        "map_Kd alpha.png\nmap_d alpha.png", "Kd 1 0 0\nmap_d grey.png",
                                        "Kd 1 0 0\nmap_d -imfchan b blue.png"};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        const opened_model *opened = open_square(forms[i]);
        expect_warning(opened, NULL);
        EXPECT_COLOR(probe_model(opened, 0.25, 0.5), 1, 0, 0);
        cr_expect_eq(probe_model(opened, 0.75, 0.5).color[3], 0, "%s", forms[i]);
    }
}

Test(mtl, a_bump_map_may_hold_normals_or_heights) {
    save_png("model/normals.png", 1, 1, (const uint8_t[]){204, 128, 230, 255});
    save_png("model/level.png", 1, 1, (const uint8_t[]){90, 90, 90, 255});
    const char *plain = save_square("plain", ""), *tilted = save_square("tilted", "norm normals.png");
    cr_expect_gt(compare_models(plain, tilted).largest, 5);
    cr_expect_eq(compare_models(tilted, save_square("a", "map_Bump -bm 1.0 normals.png")).largest, 0);
    cr_expect_leq(compare_models(plain, save_square("a", "bump level.png")).largest, 1);
    cr_expect_eq(open_square("bump -bm 0.25 level.png")->contents.materials->normal_scale, 0.25f);
}

Test(mtl, maps_of_numbers_look_like_their_factors) {
    save_png("model/low.png", 1, 1, (const uint8_t[]){102, 102, 102, 255});
    save_png("model/high.png", 1, 1, (const uint8_t[]){204, 204, 204, 255});
    const char *factors = save_square("factors", "Pr 0.4\nPm 0.8\nKe 1 0 0\nPc 0.8\nPcr 0.4");
    const char *maps = save_square("maps", "map_Pr low.png\nmap_Pm high.png\nmap_Ke red.png\n"
                                           "map_Pc high.png\nmap_Pcr low.png");
    cr_expect_leq(compare_models(factors, maps).largest, 1);
}

Test(mtl, factors_arrive) {
    const brume_material *material = open_square("KD 0.25\nKe 0 2 0\nNs 30\nTr 0.25")->contents.materials;
    cr_expect(material->color[2] == 0.25f && material->emissive[1] == 2 && material->roughness == 0.5f);
    cr_expect(material->color[3] == 0.75f && material->alpha_mode == BRUME_ALPHA_BLEND);
    cr_expect_eq(open_square("d 0.5\nTr 0")->contents.materials->color[3], 0.5f);
    cr_expect_eq(open_square("Ks 0.5 0.5 0.5\nillum 1")->contents.materials->extensions->specular, 0);
}

Test(mtl, blender_has_meanings_of_its_own) {
    scratch_text("a.mtl",
                 "# Blender 4.2.0 MTL File: 'None'\nnewmtl paint\nNs 250\nKa 0.75 0.75 0.75\nillum 3\n");
    const brume_material *material = open_written("a.obj", "mtllib a.mtl\n" SQUARE)->contents.materials;
    cr_expect(material->roughness == 0.5f && material->metallic == 0.75f);
}

Test(mtl, a_texture_is_found_as_windows_names_it) {
    save_png("model/Textures/Caf\xc3\xa9 Wall.png", 1, 1, (const uint8_t[]){0, 255, 0, 255});
    static const char *const forms[] = {
        "map_Kd Textures\\Caf\xc3\xa9 Wall.png", "map_Kd \".\\\\textures\\\\caf\xc3\xa9 WALL.PNG\"\r",
        "map_Kd C:\\Users\\me\\Caf\xe9 Wall.png", "map_Kd -s 1 1 1 /home/me/Caf%C3%A9%20Wall.png"};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        const opened_model *opened = open_square(forms[i]);
        expect_warning(opened, NULL);
        EXPECT_COLOR(probe_model(opened, 0.5, 0.5), 0, 1, 0);
    }
}

Test(mtl, library_names_may_hold_spaces_or_be_several) {
    scratch_text("my paint.mtl", "newmtl paint\nKd 0 1 0\n");
    scratch_text("other.mtl", "newmtl other\n");
    EXPECT_COLOR(probe_model(open_written("a.obj", "mtllib my paint.mtl\n" SQUARE), 0.3, 0.6), 0, 1, 0);
    EXPECT_COLOR(probe_model(open_written("a.obj", "mtllib other.mtl My Paint.MTL\n" SQUARE), 0.3, 0.6), 0, 1,
                 0);
}

Test(mtl, files_outside_the_folder_are_read_only_when_allowed) {
    scratch_text("paint.mtl", "newmtl paint\nmap_Kd green.png\n");
    save_png("green.png", 1, 1, (const uint8_t[]){0, 255, 0, 255});
    expect_warning(open_square("map_Kd ../green.png"), "outside the model's folder");
    const char *path = scratch_text("model/b.obj", "mtllib ../paint.mtl\n" SQUARE);
    expect_warning(open_model(path, (brume_model_options){0}), "outside the model's folder");
    EXPECT_COLOR(probe_model(open_model(path, (brume_model_options){.allow_outside_paths = true}), 0.3, 0.6),
                 0, 1, 0);
}

Test(mtl, what_is_left_out_is_named) {
    scratch_text("model/a.dds", "DDS |");
    save_png("model/clear.png", 1, 1, (const uint8_t[]){255, 0, 0, 0});
    static const char *const cases[][2] = {
        {"map_Kd clear.png", "the alpha of \"clear.png\""},
        {"map_Kd gone.png", "\"gone.png\" is left out"},
        {"map_Kd a.dds", "\"a.dds\" is left out"},
        {"decal red.png", "decals"},
        {"refl -type sphere red.png", "refl -type sphere red.png"},
        {"disp red.png", "displacement map \"red.png\""},
        {"Kd spectral a.rfl", "spectra"},
        {"map_Kd -t 1 1 red.png", "turbulence"},
        {"shine 3", "\"shine 3\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_warning(open_square(cases[i][0]), cases[i][1]);
    save_square("a", "map_Kd red.png");
    expect_warning(
        open_written("model/b.obj", "mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        "no UVs");
}
