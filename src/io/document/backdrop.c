#include "io/document/backdrop.h"

#include "core/error.h"
#include "io/document/studio.h"

#include <brume/image_file.h>

/* One image or six, which are decoded side by side. */
typedef struct panorama {
    const asset *item;
    brume_image images[CUBE_FACES];
    brume_error errors[CUBE_FACES];
} panorama;

static void read_face(void *user, size_t index, int32_t worker) {
    (void)worker;
    panorama *faces = user;
    brume_image_read(asset_path(faces->item, index), &faces->images[index], &faces->errors[index]);
}

static brume_status make_panorama(brume_context *context, const node *names, panorama *faces, asset *made,
                                  brume_error *error) {
    const size_t count = made->files.count;
    brume_parallel_for(context, count, read_face, faces);
    for (size_t i = 0; i < count; i++) {
        const brume_error *cause = &faces->errors[i];
        if (cause->status != BRUME_OK)
            return node_blame(count > 1 ? names->items[i] : names,
                              FAIL(error, cause->status, "%s", cause->message), error);
    }
    brume_sky_options options = brume_sky_defaults();
    options.kind = BRUME_SKY_IMAGE;
    options.images = faces->images;
    options.image_count = count;
    const brume_status status =
        made->kind == ASSET_SKY ? brume_sky_create(context, &options, &made->sky, error)
                                : brume_cubemap_create(context, faces->images, count, &made->cubemap, error);
    if (status != BRUME_OK && count == 1)
        error_prefix(error, "%s", asset_path(made, 0));
    return node_blame(names, status, error);
}

/* A sky, or the fog's own cubemap, from the images that `names` gives. */
static brume_status load_panorama(asset_store *store, asset_kind kind, const node *names, asset **found,
                                  brume_error *error) {
    TRY(store_request(store, &(asset_recipe){kind, .file = names}, found, error));
    if (!asset_claim(*found))
        return BRUME_OK;
    panorama faces = {.item = *found};
    const brume_status status = make_panorama(store->context, names, &faces, *found, error);
    for (size_t i = 0; i < CUBE_FACES; i++)
        brume_image_free(&faces.images[i]);
    return status;
}

static brume_status load_sky(asset_store *store, const scene_settings *settings, asset **found,
                             brume_error *error) {
    const brume_sky_options *sky = &settings->sky;
    if (settings->studio.has_sky) {
        TRY(store_request(store, &(asset_recipe){ASSET_SKY, .names = {"studio"}}, found, error));
        return asset_claim(*found) ? studio_create_sky(store->context, &(*found)->sky, error) : BRUME_OK;
    }
    if (sky->kind == BRUME_SKY_IMAGE)
        return load_panorama(store, ASSET_SKY, settings->sky_image, found, error);
    const size_t gradient_size =
        offsetof(brume_sky_options, sun_size) + sizeof sky->sun_size - offsetof(brume_sky_options, zenith);
    const asset_recipe flat = {ASSET_SKY, .numbers = sky->color, sizeof sky->color},
                       gradient = {ASSET_SKY,
                                   .numbers = (const char *)sky + offsetof(brume_sky_options, zenith),
                                   gradient_size};
    TRY(store_request(store, sky->kind == BRUME_SKY_COLOR ? &flat : &gradient, found, error));
    if (!asset_claim(*found))
        return BRUME_OK;
    return node_blame(node_find(settings->source, "sky"),
                      brume_sky_create(store->context, sky, &(*found)->sky, error), error);
}

static brume_status load_haze(asset_store *store, const brume_sky *sky, int32_t size, float blur,
                              const brume_cubemap **haze, brume_error *error) {
    const struct {
        uint64_t sky; /* its address names it, since every store that holds this haze holds it too */
        int32_t size;
        float blur;
    } numbers = {(uintptr_t)sky, size, blur};
    asset *found;
    TRY(store_request(store, &(asset_recipe){ASSET_HAZE, .numbers = &numbers, sizeof numbers}, &found,
                      error));
    if (asset_claim(found))
        TRY(brume_cubemap_bake(store->context, sky, size, blur, &found->cubemap, error));
    *haze = found->cubemap;
    return BRUME_OK;
}

brume_status backdrop_load(asset_store *store, const scene_settings *settings, brume_view *view,
                           brume_error *error) {
    asset *found;
    if (scene_has(settings, "sky") || store->options->purpose == BRUME_PURPOSE_RENDER) {
        TRY(load_sky(store, settings, &found, error));
        view->sky = found->sky;
    }
    if (settings->cubemap) {
        TRY(load_panorama(store, ASSET_CUBEMAP, settings->cubemap, &found, error));
        view->fog.distance_haze = found->cubemap;
    }
    if (!view->sky)
        return BRUME_OK;
    const int32_t size = settings->cubemap_size;
    if (size != BRUME_DEFAULT_CUBEMAP_SIZE || settings->cubemap_blur != BRUME_DEFAULT_CUBEMAP_BLUR)
        TRY(load_haze(store, view->sky, size, settings->cubemap_blur, &view->fog.haze, error));
    if (settings->atmosphere_blur != settings->cubemap_blur && atmosphere_may_use_haze(settings))
        TRY(load_haze(store, view->sky, size, settings->atmosphere_blur, &view->fog.atmosphere.haze, error));
    return BRUME_OK;
}
