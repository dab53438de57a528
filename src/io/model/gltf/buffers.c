/* Where bytes come from: URIs, buffers, buffer views and images. */
#include "io/model/folder.h"
#include "io/model/gltf/fields.h"

#include <nettle/base64.h>
#include <stdio.h>
#include <string.h>
#include <uriparser/Uri.h>

static bool is_data_uri(const char *uri) {
    return strspn(uri, "DATAdata") == 4 && uri[4] == ':';
}

/* Gives the length, which counts any zero bytes. */
static size_t percent_decode(char *text) {
    return (size_t)(uriUnescapeInPlaceExA(text, URI_FALSE, URI_BR_DONT_TOUCH) - text);
}

static byte_span decode_data_uri(gltf *file, const json_t *owner, const char *uri) {
    const char *comma = strchr(uri, ',');
    if (!comma)
        field_fail(file, owner, "uri", "a data URI needs a comma before its data");
    char *text = comma ? draft_adopt(file->work, strdup(comma + 1)) : NULL;
    if (!text)
        return (byte_span){0};
    const size_t length = strchr(text, '%') ? percent_decode(text) : strlen(text), mark = strlen(";base64");
    byte_span bytes = {(const uint8_t *)text, length, 0};
    if ((size_t)(comma - uri) < mark || strncmp(comma - mark, ";base64", mark) != 0)
        return bytes;
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    if (base64_decode_update(&decoder, &bytes.size, (uint8_t *)text, length,
                             text)) /* in place, as it shrinks */
        return bytes;
    field_fail(file, owner, "uri", "the data is not valid base64");
    return (byte_span){0};
}

/* The path that a URI stands for, or NULL. One letter and a colon is a Windows drive, not a scheme. */
static const char *uri_path(gltf *file, const json_t *owner, const char *uri) {
    const size_t scheme = strcspn(uri, ":/\\");
    if ((scheme > 1 && uri[scheme] == ':' && uri[scheme + 1] == '/') || strncmp(uri, "//", 2) == 0)
        field_fail(file, owner, "uri", "\"%.200s\" is not a path, and nothing is fetched from the network",
                   uri);
    char *path = draft_adopt(file->work, strdup(uri));
    if (path && (strlen(uri) < json_string_length(json_object_get(owner, "uri")) ||
                 memchr(path, 0, percent_decode(path))))
        field_fail(file, owner, "uri", "a path cannot hold a zero byte");
    return draft_ok(file->work) ? path : NULL;
}

static void refuse_file(gltf *file, const json_t *owner, const char *name, const found_file *found) {
    field_fail(file, owner, "uri", "cannot read \"%.400s\": %s", name, found->reason.message);
}

/* A file that many buffers name is read, and counted, once. */
static byte_span read_buffer_file(gltf *file, const json_t *buffer, const char *uri, int32_t index) {
    const char *name = uri_path(file, buffer, uri);
    if (!name)
        return (byte_span){0};
    const found_file found = folder_find(file->work, name);
    if (found.outcome != LOOKUP_FOUND) {
        refuse_file(file, buffer, name, &found);
        return (byte_span){0};
    }
    char key[DRAFT_KEY_SIZE];
    snprintf(key, sizeof key, "buffer %s", found.path);
    const draft_link earlier = draft_recall(file->work, key);
    if (earlier.known)
        return file->buffers[earlier.index];
    draft_remember(file->work, key, index);
    const file_bytes bytes = folder_read(file->work, found.path);
    return (byte_span){bytes.data, bytes.size, 0};
}

