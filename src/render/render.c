/* A frame, as the list of its passes. Those that a view does not ask for do nothing, which leaves the usual
 * frame as one parallel loop over its tiles. */
#include "core/arguments.h"
#include "core/clock.h"
#include "render/renderer.h"

#include <stdlib.h>

/* False when the caller has seen enough. */
static bool report_pass(const request *q, int32_t pass) {
    const brume_target *target = q->target;
    return q->view.passes == 1 || !target->progress ||
           target->progress(target->progress_user, pass + 1, q->view.passes);
}

static bool draw_color(renderer *r) {
    if (!draw_floor(r) || !plan_occlusion(r) || !start_film(r))
        return false;
    for (int32_t pass = 0; pass < r->request.view.passes; pass++) {
        const shot s = shot_of_pass(&r->request, pass);
        if (!draw_occlusion(r, &s) || !draw_mirrors(r, &s) || !draw_picture(r, &s))
            return false;
        if (!report_pass(&r->request, pass))
            break;
    }
    return develop_film(r);
}

static bool draw_frame(renderer *r) {
    return (!r->request.target->color.pixels || draw_color(r)) && draw_truth(r);
}

static void renderer_destroy(void *state) {
    renderer *r = state;
    crew_release(&r->crew);
    frame_release(&r->frame);
    brume_sky_destroy(r->default_sky);
    free(r->floor);
    occlusion_release(&r->occlusion);
    occlusion_release(&r->mirror_occlusion);
    for (size_t i = 0; i < COUNT_OF(r->mirrors); i++)
        mirror_release(&r->mirrors[i]);
    film_release(&r->film);
    bloom_release(&r->bloom);
    free(r);
}

static brume_status give_sky(renderer *r, brume_error *error) {
    brume_view *view = &r->request.view;
    if (!view->sky && !r->default_sky)
        TRY(brume_sky_create(r->request.context, NULL, &r->default_sky, error));
    view->sky = view->sky ? view->sky : r->default_sky;
    return BRUME_OK;
}

brume_status brume_render(brume_context *context, const brume_scene *scene, const brume_view *view,
                          const brume_target *target, brume_error *error) {
    REQUIRE(context, error);
    if (!scene || !view || !target)
        return FAIL_INVALID(error, "the scene, the view and the target must not be NULL");
    const double started = clock_ms(), parallel_before = pool_parallel_ms(context->pool);
    if (!context->renderer.state) {
        renderer *made = allocate_zeroed(1, sizeof *made);
        if (!made)
            return FAIL_MEMORY(error);
        context->renderer = (context_cache){made, renderer_destroy};
    }
    renderer *r = context->renderer.state;
    TRY(request_make(context, scene, view, target, &r->request, error));
    TRY(give_sky(r, error));
    brume_stats *stats = &r->crew.stats;
    *stats = (brume_stats){.triangles = scene->triangle_count};
    if (!draw_frame(r))
        return FAIL_MEMORY(error);
    stats->frame_ms = clock_ms() - started;
    stats->serial_ms = stats->frame_ms - (pool_parallel_ms(context->pool) - parallel_before);
    if (target->stats)
        *target->stats = *stats;
    return BRUME_OK;
}
