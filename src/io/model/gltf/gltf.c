/* The container, the version and the extensions that a file declares. */
#include "io/model/gltf/gltf.h"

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

    gltf_choose_variant(file);
    if (draft_ok(work))
        gltf_read_nodes(file);
    if (draft_ok(work))
        gltf_read_animations(file);
}

void gltf_read(draft *work, file_bytes bytes) {
    gltf file = {.work = work};
    const byte_span whole = {bytes.data, bytes.size, 0};
    const byte_span text = bytes_start_with(bytes.data, bytes.size, "glTF") ? open_glb(&file, bytes) : whole;
    if (draft_ok(work) && text.data)
        parse_json(&file, text);
    if (draft_ok(work)) {
        check_version(&file);
        gltf_check_extensions(&file);
        read_contents(&file);
    }

    json_decref(file.root);
}
