#include "tests/model/fixture.h"
#include "tests/support/scratch.h"

#include <string.h>

#define FACET "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 0\nendloop\nendfacet\n"

enum {
    WHOLE_SIZE = 84 + 50
};

/* The same facet, followed by zeros up to `size`. */
static const char *save_binary(const char *header, uint8_t count, uint16_t attribute, size_t size) {
    uint8_t bytes[400] = {[80] = count};
    memcpy(bytes, header, strlen(header) + 1);
    memcpy(bytes + 84, (const float[12]){[6] = 2, [10] = 3}, 12 * sizeof(float));
    memcpy(bytes + WHOLE_SIZE - 2, &attribute, 2);
    return scratch_write("a.stl", bytes, size);
}

static const opened_model *open_binary(const char *header, uint8_t count, uint16_t attribute, size_t size) {
    return open_model(save_binary(header, count, attribute, size), (brume_model_options){0});
}

static void expect_the_facet(const opened_model *opened) {
    expect_warning(opened, NULL);
    cr_expect_eq(opened->summary.triangles, 1);
    EXPECT_BOUNDS(opened, 0, 0, 0, 2, 3, 0);
}

Test(stl, every_usual_spelling_gives_the_same_facet) {
    expect_the_facet(open_written("a.stl", "solid a part\n" FACET "endsolid another name\n"));
    expect_the_facet(
        open_written("a.stl", " SOLID\r\nFACET NORMAL nan nan nan\r\nOUTER LOOP\r\nVERTEX 0 0 0\r\n"
                              "VERTEX 2.0E+00 0 0\r\nVERTEX 0 3,0 0\r\nEND LOOP\r\nENDFACET\r\nEND SOLID"));
    expect_the_facet(open_binary("", 1, 0, WHOLE_SIZE));
    expect_the_facet(open_binary("solid, as CAD writes", 1, 0, WHOLE_SIZE));
    expect_the_facet(open_binary("solid with padding", 1, 0, WHOLE_SIZE + 92));
    expect_the_facet(open_binary("written to a pipe", 0, 0, WHOLE_SIZE));
}

Test(stl, each_solid_is_a_part) {
    const opened_model *opened =
        open_written("a.stl", "solid lid\n" FACET "endsolid\nsolid box\n" FACET "endsolid\n");
    cr_assert_eq(opened->contents.instance_count, 2);
    cr_expect_str_eq(opened->contents.instance_names[1], "box");
}

Test(stl, colours_follow_either_convention) {
    EXPECT_COLOR(probe_model(open_binary("", 1, 0x801f, WHOLE_SIZE), 0.5, 0.5), 0, 0, 1);
    EXPECT_COLOR(probe_model(open_binary("COLOR=\1\xff\1\xff", 1, 0x001f, WHOLE_SIZE), 0.5, 0.5), 1, 0, 0);
    EXPECT_COLOR(probe_model(open_binary("COLOR=\1\xff\1\xff", 1, 0x8000, WHOLE_SIZE), 0.5, 0.5), 0, 1, 0);
}

Test(stl, it_shows_from_both_sides_and_may_be_z_up) {
    const char *path = save_binary("", 1, 0, WHOLE_SIZE);
    cr_expect_eq(probe_back(open_model(path, (brume_model_options){0}), 0.5, 0.5).color[3], 1);
    EXPECT_BOUNDS(open_model(path, (brume_model_options){.z_up = true}), 0, 0, -3, 2, 0, 0);
}

Test(stl, a_refusal_names_the_cause) {
    expect_bad_model(scratch_text("a.stl", "solid a\n" FACET), "truncated: it has no endsolid");
    expect_bad_model(save_binary("", 2, 0, WHOLE_SIZE + 49), "truncated: it has 183 bytes of the 184");
    expect_bad_model(scratch_text("a.stl", "solid a\nfacet\nvertex 1 2 x\nendsolid\n"),
                     "line 3: \"vertex\" needs three");
    expect_bad_model(scratch_text("a.stl", "solid a\nendsolid a\n"), "no geometry");
}
