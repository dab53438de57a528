#include "fog_pass/check.h"

#include "core/arguments.h"
#include "core/image.h"
#include "core/numeric.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>

bool brume_depth_fits(int32_t depth_width, int32_t depth_height, int32_t width, int32_t height) {
    if (depth_width < 1 || depth_height < 1 || width < 1 || height < 1)
        return false;
    const int64_t across = (int64_t)depth_width * height, down = (int64_t)depth_height * width;
    const int64_t apart = llabs(across - down);
    return apart <= MAX(across, down) / 50 || apart < MAX(width, height);
}

static brume_status check_depth(const brume_fog_pass *pass, brume_error *error) {
    const brume_image *color = &pass->color, *depth = &pass->depth;
    TRY(image_check_format(depth, BRUME_FORMAT_FLOAT, NULL, "depth", error));
    if (!brume_depth_fits(depth->width, depth->height, color->width, color->height))
        return FAIL_INVALID(error, "depth is %dx%d, but the colour image has another shape: %dx%d",
                            depth->width, depth->height, color->width, color->height);
    if ((unsigned)pass->depth_kind > BRUME_DEPTH_REVERSED_NDC)
        return FAIL_INVALID(error, "depth_kind %d is not a kind of depth", (int)pass->depth_kind);
    if ((unsigned)pass->zero > BRUME_ZERO_IS_SPARSE)
        return FAIL_INVALID(error, "zero is %d, which is not hole, sky, invalid or sparse", (int)pass->zero);
    if (!(pass->depth_scale > 0 && isfinite(pass->depth_scale)))
        return FAIL_INVALID(error, "the depth scale is %g, but must be above 0", pass->depth_scale);
    const float near = pass->depth_range[0], far = pass->depth_range[1];
    if (near == 0 && far == 0)
        return BRUME_OK;
    if (!(near > 0 && near < far && far < SKY_DEPTH))
        return FAIL_INVALID(error, "the depth range is %g to %g, but must rise from above 0 to below %g",
                            near, far, SKY_DEPTH);
    if (pass->depth_kind >= BRUME_DEPTH_NDC)
        return FAIL_INVALID(error,
                            "a depth range is for relative depth; NDC depth takes the camera's planes");
    return BRUME_OK;
}

static brume_status check_outputs(const brume_fog_pass *pass, brume_error *error) {
    const brume_image *color = &pass->color, *output = &pass->output, *shares = &pass->transmittance;
    TRY(image_check_color(output, "output", error));
    TRY(image_check_format(output, output->format, color, "output", error));
    if (output->pixels == color->pixels &&
        (output->stride != color->stride ||
         brume_format_size(output->format) != brume_format_size(color->format)))
        return FAIL_INVALID(error,
                            "output: in place, it needs the stride and pixel size of the colour image");
    if (!shares->pixels)
        return BRUME_OK;
    if (shares->pixels == pass->depth.pixels || shares->pixels == color->pixels ||
        shares->pixels == output->pixels)
        return FAIL_INVALID(error, "transmittance must be an image of its own");
    const brume_format format =
        shares->format == BRUME_FORMAT_RGB_FLOAT ? shares->format : BRUME_FORMAT_FLOAT;
    return image_check_format(shares, format, color, "transmittance", error);
}

static brume_status check_lights(const brume_fog_pass *pass, brume_error *error) {
    if (pass->light_count > BRUME_MAX_LIGHTS)
        return FAIL(error, BRUME_ERROR_LIMIT, "%zu lights are past the limit of %d", pass->light_count,
                    BRUME_MAX_LIGHTS);
    if (pass->light_count && !pass->lights)
        return FAIL_INVALID(error, "lights is NULL, but light_count is not 0");
    for (size_t i = 0; i < pass->light_count; i++) {
        const brume_status status = check_light(&pass->lights[i], error);
        if (status != BRUME_OK) {
            error_prefix(error, "light %zu", i);
            return status;
        }
    }
    return BRUME_OK;
}

brume_status pass_check(const brume_fog_pass *pass, brume_error *error) {
    TRY(CHECK_RESERVED(pass, "pass", error));
    TRY(image_check_color(&pass->color, "color", error));
    TRY(check_depth(pass, error));
    TRY(check_outputs(pass, error));
    if ((unsigned)pass->edges > BRUME_EDGES_SMOOTH)
        return FAIL_INVALID(error, "edges is %d, which is neither hard nor smooth", (int)pass->edges);
    return check_lights(pass, error);
}

brume_status pass_make_reader(const brume_fog_pass *pass, const camera_frame *camera, depth_reader *reader,
                              brume_error *error) {
    const double near = camera->near_plane, far = camera->far_plane;
    *reader = (depth_reader){.kind = pass->depth_kind,
                             .scale = pass->depth_scale,
                             .far_plane = (float)far,
                             .holes = pass->zero != BRUME_ZERO_IS_SKY,
                             .zero_is_invalid = pass->zero >= BRUME_ZERO_IS_INVALID,
                             .rays = camera_rays(camera)};
    if (pass->depth_kind < BRUME_DEPTH_NDC)
        return BRUME_OK;
    if (camera->orthographic ? isinf(far) : near == 0)
        return FAIL_INVALID(error,
                            "NDC depth needs the camera.near and camera.far that it was rendered with");
    reader->slope = (float)(camera->orthographic ? near - far : 1 / near - 1 / far);
    reader->offset = (float)(camera->orthographic ? far : 1 / far);
    return BRUME_OK;
}
