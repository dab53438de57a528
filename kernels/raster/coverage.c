/* Most triangles touch a block or two, and a loop over each one's blocks would mispredict at every end. So
 * the triangles first become a list of (triangle, block) jobs, which one loop then runs without a branch. */
#include "kernels/raster/depth_steps.h"
#include "kernels/raster/micropolygons.h"
#include "kernels/raster/squares.h"

enum {
    SQUARE_BATCH = 128,
    MOST_JOBS = SQUARE_BATCH * SQUARE_BLOCKS + WIDEST_VECTOR,
};

typedef enum edge_test {
    TEST_SHORT,
    TEST_LONG,
    TEST_NONE
} edge_test;

INLINE void run_solid_jobs(visibility *restrict tile, const triangle_setups *restrict s,
                           const int32_t *restrict jobs, int count, int samples, edge_test test,
                           bool depth_only) {
    const vi first_surface = vi_set((int32_t)s->first_id | FIRST_SAMPLE);
    for (int i = 0; i < count; i++) {
        const job j = job_at(jobs, i);
        const vi surface = first_surface + (vi_broadcast(jobs + i) >> 24);
        float *block = depths_of(tile, (ptrdiff_t)j.block * BLOCK_PIXELS, samples);
        pixel_terms terms[BLOCK_PIXELS / LANES];
        UNROLL
        for (int first = 0; first < BLOCK_PIXELS; first += LANES)
            terms[first / LANES] = evaluate(s, jobs + i, first, test == TEST_LONG);
        UNROLL
        for (int sample = 0; sample < samples; sample++) {
            UNROLL
            for (int first = 0; first < BLOCK_PIXELS; first += LANES) {
                const pixel_terms *t = &terms[first / LANES];
                write_sample(block + first, sample,
                             test == TEST_NONE ? t->depth + s->depth[sample][j.triangle]
                                               : covered_depth(s, j.triangle, t, sample),
                             surface, depth_only);
            }
        }
    }
}

/* Each loop is a function of its own, so that it has every register. Without `restrict`, each vector of a
 * block would load and spread the triangle's terms again. */
#define SOLID_RUNNER(name, ...)                                                                              \
    static void name(visibility *restrict tile, const triangle_setups *restrict s,                           \
                     const int32_t *restrict jobs, int count) {                                              \
        run_solid_jobs(tile, s, jobs, count, __VA_ARGS__);                                                   \
    }
