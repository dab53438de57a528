/* What the camera sees, apart from light: depth, ids and normals. No pass's jitter moves them. */
#include "core/image.h"
#include "render/renderer.h"

/* What to write from a view's tiles. */
typedef struct truth_job {
    int32_t samples;
    bool depth, ids, normals;
} truth_job;

static void output_ids(const painter *p) {
    const brume_image ids = window_at(&p->request->ids, p->x, p->y);
    const instance_data *instances[TILE_PIXELS];
    rasterizer_name_instances(&p->rasterizer, instances);
    for (int32_t y = 0; y < ids.height; y++) {
        uint32_t *row = image_row(&ids, y);
        for (int32_t x = 0; x < ids.width; x++)
            row[x] = instances[tile_index(x, y)] ? instances[tile_index(x, y)]->id : 0;
    }
}

static bool truth_tile(void *user, painter *p) {
    const truth_job *job = user;
    const request *q = p->request;
    const bool measures = job->normals || (job->depth && job->samples == 1);
    if (!painter_rasterize(p, &p->frame->raster) || (measures && !painter_measure(p, job->normals)))
        return false;
    const tile_output to = painter_output(p);
    if (job->depth)
        output_plane(&to, painter_painted_depth(p), &q->target->depth);
    if (job->ids)
        output_ids(p);
    if (job->normals)
        output_color(&to, &q->display, &p->composite.sum, false, &q->normals);
    return true;
}

static bool run(renderer *r, truth_job job) {
    const request *q = &r->request;
    if (!job.depth && !job.ids && !job.normals)
        return true;
    const shot still = {.camera = q->camera, .to_sun = dvec3_from_floats(q->view.sun.direction)};
    return frame_start_bare(&r->frame, q, &still, job.samples) &&
           crew_run(&r->crew, q, (tile_loop){q->camera.width, q->camera.height, &r->frame, truth_tile, &job});
}

bool draw_truth(renderer *r) {
    const request *q = &r->request;
    const bool depth = q->target->depth.pixels && !picture_has_depth(q);
    const bool centered = q->view.samples == 1 || q->view.depth_at == BRUME_DEPTH_AT_CENTER;
    return run(r, (truth_job){q->view.samples, .depth = depth && !centered}) &&
           run(r, (truth_job){1, depth && centered, q->ids.pixels, q->normals.pixels});
}
