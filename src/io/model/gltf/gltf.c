/* The container, the version and the extensions that a file declares. */
#include "io/model/gltf/gltf.h"

#include "io/model/assimp/assimp.h"
#include "io/model/gltf/fields.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    GLB_HEADER_SIZE = 12,
    GLB_CHUNK_HEADER_SIZE = 8,
    MAX_JSON_VALUES = 16000000,
};

/* Gives the JSON chunk, and notes the binary one. Chunks of other types are skipped, as the format asks. */
static byte_span open_glb(gltf *file, file_bytes glb) {
    byte_span json = {0};
    const size_t length =
        glb.size < GLB_HEADER_SIZE ? GLB_HEADER_SIZE : stream_integer(glb.data, STREAM_UINT32, 2);
    if (glb.size >= GLB_HEADER_SIZE && stream_integer(glb.data, STREAM_UINT32, 1) != 2)
        DRAFT_FAIL(file->work, BRUME_ERROR_UNSUPPORTED, "this is GLB version %u, and only 2 is supported",
                   stream_integer(glb.data, STREAM_UINT32, 1));
    if (length > glb.size)
        DRAFT_FAIL(file->work, BRUME_ERROR_INVALID, "the file is truncated: it has %zu bytes of %zu",
                   glb.size, length);
    for (size_t at = GLB_HEADER_SIZE; draft_ok(file->work) && at + GLB_CHUNK_HEADER_SIZE <= length;) {
        const uint8_t *header = glb.data + at;
        const byte_span chunk = {header + GLB_CHUNK_HEADER_SIZE, stream_integer(header, STREAM_UINT32, 0), 0};
        at += GLB_CHUNK_HEADER_SIZE + chunk.size;
        if (at > length)
            DRAFT_FAIL(file->work, BRUME_ERROR_INVALID,
                       "the file is truncated: a chunk ends at byte %zu of %zu", at, length);
        else if (!json.data && memcmp(header + 4, "JSON", 4) == 0)
            json = chunk;
        else if (!file->binary_chunk.data && memcmp(header + 4, "BIN", 4) == 0)
            file->binary_chunk = chunk;
    }
    if (!json.data)
        DRAFT_FAIL(file->work, BRUME_ERROR_INVALID, "the file has no JSON chunk");
    return json;
}

/* A parsed value takes up to a hundred times the room of its text, so they are counted first. */
static bool has_too_many_values(byte_span text) {
    size_t values = 0;
    for (size_t i = 0; text.size > MAX_JSON_VALUES && i < text.size; i++)
        values += text.data[i] == ',' || text.data[i] == '{' || text.data[i] == '[';
    return values > MAX_JSON_VALUES;
}

static void parse_json(gltf *file, byte_span text) {
    if (bytes_start_with(text.data, text.size, UTF8_MARK))
        text = (byte_span){text.data + 3, text.size - 3, 0};
    if (has_too_many_values(text))
        DRAFT_FAIL(file->work, BRUME_ERROR_LIMIT, "the JSON has more values than the limit of %d",
                   MAX_JSON_VALUES);
    if (!draft_ok(file->work))
        return;
    while (text.size > 0 && text.data[text.size - 1] == 0) /* some exporters pad with zeros, not spaces */
        text.size--;
    json_error_t cause;
    errno = 0;
    file->root =
        json_loadb((const char *)text.data, text.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &cause);
    if (file->root || !draft_allocated(file->work, errno != ENOMEM && cause.text[0]))
        return;
    DRAFT_FAIL(file->work,
               json_error_code(&cause) == json_error_stack_overflow ? BRUME_ERROR_LIMIT : BRUME_ERROR_INVALID,
               "%s JSON at line %d, column %d: %s",
               json_error_code(&cause) == json_error_premature_end_of_input ? "truncated" : "invalid",
               cause.line, cause.column, cause.text);
}

static void check_version(gltf *file) {
    const json_t *asset =
        field_require(file, file->root, "asset") ? field_object(file, file->root, "asset") : NULL;
    if (!field_require(file, asset, "version"))
        return;
    const char *version = field_text(file, asset, "version", ""),
               *least = field_text(file, asset, "minVersion", "2.0");
    if (strncmp(version, "2.", 2) != 0 && strcmp(version, "2") != 0)
        DRAFT_FAIL(file->work, BRUME_ERROR_UNSUPPORTED, "this is glTF %s, and only 2.0 is supported",
                   version);
    if (strcmp(least, "2.0") != 0)
        DRAFT_FAIL(file->work, BRUME_ERROR_UNSUPPORTED, "the file needs glTF %s, and only 2.0 is supported",
                   least);
}

