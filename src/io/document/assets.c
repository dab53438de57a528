#include "io/document/assets.h"

#include "core/error.h"
#include "core/numeric.h"
#include "io/document/layout.h"

#include <brume/image_file.h>
#include <stdlib.h>
#include <string.h>

/* An asset that is yet to be made, for the first object that names it. */
typedef struct order {
    asset *item;
    const object_settings *object;
    const node *place; /* to blame for a failure */
} order;

typedef struct loader {
    asset_store *store;
    const scene_settings *settings;
    LIST(order) orders;
    uint64_t generated_triangles, placements;
    double scattered_triangles;
    brume_error *error;
} loader;

typedef struct model_listener {
    asset_store *store;
    asset *item;
    bool lost_a_file; /* memory ran out */
} model_listener;

static void pass_warning(void *user, const char *message) {
    const brume_document_options *options = ((const model_listener *)user)->store->options;
    if (options->warn)
        options->warn(options->user, message);
}

static void note_model_file(void *user, const char *path) {
    model_listener *listener = user;
    listener->lost_a_file |= store_note_file(listener->store, listener->item, path, NULL) != BRUME_OK;
}

static brume_status make_model(const loader *load, const order *job) {
    model_listener listener = {load->store, .item = job->item};
    brume_model_options options = brume_model_defaults();
    options.path = asset_path(job->item, 0);
    options.scene = job->object->scene;
    options.variant = job->object->variant;
    options.z_up = job->object->z_up;
    options.allow_outside_paths = load->store->options->allow_outside_paths;
    options.albedo_only = reads_albedo_only(load->settings);
    options.warn = pass_warning;
    options.note_file = note_model_file;
    options.user = &listener;
    TRY(brume_model_load(load->store->context, &options, &job->item->model, load->error));
    return listener.lost_a_file ? FAIL_MEMORY(load->error) : BRUME_OK;
}

static brume_status read_height_map(const char *path, brume_image *map, brume_error *error) {
    int32_t bits;
    TRY(brume_image_read_depth(path, map, &bits, error));
    const float full_scale = bits ? (float)(ldexp(1, bits) - 1) : 1;
    for (size_t i = 0; i < (size_t)map->width * (size_t)map->height; i++)
        ((float *)map->pixels)[i] /= full_scale;
    return BRUME_OK;
}

