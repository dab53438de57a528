/* Most triangles touch a block or two, and a loop over each one's blocks would mispredict at every end. So
 * the triangles first become a list of (triangle, block) jobs, which one loop then runs without a branch. */
#include "kernels/coverage.h"

#include "kernels/triangle.h"

enum {
    JOB_BATCH = 512
};

/* Each byte is ready for use, and as a little-endian word, jobs add like positions. */
typedef struct job {
    uint8_t x, block, y, triangle;
} job;

enum {
    JOB_RIGHT = BLOCK_SIZE | 1 << 8,
    JOB_DOWN = BLOCK_SIZE << 16 | TILE_BLOCKS_ACROSS << 8,
    JOB_TRIANGLE = 1 << 24
};

INLINE job job_at(const int32_t *jobs, int index) {
    job j;
    memcpy(&j, &jobs[index], sizeof j);
    return j;
}

/* What is the same for all the samples of a vector of pixels. */
typedef struct pixel_terms {
    vi edge[3];
    vf depth;
} pixel_terms;

INLINE pixel_terms evaluate(const triangle_setups *s, const int32_t *job_word, int first, bool long_edges) {
    const ptrdiff_t triangle = job_at(job_word, 0).triangle;
    const vi xy = (vi_set(*job_word) & 0x00ff00ff) | (vi_tile_x(first) | vi_tile_y(first) << 16),
             x = xy & 0xffff, y = xy >> 16;
    pixel_terms terms;
    UNROLL
    for (int e = 0; e < 3; e++)
        terms.edge[e] =
            long_edges ? x * s->long_a[e] + y * s->long_b[e] : vi_dot16(xy, vi_set(s->ab[e][triangle]));
    terms.depth =
        vf_fma(vf_from_int(x), vf_set(s->depth_per_x[triangle]), vf_from_int(y) * s->depth_per_y[triangle]);
    return terms;
}

/* The triangle's depth at a sample, or -infinity outside it. */
INLINE vf sample_depth(const triangle_setups *s, ptrdiff_t triangle, const pixel_terms *terms, int sample) {
    const vi outside = (terms->edge[0] + s->c[sample][0][triangle]) |
                       (terms->edge[1] + s->c[sample][1][triangle]) |
                       (terms->edge[2] + s->c[sample][2][triangle]);
    return vf_select(vi_lt(vi_set(-1), outside), terms->depth + s->depth[sample][triangle],
                     vf_set(-__builtin_inff()));
}

/* The next job often has the same block, and waits for this store: hence the quick `max`. */
INLINE void write_sample(visibility *tile, ptrdiff_t at, vf depth, vi surface, bool depth_only) {
    const vf old = vf_load(tile->depth + at);
    vf_store(tile->depth + at, vf_max(depth, old));
    if (!depth_only)
        vi_store(tile->surface + at, vi_select(vf_lt(old, depth), surface, vi_load(tile->surface + at)));
}

INLINE void run_solid_jobs(visibility *tile, const triangle_setups *s, const int32_t *jobs, int count,
                           int samples, bool long_edges, bool depth_only) {
    const int32_t first_surface = (int32_t)s->first_id | FIRST_SAMPLE;
    for (int i = 0; i < count; i++) {
        const job j = job_at(jobs, i);
        UNROLL
        for (int first = 0; first < BLOCK_PIXELS; first += LANES) {
            const pixel_terms terms = evaluate(s, jobs + i, first, long_edges);
            UNROLL
            for (int sample = 0; sample < samples; sample++)
                write_sample(tile, ((ptrdiff_t)j.block * samples + sample) * BLOCK_PIXELS + first,
                             sample_depth(s, j.triangle, &terms, sample), vi_set(first_surface + j.triangle),
                             depth_only);
        }
    }
}

/* Nearer, or as near and drawn earlier. */
INLINE vm is_before(vf depth, vi surface, vf other_depth, vi other_surface) {
    return vm_or(vf_lt(other_depth, depth),
                 vm_and(vf_eq(depth, other_depth), vi_lt(surface & ID_MASK, other_surface & ID_MASK)));
}

