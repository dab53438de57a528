#include "render/frame.h"

#include "shade/lighting.h"

#include <stdlib.h>

void frame_release(frame *f) {
    shadow_map_release(&f->shadows);
    fog_stage_release(&f->fog);
    blurred_sky_release(&f->blurred);
    free(f->lamps.items);
}

/* A mirror shows the sky itself, whatever the camera sees behind the scene. */
static brume_view view_of_shot(const request *r, const shot *s) {
    brume_view view = r->view;
    if (view.passes > 1)
        dvec3_store_floats(view.sun.direction, s->to_sun);
    view.sun.angle = (float)s->sun_angle;
    if (s->mirror) {
        view.backdrop.type = BRUME_BACKDROP_SKY;
        view.transparent = false;
    }
    return view;
}

static bool start_shadows(frame *f, const shot *s) {
    shadow_settings settings = {.to_sun = s->to_sun,
                                .sun_angle = s->sun_angle,
                                .pass = s->pass,
                                .passes = f->view.passes,
                                .detail = f->raster.detail};
    const occlusion *sky = f->inputs.occlusion;
    if (sky && sky->from_shadows) {
        settings.to_sky = dvec3_from_floats(sky->lines.all[s->pass]);
        settings.sky_reach = f->view.occlusion.radius;
    }
    return shadow_map_start(&f->shadows, f->kernels, f->scene, &f->camera, &settings);
}

static bool start_backdrop(frame *f, brume_context *context) {
    const brume_view *view = &f->view;
    const camera_frame upright = camera_upright(&f->camera, view->up);
    const pixel_rays rays = camera_rays(&upright);
    f->backdrop = sky_get_painter(view->sky, &rays, view->sky_rotation, view->sky_intensity);
    return sky_apply_backdrop(context, view->sky, &view->backdrop, &f->blurred, &f->backdrop, NULL) ==
           BRUME_OK;
}

static bool start_fog(frame *f, const request *r, const shot *s) {
    const occlusion *sky = f->inputs.occlusion;
    const bool is_true_sky =
        sky && sky->from_shadows && f->view.occlusion.radius >= box_longest_side(f->scene->bounds);
    const air_lights lights = {f->light.lamps, f->light.lamp_count, &f->shadows,
                               is_true_sky ? sky->lines.all[s->pass] : NULL};
    return fog_stage_prepare(&f->fog, r->context,
                             &(fog_inputs){.view = &f->view,
                                           .fog = &r->fog,
                                           .camera = &f->camera,
                                           .sky = f->view.sky,
                                           .backdrop = f->backdrop,
                                           .lights = lights,
                                           .mirror = s->mirror});
}

static bool start_surfaces(frame *f, const request *r, const shot *s, int32_t samples) {
    if (!LIST_RESERVE(&f->lamps, r->scene->light_count))
        return false;
    f->kernels = r->context->kernels;
    f->scene = r->scene;
    f->view = view_of_shot(r, s);
    f->camera = s->camera;
    f->raster = shot_raster_view(r, s, samples);
    f->light = lighting_make(&f->view, f->view.sky, &f->camera, f->scene, f->lamps.items);
    f->shading = (shading){.kernels = f->kernels, .light = &f->light};
    return true;
}

bool frame_start_bare(frame *f, const request *r, const shot *s, int32_t samples) {
    const bool started = start_surfaces(f, r, s, samples);
    f->light.shadows = false;
    return started;
}

bool frame_start(frame *f, const request *r, const shot *s, frame_inputs inputs) {
    if (!start_surfaces(f, r, s, r->view.samples))
        return false;
    f->inputs = inputs;
    if (inputs.floor)
        f->floor = floor_shadow_view(inputs.floor, &f->camera);
    if (!start_backdrop(f, r->context) || !start_shadows(f, s) || !start_fog(f, r, s))
        return false;
    f->shading.shadows = &f->shadows;
    f->shading.air = f->fog.air;
    f->shading.occlusion = inputs.occlusion;
    f->shading.mirrors = inputs.mirrors;
    f->shading.mirror_count = (size_t)inputs.mirror_count;
    return true;
}
