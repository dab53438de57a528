#include "io/document/document.h"

#include "core/error.h"
#include "io/document/studio.h"
#include "io/file.h"
#include "io/model/formats.h"

#include <stdlib.h>
#include <string.h>

enum {
    SCENE_FILE_VERSION = 1
};

static brume_status parse_file(arena *memory, const brume_document_options *options, const node **root,
                               brume_error *error) {
    const char *path = options->path ? options->path : "scene";
    node_origin *origin = arena_allocate(memory, 1, sizeof *origin);
    if (!origin || !(origin->name = arena_adopt(memory, strdup(path))) ||
        !(origin->folder = arena_adopt(memory, path_folder(path))))
        return FAIL_MEMORY(error);
    if (options->text && strlen(options->text) > BRUME_MAX_SCENE_FILE_BYTES)
        return FAIL(error, BRUME_ERROR_LIMIT, "%s: the text passes the limit of %d bytes", path,
                    BRUME_MAX_SCENE_FILE_BYTES);
    if (options->text)
        return node_parse(memory, options->text, strlen(options->text), origin, root, error);
    if (options->input == BRUME_INPUT_BY_NAME && brume_image_file_format_of(path))
        return FAIL_INVALID(error, "%s: this is an image, not a scene file or a model", path);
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

static brume_status apply_overrides(arena *memory, const brume_document_options *options, size_t earlier,
                                    const node **root, brume_error *error) {
    for (size_t i = 0; i < options->override_count; i++)
        TRY(node_override(memory, options->overrides[i], earlier + i + 1, root, error));
    return check_version(*root, error);
}

/* What depends on how the document was opened, and not on its keys alone. */
static void suit_options(const brume_document_options *options, scene_settings *settings) {
    if (options->purpose == BRUME_PURPOSE_FOG) {
        settings->objects.count = 0;
        settings->view.dither &= scene_has(settings, "image.dither");
        return;
    }
    const node *sky = settings->sky.kind == BRUME_SKY_IMAGE ? settings->sky_image : NULL;
    if (sky && !scene_has(settings, "image.tonemap") &&
        path_has_extension(sky->kind == NODE_LIST ? sky->items[0]->text : sky->text, ".hdr .exr .pfm .npy"))
        settings->view.tonemap = BRUME_TONEMAP_NEUTRAL;

    const node *root = settings->source;
    const bool is_unsaid =
        node_key_index(root, "studio", strlen("studio")) == root->count; /* not even null */
    if (scene_has(settings, "studio") || (options->studio && settings->is_bare_model && is_unsaid &&
                                          settings->view.shading == BRUME_SHADING_PBR))
        studio_apply(settings);
}

static bool names_a_model(const brume_document_options *options) {
    if (!options->path || options->text)
        return false;
    return options->input == BRUME_INPUT_BY_NAME ? model_is_model_path(options->path)
                                                 : options->input == BRUME_INPUT_MODEL;
}

brume_status settings_read(arena *memory, const brume_document_options *options, scene_settings *settings,
                           brume_error *error) {
    const node *root;
    const bool is_model = names_a_model(options);
    if (!is_model && (options->path || options->text))
        TRY(parse_file(memory, options, &root, error));
    else
        TRY(invent_file(memory, options->path, &root, error));
    if (root->kind != NODE_MAPPING && !node_is_empty(root))
        return FAIL_AT(root, error,
                       "this is neither a scene file, which is a mapping of 'key: value', nor a model in %s",
                       model_formats());
    TRY(apply_overrides(memory, options, 0, &root, error));
    TRY(read_record(memory, &scene_record, root, "", settings, error));
    settings->is_bare_model = is_model;
    settings->override_count = options->override_count;
    suit_options(options, settings);
    return BRUME_OK;
}

/* An override copies only the branch that it edits, so what it left alone is the very same node. */
static bool stages_the_same(const node *root, const node *other) {
    static const char *const keys[] = {"objects", "lights.lamps", "shading", "up"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (node_find(root, keys[i]) != node_find(other, keys[i]))
            return false;
    return true;
}

brume_status settings_amend(arena *memory, const scene_settings *base, const brume_document_options *options,
                            scene_settings *settings, bool *shares_objects, brume_error *error) {
    const node *root = base->source;
    TRY(apply_overrides(memory, options, base->override_count, &root, error));
    const node *unread = root;
    *shares_objects = stages_the_same(root, base->source);
    if (*shares_objects)
        TRY(node_override(memory, "objects=null", 0, &unread, error));
    TRY(read_record(memory, &scene_record, unread, "", settings, error));
    if (*shares_objects)
        settings->objects = base->objects;
    settings->source = root;
    settings->is_bare_model = base->is_bare_model;
    settings->override_count = base->override_count + options->override_count;
    suit_options(options, settings);
    return BRUME_OK;
}
