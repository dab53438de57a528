/* The passes that look at the scene from elsewhere, or all at once, before a picture's tiles are shaded. */
#include "render/renderer.h"

/* With fewer passes than this, their lines to the sky would show as separate shadows. */
enum {
    FEWEST_SKY_LINES = 16
};

typedef struct depth_job {
    renderer *renderer;
    const raster_view *view;
} depth_job;

static bool draw_depth(renderer *r, const raster_view *view, tile_job *job) {
    return crew_run(&r->crew, &r->request,
                    (tile_loop){view->width, view->height, NULL, job, &(depth_job){r, view}});
}

static bool floor_tile(void *user, painter *p) {
    const depth_job *job = user;
    if (!painter_rasterize(p, job->view))
        return false;
    floor_shadow_put_depth(job->renderer->floor, job->view, p->x, p->y, painter_nearest_depth(p));
    return true;
}

bool draw_floor(renderer *r) {
    const request *q = &r->request;
    r->inputs.floor = NULL;
    if (q->view.floor.shadow == 0)
        return true;
    if (!r->floor)
        r->floor = floor_shadow_create();
    if (!r->floor)
        return false;
    if (!floor_shadow_start(r->floor, &q->view, q->scene->bounds, request_detail(q)))
        return true;
    if (!draw_depth(r, &r->floor->views[0], floor_tile) || !draw_depth(r, &r->floor->views[1], floor_tile))
        return false;
    floor_shadow_finish(r->floor, q->context, q->view.floor.shadow);
    r->inputs.floor = r->floor;
    return true;
}

static bool occlusion_tile(void *user, painter *p) {
    const depth_job *job = user;
    if (!painter_rasterize(p, job->view))
        return false;
    occlusion_put_depth(&job->renderer->occlusion, p->x, p->y, painter_nearest_depth(p));
    return true;
}

static bool draw_occlusion_depth(renderer *r, shot s) {
    if (!occlusion_start_map(&r->occlusion, r->request.context, &s.camera))
        return false;
    s.camera = r->occlusion.camera;
    const raster_view view = shot_raster_view(&r->request, &s, 1);
    return draw_depth(r, &view, occlusion_tile);
}

static bool has_occlusion(const brume_view *view) {
    return view->occlusion.strength > 0 && view->shading != BRUME_SHADING_UNLIT;
}

/* Every pass and mirror must have one radius. Where there is just one picture, it finds its own. */
bool plan_occlusion(renderer *r) {
    request *q = &r->request;
    r->inputs.occlusion = has_occlusion(&q->view) ? &r->occlusion : NULL;
    if (!r->inputs.occlusion || q->view.passes == 1)
        return true;
    for (int32_t pass = 0; pass < q->view.passes; pass++)
        dvec3_store_floats(r->sky_lines[pass], sky_line_of_pass(q, pass));
    if (q->view.occlusion.radius > 0)
        return true;
    if (!draw_occlusion_depth(r, (shot){.camera = q->camera}))
        return false;
    q->view.occlusion.radius = occlusion_default_radius(&r->occlusion);
    return true;
}

bool draw_occlusion(renderer *r, const shot *s) {
    const request *q = &r->request;
    brume_occlusion settings = q->view.occlusion;
    if (!r->inputs.occlusion)
        return true;
    if (q->view.passes >= FEWEST_SKY_LINES) {
        occlusion_use_shadows(&r->occlusion, q->context->kernels, settings.strength,
                              (sky_lines){(const float(*)[3])r->sky_lines, q->view.passes, s->pass});
        return true;
    }
    if (!draw_occlusion_depth(r, *s))
        return false;
    if (settings.radius == 0)
        settings.radius = occlusion_default_radius(&r->occlusion);
    occlusion_estimate(&r->occlusion, q->context, settings);
    return true;
}
