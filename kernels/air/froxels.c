#include "kernels/air/bits.h"
#include "kernels/air/slices.h"
#include "kernels/kernels.h"
#include "kernels/strip.h"

/* Keeps a ratio of two sums that are both 0 finite. */
static const float TINY = 1e-20F;

INLINE air_ray pixel_ray(const froxels *table, int at) {
    return air_ray_at(table->air, vf_from_int(vi_tile_x(at) + table->left) + 0.5F,
                      vf_from_int(vi_tile_y(at) + table->top) + 0.5F);
}

static float locate(const froxels *table, const uint32_t *covered, int32_t width, int32_t height,
                    air_pixels *pixels) {
    const medium *air = table->air;
    vf deepest = vf_set(NO_CELL);
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        vm counts = vm_and(vi_lt(vi_tile_x(at), vi_set(width)), vi_lt(vi_tile_y(at), vi_set(height)));
        if (covered)
            counts = vm_and(counts, vm_not(vi_eq(vi_load(covered + at), vi_set(0))));
        const vf z = vf_select(counts, vf_clamp(vf_load(pixels->depth + at), 0, AIR_ENDLESS), vf_set(0));
        const vf cell = vf_select(counts, cell_at_depth(table->slices, z), vf_set(NO_CELL));
        vf_store(pixels->cell + at, cell);
        deepest = vf_max(deepest, cell);

        const air_ray ray = pixel_ray(table, at);
        const vf to = vf_max(z, ray.first);
        vf sum = layers_integral(air, &ray, ray.first, to);
        FOR_EACH_BODY(number, table->bodies & air->plain_bodies)
            sum += plain_body_integral(&air->bodies[number], &ray, ray.first, to);
        vf_store(pixels->tau + at, sum * ray.length);
    }
    float most = NO_CELL;
    for (int lane = 0; lane < LANES; lane++)
        most = deepest[lane] > most ? deepest[lane] : most;
    return most;
}

/* A vector of pixels between four rays. Its lanes seldom lie in more than two slices, so they are read one
 * slice at a time, with no gather. */
typedef struct reading {
    vf across, down; /* from the first ray toward the others */
    vf cell;         /* within the slice */
    vi slices;
    unsigned waiting;
    ptrdiff_t ray, side;

    vm lanes; /* those in the slice that is being read */
    int slice;
} reading;

INLINE reading start_reading(const froxels *table, const air_pixels *pixels, int at) {
    const int mask = (1 << table->shift) - 1, block = at / BLOCK_PIXELS;
    const int x = block % TILE_BLOCKS_ACROSS * BLOCK_SIZE, y = block / TILE_BLOCKS_ACROSS * BLOCK_SIZE;
    const float scale = 1 / (float)(mask + 1);
    const vf cell = marched_cell(table, vf_load(pixels->cell + at));
    const vi slices = vi_truncate(cell * (1.0F / SLICE_CELLS));
    return (reading){.across = vf_from_int(vi_tile_x(at) & mask) * scale,
                     .down = vf_from_int(vi_tile_y(at) & mask) * scale,
                     .cell = vf_at_least(vf_fma(vf_from_int(slices), vf_set(-SLICE_CELLS), cell), 0),
                     .slices = slices,
                     .waiting = vm_bits(vf_le(vf_set(0), cell)),
                     .ray = (y >> table->shift) * table->side + (x >> table->shift),
                     .side = table->side};
}

INLINE bool next_slice(reading *r) {
    if (!r->waiting)
        return false;
    r->slice = r->slices[__builtin_ctz(r->waiting)];
    const unsigned lanes = vm_bits(vi_eq(r->slices, vi_set(r->slice))) & r->waiting;
    r->lanes = vm_from_bits(lanes);
    r->waiting &= ~lanes;
    return true;
}

INLINE vf between_rays(const reading *r, const vf corners[4]) {
    return vf_mix(vf_mix(corners[0], corners[1], r->across), vf_mix(corners[2], corners[3], r->across),
                  r->down);
}

INLINE vf corner_of(const reading *r, const float *rays, int corner) {
    return vf_set(rays[r->ray + corner / 2 * r->side + corner % 2]);
}

/* `along` is how far through the slice. */
INLINE vf read_sum(const reading *r, froxel_plane plane, vf along) {
    vf corners[4];
    UNROLL
    for (int k = 0; k < 4; k++)
        corners[k] = vf_mix(corner_of(r, plane[r->slice], k), corner_of(r, plane[r->slice + 1], k), along);
    return between_rays(r, corners);
}

/* Where the table has more fog than the smooth part, the excess is added. Where less, it is a ratio. Either
 * way, a body's outline stays as sharp as it is in the pixel's own integral. */
