/* A frame: cull and bin for the camera, then for the sun, then paint the tiles. Each is one parallel loop. */
#include "core/clock.h"
#include "core/error.h"
#include "core/image.h"
#include "render/painter.h"
#include "shade/lighting.h"
#include "sky/sky.h"

#include <stdlib.h>

typedef struct worker {
    painter *painter; /* made by the thread that uses it, so its memory is near */
    bool started;
} worker;

/* What a context keeps from frame to frame: memory, and nothing that is read before it is written again. */
typedef struct renderer {
    frame frame;
    bin_set bins;
    shadow_map shadows;
    fog_stage fog;
    brume_sky *default_sky; /* made when a view first needs it */
    LIST(lamp) lamps;
    atomic_bool failed;
    int32_t worker_count;
    worker workers[];
} renderer;

brume_target brume_target_defaults(void) {
    return (brume_target){0};
}

static void renderer_destroy(void *state) {
    renderer *r = state;
    for (int32_t i = 0; i < r->worker_count; i++)
        painter_destroy(r->workers[i].painter);
    bins_release(&r->bins);
    shadow_map_release(&r->shadows);
    brume_sky_destroy(r->default_sky);
    free(r->lamps.items);
    free(r);
}

static renderer *renderer_of(brume_context *context) {
    if (!context->renderer.state) {
        renderer *r = allocate_zeroed(1, sizeof *r + (size_t)context->threads * sizeof(worker));
        if (!r)
            return NULL;
        r->worker_count = context->threads;
        context->renderer = (context_cache){r, renderer_destroy};
    }
    return context->renderer.state;
}

static brume_status check_frame(const brume_scene *scene, const brume_view *view, const brume_target *target,
                                brume_error *error) {
    if (!scene || !view || !target)
        return FAIL_INVALID(error, "the scene, the view and the target must not be NULL");
    TRY(image_check_color(&target->color, "target.color", error));
    if (target->depth.pixels)
        TRY(image_check_plane(&target->depth, &target->color, "target.depth", error));
    if (view->samples != 1 && view->samples != MOST_SAMPLES)
        return FAIL_INVALID(error, "image.samples is %d, but must be 1 or %d", view->samples, MOST_SAMPLES);
    return lighting_check(view, error);
}

/* Depth is kept as 1 / z in floats, which is as precise at any distance. So the near plane only has to keep
 * that finite, and by default lies where the scene's own floats run out of digits. */
static float near_plane_of(const camera_frame *camera, const brume_scene *scene) {
    if (camera->orthographic || box_is_empty(scene->bounds))
        return (float)camera->near_plane;
    const double reach = dvec3_length(dvec3_sub(box_center(scene->bounds), camera->position)) +
                         dvec3_length(box_extent(scene->bounds));
    const double chosen = camera->near_plane > 0 ? camera->near_plane : MIN(reach, camera->far_plane) * 1e-7;
    return (float)MAX(chosen, 1e-20);
}

static bin_grid camera_grid(const camera_frame *camera, const brume_scene *scene, int32_t samples) {
    raster_view view = {.center_x = (float)camera->center_x,
                        .center_y = (float)camera->center_y,
                        .near_plane = near_plane_of(camera, scene),
                        .far_plane = (float)camera->far_plane,
                        .width = camera->width,
                        .height = camera->height,
                        .samples = samples,
                        .orthographic = camera->orthographic};
    dvec3_store(view.axes[0], dvec3_scale(camera->right, camera->focal_x));
    dvec3_store(view.axes[1], dvec3_scale(camera->down, camera->focal_y));
    dvec3_store(view.axes[2], camera->forward);
    dvec3_store(view.position, camera->position);
    return bin_grid_make(&view, TILE_SIZE, 0);
}

static bool start_worker(worker *w, const frame *f) {
    if (!w->painter)
        w->painter = painter_create();
    w->started = w->painter && painter_start(w->painter, f);
    return w->started;
}

