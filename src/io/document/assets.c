#include "io/document/assets.h"

#include "core/error.h"
#include "core/numeric.h"
#include "io/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void assets_release(asset_store *store) {
    for (size_t i = 0; i < store->assets.count; i++) {
        const asset *item = store->assets.items[i];
        model_destroy(item->model);
        brume_mesh_destroy(item->mesh);
        terrain_destroy(item->terrain);
        brume_texture_destroy(item->texture);
    }
    free(store->assets.items);
    free(store->files.items);
}

/* All zeros when there is no such file. */
static file_identity identify(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (file_identity){status.st_dev, status.st_ino} : (file_identity){0};
}

static bool is_same_file(file_identity a, file_identity b) {
    return a.device == b.device && a.inode == b.inode;
}

bool assets_use_file(const asset_store *store, const char *path) {
    const file_identity file = identify(path);
    for (size_t i = 0; i < store->files.count; i++)
        if (is_same_file(store->files.items[i], file))
            return true;
    return false;
}

brume_status assets_note_file(asset_store *store, const char *path, brume_error *error) {
    const file_identity file = identify(path);
    if (file.inode == 0 || assets_use_file(store, path) || LIST_PUSH(&store->files, file))
        return BRUME_OK;
    return FAIL_MEMORY(error);
}

brume_status assets_find_path(asset_store *store, const node *name, const char **path, brume_error *error) {
    char *joined = arena_adopt(store->memory, path_join(name->origin->folder, name->text));
    if (!joined)
        return FAIL_MEMORY(error);
    if (identify(joined).inode == 0) /* a scene written on Windows */
        for (char *slash = joined; (slash = strchr(slash, '\\'));)
            *slash = '/';
    *path = joined;
    return assets_note_file(store, joined, error);
}

static void pass_warning(void *user, const char *message) {
    const brume_document_options *options = ((const asset_store *)user)->options;
    if (options->warn)
        options->warn(options->user, message);
}

static void note_model_file(void *user, const char *path) {
    asset_store *store = user;
    store->lost_a_file |= assets_note_file(store, path, NULL) != BRUME_OK;
}

static brume_status make_model(asset_store *store, asset *made, brume_error *error) {
    const model_options options = {
        .scene = made->scene,
        .z_up = made->variant[0],
        .allow_outside = store->options->allow_outside_paths,
        .albedo_only = store->albedo_only,
        .warn = pass_warning,
        .note_input = note_model_file,
        .warn_user = store,
    };
    TRY(model_load(store->context, made->path, &options, &made->model, error));
    return store->lost_a_file ? FAIL_MEMORY(error) : BRUME_OK;
}

/* A few lines can ask for any number of triangles, so the whole file has one budget for them. */
static brume_status spend_triangles(asset_store *store, double count, brume_error *error) {
    store->generated_triangles += (uint64_t)count;
    if (store->generated_triangles <= BRUME_MAX_TRIANGLES)
        return BRUME_OK;
    return FAIL(error, BRUME_ERROR_LIMIT, "the shapes and terrains pass the limit of %d triangles",
                BRUME_MAX_TRIANGLES);
}

static brume_status make_shape(asset_store *store, asset *made, brume_error *error) {
    const shape_kind kind = (shape_kind)made->variant[0];
    const double segments = made->variant[1];
    const double rings = kind == SHAPE_BOX                              ? 6 * segments
                         : kind == SHAPE_CYLINDER || kind == SHAPE_CONE ? 2
                                                                        : segments;
    TRY(spend_triangles(store, 2 * segments * rings, error));
    return shape_create(kind, made->variant[1], &made->mesh, error);
}

static brume_status read_height_map(asset_store *store, const node *name, brume_image *map,
                                    brume_error *error) {
    const char *path;
    int32_t bits;
    TRY(assets_find_path(store, name, &path, error));
    TRY(brume_image_read_depth(path, map, &bits, error));
    const float full_scale = bits ? (float)(ldexp(1, bits) - 1) : 1;
    for (size_t i = 0; i < (size_t)map->width * (size_t)map->height; i++)
        ((float *)map->pixels)[i] /= full_scale;
    return BRUME_OK;
}

static brume_status make_terrain(asset_store *store, const object_settings *object, asset *made,
                                 brume_error *error) {
    terrain_options options = object->terrain;
    TRY(spend_triangles(store, 2.0 * options.resolution * options.resolution, error));
    if (object->height_map)
        TRY(read_height_map(store, object->height_map, &options.height_map, error));
    const brume_status status = terrain_create(store->context, &options, &made->terrain, error);
    brume_image_free(&options.height_map);
    return status;
}

static bool has_holes(const brume_image *image) {
    const size_t end = (size_t)image->width * (size_t)image->height * 4;
    for (size_t i = 3; i < end && image->format == BRUME_FORMAT_RGBA8; i += 4)
        if (((const uint8_t *)image->pixels)[i] < 255)
            return true;
    for (size_t i = 3; i < end && image->format == BRUME_FORMAT_RGBA_FLOAT; i += 4)
        if (((const float *)image->pixels)[i] < 1)
            return true;
    return false;
}

