#include "kernels/air/density.h"
#include "kernels/air/epipolar_steps.h"
#include "kernels/kernels.h"

static void place(const row_cells *cells, int first, const float origin[3], const float axis[3],
                  const float outward[3], float *position, ptrdiff_t stride) {
    const vf3 from = vf3_set(origin), ahead = vf3_set(axis), aside = vf3_set(outward);
    const float *along = cells->along + first, *away = cells->away + first;
    for (int at = 0; at < CHUNK_CELLS; at += LANES)
        vf3_store(position + at, stride,
                  vf3_fma(aside, vf_load(away + at), vf3_fma(ahead, vf_load(along + at), from)));
}

static void make_codes(const epipolar_rows *restrict rows, const row_cells *restrict cells, int first,
                       const float *restrict occluders, int16_t *restrict codes,
                       int32_t bounds[restrict 2][16]) {
    const float *scale = cells->scale + first, *bias = cells->bias + first;
    const bool inverse = cells->inverse;
    vi least = vi_load(bounds[0]), greatest = vi_load(bounds[1]);
    for (int at = 0; at < CHUNK_CELLS; at += LANES) {
        const vf found = vf_load(occluders + at);
        const vi code = key_code(
            rows, (inverse ? 1 / found : found) * vf_load(scale + at) + vf_load(bias + at), OPEN_CELL);
        vi_store_shorts(codes + at, code);
        least = vi_min(code, least);
        greatest = vi_max(code, greatest);
    }
    vi_store(bounds[0], least);
    vi_store(bounds[1], greatest);
}

static void aim(const epipolar_rows *rows, const medium *air, const float *x, const float *y, int count,
                epipolar_rays *rays) {
    for (int at = 0; at < count; at += LANES) {
        const vf3 direction = air_ray_at(air, vf_load(x + at), vf_load(y + at)).direction;
        const vf away = find_rows(rows, direction, rays, at);
        const vf key = vf3_dot(direction, vf3_set(rows->axes[2])) / away;
        vi_store(rays->code[0] + at, ray_code(rows, key));
        vi_store(rays->code[1] + at, ray_code(rows, key - rows->margin));
        vi_store(rays->cell + at,
                 vi_round(vf_fma(vf_log2(away), vf_set(rows->cells_per_octave), vf_set(rows->cell_offset))));
    }
    epipolar_range range = {INT32_MAX, 0, INT32_MAX, INT32_MIN, INT32_MAX, INT32_MIN};
    for (int i = 0; i < count; i++) {
        const int32_t row = rays->row[i], cell = rays->cell[i];
        range.first_row = row < range.first_row ? row : range.first_row;
        range.last_row = row + 1 > range.last_row ? row + 1 : range.last_row;
        range.first_cell = cell < range.first_cell ? cell : range.first_cell;
        range.last_cell = cell > range.last_cell ? cell : range.last_cell;
        range.least_code = rays->code[1][i] < range.least_code ? rays->code[1][i] : range.least_code;
        range.greatest_code = rays->code[0][i] > range.greatest_code ? rays->code[0][i] : range.greatest_code;
    }
    rays->range = range;
    rays->count = count;
}

INLINE void compare_runs(const epipolar_rows *rows, const epipolar_rays *rays, int first, int run_count,
                         bool strict, lit_cells lit) {
    const int32_t stride = rows->cell_count, last = stride - run_count * RUN_CELLS;
    const int16_t *all = rows->codes;
    for (int i = 0, count = rays->count; i < count; i++) {
        const int32_t cell = rays->cell[i] + first * RUN_CELLS;
        const int16_t *codes = all + (ptrdiff_t)rays->row[i] * stride +
                               (cell < 0      ? 0
                                : cell < last ? cell
                                              : last);
        const int16_t code = (int16_t)rays->code[strict][i];
        UNROLL
        for (int run = 0; run < CHUNK_RUNS; run++, codes += RUN_CELLS) {
            if (run >= run_count)
                break;
            lit[run][0][i] = bits_below16(codes, code);
            lit[run][1][i] = bits_below16(codes + stride, code);
        }
    }
}

static void compare(const epipolar_rows *rows, const epipolar_rays *rays, cell_runs runs, bool strict,
                    lit_cells lit) {
    if (runs.count == CHUNK_RUNS)
        compare_runs(rows, rays, runs.first, CHUNK_RUNS, strict, lit);
    else
        compare_runs(rows, rays, runs.first, runs.count, strict, lit);
}

static void negatives(const float *values, int count, uint32_t *bits) {
    for (int i = 0; i < count; i++) {
        bits[i] = 0;
        for (int at = 0; at < RUN_CELLS; at += LANES, values += LANES)
            bits[i] |= vm_bits(vf_lt(vf_load(values), vf_set(0))) << at;
    }
}

const epipolar_kernels FOR_ISA(epipolar_kernels) = {place, make_codes, aim, compare, negatives};
