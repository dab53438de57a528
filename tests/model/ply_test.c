#include "tests/model/fixture.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <string.h>

#define ASCII "ply\nformat ascii 1.0\n"
#define VERTICES(count) "element vertex " #count "\nproperty float x\nproperty float y\nproperty float z\n"
#define COLORS "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define SQUARE "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

#define OPEN_BYTES(bytes)                                                                                    \
    open_model(scratch_write("a.ply", bytes, sizeof(bytes) - 1), (brume_model_options){0})

Test(ply, binary_data_may_start_with_any_byte) {
    char file[] = "ply\nformat binary_little_endian 1.0\n"
                  "element vertex 3\nproperty uchar x\nproperty uchar y\nproperty char z\n" FACES(
                      1) "end_header\n"
                         "?\0\xff"
                         "\0\2\0"
                         "\0\0\0"
                         "\3\0\0\0\0\1\0\0\0\2\0\0\0";
    char *first = strchr(file, '?');
    for (const char *byte = "\n\r #"; *byte; byte++) {
        *first = *byte;
        EXPECT_BOUNDS(OPEN_BYTES(file), 0, 0, -1, *byte, 2, 0);
    }
}

Test(ply, a_big_endian_file_loads_whole_and_is_refused_when_cut) {
    static const char file[] =
        "ply\r\nformat binary_big_endian 1.0\r\n" VERTICES(3) FACES(1) "end_header\r\n"
                                                                       "\0\0\0\0\0\0\0\0\0\0\0\0"
                                                                       "\x40\0\0\0\0\0\0\0\0\0\0\0"
                                                                       "\0\0\0\0\x40\x40\0\0\0\0\0\0"
                                                                       "\3\0\0\0\0\0\0\0\1\0\0\0\2";
    EXPECT_BOUNDS(OPEN_BYTES(file), 0, 0, 0, 2, 3, 0);
    for (size_t size = 1; size < sizeof file - 1; size += 5)
        expect_bad_model(scratch_write("a.ply", file, size), "truncated");
}

Test(ply, vertex_colours_are_srgb_in_each_form) {
    static const char *const forms[][2] = {
        {COLORS, "255 188 0"},
        {COLORS "property uchar alpha\n", "255 188 0 0"},
        {"property float r\nproperty float g\nproperty float b\n", "1 0.737 0"},
        {"property ushort red\nproperty ushort green\nproperty ushort blue\n", "65535 48316 0"},
        {"property uint8 diffuse_blue\nproperty list uchar int views\nproperty uint8 diffuse_red\n"
         "property uint8 diffuse_green\n",
         "0 2 7 7 255 188"},
        {"property uint rgb\n", "16759808"},
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        char text[512];
        const char *color = forms[i][1];
        snprintf(text, sizeof text,
                 ASCII VERTICES(3) "%s" FACES(1) "end_header\n0 0 0 %s\n1 0 0 %s\n0 1 0 %s\n3 0 1 2\n",
                 forms[i][0], color, color, color);
        EXPECT_COLOR(probe_model(open_written("a.ply", text), 0.2, 0.2), 1, 0.503f, 0);
    }
}

Test(ply, faces_have_colours_of_their_own) {
    const opened_model *opened = open_written("a.ply", ASCII VERTICES(4) FACES(2) COLORS
                                              "end_header\n" SQUARE "3 0 1 2 255 0 0\n3 0 2 3 0 255 0\n");
    EXPECT_COLOR(probe_model(opened, 0.6, 0.4), 1, 0, 0);
    EXPECT_COLOR(probe_model(opened, 0.4, 0.6), 0, 1, 0);
}