/* NULL for an extension that we read, or else why we do not. */
static const char *why_unsupported(const char *name) {
    static const char *const supported[] = {
        "EXT_mesh_gpu_instancing",
        "EXT_meshopt_compression",
        "KHR_lights_punctual",
        "KHR_materials_emissive_strength",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_transmission",
        "KHR_materials_unlit",
        "KHR_materials_variants",
        "KHR_mesh_quantization",
        "KHR_texture_transform",
    };
    for (size_t i = 0; i < COUNT_OF(supported); i++)
        if (strcmp(name, supported[i]) == 0)
            return NULL;
    if (strcmp(name, "KHR_draco_mesh_compression") == 0)
        return ASSIMP_AVAILABLE ? NULL : "needs " ASSIMP_MISSING;
    if (strcmp(name, "EXT_texture_webp") == 0)
        return gltf_reads_webp() ? NULL
                                 : "needs libwebp, and this build lacks it (the meson feature \"webp\")";
    return "is not supported";
}

/* The rest are metadata, physics, sound, or another encoding of data that is also there in plain form. */
static bool affects_the_look(const char *name) {
    return (strstr(name, "_materials_") && !strstr(name, "_variants")) || strstr(name, "_lights_") ||
           strstr(name, "_technique") || strstr(name, "_animation_") || strstr(name, "_visibility") ||
           strstr(name, "_splatting");
}

static const char *extension_name(gltf *file, const json_t *names, size_t index) {
    const char *name = json_string_value(json_array_get(names, index));
    if (!name)
        field_fail(file, names, NULL, "entry %zu must be a string", index);
    return name ? name : "";
}

static void check_extensions(gltf *file) {
    const json_t *required = field_array(file, file->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = extension_name(file, required, i), *reason = why_unsupported(name);
        if (reason)
            DRAFT_FAIL(file->work, BRUME_ERROR_UNSUPPORTED, "the required extension %s %s", name, reason);
    }
    const json_t *used = field_array(file, file->root, "extensionsUsed");
    char ignored[400] = "";
    for (size_t i = 0, length = 0; i < json_array_size(used) && length < sizeof ignored; i++) {
        const char *name = extension_name(file, used, i);
        if (why_unsupported(name) && affects_the_look(name))
            length +=
                (size_t)snprintf(ignored + length, sizeof ignored - length, "%s%s", length ? ", " : "", name);
    }
    if (ignored[0])
        draft_warn(file->work, "the picture may differ, as it ignores %s", ignored);
}

static size_t count_of(gltf *file, const char *list) {
    return json_array_size(field_array(file, file->root, list));
}

static void read_contents(gltf *file) {
    draft *work = file->work;
    work->result->mesh_count = count_of(file, "meshes");
    file->buffers = draft_scratch(work, count_of(file, "buffers"), sizeof *file->buffers);
    file->views = draft_scratch(work, count_of(file, "bufferViews"), sizeof *file->views);
    file->accessors = draft_scratch(work, count_of(file, "accessors"), sizeof *file->accessors);
    file->meshes = draft_scratch(work, work->result->mesh_count, sizeof *file->meshes);
    file->skins = draft_keep(work, count_of(file, "skins"), sizeof *file->skins);
    file->images = draft_scratch(work, count_of(file, "images"), sizeof *file->images);
    file->materials = draft_scratch(work, count_of(file, "materials") + 1, sizeof *file->materials);
    file->seen = json_object();
    gltf_choose_variant(file);
    if (draft_allocated(work, file->seen) && draft_ok(work))
        gltf_read_nodes(file);
    if (draft_ok(work))
        gltf_read_animations(file);
}

void gltf_read(draft *work, file_bytes bytes) {
    gltf file = {.work = work};
    const byte_span whole = {bytes.data, bytes.size, 0};
    const byte_span text = bytes_start_with(bytes.data, bytes.size, "glTF") ? open_glb(&file, bytes) : whole;
    if (draft_ok(work))
        parse_json(&file, text);
    if (draft_ok(work)) {
        check_version(&file);
        check_extensions(&file);
        read_contents(&file);
    }
    json_decref(file.seen);
    json_decref(file.root);
}
