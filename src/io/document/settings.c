#include "io/document/document.h"

#include "core/error.h"
#include "io/file.h"

#include <stdlib.h>
#include <string.h>

enum {
    SCENE_FILE_VERSION = 1
};

static brume_status parse_file(arena *memory, const char *path, const node **root, brume_error *error) {
    if (brume_image_file_format_of(path))
        return FAIL_INVALID(error, "%s: this is an image, not a scene file or a model", path);
    node_origin *origin = arena_allocate(memory, 1, sizeof *origin);
    if (!origin || !(origin->name = arena_adopt(memory, strdup(path))) ||
        !(origin->folder = arena_adopt(memory, path_folder(path))))
        return FAIL_MEMORY(error);
    file_bytes bytes;
    TRY(file_read(path, BRUME_MAX_SCENE_FILE_BYTES, &bytes, error));
    const brume_status status = node_parse(memory, (const char *)bytes.data, bytes.size, origin, root, error);
    free(bytes.data);
    return status;
}

/* A bare model stands for a file that names it and nothing else, so overrides work on it too. */
static brume_status invent_file(arena *memory, const char *model_path, const node **root,
                                brume_error *error) {
    static const node_origin nowhere = {.folder = "."};
    const char *text = model_path ? "objects: [{model: path}]" : "{}";
    TRY(node_parse(memory, text, strlen(text), &nowhere, root, error));
    if (!model_path)
        return BRUME_OK;
    const node *object = node_find(*root, "objects")->items[0];
    node *path = node_copy(memory, object->items[1], 0);
    if (!path || !(path->text = arena_adopt(memory, strdup(model_path))))
        return FAIL_MEMORY(error);
    object->items[1] = path;
    return BRUME_OK;
}

/* Comes before the other keys, since a later version's are unknown here. */
static brume_status check_version(const node *root, brume_error *error) {
    const node *version = node_find(root, "version");
    if (!version || strtol(version->text, NULL, 10) <= SCENE_FILE_VERSION)
        return BRUME_OK;
    return node_blame(version,
                      FAIL(error, BRUME_ERROR_UNSUPPORTED,
                           "the file is of version %.20s, but Brume %s reads version %d", version->text,
                           brume_version(), SCENE_FILE_VERSION),
                      error);
}

brume_status settings_read(arena *memory, const brume_document_options *options, scene_settings *settings,
                           brume_error *error) {
    const node *root;
    if (options->path && !model_is_model_path(options->path))
        TRY(parse_file(memory, options->path, &root, error));
    else
        TRY(invent_file(memory, options->path, &root, error));
    if (root->kind != NODE_MAPPING && !node_is_empty(root))
        return FAIL_AT(root, error,
                       "this is neither a scene file, which is a mapping of 'key: value', nor a model in %s",
                       model_formats());
    for (size_t i = 0; i < options->override_count; i++)
        TRY(node_override(memory, options->overrides[i], i + 1, &root, error));
    TRY(check_version(root, error));
    return read_record(memory, &scene_record, root, "", settings, error);
}