static byte_span read_buffer(gltf *file, const json_t *owner) {
    int32_t index = NONE;
    const json_t *buffer =
        field_require(file, owner, "buffer") ? field_target(file, owner, "buffer", "buffers", &index) : NULL;
    if (!buffer || !field_require(file, buffer, "byteLength"))
        return (byte_span){0};
    byte_span *bytes = &file->buffers[index];
    if (!bytes->data) {
        const char *uri = field_text(file, buffer, "uri", NULL);
        if (uri)
            *bytes = is_data_uri(uri) ? decode_data_uri(file, buffer, uri)
                                      : read_buffer_file(file, buffer, uri, index);
        else if (index == 0 && file->binary_chunk.data)
            *bytes = file->binary_chunk;
        else
            field_require(file, buffer, "uri");
    }
    const size_t length = field_size(file, buffer, "byteLength", 0);
    if (length > bytes->size)
        field_fail(file, buffer, NULL, "its data is truncated: it has %zu bytes of %zu", bytes->size, length);
    return draft_ok(file->work) ? (byte_span){bytes->data, length, 0} : (byte_span){0};
}

/* `range` is a buffer view, or the extension that stands in for one. */
static byte_span read_range(gltf *file, const json_t *range) {
    const byte_span buffer = read_buffer(file, range);
    const size_t offset = field_size(file, range, "byteOffset", 0),
                 length = field_size(file, range, "byteLength", 0);
    if (field_require(file, range, "byteLength") && offset + length > buffer.size)
        field_fail(file, range, NULL, "is out of range: it ends at byte %zu of a buffer of %zu",
                   offset + length, buffer.size);
    return draft_ok(file->work) ? (byte_span){buffer.data + offset, length, 0} : (byte_span){0};
}

byte_span gltf_view(gltf *file, const json_t *owner, const char *key) {
    int32_t index = NONE;
    const json_t *view =
        field_require(file, owner, key) ? field_target(file, owner, key, "bufferViews", &index) : NULL;
    if (!view)
        return (byte_span){0};
    byte_span *bytes = &file->views[index];
    if (!bytes->data) {
        const json_t *meshopt = field_extension(file, view, "EXT_meshopt_compression");
        if (!meshopt)
            meshopt = field_extension(file, view, "KHR_meshopt_compression");
        *bytes =
            meshopt ? gltf_decompress_view(file, meshopt, read_range(file, meshopt)) : read_range(file, view);
        bytes->stride = field_size(file, view, "byteStride", 0);
        if (bytes->stride > 252)
            field_fail(file, view, "byteStride", "must be at most 252");
    }
    return draft_ok(file->work) ? *bytes : (byte_span){0};
}

/* A missing file is a warning, given once however many images name it. One that is out of bounds is an error.
 */
static int32_t add_image_file(gltf *file, const json_t *image, const char *uri) {
    const char *name = uri_path(file, image, uri);
    if (!name)
        return NONE;
    char key[DRAFT_KEY_SIZE];
    snprintf(key, sizeof key, "image %s", name);
    const draft_link earlier = draft_recall(file->work, key);
    if (earlier.known)
        return earlier.index;
    const found_file found = folder_find(file->work, name);
    if (found.outcome == LOOKUP_OUTSIDE)
        refuse_file(file, image, name, &found);
    return draft_remember(file->work, key, folder_add_image(file->work, name, &found));
}

static int32_t add_image(gltf *file, const json_t *image, int32_t index) {
    const char *uri = field_text(file, image, "uri", NULL);
    if (uri && !is_data_uri(uri))
        return add_image_file(file, image, uri);
    const byte_span bytes = uri ? decode_data_uri(file, image, uri) : gltf_view(file, image, "bufferView");
    const size_t name_size = sizeof "images[2147483647]";
    char *name = draft_scratch(file->work, name_size, 1);
    if (!name)
        return NONE;
    snprintf(name, name_size, "images[%u]", (unsigned)index);
    return draft_add_image(file->work, (draft_image){.name = name, .bytes = bytes.data, .size = bytes.size});
}

int32_t gltf_image(gltf *file, const json_t *owner, const char *key) {
    int32_t index = NONE;
    const json_t *image = field_target(file, owner, key, "images", &index);
    if (!image)
        return NONE;
    if (!file->images[index].known)
        file->images[index] = (draft_link){add_image(file, image, index), true};
    return file->images[index].index;
}