static void insert_blended(blend_stack *stack, int pixel, vm live, vf depth, vi surface) {
    const vf nowhere = vf_set(-__builtin_inff());
    live = vm_and(live, is_before(vf_load(stack->done_depth + pixel), vi_load(stack->done_surface + pixel),
                                  depth, surface));
    depth = vf_select(live, depth, nowhere);
    surface = vi_select(live, surface, vi_set(0));
    uint8_t *layers = &stack->layers[pixel / BLOCK_PIXELS];
    for (int layer = 0; !vm_all(vi_eq(surface, vi_set(0))); layer++) {
        if (layer == BLEND_LAYERS) {
            stack->overflowed = true;
            return;
        }
        if (layer == *layers) {
            for (int at = pixel & -BLOCK_PIXELS, end = at + BLOCK_PIXELS; at < end; at += LANES) {
                vf_store(stack->depth[layer] + at, nowhere);
                vi_store(stack->surface[layer] + at, vi_set(0));
            }
            ++*layers;
        }
        const vf old_depth = vf_load(stack->depth[layer] + pixel);
        const vi old_surface = vi_load(stack->surface[layer] + pixel);
        const vm swap = is_before(depth, surface, old_depth, old_surface);
        vf_store(stack->depth[layer] + pixel, vf_select(swap, depth, old_depth));
        vi_store(stack->surface[layer] + pixel, vi_select(swap, surface, old_surface));
        depth = vf_select(swap, old_depth, depth);
        surface = vi_select(swap, old_surface, surface);
    }
}

/* The least alpha that a pixel needs to be drawn at all. */
static float alpha_threshold(const visibility *tile, const instance_data *instance) {
    if (instance->alpha == ALPHA_MASK)
        return tile->materials[instance->material].alpha_cutoff;
    return tile->view->for_shadows ? 0.5F : 1e-5F;
}

/* The depth test comes first, so that only pixels that pass it fetch a texture. */
INLINE void run_see_through_jobs(visibility *tile, const triangle_setups *s, const int32_t *jobs, int count,
                                 int samples, bool blended) {
    const vf threshold = vf_set(alpha_threshold(tile, s->draw->instance));
    triangle_record record;
    uint32_t recorded = 0;
    for (int i = 0; i < count; i++) {
        const int triangle = job_at(jobs, i).triangle, block = job_at(jobs, i).block;
        const uint32_t id = s->first_id + (uint32_t)triangle;
        for (int first = 0; first < BLOCK_PIXELS; first += LANES) {
            const pixel_terms terms = evaluate(s, jobs + i, first, s->long_edges);
            const int at = block * samples * BLOCK_PIXELS + first, pixel = block * BLOCK_PIXELS + first;

            vf depth[MOST_SAMPLES], nearest = vf_set(-__builtin_inff());
            vu coverage = {0};
            UNROLL
            for (int sample = 0; sample < samples; sample++) {
                depth[sample] = sample_depth(s, triangle, &terms, sample);
                const vm passed = vf_lt(vf_load(tile->depth + (at + sample * BLOCK_PIXELS)), depth[sample]);
                coverage |= (vu)vi_select(passed, vi_set(FIRST_SAMPLE), vi_set(0)) << sample;
                nearest = vf_select(passed, vf_max(depth[sample], nearest), nearest);
            }
            vm live = vm_not(vi_eq((vi)coverage, vi_set(0)));
            if (!vm_any(live))
                continue;
            if (recorded != id)
                FOR_ISA(record_for_opacity)(tile, recorded = id, &record);
            live = vm_and(live, vf_le(threshold, FOR_ISA(surface_opacity)(tile, &record, pixel,
                                                                          (vi)(coverage >> COVERAGE_SHIFT))));
            if (blended)
                insert_blended(tile->stack, pixel, live, nearest, (vi)(coverage | id));
            for (int sample = 0; sample < samples && !blended; sample++)
                write_sample(tile, at + sample * BLOCK_PIXELS,
                             vf_select(live, depth[sample], vf_set(-__builtin_inff())),
                             vi_set((int32_t)id | FIRST_SAMPLE), false);
        }
    }
}

INLINE void run_solid_variant(visibility *tile, const triangle_setups *s, const int32_t *jobs, int count,
                              bool long_edges) {
    if (tile->view->for_shadows)
        run_solid_jobs(tile, s, jobs, count, 1, long_edges, true);
    else if (tile->view->samples == 1)
        run_solid_jobs(tile, s, jobs, count, 1, long_edges, false);
    else
        run_solid_jobs(tile, s, jobs, count, MOST_SAMPLES, long_edges, false);
}

