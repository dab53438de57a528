#include "sky/sky.h"

#include "core/arguments.h"
#include "core/numeric.h"
#include "sky/average.h"
#include "sky/bake.h"
#include "sky/light.h"
#include "sky/source.h"
#include "sky/sun.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    ENOUGH_DETAIL = 512 /* samples across a face for haze and light: thousands under the default blur */
};

struct brume_sky {
    sky_source source;
    float limit;       /* on the brightness that goes into haze and light */
    sky_source dimmed; /* a cubemap of the source under that limit, so that a large image is read once */
    brume_cubemap haze;
    sky_light light;
    sky_sun sun;
    uint64_t serial; /* tells it from an earlier sky at the same address */
};

static brume_status make_source(brume_context *context, const brume_sky_options *options, sky_source *source,
                                brume_error *error) {
    switch (options->kind) {
    case BRUME_SKY_PROCEDURAL: return source_from_gradient(options, source, error);
    case BRUME_SKY_COLOR: return source_from_color(options->color, source, error);
    case BRUME_SKY_IMAGE:
        return source_from_images(context, options->images, options->image_count, "sky", source, error);
    }
    return FAIL_INVALID(error, "sky.kind: %d is not a kind of sky", (int)options->kind);
}

static brume_status make_tree(brume_context *context, const brume_sky *sky, int32_t size, sphere_tree *tree,
                              brume_error *error) {
    const sky_source *source = size <= sky->dimmed.cube.size ? &sky->dimmed : &sky->source;
    return tree_create(context, source, sky->limit, size, tree, error);
}

/* A flat sky is never blurred, so that its fog is its own colour to the last bit. */
static brume_status bake(brume_context *context, const brume_sky *sky, int32_t size, float blur,
                         cubemap_texels *cube, brume_error *error) {
    if (sky->source.form == SKY_FLAT || blur < LEAST_BLUR)
        return source_average(context, &sky->source, size, source_detail(&sky->source), sky->limit, cube,
                              error);
    sphere_tree tree;
    TRY(make_tree(context, sky, bake_tree_size(&sky->source, blur), &tree, error));
    const brume_status status = bake_blurred(context, &tree, size, blur, cube, error);
    free(tree.cells);
    return status;
}

static brume_status make_haze_and_light(brume_context *context, brume_sky *sky, brume_error *error) {
    const bool flat = sky->source.form == SKY_FLAT;
    const int32_t detail = MIN(source_detail(&sky->source), ENOUGH_DETAIL);
    const int32_t tree_size = flat ? 2 : bake_tree_size(&sky->source, BRUME_DEFAULT_CUBEMAP_BLUR);
    TRY(source_find_limit(context, &sky->source, &sky->limit, error));
    sky->sun = source_find_sun(&sky->source, sky->limit);
    sky->dimmed.form = SKY_CUBE;
    TRY(source_average(context, &sky->source, detail > tree_size ? 2 * tree_size : tree_size, detail,
                       sky->limit, &sky->dimmed.cube, error));

    sphere_tree tree;
    TRY(make_tree(context, sky, tree_size, &tree, error));
    cubemap_texels *haze = &sky->haze.texels;
    brume_status status = flat ? bake(context, sky, BRUME_DEFAULT_CUBEMAP_SIZE, 0, haze, error)
                               : bake_blurred(context, &tree, BRUME_DEFAULT_CUBEMAP_SIZE,
                                              BRUME_DEFAULT_CUBEMAP_BLUR, haze, error);
    if (status == BRUME_OK)
        status = light_create(context, &sky->dimmed.cube, &tree, &sky->light, error);
    free(tree.cells);
    return status;
}

brume_status brume_sky_create(brume_context *context, const brume_sky_options *options, brume_sky **sky,
                              brume_error *error) {
    static _Atomic uint64_t skies_made;
    REQUIRE(sky, error);
    *sky = NULL;
    REQUIRE(context, error);
    if (options)
        TRY(CHECK_RESERVED(options, "sky", error));
    brume_sky *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->serial = ++skies_made;
    const brume_sky_options defaults = brume_sky_defaults();
    brume_status status = make_source(context, options ? options : &defaults, &made->source, error);
    if (status == BRUME_OK)
        status = make_haze_and_light(context, made, error);
    if (status == BRUME_OK)
        *sky = made;
    else
        brume_sky_destroy(made);
    return status;
}

void brume_sky_destroy(brume_sky *sky) {
    if (!sky)
        return;
    source_release(&sky->source);
    source_release(&sky->dimmed);
    free(sky->haze.texels.rgb);
    free(sky->light.reflection);
    free(sky);
}

