/* What the camera sees, apart from light: depth, ids and normals. No pass's jitter moves them. */
#include "core/image.h"
#include "render/renderer.h"

/* What to write from a view's tiles. */
typedef struct truth_job {
    raster_view view;
    bool depth, ids;
} truth_job;

static void output_ids(const painter *p) {
    const visibility *tile = &p->rasterizer.tile;
    const brume_image ids = window_at(&p->request->ids, p->x, p->y);
    const bool empty = rasterizer_is_empty(&p->rasterizer);
    uint32_t last_triangle = 0, id = 0;
    for (int32_t y = 0; y < ids.height; y++) {
        uint32_t *row = image_row(&ids, y);
        for (int32_t x = 0; x < ids.width; x++) {
            const uint32_t triangle = empty ? 0 : tile->surface[tile_index(x, y)] & ID_MASK;
            if (triangle != last_triangle)
                id = triangle ? draw_of_source(tile, tile->sources[triangle])->instance->id : 0;
            last_triangle = triangle;
            row[x] = id;
        }
    }
}

static bool truth_tile(void *user, painter *p) {
    const truth_job *job = user;
    if (!painter_rasterize(p, &job->view))
        return false;
    const tile_output to = painter_output(p);
    if (job->depth)
        output_plane(&to, painter_nearest_depth(p), &p->request->target->depth);
    if (job->ids)
        output_ids(p);
    return true;
}

static bool run(renderer *r, truth_job job) {
    return !(job.depth || job.ids) ||
           crew_run(&r->crew, &r->request,
                    (tile_loop){job.view.width, job.view.height, NULL, truth_tile, &job});
}

bool draw_truth(renderer *r) {
    const request *q = &r->request;
    const shot still = {.camera = q->camera};
    const bool depth = q->target->depth.pixels && !picture_has_depth(q);
    const bool centered = q->view.samples == 1 || q->view.depth_at == BRUME_DEPTH_AT_CENTER;
    return run(r, (truth_job){shot_raster_view(q, &still, q->view.samples), .depth = depth && !centered}) &&
           run(r,
               (truth_job){shot_raster_view(q, &still, 1), .depth = depth && centered, .ids = q->ids.pixels});
}