static void shape(const froxels *table, air_pixels *pixels) {
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        vf all = vf_set(0), smooth = vf_set(0);
        for (reading r = start_reading(table, pixels, at); next_slice(&r);) {
            const vf along = r.cell * (1.0F / SLICE_CELLS);
            all = vf_select(r.lanes, read_sum(&r, *table->depth, along), all);
            smooth = vf_select(r.lanes, read_sum(&r, *table->smooth_depth, along), smooth);
        }
        const vf own = vf_load(pixels->tau + at);
        vf_store(pixels->tau + at, vf_select(vf_lt(all, smooth), own * (vf_max(all, vf_set(0)) / smooth),
                                             own + (all - smooth)));
    }
}

static void tint(const froxels *table, const air_pixels *pixels, int channel, float *out) {
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        vf colored = vf_set(0), opacity = vf_set(0);
        for (reading r = start_reading(table, pixels, at); next_slice(&r);) {
            const vf along = r.cell * (1.0F / SLICE_CELLS);
            colored = vf_select(r.lanes, read_sum(&r, table->colored[channel], along), colored);
            opacity = vf_select(r.lanes, read_sum(&r, table->opacity[channel], along), opacity);
        }
        vf_store(out + at, (colored + TINY) / (opacity + TINY));
    }
}

/* The cell that a surface cuts is taken to be like the one before. Its own sample may lie behind the surface,
 * and light would leak through walls. */
INLINE vf read_light(const reading *r, const float *sums, const float *cells, vm *doubtful) {
    const float nearly_dark = 4; /* cells */
    const vi whole = vi_truncate(r->cell), before = (2 << whole) - 2;
    const vf fraction = r->cell - vf_from_int(whole);
    vf corners[4];
    vm dark = vm_from_bits(0);
    UNROLL
    for (int k = 0; k < 4; k++) {
        const vf each = corner_of(r, cells, k);
        const vf count = vf_from_int(count_bits_in_bytes(((vi)each & before) >> 1));
        const vf lit = vf_fma(vf_from_int((vi)each >> whole & 1), fraction, count);
        corners[k] = vf_fma(each, lit, corner_of(r, sums, k));
        dark = vm_or(dark, vf_lt(corners[k], each * nearly_dark));
    }
    *doubtful = vm_or(*doubtful, vm_and(dark, r->lanes));
    return between_rays(r, corners);
}

static int share(const froxels *table, const froxel_light *light, const air_pixels *pixels, int channel,
                 float *out, int32_t *doubtful) {
    int count = 0;
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        vf lit = vf_set(0), opacity = vf_set(0);
        vm dark = vm_from_bits(0);
        for (reading r = start_reading(table, pixels, at); next_slice(&r);) {
            lit = vf_select(
                r.lanes, read_light(&r, light->sums[channel][r.slice], light->cells[channel][r.slice], &dark),
                lit);
            opacity = vf_select(r.lanes, read_sum(&r, table->opacity[channel], r.cell * (1.0F / SLICE_CELLS)),
                                opacity);
        }
        vf_store(out + at, lit / (opacity + TINY));
        dark = vm_and(dark,
                      vm_and(vf_lt(vf_set(TINY), lit), vf_lt(vf_load(pixels->depth + at), vf_set(INFINITY))));
        if (!vm_any(dark))
            continue;
        vi_store(doubtful + count, vi_compress(dark, vi_lane_index() + at));
        count += __builtin_popcount(vm_bits(dark));
    }
    return count;
}

static void scatter(const froxels *table, const air_pixels *pixels, const float direction[3],
                    const float color[3], const float *shares, ptrdiff_t stride, float out[3][TILE_PLANE]) {
    const medium *air = table->air;
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        const vf3 ray = pixel_ray(table, at).direction;
        const vf cosine = vf3_dot(ray, vf3_set(direction)) * vf_inverse_sqrt(vf3_dot(ray, ray));
        const vm sky = vf_eq(vf_load(pixels->depth + at), vf_set(INFINITY));
        const vf strength = phase(air->anisotropy, vf_min(cosine, vf_set(1))) *
                            vf_select(sky, vf_set(air->sky_opacity), vf_set(air->opacity));
        vf amount = vf_set(0);
        UNROLL
        for (int c = 0; c < 3; c++) {
            if (c < air->channels) {
                amount = (1 - survival(vf_load(pixels->tau + at) * air->extinction[c])) * strength;
                if (shares)
                    amount *= vf_load(shares + c * stride + at);
            }
            vf_store(out[c] + at, vf_fma(amount, vf_set(color[c]), vf_load(out[c] + at)));
        }
    }
}

const froxel_kernels FOR_ISA(froxel_kernels) = {locate, shape, tint, share, scatter};
