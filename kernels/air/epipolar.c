#include "kernels/air/density.h"
#include "kernels/air/epipolar_steps.h"
#include "kernels/kernels.h"

#include <math.h>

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

static void compare(const epipolar_rows *rows, const epipolar_rays *rays, int chunk, float margin,
                    lit_cells lit) {
    const int32_t stride = rows->cell_count, last = stride - CHUNK_CELLS;
    for (int i = 0, count = rays->count; i < count; i++) {
        const int32_t cell = rays->cell[i] + chunk * CHUNK_CELLS;
        const float *keys = rows->keys + (ptrdiff_t)rays->row[i] * stride +
                            (cell < 0      ? 0
                             : cell < last ? cell
                                           : last);
        const vf key = vf_set(rays->key[i] - margin);
        UNROLL
        for (ptrdiff_t word = 0; word < CHUNK_CELLS / 32; word++) {
            const uint32_t own = lit_among_32(keys + word * 32, key),
                           next = lit_among_32(keys + stride + word * 32, key);
            lit[word][i] = margin > 0 ? own & next : own ^ ((own ^ next) & rays->next_row[i]);
        }
    }
}

static void negatives(const float values[CHUNK_CELLS], lit_cells lit, int ray) {
    for (ptrdiff_t word = 0; word < CHUNK_CELLS / 32; word++)
        lit[word][ray] = lit_among_32(values + word * 32, vf_set(0));
}

const epipolar_kernels FOR_ISA(epipolar_kernels) = {aim, compare, negatives};