brume_status brume_cubemap_bake(brume_context *context, const brume_sky *sky, int32_t size, float blur,
                                brume_cubemap **cubemap, brume_error *error) {
    REQUIRE(cubemap, error);
    *cubemap = NULL;
    REQUIRE(context, error);
    if (!sky)
        return FAIL_INVALID(error, "there is no sky to bake");
    if (size < 1)
        return FAIL_INVALID(error, "the cubemap's size must be at least 1, not %d", size);
    if (size > BRUME_MAX_BAKE_SIZE)
        return FAIL(error, BRUME_ERROR_LIMIT, "a cubemap of size %d is past the limit of %d", size,
                    BRUME_MAX_BAKE_SIZE);
    if (!(blur >= 0 && blur <= 180))
        return FAIL_INVALID(error, "the cubemap's blur must be from 0 to 180 degrees, not %g", blur);
    cubemap_texels cube;
    TRY(bake(context, sky, size, blur, &cube, error));
    return cubemap_adopt(cube, cubemap, error);
}

bool brume_sun_from_sky(const brume_view *view, brume_sun *sun) {
    if (!sun)
        return false;
    sun->intensity = 0;
    if (!view || !view->sky)
        return false;
    const sky_sun found = view->sky->sun;
    const double peak = MAX(found.color.x, MAX(found.color.y, found.color.z));
    if (peak == 0)
        return false;
    const affine turn = sky_frame_of(view);
    for (int axis = 0; axis < 3; axis++)
        sun->direction[axis] = (float)dvec3_dot(affine_column(&turn, axis), found.direction);
    dvec3_store_floats(sun->color, dvec3_scale(found.color, 1 / peak));
    sun->intensity = (float)(peak * view->sky_intensity);
    return true;
}

const brume_cubemap *sky_get_haze(const brume_sky *sky) {
    return &sky->haze;
}

const sky_light *sky_get_light(const brume_sky *sky) {
    return &sky->light;
}

pixel_rays sky_turn_rays(const pixel_rays *rays, float rotation) {
    const affine turn = sky_frame(rotation);
    pixel_rays turned = *rays;
    dvec3_store_floats(turned.forward, affine_direction(&turn, dvec3_from_floats(rays->forward)));
    dvec3_store_floats(turned.per_x, affine_direction(&turn, dvec3_from_floats(rays->per_x)));
    dvec3_store_floats(turned.per_y, affine_direction(&turn, dvec3_from_floats(rays->per_y)));
    return turned;
}

affine sky_frame(float rotation) {
    const double cosine = cos_degrees(rotation), sine = sin_degrees(rotation);
    return (affine){{{cosine, 0, -sine, 0}, {0, 1, 0, 0}, {sine, 0, cosine, 0}}};
}

affine sky_frame_of(const brume_view *view) {
    affine turn = sky_frame(view->sky_rotation);
    for (int row = 0; view->up == BRUME_UP_Z && row < 3; row++) {
        const double upward = turn.rows[row][1];
        turn.rows[row][1] = -turn.rows[row][2];
        turn.rows[row][2] = upward;
    }
    return turn;
}

sky_painter sky_get_painter(const brume_sky *sky, const pixel_rays *rays, float rotation, float intensity) {
    sky_painter painter = {sky->source, sky_turn_rays(rays, rotation), intensity};
    for (int axis = 0; rays->orthographic && axis < 3; axis++)
        painter.rays.per_x[axis] = painter.rays.per_y[axis] = 0;
    return painter;
}

/* Texels are half as wide as the blur, so that bilinear filtering shows no creases. */
static brume_status blur_backdrop(brume_context *context, const brume_sky *sky, float blur, blurred_sky *kept,
                                  brume_error *error) {
    if (kept->serial == sky->serial && kept->blur == blur)
        return BRUME_OK;
    cubemap_texels cube;
    TRY(bake(context, sky, (int32_t)CLAMP(230 / blur, 48, ENOUGH_DETAIL), blur, &cube, error));
    blurred_sky_release(kept);
    *kept = (blurred_sky){cube, sky->serial, blur};
    return BRUME_OK;
}

void blurred_sky_release(blurred_sky *kept) {
    free(kept->cube.rgb);
}

brume_status sky_apply_backdrop(brume_context *context, const brume_sky *sky, const brume_backdrop *backdrop,
                                blurred_sky *kept, sky_painter *painter, brume_error *error) {
    if (backdrop->type == BRUME_BACKDROP_COLOR) {
        const float *color = backdrop->color;
        painter->source = (sky_source){.form = SKY_FLAT, .color = {color[0], color[1], color[2]}};
        painter->intensity = 1;
    } else if (backdrop->type == BRUME_BACKDROP_BLURRED && backdrop->blur >= LEAST_BLUR &&
               sky->source.form != SKY_FLAT) {
        TRY(blur_backdrop(context, sky, backdrop->blur, kept, error));
        painter->source = (sky_source){.form = SKY_CUBE, .cube = kept->cube};
    }
    return BRUME_OK;
}
