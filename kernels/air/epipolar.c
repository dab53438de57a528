#include "kernels/air/density.h"
#include "kernels/air/epipolar_steps.h"
#include "kernels/kernels.h"

#include <math.h>

static void place(const row_cells *cells, int first, const float origin[3], const float axis[3],
                  const float outward[3], float *position, ptrdiff_t stride) {
    const vf3 from = vf3_set(origin), ahead = vf3_set(axis), aside = vf3_set(outward);
    const float *along = cells->along + first, *away = cells->away + first;
    for (int at = 0; at < CHUNK_CELLS; at += LANES)
        vf3_store(position + at, stride,
                  vf3_fma(aside, vf_load(away + at), vf3_fma(ahead, vf_load(along + at), from)));
}

static void make_keys(const row_cells *cells, int first, const float *occluders, float *keys,
                      float bounds[2][16]) {
    const float *scale = cells->scale + first, *bias = cells->bias + first;
    const bool inverse = cells->inverse;
    vf least = vf_load(bounds[0]), greatest = vf_load(bounds[1]);
    for (int at = 0; at < CHUNK_CELLS; at += LANES) {
        const vf found = vf_load(occluders + at);
        const vf key = (inverse ? 1 / found : found) * vf_load(scale + at) + vf_load(bias + at);
        vf_store(keys + at, key);
        least = vf_min(key, least);
        greatest = vf_max(key, greatest);
    }
    vf_store(bounds[0], least);
    vf_store(bounds[1], greatest);
}

static void aim(const epipolar_rows *rows, const medium *air, const float *x, const float *y, int count,
                epipolar_rays *rays) {
    for (int at = 0; at < count; at += LANES) {
        const vf3 direction = air_ray_at(air, vf_load(x + at), vf_load(y + at)).direction;
        const vf away = find_rows(rows, direction, rays, at);
        vf_store(rays->key + at, vf3_dot(direction, vf3_set(rows->axes[2])) / away);
        vi_store(rays->cell + at,
                 vi_round(vf_fma(vf_log2(away), vf_set(CHUNK_CELLS), vf_set(rows->cell_offset))));
    }
    epipolar_range range = {INT32_MAX, 0, INT32_MAX, INT32_MIN, INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        const int32_t row = rays->row[i], cell = rays->cell[i];
        const float key = rays->key[i];
        range.first_row = row < range.first_row ? row : range.first_row;
        range.last_row = row + 1 > range.last_row ? row + 1 : range.last_row;
        range.first_cell = cell < range.first_cell ? cell : range.first_cell;
        range.last_cell = cell > range.last_cell ? cell : range.last_cell;
        range.least_key = key < range.least_key ? key : range.least_key;
        range.greatest_key = key > range.greatest_key ? key : range.greatest_key;
    }
    rays->range = range;
    rays->count = count;
}

INLINE uint32_t lit_among_32(const float *keys, vf key) {
    return lit_among_16(keys, key) | lit_among_16(keys + 16, key) << 16;
}

static void compare(const epipolar_rows *rows, const epipolar_rays *rays, cell_runs runs, float margin,
                    lit_cells lit) {
    const int32_t stride = rows->cell_count, last = stride - runs.count * RUN_CELLS;
    for (int i = 0, count = rays->count; i < count; i++) {
        const int32_t cell = rays->cell[i] + runs.first * RUN_CELLS;
        const float *keys = rows->keys + (ptrdiff_t)rays->row[i] * stride +
                            (cell < 0      ? 0
                             : cell < last ? cell
                                           : last);
        const vf key = vf_set(rays->key[i] - margin);

        for (int run = 0; run < runs.count; run++, keys += RUN_CELLS) {
            lit[run][0][i] = lit_among_32(keys, key);
            lit[run][1][i] = lit_among_32(keys + stride, key);
        }
    }
}

static void negatives(const float *values, int count, uint32_t *bits) {
    for (ptrdiff_t i = 0; i < count; i++)
        bits[i] = lit_among_32(values + i * RUN_CELLS, vf_set(0));
}

const epipolar_kernels FOR_ISA(epipolar_kernels) = {place, make_keys, aim, compare, negatives};
