#include "kernels/indirect/occlusion_map.h"
#include "kernels/kernels.h"
#include "kernels/simd/vector3.h"

/* Past this many passes, their lines weigh the same for every normal, to within a hundredth. */
enum {
    MOST_LINES_SUMMED = 64
};

/* Values along a row or a column of the map. Row `first_row` of the picture is the first of `values`. */
typedef struct line {
    const occlusion_map *map;
    const float *values;
    int32_t first_row, x, y, across, down;
} line;

INLINE bool has_texel(line l, int32_t k) {
    return (uint32_t)(l.y + k * l.down) < (uint32_t)l.map->height;
}
INLINE vf depth_along(line l, int32_t k) {
    return texel_at(l.map->depth, l.map, l.x + k * l.across, l.y + k * l.down);
}
INLINE vf value_along(line l, int32_t k) {
    return texel_at(l.values, l.map, l.x + k * l.across, l.y + k * l.down - l.first_row);
}
INLINE bool shows_nothing(line l) {
    return !vm_any(vf_lt(depth_along(l, 0), vf_set(OCCLUSION_NOTHING)));
}

/* The mean of the four phases, each from those of its two nearest texels that are on this surface. */
INLINE vf mean_of_phases(line l) {
    if (shows_nothing(l))
        return vf_set(0);
    const vf depth = depth_along(l, 0), slope = depth_slope(l.map, l.x, l.y, l.across, l.down);
    const vf strictness =
        1 / vf_fma(spread_at(l.map, depth), vf_set(3 * l.map->inverse_focal[1]), vf_abs(slope));
    const vf own = value_along(l, 0);
    vf mean = own;
    UNROLL
    for (int32_t phase = 1; phase < OCCLUSION_PHASES; phase++) {
        vf total = vf_set(1e-3F), sum = own * total;
        UNROLL
        for (int32_t k = phase - OCCLUSION_PHASES; k <= phase; k += OCCLUSION_PHASES) {
            if (!has_texel(l, k))
                continue;
            const vf off = depth_along(l, k) - vf_fma(slope, vf_set((float)k), depth);
            const vf weight = vf_saturate(vf_fma(vf_abs(off), -strictness, vf_set(2))) *
                              (float)(OCCLUSION_PHASES - __builtin_abs(k));
            sum = vf_fma(value_along(l, k), weight, sum);
            total += weight;
        }
        mean += sum / total;
    }
    return vf_select(vf_lt(depth, vf_set(OCCLUSION_NOTHING)), mean * (1.0F / OCCLUSION_PHASES), vf_set(0));
}

/* Far taps leave faint copies of outlines, which a wider blur takes out. It reads texels in opposite pairs,
 * and only where the surface is flat and the value nearly straight, so slopes and contacts stay as they are.
 */
INLINE vf smooth(line l) {
    if (shows_nothing(l))
        return vf_set(0);
    const vf depth = depth_along(l, 0), own = value_along(l, 0);
    const vf strictness = 1 / (spread_at(l.map, depth) * l.map->inverse_focal[1]);
    vf sum = vf_set(0), total = vf_set(0.5F);
    UNROLL
    for (int32_t pair = 1; pair <= 4; pair++) {
        const int32_t k = pair * l.map->blur_step;
        if (k == 0 || !has_texel(l, k) || !has_texel(l, -k))
            break;
        const vf off = depth_between(l.map, depth_along(l, -k), depth_along(l, k)) - depth;
        const vf change = vf_fma(value_along(l, -k) + value_along(l, k), vf_set(0.5F), -own);
        const vf weight = vf_saturate(vf_fma(vf_abs(off) * strictness, vf_set(-4.0F / (float)k), vf_set(2))) *
                          vf_saturate(vf_fma(vf_abs(change), vf_set(-8), vf_set(1.5F - 0.15F * (float)pair)));
        sum = vf_fma(change, weight, sum);
        total += weight;
    }
    return vf_select(vf_lt(depth, vf_set(OCCLUSION_NOTHING)), own + sum / total, vf_set(0));
}

static void blur_across(const occlusion_map *map, int32_t y, const float *hidden) {
    FOR_EACH_IN_ROW(x, map)
    vf_store(map->rough + occlusion_index(map, x, y), mean_of_phases((line){map, hidden, y, x, y, 1, 0}));
}

static void blur_down(const occlusion_map *map, int32_t y, float *spare) {
    FOR_EACH_IN_ROW(x, map)
    vf_store(spare + occlusion_index(map, x, 0), mean_of_phases((line){map, map->rough, 0, x, y, 0, 1}));
    FOR_EACH_IN_ROW(x, map)
    vf_store(map->smooth + occlusion_index(map, x, y), smooth((line){map, spare, y, x, y, 1, 0}));
}