static void paint_task(void *user, size_t index, int32_t number) {
    renderer *r = user;
    worker *w = &r->workers[number];
    if (!r->failed &&
        !((w->started || start_worker(w, &r->frame)) && painter_paint(w->painter, (int32_t)index)))
        r->failed = true;
}

static bool paint_tiles(renderer *r, brume_context *context) {
    const bool shadows = r->frame.light.shadows;
    do {
        r->failed = shadows && !shadow_map_clear(&r->shadows);
        for (int32_t i = 0; i < r->worker_count; i++)
            r->workers[i].started = false;
        pool_run(context->pool, (size_t)bin_grid_end(&r->frame.grid), paint_task, r);
    } while (!r->failed && shadows && shadow_map_overflowed(&r->shadows));
    return !r->failed;
}

static bool draw_frame(renderer *r, brume_context *context, const camera_frame *camera, brume_stats *stats) {
    frame *f = &r->frame;
    const double started = clock_ms();
    if (!bins_fill(&r->bins, context, f->scene, &f->grid, 1))
        return false;
    const double culled = clock_ms();
    f->light.shadows &= r->bins.summary.triangles > 0;
    if (f->light.shadows && !shadow_map_prepare(&r->shadows, context, f->scene, camera, &r->bins.summary,
                                                dvec3_from_floats(f->light.sun_direction)))
        return false;
    *stats = (brume_stats){.cull_ms = culled - started,
                           .shadow_ms = f->light.shadows ? clock_ms() - culled : 0,
                           .triangles = f->scene->triangle_count,
                           .triangles_in_view = r->bins.summary.triangles};
    if (!paint_tiles(r, context))
        return false;
    for (int32_t i = 0; i < r->worker_count; i++)
        if (r->workers[i].started)
            painter_add_stats(r->workers[i].painter, 1.0 / r->worker_count, stats);
    return true;
}

brume_status brume_render(brume_context *context, const brume_scene *scene, const brume_view *view,
                          const brume_target *target, brume_error *error) {
    const double started = clock_ms(), parallel_before = pool_parallel_ms(context->pool);
    camera_frame camera;
    display_settings display;
    brume_fog fog;
    TRY(check_frame(scene, view, target, error));
    TRY(camera_resolve(&view->camera, target->color.width, target->color.height, &camera, error));
    TRY(display_resolve(view, &display, error));
    TRY(fog_stage_check(view, &fog, error));
    renderer *r = renderer_of(context);
    if (!r || !LIST_RESERVE(&r->lamps, scene->light_count))
        return FAIL_MEMORY(error);
    if (!view->sky && !r->default_sky)
        TRY(brume_sky_create(context, NULL, &r->default_sky, error));
    const brume_sky *sky = view->sky ? view->sky : r->default_sky;
    const pixel_rays rays = camera_rays(&camera);
    const sky_painter backdrop = sky_get_painter(sky, &rays, view->sky_rotation, view->sky_intensity);
    fog_stage_set(
        &r->fog, context,
        &(fog_inputs){.view = view, .fog = &fog, .camera = &camera, .sky = sky, .backdrop = backdrop});
    r->frame = (frame){
        .kernels = context->kernels,
        .scene = scene,
        .target = target,
        .bins = &r->bins,
        .fog = &r->fog,
        .shadows = &r->shadows,
        .grid = camera_grid(&camera, scene, view->samples),
        .light = lighting_make(view, sky, &camera, scene, r->lamps.items),
        .backdrop = backdrop,
        .display = display,
        .transparent = view->transparent,
    };
    brume_stats stats;
    if (!draw_frame(r, context, &camera, &stats))
        return FAIL_MEMORY(error);
    stats.frame_ms = clock_ms() - started;
    stats.serial_ms = stats.frame_ms - (pool_parallel_ms(context->pool) - parallel_before);
    if (target->stats)
        *target->stats = stats;
    return BRUME_OK;
}