#define SOLID_RUNNERS(name, test)                                                                            \
    SOLID_RUNNER(name##_shadow, 1, test, true)                                                               \
    SOLID_RUNNER(name##_once, 1, test, false)                                                                \
    SOLID_RUNNER(name##_sampled, MOST_SAMPLES, test, false)                                                  \
    INLINE job_runner *name(const raster_view *view) {                                                       \
        return view->for_shadows ? name##_shadow : view->samples == 1 ? name##_once : name##_sampled;        \
    }

SOLID_RUNNERS(run_short, TEST_SHORT)
SOLID_RUNNERS(run_long, TEST_LONG)
SOLID_RUNNERS(run_inside, TEST_NONE)

INLINE bool is_opaque(const triangle_setups *s) {
    return !s->draw || s->draw->instance->alpha == ALPHA_OPAQUE;
}

/* For blocks that an edge may cross. */
INLINE job_runner *runner_of(const visibility *tile, const triangle_setups *s) {
    if (is_opaque(s))
        return s->long_edges ? run_long(tile->view) : run_short(tile->view);
    return is_shadow_mask(tile, s->draw->instance) ? FOR_ISA(run_shadow_mask_jobs)
                                                   : FOR_ISA(run_see_through_jobs);
}

/* Those of a square's first so many blocks that do not hide all of its triangle. */
INLINE unsigned unhidden_blocks(const visibility *tile, const triangle_setups *s, job first_job, int blocks) {
    const vf nearest = vf_set(s->nearest[first_job.triangle]);
    unsigned hidden = 0;
    UNROLL
    for (int first = 0; first < blocks; first += LANES) {
        const vf depths = block_depths(tile, first_job.block + (ptrdiff_t)first / 4 * TILE_BLOCKS_ACROSS);
        hidden |= vm_bits(vf_lt(nearest, depths)) << first;
    }
    return ~hidden;
}

/* Lists the jobs of a batch of squares, and returns their number. In a single loop, each store's address
 * would wait for a depth test, and a CPU may hold later loads back until it is known. */
INLINE int list_jobs(const visibility *restrict tile, const triangle_setups *restrict s,
                     const square_list *restrict squares, int batch, int blocks, int32_t *restrict jobs) {
    const int32_t *first_jobs = squares->first_jobs + batch;
    const int square_count = squares->count - batch < SQUARE_BATCH ? squares->count - batch : SQUARE_BATCH;
    unsigned showing[SQUARE_BATCH];
    for (int i = 0; i < square_count; i++)
        showing[i] =
            (unsigned)squares->blocks[batch + i] & unhidden_blocks(tile, s, job_at(first_jobs, i), blocks);
    size_t count = 0;
    for (int i = 0; i < square_count; i++) {
        UNROLL
        for (int first = 0; first < blocks; first += LANES) {
            const unsigned shows = showing[i] >> first & ALL_LANES;
            vi_store(jobs + count, vi_compress_bits(shows, first_jobs[i] + jobs_at(block_corners(first))));
            count += (size_t)count_lanes(shows);
        }
    }
    return (int)count;
}

/* Empties the list. */
static void draw_squares(visibility *restrict tile, const triangle_setups *restrict s,
                         square_list *restrict squares, job_runner *run) {
    for (int batch = 0; batch < squares->count; batch += SQUARE_BATCH) {
        alignas(64) int32_t jobs[MOST_JOBS];
        const int count = squares->is_low ? list_jobs(tile, s, squares, batch, SQUARE_BLOCKS / 2, jobs)
                                          : list_jobs(tile, s, squares, batch, SQUARE_BLOCKS, jobs);
        if (count == 0)
            continue;
        mark_stale(tile, jobs, count, 8);
        run(tile, s, jobs, count);
    }
    squares->count = 0;
}

/* Whether a long triangle has all of the tile inside it. */
INLINE bool fills_tile(const triangle_setups *s, int samples) {
    bool inside = true;
    for (int e = 0; e < 3; e++) {
        const int32_t a = s->long_a[e], b = s->long_b[e],
                      worst = ((a < 0 ? a : 0) + (b < 0 ? b : 0)) * (TILE_SIZE - 1);
        for (int sample = 0; sample < samples; sample++)
            inside &= s->limit[sample][e][0] <= worst;
    }
    return inside;
}

/* As ground and walls do in many pages of a shadow map. It needs no jobs. */
INLINE void fill_tile(visibility *restrict tile, const triangle_setups *restrict s, int samples,
                      bool depth_only) {
    const vi surface = vi_set((int32_t)s->first_id | FIRST_SAMPLE);
    for (int row = 0; row < TILE_PIXELS; row += TILE_SIZE * BLOCK_SIZE) {
        for (int first = 0; first < BLOCK_PIXELS; first += LANES) {
            const vf down = vf_from_int(vi_tile_y(row + first)) * s->depth_per_y[0];
            vf x = vf_from_int(vi_tile_x(first));
            for (int pixel = row + first; pixel < row + TILE_SIZE * BLOCK_SIZE;
                 pixel += BLOCK_PIXELS, x += BLOCK_SIZE) {
                const vf depth = vf_fma(x, vf_set(s->depth_per_x[0]), down);
                UNROLL
                for (int sample = 0; sample < samples; sample++)
                    write_sample(depths_of(tile, pixel, samples), sample, depth + s->depth[sample][0],
                                 surface, depth_only);
            }
        }
    }
    tile->stale = UINT64_MAX;
}

void FOR_ISA(cover_triangles)(visibility *tile, const triangle_setups *setups) {
    if (!tile->is_cleared)
        FOR_ISA(clear_tile)(tile);
    if (tile->idle_stack)
        FOR_ISA(start_stack)(tile);
    const int samples = tile->view->samples;
    if (setups->long_edges && is_opaque(setups) && fills_tile(setups, samples)) {
        if (samples > 1)
            fill_tile(tile, setups, MOST_SAMPLES, false);
        else if (tile->view->for_shadows)
            fill_tile(tile, setups, 1, true);
        else
            fill_tile(tile, setups, 1, false);
        return;
    }
    square_list crossed, inside;
    crossed.count = inside.count = 0;
    int32_t large[SETUP_PLANE];
    large[0] = 0;
    /* A long triangle, and the few among micropolygons, are listed as large ones are. */
    int large_count = setups->long_edges  ? 1
                      : is_opaque(setups) ? FOR_ISA(draw_micropolygons)(tile, setups, large)
                                          : -1;
    if (large_count < 0)
        large_count = FOR_ISA(list_small_triangles)(setups, samples, &crossed, large);
    for (int i = 0; i < large_count; i++) {
        if (crossed.count + TILE_SQUARES > MOST_SQUARES)
            draw_squares(tile, setups, &crossed, runner_of(tile, setups));
        if (inside.count + TILE_SQUARES > MOST_SQUARES)
            draw_squares(tile, setups, &inside, run_inside(tile->view));
        FOR_ISA(list_large_triangle)(setups, large[i], samples, &crossed, is_opaque(setups) ? &inside : NULL);
    }
    if (inside.count > 0)
        draw_squares(tile, setups, &inside, run_inside(tile->view));
    draw_squares(tile, setups, &crossed, runner_of(tile, setups));
}
