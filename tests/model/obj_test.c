#include "tests/model/fixture.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRIANGLE "v 0 0 0\nv 2 0 0\nv 0 3 0\n"
#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

Test(obj, every_usual_spelling_gives_the_same_triangle) {
    static const char *const spellings[] = {
        "  v 0 0 0\n\tv\t2  0 0 \n\n  v 0 3 0\n  f 1 2 3",
        "\xef\xbb\xbfv 0 0 0\r\nv 2 0 0\r\nv 0 3 0\r\nf 1 2 3\r\n\x1a",
        "v 0 0 0\rv 2 0 0\rv 0 3 0\rf 1 2 3\r",
        "v -0 .0 0.\nv +2.0E+000 0 0\nv 0 30e-1 0\nf 1 2 3\n",
        "v 0,0 0,0 0,0\nv 2,0 0 0\nv 0 3,000 0\nf 1 2 3\n",
        "v 0 0 0 1\nv 2 0 0 1 # a weight\nv 0 3 0 1\nf 1 2 3 # a face\n",
        "# C:\\art\\\nv 0 0 0\nv 2 \\\r\n 0 0\nv 0 3 0\nf 1 \\\n2 3\n",
        "v 0, 0, 0#a\nv 2.0, 0, 0\nv 0, 3, 0\nf 1, 2, 3#b\n",
        TRIANGLE "f 1.0 2.000 3.\n",
        "f 1 2 3\n" TRIANGLE,
        TRIANGLE "f -3 -2 -1\n",
        TRIANGLE "f 1/1/1 2/2/2 3/3/3\n",
        TRIANGLE "vn 0 0 0\nf 1//1 2//1 3//1\n",
        TRIANGLE "vt 0\nvt 0 0 0\nf 1/1/ 2/2/ 3/-1/\n",
        TRIANGLE "g\no a b\ns off\nusemtl (null)\nf 1 2 3\n",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        const opened_model *opened = open_written("a.obj", spellings[i]);
        expect_warning(opened, NULL);
        cr_expect_eq(opened->summary.triangles, 1, "%s", spellings[i]);
        EXPECT_BOUNDS(opened, 0, 0, 0, 2, 3, 0);
    }
}

Test(obj, utf16_is_read) {
    static const char narrow[] = TRIANGLE "f 1 2 3\n";
    char wide[2 * sizeof narrow] = "\xff\xfe";
    for (size_t i = 0; narrow[i]; i++)
        wide[2 + 2 * i] = narrow[i];
    EXPECT_BOUNDS(open_model(scratch_write("a.obj", wide, sizeof wide), (brume_model_options){0}), 0, 0, 0, 2,
                  3, 0);
}

Test(obj, vertex_colours_are_srgb_in_each_form) {
    static const char *const forms[] = {
        "v 0 0 0 1 .737 0\nv 2 0 0 1 .737 0\nv 0 3 0 1 .737 0\nf 1 2 3\n",
        "v 0 0 0 1 .737 0 1.0\nv 2 0 0 1 .737 0 1.0\nv 0 3 0 1 .737 0 1.0\nf 1 2 3\n",
        "v 0 0 0 255 188 0\nv 2 0 0 255 188 0\nv 0 3 0 255 188 0\nf 1 2 3\n",
        TRIANGLE "#MRGB ffffbc00ffffbc00ffffbc00\nf 1 2 3\n",
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        EXPECT_COLOR(probe_model(open_written("a.obj", forms[i]), 0.2, 0.2), 1, 0.503f, 0);
}

/* Floats are half a metre apart there. */
Test(obj, survey_coordinates_keep_their_digits_and_their_place) {
    const opened_model *opened =
        open_written("a.obj", "v 512000.01 5403002.02 3.125\nv 512000.11 5403002.02 3.125\n"
                              "v 512000.01 5403002.12 3.125\nf 1 2 3\n");
    EXPECT_BOUNDS(opened, 512000.01, 5403002.02, 3.125, 512000.11, 5403002.12, 3.125);
    cr_expect_eq(probe_model(opened, 512000.05, 5403002.07).color[3], 1);
    cr_expect_eq(probe_model(opened, 512000.07, 5403002.07).color[3], 0);
}

Test(obj, twin_faces_each_show_from_their_own_side) {
    scratch_text("a.mtl", "newmtl front\nKd 1 0 0\nnewmtl back\nKd 0 0 1\n");
    static const char *const backs[] = {"f 4 3 2 1\n", "f 2 1 4\nf 4 3 2\n", SQUARE "f -1 -2 -3 -4\n"};
    for (size_t i = 0; i < sizeof backs / sizeof *backs; i++) {
        char text[256];
        snprintf(text, sizeof text, "mtllib a.mtl\n" SQUARE "usemtl back\n%susemtl front\nf 1 2 3 4\n",
                 backs[i]);
        const opened_model *opened = open_written("a.obj", text);
        EXPECT_COLOR(probe_model(opened, 0.3, 0.6), 1, 0, 0);
        EXPECT_COLOR(probe_back(opened, 0.3, 0.6), 0, 0, 1);
    }
    EXPECT_COLOR(
        probe_back(open_written("a.obj", "mtllib a.mtl\n" SQUARE "usemtl front\nf 1 2 3 4\n"), 0.3, 0.6), 1,
        0, 0);
}

Test(obj, a_large_sheet_of_mixed_windings_has_no_twins) {
    enum {
        SIDE = 40
    };
    char *text = malloc(SIDE * SIDE * 120), *end = text;
    cr_assert_not_null(text);
    end += sprintf(end, "vt 0 0\n");
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE, y = i / SIDE;
        end += sprintf(end, "v %d %d 0\nv %d %d 0\nv %d %d 0\nv %d %d 0\nf %s\n", x, y, x + 1, y, x + 1,
                       y + 1, x, y + 1, (x + y) % 2 ? "-1 -2 -3 -4" : "-4 -3 -2 -1");
    }
    const opened_model *opened = open_written("a.obj", text);
    free(text);
    cr_expect(opened->contents.material_count == 1 && opened->contents.materials->double_sided);
}

