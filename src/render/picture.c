/* The colour picture. A thread takes each tile from triangles to the caller's pixels within its own cache,
 * unless passes or bloom need the whole frame's light first. */
#include "core/image.h"
#include "render/renderer.h"

static bool needs_film(const brume_view *view) {
    return view->passes > 1 || view->bloom > 0;
}

bool picture_has_depth(const request *r) {
    return r->target->color.pixels && r->view.passes == 1 && !r->scene->has_cutouts &&
           (r->view.samples == 1 || r->view.depth_at == BRUME_DEPTH_AT_NEAREST);
}

/* Floats keep all their light. So do bright spots that are out of focus, since they spread it thin. */
static float display_white(const request *r) {
    const bool defocused = r->view.passes > 1 && r->view.camera.aperture > 0;
    return format_is_float(r->target->color.format) || defocused ? INFINITY : 1 / r->display.gain;
}

static void show(const request *r, painter *p) {
    tile_layer *picture = &p->composite.sum;
    if (r->view.transparent)
        p->kernels->composite->unpremultiply(picture);
    const tile_output to = painter_output(p);
    output_color(&to, &r->display, picture, r->view.transparent, &r->target->color);
}

static bool picture_tile(void *user, painter *p) {
    renderer *r = user;
    const request *q = &r->request;
    tile_layer *picture = &p->composite.sum;
    if (!painter_paint(p, display_white(q)))
        return false;
    if (q->view.bloom > 0)
        bloom_add(&r->bloom, p->x, p->y, picture, r->film.passes == 0);
    p->kernels->composite->soften_edges(&p->composite);
    if (q->view.transparent && r->inputs.floor)
        p->kernels->floor->underlay(&r->frame.floor, p->x, p->y, picture);
    if (needs_film(&q->view))
        film_add(&r->film, p->x, p->y, picture);
    else
        show(q, p);
    if (q->target->depth.pixels && picture_has_depth(q)) {
        const tile_output to = painter_output(p);
        output_plane(&to, painter_painted_depth(p), &q->target->depth);
    }
    return true;
}

bool start_film(renderer *r) {
    const request *q = &r->request;
    const int32_t width = q->camera.width, height = q->camera.height;
    return !needs_film(&q->view) ||
           (film_start(&r->film, q->context->kernels, width, height, q->view.transparent) &&
            (q->view.bloom == 0 || bloom_start(&r->bloom, width, height, q->view.bloom)));
}

bool draw_picture(renderer *r, const shot *s) {
    if (!frame_start(&r->frame, &r->request, s, r->inputs) ||
        !crew_run(&r->crew, &r->request,
                  (tile_loop){s->camera.width, s->camera.height, &r->frame, picture_tile, r}))
        return false;
    r->film.passes = s->pass + 1;
    return true;
}

static bool develop_tile(void *user, painter *p) {
    const renderer *r = user;
    film_develop(&r->film, r->request.view.bloom > 0 ? &r->bloom : NULL, p->x, p->y, &p->composite.sum);
    show(&r->request, p);
    return true;
}

bool develop_film(renderer *r) {
    const request *q = &r->request;
    if (!needs_film(&q->view))
        return true;
    if (q->view.bloom > 0)
        bloom_finish(&r->bloom, q->context, r->film.passes);
    return crew_run(&r->crew, q, (tile_loop){q->camera.width, q->camera.height, NULL, develop_tile, r});
}
