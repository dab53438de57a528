/* What is particular to FBX. */
#include "io/model/assimp/import.h"

enum {
    VERSION_OFFSET = 23, /* in a binary file */
    OLDEST_VERSION = 7100,
};

static double find_version(file_bytes file) {
    if (bytes_start_with(file.data, file.size, "Kaydara") && file.size >= VERSION_OFFSET + 4)
        return stream_integer(file.data + VERSION_OFFSET, STREAM_UINT32, 0);
    text rest = text_of_file(file);
    double version = OLDEST_VERSION;
    if (text_skip_past(&rest, text_of("FBXVersion:")))
        text_take_number(&rest, &version);
    return version;
}

/* Assimp drops a property whose type it does not know, as this one's is. Calling it a double, in as many
 * bytes, brings it into the node's metadata. */
static void retype_visibility(char *bytes, size_t size) {
    static const char binary[] = "VisibilityS\12\0\0\0Visibility", retyped[] = "double\0\0\0\0";
    text rest = {bytes, bytes + size};
    while (text_skip_past(&rest, (text){binary, binary + sizeof binary - 1}))
        memcpy(bytes + (rest.at - bytes) - (sizeof retyped - 1), retyped, sizeof retyped - 1);
    for (rest.at = bytes; text_skip_past(&rest, text_of("\"Visibility\","));) {
        text_skip_space(&rest);
        static const char written[] = "\"double\"    ";
        if (bytes_start_with((const uint8_t *)rest.at, text_length(rest), "\"Visibility\""))
            memcpy(bytes + (rest.at - bytes), written, sizeof written - 1);
    }
}

file_bytes fbx_prepare(draft *work, file_bytes file) {
    const double version = find_version(file);
    if (version < OLDEST_VERSION)
        DRAFT_FAIL(work, BRUME_ERROR_UNSUPPORTED,
                   "this is FBX %.1f, and only 7.1 (2011) and later are supported; export it again",
                   version / 1000);
    char *copy = draft_scratch(work, file.size, 1);
    if (copy)
        retype_visibility(memcpy(copy, file.data, file.size), file.size);
    return (file_bytes){(uint8_t *)copy, file.size};
}

/* As text, a group is `"Model::name", "LodGroup"`. In binary, each string has an S and its length before it.
 */
void fbx_survey(draft *work, text whole) {
    static const char binary[] = "\0\1ModelS\10\0\0\0LodGroup";
    for (text rest = whole; text_skip_past(&rest, (text){binary, binary + sizeof binary - 1});) {
        text name = {rest.at - (sizeof binary - 1), rest.at - (sizeof binary - 1)};
        while (name.at > whole.at && name.at[-1] && text_length(name) < LONGEST_NAME)
            name.at--;
        hidden_note(work, name, NODE_LEVELS);
    }
    for (text rest = whole, name; text_skip_past(&rest, text_of("\"Model::"));) {
        name.at = rest.at;
        if (!text_skip_past(&rest, text_of("\",")))
            break;
        name.end = rest.at - 2;
        text_skip_space(&rest);
        if (bytes_start_with((const uint8_t *)rest.at, text_length(rest), "\"LodGroup\""))
            hidden_note(work, name, NODE_LEVELS);
    }
}

static dvec3 find_axis(const struct aiMetadata *settings, const char *name, const char *sign_name,
                       double usual) {
    const double axis = import_number(settings, name, usual),
                 sign = import_number(settings, sign_name, 1) < 0 ? -1 : 1;
    return (dvec3){axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

/* The unit is in centimetres. */
affine fbx_axes_and_unit(const struct aiScene *scene) {
    dvec3 up = find_axis(scene->mMetaData, "UpAxis", "UpAxisSign", 1),
          front = find_axis(scene->mMetaData, "FrontAxis", "FrontAxisSign", 2);
    if (dvec3_length(up) == 0)
        up = (dvec3){0, 1, 0};
    if (dvec3_length(dvec3_cross(up, front)) == 0)
        front = up.z != 0 ? (dvec3){0, -up.z, 0} : (dvec3){0, 0, 1};
    const double unit = import_number(scene->mMetaData, "UnitScaleFactor", 100),
                 metres = unit > 0 ? unit / 100 : 1;
    affine root = {0};
    dvec3_store(root.rows[0], dvec3_scale(dvec3_cross(up, front), metres));
    dvec3_store(root.rows[1], dvec3_scale(up, metres));
    dvec3_store(root.rows[2], dvec3_scale(front, metres));
    return root;
}
