#include "kernels/air/density.h"
#include "kernels/air/epipolar_steps.h"
#include "kernels/kernels.h"

static void place(const row_cells *restrict cells, int first, const row_fan *restrict fan,
                  square_probes *restrict probes) {
    const vf3 origin = vf3_set(fan->origin), axis = vf3_set(fan->axis);
    for (ptrdiff_t i = 0; i < SQUARE_SIDE; i++) {
        const vf3 on_axis = vf3_fma(axis, vf_set(cells->along[first + i]), origin);
        const vf away = vf_set(cells->away[first + i]), texel = vf_set(cells->texel[first + i]);
        UNROLL
        for (int row = 0; row < SQUARE_SIDE; row += LANES) {
            vf3_store(probes->position[0] + (i * SQUARE_SIDE + row), SQUARE_CELLS,
                      vf3_fma(vf3_load(fan->outward[0] + row, SQUARE_SIDE), away, on_axis));
            vf_store(probes->texel + (i * SQUARE_SIDE + row), texel);
        }
    }
}

static void make_codes(const epipolar_rows *restrict rows, const row_cells *restrict cells, int first,
                       const square_probes *restrict probes, int16_t *restrict codes, row_fan *restrict fan) {
    const float *scale = cells->scale + first, *bias = cells->bias + first;
    const bool inverse = cells->inverse;
    const ptrdiff_t stride = rows->cell_count;
    vi least = vi_load(fan->least), greatest = vi_load(fan->greatest);
    for (int row = 0; row < SQUARE_SIDE; row += LANES) {
        for (int left = 0; left < SQUARE_SIDE; left += 8) {
            vf pairs[4] = {0};
            UNROLL
            for (ptrdiff_t i = 0; i < 8; i++) {
                const vf found = vf_load(probes->occluders + ((left + i) * SQUARE_SIDE + row));
                const vi code = key_code(
                    rows, (inverse ? 1 / found : found) * scale[left + i] + bias[left + i], OPEN_CELL);
                pairs[i / 2] = (vf)(i % 2 ? vi_pack16((vi)pairs[i / 2], code) : code);
                least = vi_min(code, least);
                greatest = vi_max(code, greatest);
            }
            vf_transpose_quads(pairs);
            UNROLL
            for (int k = 0; k < 4; k++)
                vi_store_rows((char *)(codes + (row + k) * stride + left),
                              4 * stride * (ptrdiff_t)sizeof *codes, (vi)pairs[k]);
        }
    }
    vi_store(fan->least, least);
    vi_store(fan->greatest, greatest);
}

INLINE int32_t extreme_of(const int32_t *values, int count, bool greatest) {
    const int32_t flip = -(int32_t)greatest;
    vi least = vi_set(INT32_MAX);
    for (int at = 0; at < count; at += LANES)
        least = vi_select(vm_first(count - at), vi_min(vi_load(values + at) ^ flip, least), least);
    return vi_least(least) ^ flip;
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
    rays->range =
        (epipolar_range){extreme_of(rays->row, count, false),     extreme_of(rays->row, count, true) + 1,
                         extreme_of(rays->cell, count, false),    extreme_of(rays->cell, count, true),
                         extreme_of(rays->code[1], count, false), extreme_of(rays->code[0], count, true)};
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