/* Textures stop at white. Scales a brighter image down to fit, and returns the factor. */
static float fit_under_white(const brume_image *image) {
    if (image->format != BRUME_FORMAT_RGB_FLOAT && image->format != BRUME_FORMAT_RGBA_FLOAT)
        return 1;
    const float most = 16; /* past this, a few hot texels would cost all the others their precision */
    const size_t count = (size_t)image->stride / sizeof(float) * (size_t)image->height;
    float *values = image->pixels, peak = 1;
    for (size_t i = 0; i < count; i++)
        peak = CLAMP(values[i], peak, most);
    for (size_t i = 0; i < count; i++)
        values[i] /= peak;
    return peak;
}

static brume_status make_texture(asset *made, brume_error *error) {
    brume_texture_options options = brume_texture_defaults();
    TRY(brume_image_read(made->path, &options.image, error));
    options.mag_filter = (brume_filter)made->variant[0];
    made->has_holes = has_holes(&options.image);
    if (made->kind == ASSET_LIGHTMAP) {
        options.wrap_u = options.wrap_v = BRUME_WRAP_CLAMP;
        made->peak = fit_under_white(&options.image);
    }
    const brume_status status = brume_texture_create(&options, &made->texture, error);
    brume_image_free(&options.image);
    return status;
}

static bool is_same_asset(const asset *a, const asset *b) {
    return a->kind == b->kind && is_same_file(a->file, b->file) && a->variant[0] == b->variant[0] &&
           a->variant[1] == b->variant[1] && a->recipe == b->recipe &&
           (a->scene && b->scene ? strcmp(a->scene, b->scene) == 0 : a->scene == b->scene);
}

/* `name` is the path of the asset's file, or NULL when it has none. */
static brume_status find_or_make(asset_store *store, const object_settings *object, asset wanted,
                                 const node *name, const asset **found, brume_error *error) {
    if (name) {
        TRY(assets_find_path(store, name, &wanted.path, error));
        wanted.file = identify(wanted.path);
    }
    for (size_t i = 0; i < store->assets.count; i++) {
        *found = store->assets.items[i];
        if (is_same_asset(*found, &wanted))
            return BRUME_OK;
    }
    asset *made = arena_allocate(store->memory, 1, sizeof *made);
    if (!made || !LIST_PUSH(&store->assets, made))
        return FAIL_MEMORY(error);
    *made = wanted;
    *found = made;
    const brume_status status = wanted.kind == ASSET_MODEL     ? make_model(store, made, error)
                                : wanted.kind == ASSET_SHAPE   ? make_shape(store, made, error)
                                : wanted.kind == ASSET_TERRAIN ? make_terrain(store, object, made, error)
                                                               : make_texture(made, error);
    return node_blame(name ? name : object->source, status, error);
}

static brume_status load_scatter(asset_store *store, const terrain *ground, scatter_settings *scatter,
                                 brume_error *error) {
    store->placements += (uint64_t)scatter->options.count;
    brume_status status;
    if (store->placements > BRUME_MAX_INSTANCES)
        status = FAIL(error, BRUME_ERROR_LIMIT, "the scatters pass the limit of %d instances",
                      BRUME_MAX_INSTANCES);
    else
        status = scatter_place(store->context, ground, &scatter->options, &scatter->placements, error);
    TRY(node_blame(scatter->source, status, error));
    if (scatter->placements && !arena_adopt(store->memory, scatter->placements))
        return FAIL_MEMORY(error);
    return assets_load_object(store, scatter->object, error);
}

static brume_status load_geometry(asset_store *store, object_settings *object, brume_error *error) {
    const asset **found = &object->geometry;
    switch (object->kind) {
    case OBJECT_MODEL:
        TRY(find_or_make(store, object,
                         (asset){ASSET_MODEL, .variant = {object->z_up}, .scene = object->scene},
                         object->model, found, error));
        return node_blame(
            node_find(object->source, "animation"),
            model_find_animation((*found)->model, object->animation, &object->animation_index, error), error);
    case OBJECT_SHAPE:
        return find_or_make(store, object,
                            (asset){ASSET_SHAPE, .variant = {(int32_t)object->shape, object->segments}}, NULL,
                            found, error);
    case OBJECT_TERRAIN:
        TRY(find_or_make(store, object,
                         (asset){ASSET_TERRAIN, .recipe = node_find(object->source, "terrain")}, NULL, found,
                         error));
        for (size_t i = 0; i < object->scatter.count; i++)
            TRY(load_scatter(store, (*found)->terrain, &object->scatter.items[i], error));
        break;
    case OBJECT_GROUP:
        for (size_t i = 0; i < object->group.count; i++)
            TRY(assets_load_object(store, &object->group.items[i], error));
    }
    return BRUME_OK;
}

brume_status assets_load_object(asset_store *store, object_settings *object, brume_error *error) {
    const surface_settings *surface = &object->surface;
    if (surface->texture)
        TRY(find_or_make(store, object, (asset){ASSET_TEXTURE, .variant = {(int32_t)surface->texture_filter}},
                         surface->texture, &object->texture, error));
    if (surface->lightmap)
        TRY(find_or_make(store, object, (asset){.kind = ASSET_LIGHTMAP}, surface->lightmap, &object->lightmap,
                         error));
    return load_geometry(store, object, error);
}
