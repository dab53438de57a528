#include "io/model/formats.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "io/model/features.h"
#include "io/model/stl/stl.h"
#include "io/model/text.h"

enum {
    HEAD_SIZE = 4096 /* in which a text file must show what it is */
};

static const brume_model_format formats[FORMAT_COUNT] = {
    [FORMAT_GLTF] = {"glTF", ".gltf", true},
    [FORMAT_GLB] = {"GLB", ".glb .vrm", true},
    [FORMAT_DRACO_GLTF] = {"Draco glTF", ".gltf .glb", DRACO_AVAILABLE},
    [FORMAT_OBJ] = {"OBJ", ".obj", true},
    [FORMAT_PLY] = {"PLY", ".ply", true},
    [FORMAT_STL] = {"STL", ".stl .stla .stlb", true},
    [FORMAT_3MF] = {"3MF", ".3mf", THREEMF_AVAILABLE},
    [FORMAT_FBX] = {"FBX", ".fbx", ASSIMP_AVAILABLE},
    [FORMAT_COLLADA] = {"COLLADA", ".dae", ASSIMP_AVAILABLE},
};

static const char unread_extensions[] =
    ".3d .3dm .3ds .3dxml .abc .ac .ac3d .acc .amf .ase .asm .assbin .assxml .b3d .b3dm .bgeo .blend "
    ".blend1 .brep .bsp .bvh .c4d .catpart .catproduct .cob .csm .dgn .drc .dwf .dwg .dxf .e57 .enff .f3d "
    ".fcstd .gcode .geo .gts .hmp .i3dm .iam .ifc .ifczip .iges .igs .ipt .iqm .irr .irrmesh .jt .kmz "
    ".ksplat .las .laz .ldr .lwo .lws .lxo .m3d .ma .max .mb .md2 .md3 .md5anim .md5camera .md5mesh .mdc "
    ".mdl .mesh .mot .mpd .ms3d .msh .mtl .ndo .nff .nif .off .ogex .osg .osgb .osgt .pcd .pk3 .pmd .pmx "
    ".pnts .prc .prj .prt .pts .ptx .q3o .q3s .raw .rfa .rvt .sab .sat .scad .sib .skp .sldasm .sldprt .smd "
    ".splat .spz .step .stp .stpz .ter .u3d .uc .usd .usda .usdc .usdz .vdb .vox .vrml .vta .vti .vtk .vtm "
    ".vtp .vtu .wrl .wrz .x .x_b .x_t .x3d .x3db .x3dv .x3dz .xgl .xyz .zae .zgl .zpr .ztl";

const brume_model_format *brume_model_file_format(size_t index) {
    return index < FORMAT_COUNT ? &formats[index] : NULL;
}

const char *model_formats(void) {
    return "glTF, GLB, " DRACO_LISTED "OBJ, PLY, STL" THREEMF_LISTED ASSIMP_LISTED;
}

static model_format by_extension(const char *path) {
    model_format format = 0;
    while (format < FORMAT_COUNT && !path_has_extension(path, formats[format].extensions))
        format++;
    return format;
}

bool model_is_model_path(const char *path) {
    return by_extension(path) < FORMAT_COUNT || path_has_extension(path, unread_extensions);
}

static bool holds(text span, const char *part) {
    return text_skip_past(&span, text_of(part));
}

static bool has_vertex_line(text rest) {
    for (text line; text_take_line(&rest, &line);)
        if (text_is(text_take_word(&line), "v") && text_take_number(&line, &(double){0}))
            return true;
    return false;
}

static model_format by_text(text whole) {
    const text head = {whole.at, whole.at + MIN(text_length(whole), (size_t)HEAD_SIZE)};
    text rest = whole, line = {0};
    text_take_line(&rest, &line);
    const text first = text_take_word(&line);
    if (text_is(first, "ply"))
        return FORMAT_PLY;
    if (memchr(head.at, 0, text_length(head)) || text_length(first) == 0)
        return FORMAT_COUNT;
    if (*first.at == '{')
        return FORMAT_GLTF;
    if (*first.at == '<')
        return holds(head, "<COLLADA") ? FORMAT_COLLADA : FORMAT_COUNT;
    if (text_is(first, "solid"))
        return FORMAT_STL;
    if (holds(head, "FBXHeaderExtension"))
        return FORMAT_FBX;
    return has_vertex_line(whole) ? FORMAT_OBJ : FORMAT_COUNT;
}

/* A binary STL has no mark and may start with any text, so only its size gives it away. */
static model_format by_content(file_bytes file) {
    const text whole = text_of_file(file);
    if (bytes_start_with(file.data, file.size, "glTF"))
        return FORMAT_GLB;
    if (bytes_start_with(file.data, file.size, "Kaydara FBX Binary"))
        return FORMAT_FBX;
    if (bytes_start_with(file.data, file.size, "PK\3\4"))
        return holds(whole, ".model") ? FORMAT_3MF : FORMAT_COUNT;
    return stl_binary_size(file) == file.size ? FORMAT_STL : by_text(whole);
}

/* What people mistake for a model, and models in formats that we do not read. */
static brume_status refuse_strangers(file_bytes file, const char *path, brume_error *error) {
    static const char *const mistakes[][2] = {
        {GIT_LFS_MARK, "a Git LFS pointer; fetch the model with `git lfs pull`"},
        {"\xff\xfe", "UTF-16 text that is cut short or damaged"},
        {"\xfe\xff", "UTF-16 text that is cut short or damaged"},
        {"PK\3\4", "a zip archive; unpack it first"},
        {"\x1f\x8b", "a gzip archive; unpack it first"},
        {"<!DOCTYPE html", "a web page; download the raw file"},
        {"<!doctype html", "a web page; download the raw file"},
        {"<html", "a web page; download the raw file"},
        {"\x89PNG", "a PNG image, and not a model"},
        {"\xff\xd8\xff", "a JPEG image, and not a model"},
    };
    static const char *const unread[][2] = {
        {"BLENDER", "Blender"}, {"PXR-USDC", "USD"}, {"#usda", "USD"},    {"ISO-10303", "STEP or IFC"},
        {"#VRML", "VRML"},      {"LASF", "LAS"},     {"ASTM-E57", "E57"}, {"DRACO", "bare Draco"},
        {"Ogawa", "Alembic"},   {"# vtk", "VTK"},    {"# .PCD", "PCD"},   {"3D Geometry File", "Rhino"},
    };
    const char *kind = path_has_extension(path, unread_extensions) ? path_extension(path) : NULL;
    for (size_t i = 0; i < COUNT_OF(unread); i++)
        if (bytes_start_with(file.data, file.size, unread[i][0]))
            kind = unread[i][1];
    if (kind)
        return FAIL(error, BRUME_ERROR_UNSUPPORTED,
                    "%s files are not supported; export the model as one of %s", kind, model_formats());
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        if (bytes_start_with(file.data, file.size, mistakes[i][0]))
            return FAIL_INVALID(error, "this is %s", mistakes[i][1]);
    return BRUME_OK;
}

brume_status model_format_find(file_bytes file, const char *path, model_format *format, brume_error *error) {
    if (file.size == 0)
        return FAIL_INVALID(error, "the file is empty");
    if ((*format = by_content(file)) < FORMAT_COUNT)
        return BRUME_OK;
    TRY(refuse_strangers(file, path, error));
    *format = stl_is_padded_binary(file) ? FORMAT_STL : by_extension(path);
    if (*format < FORMAT_COUNT)
        return BRUME_OK;
    return FAIL(error, BRUME_ERROR_UNSUPPORTED, "its content is not a model in %s", model_formats());
}
