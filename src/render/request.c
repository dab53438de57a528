#include "render/request.h"

#include "core/arguments.h"
#include "core/image.h"
#include "core/numeric.h"
#include "fog/stage.h"
#include "kernels/raster/visibility.h"
#include "output/output.h"
#include "shade/lighting.h"

#include <float.h>

brume_target brume_target_defaults(void) {
    return (brume_target){0};
}

static brume_status check_range(double value, double low, double high, const char *name, brume_error *error) {
    if (value >= low && value <= high)
        return BRUME_OK;
    if (high >= FLT_MAX)
        return FAIL_INVALID(error, "%s is %g, but must be at least %g%s", name, value, low,
                            isinf(high) ? "" : ", and finite");
    return FAIL_INVALID(error, "%s is %g, but must be from %g to %g", name, value, low, high);
}

static brume_status check_backdrop(const brume_backdrop *backdrop, brume_error *error) {
    if ((unsigned)backdrop->type > BRUME_BACKDROP_BLURRED)
        return FAIL_INVALID(error, "sky.backdrop's type %d is not a backdrop", (int)backdrop->type);
    for (int channel = 0; channel < 3; channel++)
        TRY(check_range(backdrop->color[channel], 0, 1e15, "sky.backdrop", error));
    return check_range(backdrop->blur, 0, 180, "sky.backdrop.blur", error);
}

static brume_status check_view(const brume_view *view, brume_error *error) {
    TRY(CHECK_RESERVED(view, "view", error));
    if (view->samples != 1 && view->samples != MOST_SAMPLES)
        return FAIL_INVALID(error, "image.samples is %d, but must be 1 or %d", view->samples, MOST_SAMPLES);
    if ((unsigned)view->up > BRUME_UP_Z)
        return FAIL_INVALID(error, "up %d is neither y nor z", (int)view->up);
    if ((unsigned)view->depth_at > BRUME_DEPTH_AT_CENTER)
        return FAIL_INVALID(error, "image.depth_at %d is neither nearest nor center", (int)view->depth_at);
    if (!isfinite(view->time) || !isfinite(view->floor.height))
        return FAIL_INVALID(error, "the time and the floor's height must be finite");
    TRY(check_range(view->passes, 0, BRUME_MAX_PASSES, "image.passes", error));
    TRY(check_range(view->detail, 0, FLT_MAX, "image.detail", error));
    TRY(check_range(view->bloom, 0, 1, "image.bloom.strength", error));
    TRY(check_range(view->occlusion.strength, 0, 1, "lights.occlusion.strength", error));
    TRY(check_range(view->occlusion.radius, 0, INFINITY, "lights.occlusion.radius", error));
    TRY(check_range(view->floor.shadow, 0, 1, "floor.shadow", error));
    TRY(check_backdrop(&view->backdrop, error));
    return lighting_check(view, error);
}

/* The first image sets `*size`, which the others must match. */
static brume_status check_image(const brume_image *image, brume_format format, const char *name,
                                const brume_image **size, brume_error *error) {
    TRY(image_check_format(image, format, *size, name, error));
    *size = *size ? *size : image;
    return BRUME_OK;
}

static brume_status take_output(const brume_output *output, request *made, const brume_image **size,
                                brume_error *error) {
    TRY(CHECK_RESERVED(output, "target.outputs", error));
    if ((unsigned)output->type > BRUME_OUTPUT_NORMALS)
        return FAIL_INVALID(error, "target.outputs: %d is not a type of output", (int)output->type);
    const bool ids = output->type == BRUME_OUTPUT_IDS;
    const char *name = ids ? "target.outputs (ids)" : "target.outputs (normals)";
    brume_image *slot = ids ? &made->ids : &made->normals;
    if (slot->pixels)
        return FAIL_INVALID(error, "%s is listed twice", name);
    *slot = output->image;
    return check_image(&output->image, ids ? BRUME_FORMAT_UINT32 : BRUME_FORMAT_RGB_FLOAT, name, size, error);
}

static brume_status take_target(const brume_target *target, request *made, const brume_image **size,
                                brume_error *error) {
    TRY(CHECK_RESERVED(target, "target", error));
    if (target->output_count > 0 && !target->outputs)
        return FAIL_INVALID(error, "target.outputs is NULL, but its count is %zu", target->output_count);
    /* With nothing else to fill, it is the colour that is missing. */
    if (target->color.pixels || (!target->depth.pixels && target->output_count == 0)) {
        TRY(image_check_color(&target->color, "target.color", error));
        *size = &target->color;
    }
    if (target->depth.pixels)
        TRY(check_image(&target->depth, BRUME_FORMAT_FLOAT, "target.depth", size, error));
    for (size_t i = 0; i < target->output_count; i++)
        TRY(take_output(&target->outputs[i], made, size, error));
    return BRUME_OK;
}

brume_status request_make(brume_context *context, const brume_scene *scene, const brume_view *view,
                          const brume_target *target, request *made, brume_error *error) {
    *made = (request){.context = context, .scene = scene, .view = *view, .target = target};
    const brume_image *size = NULL;
    TRY(take_target(target, made, &size, error));
    TRY(check_view(view, error));
    TRY(camera_resolve(&view->camera, size->width, size->height, &made->camera, error));
    TRY(display_resolve(view, &made->display, error));
    TRY(fog_stage_check(view, &made->fog, error));
    TRY(fog_stage_check_lamps(&made->fog, scene->lights, scene->light_count, error));
    made->view.passes = MAX(view->passes, 1);
    if (view->sun.from_sky) {
        brume_sun *sun = &made->view.sun;
        brume_sun_from_sky(view, sun);
        for (int channel = 0; channel < 3; channel++)
            sun->color[channel] *= view->sun.color[channel];
        sun->intensity *= view->sun.intensity;
    }
    return lighting_check(&made->view, error);
}
