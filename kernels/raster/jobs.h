/* A job is one triangle in one block of a tile. For kernels/raster/coverage.c, which lists them, and the
 * kernels that it hands them to. */
#pragma once

#include "kernels/raster/coverage.h"
#include "kernels/raster/hiz.h"

/* Each byte is ready for use, and as a little-endian word, jobs add like positions. */
typedef struct job {
    uint8_t x, block, y, triangle;
} job;

enum {
    JOB_RIGHT = BLOCK_SIZE | 1 << 8,
    JOB_DOWN = BLOCK_SIZE << 16 | TILE_BLOCKS_ACROSS << 8,
    JOB_TRIANGLE = 1 << 24,
    JOB_XY = 0x003f003f,
};

INLINE job job_at(const int32_t *jobs, int index) {
    const uint8_t *bytes = (const uint8_t *)&jobs[index];
    return (job){bytes[0], bytes[1], bytes[2], bytes[3]};
}

/* What is the same for all the samples of a vector of pixels. */
typedef struct pixel_terms {
    vi edge[3];
    vf x, y, depth;
} pixel_terms;

INLINE pixel_terms evaluate(const triangle_setups *s, const int32_t *job_word, int first, bool long_edges) {
    const ptrdiff_t triangle = job_at(job_word, 0).triangle;
    const vi corner = vi_broadcast(job_word) & JOB_XY,
             xy = corner | (vi_tile_x(first) | vi_tile_y(first) << 16),
             x = (corner & 0xffff) | vi_tile_x(first), y = xy >> 16;
    pixel_terms terms;
    UNROLL
    for (int e = 0; e < 3; e++)
        terms.edge[e] =
            long_edges ? x * s->long_a[e] + y * s->long_b[e] : vi_dot16(xy, vi_set(s->ab[e][triangle]));
    terms.x = vf_from_int(x);
    terms.y = vf_from_int(y);
    terms.depth = vf_fma(terms.x, vf_set(s->depth_per_x[triangle]), terms.y * s->depth_per_y[triangle]);
    return terms;
}

/* The sample's depth, or NaN if it is outside the triangle. */
INLINE vf covered_depth(const triangle_setups *s, ptrdiff_t triangle, const pixel_terms *terms, int sample) {
    const int32_t(*limit)[SETUP_PLANE] = s->limit[sample];
    const vi outside =
        vi_any_below(terms->edge, (vi[]){vi_set(limit[0][triangle]), vi_set(limit[1][triangle]),
                                         vi_set(limit[2][triangle])});
    return (vf)((vi)(terms->depth + s->depth[sample][triangle]) | outside);
}

INLINE float *depths_of(visibility *tile, ptrdiff_t pixel, int samples) {
    return tile->depth + sample_index(pixel, 0, samples);
}

/* A depth of NaN leaves its lane as it was. `depths` is in a tile, and its surfaces are a fixed step away, so
 * one register finds both. The next job often has the same block, and waits for this store: hence the quick
 * `max`. */
INLINE void write_sample(float *depths, ptrdiff_t sample, vf depth, vi surface, bool depth_only) {
    float *at = depths + sample * BLOCK_PIXELS;
    const vf old = vf_load(at);
    vf_store(at, vf_max(depth, old));
    if (!depth_only)
        vi_store_where((char *)at + (offsetof(visibility, surface) - offsetof(visibility, depth)),
                       vf_lt(old, depth), surface);
}

/* For a list with room for a vector more, whose words have a block's number from the bit `shift` on. */
INLINE void mark_stale(visibility *restrict tile, int32_t *restrict list, int count, int shift) {
    vi_store(list + count, vi_set(list[0]));
    vi stale[2] = {0};
    for (int at = 0; at < count; at += LANES) {
        const vu words = (vu)vi_load(list + at);
        const vi bit = (vi)((vu)vi_set(1) << ((words >> shift) / STALE_BLOCKS & 31)),
                 in_second_word = (vi)(words << (24 - shift)) >> 31;
        stale[0] |= bit & ~in_second_word;
        stale[1] |= bit & in_second_word;
    }
    typedef uint64_t word_pairs __attribute__((vector_size(sizeof(vi))));
    const word_pairs words = (word_pairs)vf_interleave_low((vf)stale[0], (vf)stale[1]) |
                             (word_pairs)vf_interleave_high((vf)stale[0], (vf)stale[1]);
    uint64_t all = 0;
    for (int i = 0; i < LANES / 2; i++)
        all |= words[i];
    tile->stale |= all;
}

typedef void job_runner(visibility *tile, const triangle_setups *s, const int32_t *jobs, int count);

/* For a masked or blended draw. */
job_runner FOR_ISA(run_see_through_jobs), FOR_ISA(run_shadow_mask_jobs);