static void run_jobs(visibility *tile, const triangle_setups *s, const int32_t *jobs, int count) {
    const alpha_mode alpha = s->draw->instance->alpha;
    const bool blended = alpha == ALPHA_BLEND && !tile->view->for_shadows;
    if (alpha == ALPHA_OPAQUE && s->long_edges)
        run_solid_variant(tile, s, jobs, count, true);
    else if (alpha == ALPHA_OPAQUE)
        run_solid_variant(tile, s, jobs, count, false);
    else if (tile->view->samples == 1)
        run_see_through_jobs(tile, s, jobs, count, 1, blended);
    else
        run_see_through_jobs(tile, s, jobs, count, MOST_SAMPLES, blended);
}

INLINE int32_t first_job(int32_t blocks, int triangle) {
    return (blocks & 15) * JOB_RIGHT + (blocks >> 4 & 15) * JOB_DOWN + triangle * JOB_TRIANGLE;
}

/* Lists the blocks of a larger triangle's bounds that are not wholly outside one of its edges. */
INLINE int list_touched_blocks(const triangle_setups *s, int triangle, int samples, int32_t *jobs) {
    const int32_t first = first_job(s->blocks[triangle], triangle);
    const job corner = job_at(&first, 0);
    const int columns = (s->blocks[triangle] >> 8 & 255) + 1, rows = (s->blocks[triangle] >> 16) + 1;
    int32_t a[3], b[3], best[3];
    UNROLL
    for (int e = 0; e < 3; e++) {
        a[e] = s->long_edges ? s->long_a[e] : (int16_t)s->ab[e][triangle];
        b[e] = s->long_edges ? s->long_b[e] : s->ab[e][triangle] >> 16;
        best[e] = s->c[0][e][triangle];
        for (int sample = 1; sample < samples; sample++)
            best[e] = s->c[sample][e][triangle] > best[e] ? s->c[sample][e][triangle] : best[e];
        best[e] += a[e] * (corner.x + (a[e] > 0 ? 3 : 0)) + b[e] * (corner.y + (b[e] > 0 ? 3 : 0));
    }
    /* The bounds' blocks are numbered in row order, and a multiplication divides by their width. */
    static const int32_t reciprocals[] = {0,   4096, 2048, 1366, 1024, 820, 683, 586, 512,
                                          456, 410,  373,  342,  316,  293, 274, 256};
    int count = 0;
    for (int number = 0; number < columns * rows; number += LANES) {
        const vi numbers = vi_lane_index() + number;
        const vi row = vi_dot16(numbers, vi_set(reciprocals[columns])) >> 12,
                 column = numbers - vi_dot16(row, vi_set(columns));
        vi outside = columns * rows - 1 - numbers;
        UNROLL
        for (int e = 0; e < 3; e++)
            outside |=
                (vi)((uint32_t)best[e] +
                     (s->long_edges ? (vu)column * (uint32_t)(a[e] * 4) + (vu)row * (uint32_t)(b[e] * 4)
                                    : (vu)vi_dot16(column << 2 | row << 18, vi_set(s->ab[e][triangle]))));
        const vm touched = vm_not(vi_negative(outside));
        vi_store(jobs + count,
                 vi_compress(touched, (column << 2 | row << 18) + ((row << 4) + column) * 256 + first));
        count += __builtin_popcount(vm_bits(touched));
    }
    return count;
}

void FOR_ISA(cover_triangles)(visibility *tile, const triangle_setups *setups) {
    int32_t jobs[JOB_BATCH + TILE_BLOCKS + WIDEST_VECTOR];
    const int samples = tile->view->samples;
    int count = 0;
    for (int triangle = 0; triangle < setups->count; triangle++) {
        const int32_t blocks = setups->blocks[triangle];
        if (blocks & 0xfefe00) {
            count += list_touched_blocks(setups, triangle, samples, jobs + count);
        } else { /* at most two by two: write all four, and keep those that exist */
            const int32_t first = first_job(blocks, triangle), wide = blocks >> 8 & 1, tall = blocks >> 16;
            jobs[count++] = first;
            jobs[count] = first + JOB_RIGHT;
            jobs[count += wide] = first + JOB_DOWN;
            jobs[count += tall] = first + JOB_DOWN + JOB_RIGHT;
            count += wide & tall;
        }
        if (count >= JOB_BATCH || triangle == setups->count - 1) {
            run_jobs(tile, setups, jobs, count);
            count = 0;
        }
    }
}