static void resolve(const occlusion_map *map, int32_t y) {
    uint32_t *row = map->result + (ptrdiff_t)y * map->result_stride;
    for (int32_t x = 0; x < map->run * OCCLUSION_PHASES; x += LANES * OCCLUSION_PHASES) {
        vf texels[OCCLUSION_PHASES];
        UNROLL
        for (int32_t phase = 0; phase < OCCLUSION_PHASES; phase++) {
            const vf hidden = vf_saturate(smooth((line){map, map->smooth, 0, x + phase, y, 0, 1}));
            texels[phase] =
                (vf)(((vi)texel_at(map->depth, map, x + phase, y) & ~255) | vi_round(hidden * 255));
        }
        vf_transpose_quads(texels);
        UNROLL
        for (ptrdiff_t k = 0; k < 4; k++)
            vi_store_rows((char *)(row + x + 4 * k), 16 * sizeof *row, (vi)texels[k]);
    }
}

/* To an eighth, and exact at 1. */
INLINE vf rough_inverse(vf x) {
    return (vf)(0x7f000000 - (vi)x);
}

/* A surface that no texel around it shows, such as a thin rope, is left open. */
static void look_up(const occlusion_map *map, const shadow_receivers *surfaces, float *factor) {
    uint32_t first[SHADOW_BATCH];
    float fraction[2][SHADOW_BATCH];
    for (int at = 0; at < surfaces->count; at += LANES) {
        const vf scale = vf_set(map->texels_per_pixel), half = vf_set(-0.5F);
        const vf x = vf_clamp(vf_fma(vf_load(surfaces->x + at), scale, half), 0, (float)map->width - 1);
        const vf y = vf_clamp(vf_fma(vf_load(surfaces->y + at), scale, half), 0, (float)map->height - 1);
        vi_store(first + at, vi_truncate(y) * map->result_stride + vi_truncate(x));
        vf_store(fraction[0] + at, x - vf_floor(x));
        vf_store(fraction[1] + at, y - vf_floor(y));
    }
    for (int at = 0; at < surfaces->count; at += LANES) {
        const vf depth = vf_load(surfaces->depth + at), right = vf_load(fraction[0] + at),
                 below = vf_load(fraction[1] + at);
        const vf strictness = rough_inverse(
            vf_fma(spread_at(map, depth), vf_set(3 * map->inverse_focal[1]), vf_abs(depth) * 0x1p-14F));
        vf sum = vf_set(0), total = vf_set(1e-3F), texels[2][4];
        vf_load_windows(map->result, first + at, map->result_stride, 2, texels);
        UNROLL
        for (int row = 0; row < 2; row++) {
            UNROLL
            for (int column = 0; column < 2; column++) {
                const vf off = vf_at_most(vf_abs(texels[row][column] - depth) * strictness, 1e9F);
                const vf weight = (column ? right : 1 - right) * (row ? below : 1 - below) *
                                  rough_inverse(vf_fma(off, off, vf_set(1)));
                sum = vf_fma(vf_from_int((vi)texels[row][column] & 255), weight, sum);
                total += weight;
            }
        }
        vf_store(factor + at, vf_fma(sum / total, vf_set(map->strength / -255), vf_set(1)));
    }
}

INLINE vf cosine_to(const float direction[3], const shadow_receivers *surfaces, int at) {
    return vf3_dot(vf3_load(surfaces->face_normal + at, surfaces->stride), vf3_set(direction));
}

static void face(const sky_lines *lines, const shadow_receivers *surfaces, float *ahead, float *behind) {
    for (int at = 0; at < surfaces->count; at += LANES) {
        const vf cosine = cosine_to(lines->all[lines->current], surfaces, at);
        vf_store(ahead + at, vf_max(cosine, vf_set(0)));
        vf_store(behind + at, vf_max(-cosine, vf_set(0)));
    }
}

/* Dividing by the lines' own mean, and not by the half that it tends to, leaves an open surface as it was. */
static void weigh(const sky_lines *lines, float strength, const shadow_receivers *surfaces,
                  const float *ahead, const float *behind, float *factor) {
    for (int at = 0; at < surfaces->count; at += LANES) {
        vf mean = vf_set(0.5F);
        if (lines->count <= MOST_LINES_SUMMED) {
            mean = vf_set(1e-9F);
            for (int32_t i = 0; i < lines->count; i++)
                mean += vf_abs(cosine_to(lines->all[i], surfaces, at));
            mean *= 1 / (float)lines->count;
        }
        const vf cosine = vf_abs(cosine_to(lines->all[lines->current], surfaces, at));
        const vf share = (vf_load(ahead + at) + vf_load(behind + at)) * cosine / mean;
        vf_store(factor + at, vf_fma(share, vf_set(strength), vf_set(1 - strength)));
    }
}

const occlusion_kernels FOR_ISA(occlusion_kernels) = {blur_across, blur_down, resolve, look_up, face, weigh};
