#include "tests/model/archive.h"
#include "tests/model/fixture.h"
#include "tests/support/scratch.h"

#ifdef HAVE_3MF

/* Upright, with Z up, it is the triangle (0 0 0) (2 0 0) (0 3 0). */
#define VERTICES                                                                                             \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='2' y='0' z='0'/><vertex x='0' y='0' z='3'/></vertices>"
#define OBJECT(object, triangle)                                                                             \
    "<object id='1' " object "><mesh>" VERTICES "<triangles><triangle v1='0' v2='1' v3='2' " triangle        \
    "/></triangles></mesh></object>"
#define MODEL(resources)                                                                                     \
    "<model unit='meter'><resources>" resources "</resources><build><item objectid='1'/></build></model>"
#define TEXT_ENTRY(name, text) ((archive_entry){name, text, strlen(text)})

static const char *save_3mf(const char *model, archive_entry other) {
    const archive_entry entries[] = {
        TEXT_ENTRY("_rels/.rels",
                   "<Relationships><Relationship Target='/3D/My%20Part.model' "
                   "Type='http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>"),
        TEXT_ENTRY("3D/my part.model", model), other};
    FILE *file = fopen(scratch_path("upload"), "wb");
    cr_assert_not_null(file);
    archive_write(file, entries, other.name ? 3 : 2);
    cr_assert_eq(fclose(file), 0);
    return scratch_path("upload");
}

static const opened_model *open_3mf(const char *model, archive_entry other) {
    return open_model(save_3mf(model, other), (brume_model_options){0});
}

static const archive_entry no_other;

Test(threemf, it_stands_on_its_plate_in_metres) {
    EXPECT_BOUNDS(OPEN_FILE("corner.3mf"), 0, 0, -0.009, 0.009, 0.009, 0);
    EXPECT_BOUNDS(open_model(save_3mf(MODEL(OBJECT("", "")), no_other), (brume_model_options){.z_up = true}),
                  0, 0, 0, 2, 3, 0);
}

Test(threemf, components_may_be_in_other_parts_as_slicers_write_them) {
    const opened_model *opened =
        open_3mf("<model unit='foot' requiredextensions='p'><resources><object id='1'><components>"
                 "<component p:path='/3D/Objects/a.model' objectid='1' transform='0 0 1 0 1 0 -1 0 0 3 0 0'/>"
                 "</components></object></resources><build><item objectid='1'/>"
                 "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 7 -10 0'/></build></model>",
                 TEXT_ENTRY("3D/Objects/a.model", MODEL(OBJECT("name='lid &amp; box'", ""))));
    expect_warning(opened, NULL);
    cr_assert_eq(opened->contents.instance_count, 2);
    cr_expect_str_eq(opened->contents.instance_names[1], "lid & box");
    EXPECT_BOUNDS(opened, 0, 0, 0, 3.048, 0.6096, 3.048);
}

Test(threemf, colours_come_from_the_object_the_triangle_or_a_texture) {
#define COLORS                                                                                               \
    "<basematerials id='2'><base displaycolor='#000000'/><base displaycolor='#FFBC00FF'/></basematerials>"   \
    "<m:colorgroup id='3'><m:color color='#FF0000'/><m:color color='#0000ff'/></m:colorgroup>"
    EXPECT_COLOR(probe_model(open_3mf(MODEL(COLORS OBJECT("pid='2' pindex='1'", "")), no_other), 0.5, 0.5), 1,
                 0.503f, 0);
    EXPECT_COLOR(
        probe_model(
            open_3mf(MODEL(COLORS OBJECT("pid='2' pindex='1'", "pid='3' p1='0' p2='1' p3='0'")), no_other),
            0.5, 0.5),
        0.75f, 0, 0.25f);
    archive_entry image = {.name = "3D/Texture/a.png"};
    save_quarters("a.png");
    image.bytes = scratch_read("a.png", &image.size);
    const opened_model *opened =
        open_3mf(MODEL("<m:texture2d id='2' path='/3D/Texture/a.png'/><m:texture2dgroup id='3' "
                       "texid='2'><m:tex2coord u='0' v='0'/>"
                       "<m:tex2coord u='1' v='0'/><m:tex2coord u='0' v='1'/></m:texture2dgroup>" OBJECT(
                           "", "pid='3' p1='0' p2='1' p3='2'")),
                 image);
    EXPECT_COLOR(probe_model(opened, 0.5, 0.75), 0, 0, 1);
}

Test(threemf, what_is_left_out_is_named) {
    expect_warning(open_3mf(MODEL(OBJECT("", "paint_color='4'")), no_other), "slicer painted");
    expect_warning(open_3mf(MODEL("<m:multiproperties id='2'/>" OBJECT("pid='2'", "")), no_other), "layered");
    expect_warning(open_3mf(MODEL(OBJECT("", "") "<b:beamlattice/>"), no_other), "beam lattices");
    expect_warning(
        open_3mf(MODEL(OBJECT("", "")),
                 TEXT_ENTRY("Metadata/Slic3r_PE_model.config",
                            "<config><metadata key='volume_type' value='NegativeVolume'/></config>")),
        "NegativeVolume");
}

Test(threemf, a_refusal_names_the_cause) {
    static const char *const cases[][2] = {
        {"<model>\n<object id='1'>\n<vertex x='1' y='a' z='0'/>",
         "my part.model, line 3: <vertex>: y=\"a\" must be a number"},
        {"<model><object id='1'><triangle v1='0' v2='1' v3='2'/>", "index 0 is out of range"},
        {"<model><object id='1'></model>", "invalid XML: mismatched tag"},
        {"<model unit='cubit'/>", "\"cubit\" is not a unit"},
        {"<model/>", "no geometry"},
        {MODEL(COLORS OBJECT("", "pid='3' p1='2'")), "property 2 is out of range"},
        {MODEL(OBJECT("", "") "<item objectid='9'/>"), "object 9"},
        {MODEL(OBJECT("", "") "<object id='2'><component objectid='2'/></object><item objectid='2'/>"),
         "cycle"},
        {MODEL("<object id='1'><component objectid='1' p:path='/gone.model'/></object>"),
         "lacks the model \"/gone.model\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_bad_model(save_3mf(cases[i][0], no_other), cases[i][1]);
    expect_bad_model(scratch_write("a.3mf", scratch_read(MODEL_FILE("corner.3mf"), NULL), 800), "truncated");
    expect_bad_model(scratch_text("part.3mf", "objects: [{box: {size: 1}}]\n"), "not a 3MF file");
}

#else

Test(threemf, a_build_without_it_says_what_is_missing) {
    cr_expect_eq(expect_bad_model(MODEL_FILE("corner.3mf"), "needs minizip"), BRUME_ERROR_UNSUPPORTED);
}

#endif