Test(ply, uvs_may_be_on_faces_with_a_texture_each_or_on_vertices) {
    save_quarters("the quarters.png");
    save_png("yellow.png", 1, 1, (const uint8_t[]){255, 255, 0, 255});
#define TEXTURED ASCII "comment TextureFile the quarters.png\ncomment TextureFile yellow.png\n"
#define UVS "property list uchar float texcoord\n"
    const opened_model *opened = open_written(
        "a.ply", TEXTURED VERTICES(4) FACES(2) UVS
        "end_header\n" SQUARE "3 0 1 2 6 .25 .75 .25 .75 .25 .75\n3 0 2 3 6 .75 .75 .75 .75 .75 .75\n");
    EXPECT_COLOR(probe_model(opened, 0.6, 0.4), 1, 0, 0);
    EXPECT_COLOR(probe_model(opened, 0.4, 0.6), 0, 1, 0);
    opened = open_written("a.ply", TEXTURED VERTICES(4) FACES(1) UVS
                          "property int texnumber\nend_header\n" SQUARE "3 0 1 2 6 0 0 1 0 1 1 1\n");
    EXPECT_COLOR(probe_model(opened, 0.6, 0.4), 1, 1, 0);
    opened = open_written("a.ply", TEXTURED VERTICES(3) "property float s\nproperty float t\n" FACES(
                                       1) "end_header\n0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n");
    EXPECT_COLOR(probe_model(opened, 0.25, 0.25), 0, 0, 1);
}

Test(ply, a_cloud_keeps_its_other_points_when_one_is_nan) {
    const opened_model *opened = open_written(
        "a.ply", ASCII VERTICES(4) COLORS FACES(
                     0) "end_header\n0 0 0 255 0 0\n-nan(ind) 0 0 0 0 0\n9 0 0 0 188 0\n0 9 0 0 0 255\n");
    expect_warning(opened, "1 of 4 points or faces left out");
    EXPECT_COLOR(probe_model(opened, 9.01, 0.02), 0, 0.503f, 0);
    cr_expect_eq(probe_model(opened, 2, 2).color[3], 0);
}

Test(ply, doubles_keep_their_digits) {
    EXPECT_BOUNDS(
        open_written(
            "a.ply",
            ASCII "element vertex 3\nproperty double x\nproperty double y\nproperty double z\n" FACES(
                1) "end_header\n512000.01 5403002.02 3\n512000.11 5403002.02 3\n512000.01 5403002.12 "
                   "3\n3 0 1 2\n"),
        512000.01, 5403002.02, 3, 512000.11, 5403002.12, 3);
}

Test(ply, strips_and_edges_are_drawn_and_elements_come_in_any_order) {
    const opened_model *opened =
        open_written("a.ply", ASCII "element tristrips 1\nproperty list int int vertex_indices\n" VERTICES(
                                  4) "end_header\n5 0 1 3 2 -1\n" SQUARE);
    cr_expect_eq(opened->summary.triangles, 2);
    cr_expect_eq(probe_model(opened, 0.9, 0.8).color[3], 1);
    opened = open_written(
        "a.ply", ASCII VERTICES(4) "element edge 1\nproperty int vertex1\nproperty int vertex2\n" COLORS
                                   "end_header\n" SQUARE "0 2 0 0 255\n");
    EXPECT_COLOR(probe_model(opened, 0.5, 0.5), 0, 0, 1);
}

Test(ply, what_is_left_out_is_named) {
    expect_warning(open_written("a.ply", ASCII VERTICES(4) FACES(
                                             1) "property int texnumber\nend_header\n" SQUARE "3 0 1 2 5\n"),
                   "texture 5");
    expect_warning(
        open_written("a.ply",
                     ASCII VERTICES(4) "element sphere 1\nproperty float radius\nend_header\n" SQUARE "1\n"),
        "the element \"sphere\"");
    expect_warning(open_written("a.ply", ASCII VERTICES(3) "end_header\n" SQUARE), "after the last element");
    expect_warning(open_written("a.ply", ASCII VERTICES(1) "property float f_dc_0\nend_header\n0 0 0 1\n"),
                   "Gaussian splats");
}

Test(ply, a_refusal_names_the_cause) {
    static const char *const cases[][2] = {
        {ASCII VERTICES(2000000000) "end_header\n1\n", "truncated"},
        {ASCII VERTICES(4) FACES(1) "end_header\n" SQUARE "3 0 1 9\n", "face 0: index 9 is out of range"},
        {ASCII VERTICES(4) FACES(1) "end_header\n" SQUARE "3 0 1 two\n", "line 14: \"two\" is not a number"},
        {ASCII VERTICES(2) "end_header\n0 0 0 7\n1 1 1 7\n", "line 8: the count of numbers"},
        {ASCII "element vertex 1\nproperty half x\nend_header\n0\n", "line 4: \"property half x\""},
        {"ply\nformat binary 1.0\nend_header\n", "not a format"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_bad_model(scratch_text("a.ply", cases[i][0]), cases[i][1]);
}
