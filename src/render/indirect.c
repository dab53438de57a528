/* The passes that look at the scene from elsewhere, or all at once, before a picture's tiles are shaded. */
#include "render/renderer.h"

/* With fewer passes than this, their lines to the sky would show as separate shadows. */
enum {
    FEWEST_SKY_LINES = 16
};

typedef struct depth_job {
    void *map;
    const raster_view *view;
} depth_job;

static bool draw_depth(renderer *r, const raster_view *view, tile_job *job, void *map) {
    return crew_run(&r->crew, &r->request,
                    (tile_loop){view->width, view->height, NULL, job, &(depth_job){map, view}});
}

static bool floor_tile(void *user, painter *p) {
    const depth_job *job = user;
    if (!painter_rasterize(p, job->view))
        return false;
    floor_shadow_put_depth(job->map, job->view, p->x, p->y, painter_nearest_depth(p));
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
    if (!draw_depth(r, &r->floor->views[0], floor_tile, r->floor) ||
        !draw_depth(r, &r->floor->views[1], floor_tile, r->floor))
        return false;
    floor_shadow_finish(r->floor, q->context, q->view.floor.shadow);
    r->inputs.floor = r->floor;
    return true;
}

/* A thing ends at its nearest back face. One that has none, or has another's before it, is a sheet. */
static bool occlusion_tile(void *user, painter *p) {
    const depth_job *job = user;
    const instance_data *fronts[TILE_PIXELS], *backs[TILE_PIXELS];
    if (!painter_rasterize(p, job->view))
        return false;
    occlusion_put_fronts(job->map, p->x, p->y, painter_nearest_depth(p));
    if (rasterizer_is_empty(&p->rasterizer))
        return true;
    rasterizer_name_instances(&p->rasterizer, fronts);
    raster_view inside_out = *job->view;
    inside_out.inside_out = true;
    inside_out.least_size = 16; /* the facets of what is smaller hide about as much */
    if (!painter_rasterize(p, &inside_out))
        return false;
    rasterizer_name_instances(&p->rasterizer, backs);
    float *depth = painter_nearest_depth(p);
    for (int i = 0; i < TILE_PIXELS; i++)
        depth[i] = fronts[i] == backs[i] ? depth[i] : 0;
    occlusion_put_backs(job->map, p->x, p->y, depth);
    return true;
}

/* The first view to need the default radius finds it, and it then holds for every pass and mirror. */
static bool draw_occlusion_depth(renderer *r, shot s, occlusion *o) {
    request *q = &r->request;
    if (!occlusion_start_map(o, q->context, &s.camera, occlusion_pixels_per_texel(&q->camera)))
        return false;
    s.camera = o->camera;
    const raster_view view = shot_raster_view(q, &s, 1);
    if (!draw_depth(r, &view, occlusion_tile, o))
        return false;
    occlusion_survey(o, q->context);
    if (q->view.occlusion.radius == 0)
        q->view.occlusion.radius = occlusion_default_radius(o);
    return true;
}

static bool has_occlusion(const brume_view *view) {
    return view->occlusion.strength > 0 && view->shading != BRUME_SHADING_UNLIT;
}

bool plan_occlusion(renderer *r) {
    const request *q = &r->request;
    r->inputs.occlusion = has_occlusion(&q->view) ? &r->occlusion : NULL;
    if (!r->inputs.occlusion || q->view.passes < FEWEST_SKY_LINES)
        return true;
    for (int32_t pass = 0; pass < q->view.passes; pass++)
        dvec3_store_floats(r->sky_lines[pass], sky_line_of_pass(q, pass));
    return q->view.occlusion.radius > 0 ||
           draw_occlusion_depth(r, (shot){.camera = q->camera}, &r->occlusion);
}

static bool find_occlusion(renderer *r, const shot *s, occlusion *o) {
    const request *q = &r->request;
    if (q->view.passes >= FEWEST_SKY_LINES) {
        occlusion_use_shadows(o, q->context->kernels, q->view.occlusion.strength,
                              (sky_lines){(const float(*)[3])r->sky_lines, q->view.passes, s->pass});
        return true;
    }
    if (!draw_occlusion_depth(r, *s, o))
        return false;
    occlusion_estimate(o, q->context, q->view.occlusion);
    return true;
}

bool draw_occlusion(renderer *r, const shot *s) {
    return !r->inputs.occlusion || find_occlusion(r, s, &r->occlusion);
}

static bool mirror_tile(void *user, painter *p) {
    const mirror *m = user;
    tile_layer *picture = &p->composite.sum;
    if (!painter_paint(p, INFINITY))
        return false;
    p->kernels->mirror->put(&m->picture, p->x, p->y, picture->color, painter_painted_depth(p));
    return true;
}

/* A mirror in a mirror shows the sky alone. */
static bool draw_mirror(renderer *r, shot s, mirror *m) {
    s.camera = m->camera;
    s.mirror = m->plane;
    const frame_inputs inputs = {.occlusion = r->inputs.occlusion ? &r->mirror_occlusion : NULL};
    if (!mirror_make_room(m) || (inputs.occlusion && !find_occlusion(r, &s, &r->mirror_occlusion)) ||
        !frame_start(&r->frame, &r->request, &s, inputs) ||
        !crew_run(&r->crew, &r->request,
                  (tile_loop){s.camera.width, s.camera.height, &r->frame, mirror_tile, m}))
        return false;
    mirror_blur(m, r->request.context);
    return true;
}

bool draw_mirrors(renderer *r, const shot *s) {
    const mirror_planes *planes = &r->request.scene->mirrors;
    r->inputs.mirrors = r->mirrors;
    r->inputs.mirror_count = 0;
    for (int i = 0; i < planes->count && r->request.view.shading == BRUME_SHADING_PBR; i++) {
        mirror *m = &r->mirrors[r->inputs.mirror_count];
        if (!mirror_aim(m, &s->camera, &planes->items[i]))
            continue;
        if (!draw_mirror(r, *s, m))
            return false;
        r->inputs.mirror_count++;
    }
    return true;
}
