#include "io/document/backdrop.h"

#include "core/error.h"
#include "io/file.h"

enum {
    CUBE_FACES = 6
};

/* One image or six, which are decoded side by side. */
typedef struct panorama {
    size_t count;
    const node *names[CUBE_FACES];
    const char *paths[CUBE_FACES];
    brume_image images[CUBE_FACES];
    brume_error errors[CUBE_FACES];
} panorama;

static void read_face(void *user, size_t index, int32_t worker) {
    (void)worker;
    panorama *faces = user;
    brume_image_read(faces->paths[index], &faces->images[index], &faces->errors[index]);
}

static brume_status read_panorama(asset_store *store, const node *value, panorama *faces,
                                  brume_error *error) {
    faces->count = value->kind == NODE_LIST ? CUBE_FACES : 1;
    for (size_t i = 0; i < faces->count; i++) {
        faces->names[i] = value->kind == NODE_LIST ? value->items[i] : value;
        TRY(assets_find_path(store, faces->names[i], &faces->paths[i], error));
    }
    brume_parallel_for(store->context, faces->count, read_face, faces);
    for (size_t i = 0; i < faces->count; i++) {
        const brume_error *cause = &faces->errors[i];
        if (cause->status != BRUME_OK)
            return node_blame(faces->names[i], FAIL(error, cause->status, "%s", cause->message), error);
    }
    return BRUME_OK;
}

/* Makes the sky from the images that `value` names, or else the fog's own cubemap. */
static brume_status load_panorama(asset_store *store, const node *value, bool is_sky, backdrop *made,
                                  brume_error *error) {
    panorama faces = {0};
    brume_status status = read_panorama(store, value, &faces, error);
    if (status == BRUME_OK) {
        brume_sky_options options = brume_sky_defaults();
        options.kind = BRUME_SKY_IMAGE;
        options.images = faces.images;
        options.image_count = faces.count;
        made->is_hdr |= is_sky && path_has_extension(faces.paths[0], ".hdr .exr .pfm .npy");
        status = is_sky ? brume_sky_create(store->context, &options, &made->sky, error)
                        : brume_cubemap_create(store->context, faces.images, faces.count,
                                               &made->distance_haze, error);
        if (status != BRUME_OK && faces.count == 1)
            error_prefix(error, "%s", faces.paths[0]);
        node_blame(value, status, error);
    }
    for (size_t i = 0; i < faces.count; i++)
        brume_image_free(&faces.images[i]);
    return status;
}

brume_status backdrop_load(asset_store *store, const scene_settings *settings, backdrop *made,
                           brume_error *error) {
    const node *sky = node_find(settings->source, "sky");
    if (settings->sky.kind == BRUME_SKY_IMAGE)
        TRY(load_panorama(store, settings->sky_image, true, made, error));
    else if (sky || store->options->purpose == BRUME_PURPOSE_RENDER)
        TRY(node_blame(sky, brume_sky_create(store->context, &settings->sky, &made->sky, error), error));
    if (settings->cubemap)
        TRY(load_panorama(store, settings->cubemap, false, made, error));
    if (!made->sky || (settings->cubemap_size == BRUME_DEFAULT_CUBEMAP_SIZE &&
                       settings->cubemap_blur == BRUME_DEFAULT_CUBEMAP_BLUR))
        return BRUME_OK;
    return brume_cubemap_bake(store->context, made->sky, settings->cubemap_size, settings->cubemap_blur,
                              &made->haze, error);
}

void backdrop_release(backdrop *made) {
    brume_cubemap_destroy(made->haze);
    brume_cubemap_destroy(made->distance_haze);
    brume_sky_destroy(made->sky);
}