static brume_status make_terrain(const loader *load, const order *job) {
    terrain_options options = job->object->terrain;
    if (job->object->height_map)
        TRY(read_height_map(asset_path(job->item, 0), &options.height_map, load->error));
    const brume_status status =
        terrain_create(load->store->context, &options, &job->item->terrain, load->error);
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

static brume_status make_texture(const order *job, brume_error *error) {
    asset *made = job->item;
    brume_texture_options options = brume_texture_defaults();
    TRY(brume_image_read(asset_path(made, 0), &options.image, error));
    options.is_data = made->kind == ASSET_NORMAL_MAP;
    if (made->kind == ASSET_TEXTURE) {
        options.mag_filter = job->object->surface.texture_filter;
        made->has_holes = has_holes(&options.image);
    } else if (made->kind == ASSET_LIGHTMAP) {
        options.wrap_u = options.wrap_v = BRUME_WRAP_CLAMP;
        made->peak = fit_under_white(&options.image);
    }
    const brume_status status = brume_texture_create(&options, &made->texture, error);
    brume_image_free(&options.image);
    return status;
}

static brume_status make_shape(const order *job, brume_error *error) {
    TRY(shape_create(job->object->shape, job->object->segments, &job->item->mesh, error));
    return job->object->shape == SHAPE_SPRUCE ? shape_create_trunk(&job->item->trunk, error) : BRUME_OK;
}

static brume_status make(const loader *load, const order *job) {
    switch (job->item->kind) {
    case ASSET_MODEL: return make_model(load, job);
    case ASSET_SHAPE: return make_shape(job, load->error);
    case ASSET_TERRAIN: return make_terrain(load, job);
    default: return make_texture(job, load->error);
    }
}

static double count_triangles(asset_kind kind, const object_settings *object) {
    if (kind == ASSET_TERRAIN)
        return 2.0 * object->terrain.resolution * object->terrain.resolution;
    if (kind != ASSET_SHAPE)
        return 0;
    const double segments = object->segments;
    const double rings = object->shape == SHAPE_BOX                                       ? 6 * segments
                         : object->shape == SHAPE_CYLINDER || object->shape == SHAPE_CONE ? 2
                                                                                          : segments;
    return 2 * segments * rings;
}

/* Orders an asset, unless it is known. */
static brume_status request(loader *load, const object_settings *object, asset_recipe recipe,
                            const asset **found) {
    order job = {.object = object, .place = recipe.file ? recipe.file : object->source};
    TRY(store_request(load->store, &recipe, &job.item, load->error));
    *found = job.item;
    if (!asset_claim(job.item))
        return BRUME_OK;
    if (!LIST_PUSH(&load->orders, job))
        return FAIL_MEMORY(load->error);
    load->generated_triangles += (uint64_t)count_triangles(recipe.kind, object);
    if (load->generated_triangles <= BRUME_MAX_TRIANGLES)
        return BRUME_OK;
    return node_blame(job.place,
                      FAIL(load->error, BRUME_ERROR_LIMIT,
                           "the shapes and terrains pass the limit of %d triangles", BRUME_MAX_TRIANGLES),
                      load->error);
}

static brume_status find_mesh(const loader *load, object_settings *object) {
    const brume_document_options *options = load->store->options;
    for (size_t i = 0; i < options->mesh_count; i++) {
        if (strcmp(options->meshes[i].name, object->mesh_name) == 0) {
            object->mesh = options->meshes[i].mesh;
            return BRUME_OK;
        }
    }
    return FAIL_AT(node_find(object->source, "mesh"), load->error,
                   "the program gave no mesh named '%.64s'; for a file, write 'model' in place of 'mesh'",
                   object->mesh_name);
}

static brume_status request_geometry(loader *load, object_settings *object) {
    const int32_t shape[] = {(int32_t)object->shape, object->segments};
    const bool switches[] = {object->z_up, reads_albedo_only(load->settings),
                             load->store->options->allow_outside_paths};
    const asset_recipe recipes[] = {
        [OBJECT_MODEL] =
            {ASSET_MODEL, object->model, switches, sizeof switches, {object->scene, object->variant}},
        [OBJECT_SHAPE] = {ASSET_SHAPE, .numbers = shape, sizeof shape},
        [OBJECT_TERRAIN] = {ASSET_TERRAIN, object->height_map, .numbers = &object->terrain,
                            offsetof(terrain_options, palette) + sizeof(terrain_palette)},
    };
    if (object->kind == OBJECT_GROUP)
        return BRUME_OK;
    return object->kind == OBJECT_MESH ? find_mesh(load, object)
                                       : request(load, object, recipes[object->kind], &object->geometry);
}

static brume_status plan_object(loader *load, object_settings *object) {
    const surface_settings *surface = &object->surface;
    const struct {
        asset_recipe recipe;
        const asset **found;
    } maps[] = {
        {{ASSET_TEXTURE, .file = surface->texture, &surface->texture_filter, sizeof surface->texture_filter},
         &object->texture},
        {{ASSET_LIGHTMAP, .file = surface->lightmap}, &object->lightmap},
        {{ASSET_NORMAL_MAP, .file = surface->normal_map}, &object->normal_map},
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        if (maps[i].recipe.file)
            TRY(request(load, object, maps[i].recipe, maps[i].found));
    for (size_t i = 0; object->kind == OBJECT_TERRAIN && i < object->scatter.count; i++) {
        load->placements += (uint64_t)object->scatter.items[i].options.count;
        if (load->placements > BRUME_MAX_INSTANCES)
            return node_blame(object->scatter.items[i].source,
                              FAIL(load->error, BRUME_ERROR_LIMIT,
                                   "the scatters pass the limit of %d instances", BRUME_MAX_INSTANCES),
                              load->error);
    }
    return request_geometry(load, object);
}

/* Placing millions takes seconds, so a scatter that is sure to be refused is refused before. */
static brume_status count_copies(loader *load, scatter_settings *scatter) {
    uint64_t triangles;
    TRY(layout_count_triangles(load->store->context, scatter->object, &triangles, load->error));
    load->scattered_triangles +=
        (double)triangles * MAX(scatter->options.count - 1, 0); /* as scatters may nest */
    if (load->scattered_triangles <= BRUME_MAX_SCENE_TRIANGLES)
        return BRUME_OK;
    return FAIL(load->error, BRUME_ERROR_LIMIT,
                "the scatters pass the limit of %.0f triangles in a scene, with each copy counted",
                (double)BRUME_MAX_SCENE_TRIANGLES);
}

static brume_status place_scatter(loader *load, const terrain *ground, scatter_settings *scatter) {
    const bool is_z_up = load->settings->view.up == BRUME_UP_Z;
    if (node_find(scatter->source, is_z_up ? "z" : "y"))
        return FAIL_INVALID(load->error,
                            "a scatter's '%s' points up here: limit it with 'height', and the area with '%s'",
                            is_z_up ? "z" : "y", is_z_up ? "y" : "z");
    if (node_find(scatter->source, "y"))
        memcpy(scatter->options.z, (float[]){-scatter->y[1], -scatter->y[0]}, sizeof scatter->options.z);
    TRY(count_copies(load, scatter));
    TRY(scatter_place(load->store->context, ground, &scatter->options, &scatter->placements, load->error));
    if (scatter->placements && !arena_adopt(load->store->memory, scatter->placements))
        return FAIL_MEMORY(load->error);
    return BRUME_OK;
}

/* What needs the object's assets to be there. */
static brume_status complete_object(loader *load, object_settings *object) {
    if (object->kind == OBJECT_MODEL)
        return node_blame(node_find(object->source, "animation"),
                          brume_model_find_animation(object->geometry->model, object->animation,
                                                     &object->animation_index, load->error),
                          load->error);
    for (size_t i = 0; object->kind == OBJECT_TERRAIN && i < object->scatter.count; i++) {
        scatter_settings *scatter = &object->scatter.items[i];
        TRY(node_blame(scatter->source, place_scatter(load, object->geometry->terrain, scatter),
                       load->error));
    }
    return BRUME_OK;
}

typedef brume_status object_step(loader *load, object_settings *object);

/* An object's members come before it. */
static brume_status visit(loader *load, object_settings *objects, size_t count, object_step *step) {
    for (size_t i = 0; i < count; i++) {
        object_settings *object = &objects[i];
        if (object->kind == OBJECT_GROUP)
            TRY(visit(load, object->group.items, object->group.count, step));
        for (size_t k = 0; object->kind == OBJECT_TERRAIN && k < object->scatter.count; k++)
            TRY(visit(load, object->scatter.items[k].object, 1, step));
        TRY(step(load, object));
    }
    return BRUME_OK;
}

/* A few lines can ask for any amount of geometry, so all of it is counted before any is made. */
static brume_status load_objects(loader *load, object_settings *objects, size_t count) {
    TRY(visit(load, objects, count, plan_object));
    for (size_t i = 0; i < load->orders.count; i++)
        TRY(node_blame(load->orders.items[i].place, make(load, &load->orders.items[i]), load->error));
    return visit(load, objects, count, complete_object);
}

brume_status assets_load(asset_store *store, scene_settings *settings, brume_error *error) {
    loader load = {store, settings, .error = error};
    const brume_status status = load_objects(&load, settings->objects.items, settings->objects.count);
    free(load.orders.items);
    return status;
}