Test(obj, a_concave_face_keeps_its_notch) {
    const opened_model *opened = open_written(
        "a.obj",
        "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf 1 2 3 4 5 6 7 8\n");
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++)
            cr_expect_eq(probe_model(opened, x + 0.4, y + 0.5).color[3], x != 1 || y == 0, "at %d, %d", x, y);
}

Test(obj, a_smoothing_group_gives_the_normals_that_the_file_could_have_stated) {
#define ROOF "v -1 0 0\nv 0 0 1\nv 0 2 1\nv -1 2 0\nv 1 0 0\nv 1 2 0\n"
    const char *stated = scratch_text(
        "stated.obj", ROOF "vn -1 0 1\nvn 0 0 1\nvn 1 0 1\nf 1//1 2//2 3//2 4//1\nf 2//2 5//3 6//3 3//2\n");
    cr_expect_leq(compare_models(stated, scratch_text("a.obj", ROOF "s 1\nf 1 2 3 4\nf 2 5 6 3\n")).largest,
                  3);
    cr_expect_gt(
        compare_models(stated, scratch_text("a.obj", ROOF "s 1\nf 1 2 3 4\ns 2\nf 2 5 6 3\n")).largest, 10);
}

Test(obj, lines_and_points_are_drawn) {
    cr_expect_eq(probe_model(open_written("a.obj", SQUARE "l 1 2 3\n"), 1, 0.5).color[3], 1);
    const opened_model *cloud = open_written("a.obj", "v 0 0 0 1 0 0\nv 9 0 0 0 1 0\nv 0 9 0 0 0 1\n");
    EXPECT_COLOR(probe_model(cloud, 9.01, 0.02), 0, 1, 0);
}

Test(obj, many_parts_keep_their_names_and_share_a_material) {
    enum {
        PARTS = 2000
    };
    char *text = malloc(PARTS * 80), *end = text;
    cr_assert_not_null(text);
    for (int i = 0; i < PARTS; i++)
        end += sprintf(end, "o part %d\nv %d 0 0\nv %d.5 0 0\nv %d 1 0\nf -3 -2 -1\n", i, i, i, i);
    const opened_model *opened = open_written("a.obj", text);
    free(text);
    cr_assert_eq(opened->contents.instance_count, PARTS);
    cr_expect_eq(opened->contents.material_count, 1);
    cr_expect_str_eq(opened->contents.instance_names[PARTS - 1], "part 1999");
    EXPECT_BOUNDS(opened, 0, 0, 0, 1999.5, 1, 0);
}

Test(obj, what_is_left_out_is_named) {
    static const char *const cases[][2] = {
        {TRIANGLE "f 1 2 3\nv nan 0 0\nf 1 2 4\n", "1 of 2 points or faces left out"},
        {TRIANGLE "f 1 2 3\nf 1 2\n", "fewer than three corners are left out, first on line 5"},
        {TRIANGLE "f 1 2 3\ncstype bezier\nsurf 0 1 0 1 1 2 3\nend\n", "free-form"},
        {TRIANGLE "f 1 2 3\ncall other.obj\n", "\"call\""},
        {TRIANGLE "vt 0 0\nf 1/1 2/1 3/7\n", "line 5: index 7 is out of range, as there are 1 UVs"},
        {TRIANGLE "usemtl brass\nf 1 2 3\n", "\"brass\" is left out: no mtllib"},
        {TRIANGLE "mtllib gone.mtl\nusemtl brass\nf 1 2 3\n", "\"gone.mtl\" is left out"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_warning(open_written("a.obj", cases[i][0]), cases[i][1]);
}

Test(obj, a_refusal_names_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {TRIANGLE "f 1 2 9\n", "line 4: index 9 is out of range, as there are 3 vertices"},
        {TRIANGLE "f 0 1 2\n", "count from 1"},
        {TRIANGLE "f 1 2 x\n", "line 4: \"f 1 2 x\" needs whole numbers"},
        {"v 0 0 0\r\nv 1 0", "line 2: \"v 1 0\" needs three numbers"},
        {"v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n", "NaN"},
        {TRIANGLE "f 1 2.5 3\n", "whole numbers"},
        {"v 1\xc2\xa0-2 3\n", "no-break space"},
        {"# nothing but a comment\n", "no geometry"},
        {TRIANGLE "surf 0 1 0 1 1 2 3\n", "only free-form"},
        {"\177ELF\2\1\1", "compiler"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_bad_model(scratch_text("a.obj", cases[i][0]), cases[i][1]);
}
