#include "io/document/assets.h"

#include "core/error.h"
#include "core/numeric.h"
#include "io/file.h"

#include <search.h>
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
    tree_release(store->index);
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

static brume_status make_terrain(asset_store *store, asset *made, brume_error *error) {
    const object_settings *object = made->first_user;
    terrain_options options = object->terrain;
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

static brume_status make(asset_store *store, asset *made, brume_error *error) {
    switch (made->kind) {
    case ASSET_MODEL: return make_model(store, made, error);
    case ASSET_SHAPE: return shape_create((shape_kind)made->variant[0], made->variant[1], &made->mesh, error);
    case ASSET_TERRAIN: return make_terrain(store, made, error);
    default: return make_texture(made, error);
    }
}

static double count_triangles(const asset *wanted) {
    if (wanted->kind == ASSET_TERRAIN)
        return 2.0 * wanted->first_user->terrain.resolution * wanted->first_user->terrain.resolution;
    if (wanted->kind != ASSET_SHAPE)
        return 0;
    const shape_kind kind = (shape_kind)wanted->variant[0];
    const double segments = wanted->variant[1];
    const double rings = kind == SHAPE_BOX                              ? 6 * segments
                         : kind == SHAPE_CYLINDER || kind == SHAPE_CONE ? 2
                                                                        : segments;
    return 2 * segments * rings;
}

static int compare_assets(const void *left, const void *right) {
    const asset *pair[] = {left, right};
    uint64_t keys[2][6];
    for (int i = 0; i < 2; i++) {
        const asset *it = pair[i];
        memcpy(keys[i],
               (uint64_t[]){it->kind, it->file.device, it->file.inode, (uint64_t)it->variant[0],
                            (uint64_t)it->variant[1], (uintptr_t)it->recipe},
               sizeof keys[i]);
    }
    const int order = memcmp(keys[0], keys[1], sizeof keys[0]);
    return order ? order : strcmp(pair[0]->scene ? pair[0]->scene : "", pair[1]->scene ? pair[1]->scene : "");
}

/* Lists an asset, unless it is known. `name` is the path of its file, or NULL when it has none. */
static brume_status request(asset_store *store, const object_settings *object, asset wanted, const node *name,
                            const asset **found, brume_error *error) {
    if (name) {
        TRY(assets_find_path(store, name, &wanted.path, error));
        wanted.file = identify(wanted.path);
    }
    asset *const *known = tfind(&wanted, &store->index, compare_assets);
    if (known) {
        *found = *known;
        return BRUME_OK;
    }
    asset *fresh = arena_allocate(store->memory, 1, sizeof *fresh);
    if (!fresh)
        return FAIL_MEMORY(error);
    *fresh = wanted;
    fresh->first_user = object;
    fresh->place = name ? name : object->source;
    *found = fresh;
    if (!LIST_PUSH(&store->assets, fresh) || !tsearch(fresh, &store->index, compare_assets))
        return FAIL_MEMORY(error);
    store->generated_triangles += (uint64_t)count_triangles(fresh);
    if (store->generated_triangles <= BRUME_MAX_TRIANGLES)
        return BRUME_OK;
    return node_blame(fresh->place,
                      FAIL(error, BRUME_ERROR_LIMIT, "the shapes and terrains pass the limit of %d triangles",
                           BRUME_MAX_TRIANGLES),
                      error);
}

static brume_status request_geometry(asset_store *store, object_settings *object, brume_error *error) {
    const asset wanted[] = {
        [OBJECT_MODEL] = {ASSET_MODEL, .variant = {object->z_up}, .scene = object->scene},
        [OBJECT_SHAPE] = {ASSET_SHAPE, .variant = {(int32_t)object->shape, object->segments}},
        [OBJECT_TERRAIN] = {ASSET_TERRAIN, .recipe = node_find(object->source, "terrain")},
    };
    return request(store, object, wanted[object->kind], object->kind == OBJECT_MODEL ? object->model : NULL,
                   &object->geometry, error);
}

static brume_status plan_object(asset_store *store, object_settings *object, brume_error *error) {
    const surface_settings *surface = &object->surface;
    if (surface->texture)
        TRY(request(store, object, (asset){ASSET_TEXTURE, .variant = {(int32_t)surface->texture_filter}},
                    surface->texture, &object->texture, error));
    if (surface->lightmap)
        TRY(request(store, object, (asset){.kind = ASSET_LIGHTMAP}, surface->lightmap, &object->lightmap,
                    error));
    for (size_t i = 0; object->kind == OBJECT_TERRAIN && i < object->scatter.count; i++) {
        store->placements += (uint64_t)object->scatter.items[i].options.count;
        if (store->placements > BRUME_MAX_INSTANCES)
            return node_blame(object->scatter.items[i].source,
                              FAIL(error, BRUME_ERROR_LIMIT, "the scatters pass the limit of %d instances",
                                   BRUME_MAX_INSTANCES),
                              error);
    }
    return object->kind == OBJECT_GROUP ? BRUME_OK : request_geometry(store, object, error);
}

/* What needs the object's assets to be there. */
static brume_status complete_object(asset_store *store, object_settings *object, brume_error *error) {
    if (object->kind == OBJECT_MODEL)
        return node_blame(
            node_find(object->source, "animation"),
            model_find_animation(object->geometry->model, object->animation, &object->animation_index, error),
            error);
    for (size_t i = 0; object->kind == OBJECT_TERRAIN && i < object->scatter.count; i++) {
        scatter_settings *scatter = &object->scatter.items[i];
        TRY(node_blame(scatter->source,
                       scatter_place(store->context, object->geometry->terrain, &scatter->options,
                                     &scatter->placements, error),
                       error));
        if (scatter->placements && !arena_adopt(store->memory, scatter->placements))
            return FAIL_MEMORY(error);
    }
    return BRUME_OK;
}

typedef brume_status object_step(asset_store *store, object_settings *object, brume_error *error);

static brume_status visit(asset_store *store, object_settings *objects, size_t count, object_step *step,
                          brume_error *error) {
    for (size_t i = 0; i < count; i++) {
        object_settings *object = &objects[i];
        TRY(step(store, object, error));
        if (object->kind == OBJECT_GROUP)
            TRY(visit(store, object->group.items, object->group.count, step, error));
        for (size_t k = 0; object->kind == OBJECT_TERRAIN && k < object->scatter.count; k++)
            TRY(visit(store, object->scatter.items[k].object, 1, step, error));
    }
    return BRUME_OK;
}

/* A few lines can ask for any amount of geometry, so all of it is counted before any is made. */
brume_status assets_load(asset_store *store, object_settings *objects, size_t count, brume_error *error) {
    TRY(visit(store, objects, count, plan_object, error));
    for (size_t i = 0; i < store->assets.count; i++)
        TRY(node_blame(store->assets.items[i]->place, make(store, store->assets.items[i], error), error));
    return visit(store, objects, count, complete_object, error);
}
