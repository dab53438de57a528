/* Depth is sampled at a pixel's centre, but its colour is a mean over its area. Near a step in the depth:
 *
 *   1. The 7x7 pixels around are sorted into the centre's own side of the step and the other side.
 *   2. The outline, blurred along itself, guesses the other side's share in each of the inner 5x5.
 *   3. A least-squares fit of those colours to those shares gives the two surfaces' pure colours, even where
 *      one of them is too thin to fill a pixel.
 *   4. The centre's colour corrects its share, as far as the two colours differ by more than their noise.
 *   5. What the two colours then leave unexplained goes to the side that is likelier to have it.
 *
 * The constants were fitted to renders that fog each sample, from Brume and from Cycles. */
#include "kernels/photo/edges.h"

#include "kernels/kernels.h"
#include "kernels/simd/vector3.h"

#include <math.h>

enum {
    FIT_SIZE = 5,
    FIT_PIXELS = FIT_SIZE * FIT_SIZE,
    SIDES_SIZE = FIT_SIZE + 2,
};

#define LEAST_STEP 0.006F /* of the nearness */

INLINE ptrdiff_t patch_index(int x, int y) {
    return (y + EDGE_REACH) * PATCH_SIZE + x + EDGE_REACH;
}

typedef struct depth_step {
    vm found;
    vf farthest, nearest;
} depth_step;

/* Nearness is linear across a plane, however steep, so a step shows in its second differences. */
INLINE depth_step step_within(const float *nearness, ptrdiff_t reach) {
    static const ptrdiff_t directions[] = {1, PATCH_SIZE - 1, PATCH_SIZE, PATCH_SIZE + 1};
    const vf center = vf_load(nearness);
    depth_step step = {vm_from_bits(0), center, center};
    UNROLL
    for (int i = 0; i < 4; i++) {
        const vf a = vf_load(nearness + reach * directions[i]), b = vf_load(nearness - reach * directions[i]);
        const vf nearest = vf_max(center, vf_max(a, b));
        step.found =
            vm_or(step.found, vf_lt(nearest * (LEAST_STEP * (float)reach), vf_abs(a + b - 2 * center)));
        step.farthest = vf_min(step.farthest, vf_min(a, b));
        step.nearest = vf_max(step.nearest, nearest);
    }
    return step;
}

static block_set find(const edge_patch *patch) {
    block_set blocks = {0};
    for (int y = 0; y < TILE_SIZE; y++)
        for (int x = 0; x < TILE_SIZE; x += LANES) {
            const float *nearness = patch->nearness + patch_index(x, y);
            const unsigned lanes =
                vm_bits(vm_or(step_within(nearness, 1).found, step_within(nearness, 2).found));
            for (int lane = 0; lane < LANES; lane += BLOCK_SIZE)
                blocks.rows[y / BLOCK_SIZE] |=
                    (uint16_t)((lanes >> lane & 15 ? 1 : 0) << (x + lane) / BLOCK_SIZE);
        }
    return blocks;
}

/* What the depth alone says of a vector of pixels. */
typedef struct outline {
    vm adjacent;                      /* the step is next to the pixel, and not two pixels away */
    vm in_front;                      /* the pixel is on the step's near side */
    vf nearest;                       /* the greatest nearness at the step */
    vf other[SIDES_SIZE][SIDES_SIZE]; /* 1 on the other side, and else 0 */
    vf share[FIT_PIXELS], trust[FIT_PIXELS];
} outline;

INLINE float distance_squared(int i) {
    const int x = i % FIT_SIZE - FIT_SIZE / 2, y = i / FIT_SIZE - FIT_SIZE / 2;
    return (float)(x * x + y * y);
}

INLINE ptrdiff_t fit_offset(int i) {
    return (i / FIT_SIZE - FIT_SIZE / 2) * PATCH_SIZE + i % FIT_SIZE - FIT_SIZE / 2;
}

/* Of several far surfaces the farthest stands alone, since the fog differs most there. */
INLINE void sort_sides(const float *nearness, depth_step close, depth_step wide, outline *o) {
    const vf low = vf_select(close.found, close.farthest, wide.farthest);
    o->nearest = vf_max(vf_select(close.found, close.nearest, wide.nearest), vf_set(1e-12F));
    const vf divide = vf_mix(low, o->nearest, vf_fma(low / o->nearest, vf_set(0.5F), vf_set(0.29F)));
    o->adjacent = close.found;
    o->in_front = vf_lt(divide, vf_load(nearness));
    const vf behind = vf_select(o->in_front, vf_set(1), vf_set(0));
    for (int y = 0; y < SIDES_SIZE; y++)
        for (int x = 0; x < SIDES_SIZE; x++) {
            const vf there = vf_load(nearness + (y - EDGE_REACH) * PATCH_SIZE + x - EDGE_REACH);
            o->other[y][x] = vf_select(vf_lt(divide, there), 1 - behind, behind);
        }
}

/* From 1 where the outline runs down the picture, to -1 where it runs across. */
INLINE vf uprightness(const outline *o) {
    vf upright = {0}, level = {0};
    for (int i = 0; i < SIDES_SIZE; i++)
        for (int j = 1; j < SIDES_SIZE; j++) {
            upright += vf_abs(o->other[i][j] - o->other[i][j - 1]);
            level += vf_abs(o->other[j][i] - o->other[j - 1][i]);
        }
    return (upright - level) / (upright + level + 1);
}

/* A change of side along the outline is a stair, where the true edge passes near the pixel's centre. One
 * across the outline says only that the edge is within a pixel. A lone near pixel is mostly a rope or a twig
 * that covers little of it, so it loses more than a far one. */
INLINE void guess_shares(outline *o) {
    const vf upright = uprightness(o), even = upright * upright * 0.14F + 0.085F;
    const vf row_weight = even - upright * 0.125F, column_weight = even + upright * 0.125F;
    for (int i = 0; i < FIT_PIXELS; i++) {
        const vf *above = &o->other[i / FIT_SIZE][i % FIT_SIZE], *row = above + SIDES_SIZE,
                 *below = row + SIDES_SIZE;
        const vf in_row = vf_abs(row[0] + row[2] - 2 * row[1]),
                 in_column = vf_abs(above[1] + below[1] - 2 * row[1]),
                 corners = vf_abs(above[0] + above[2] + below[0] + below[2] - 4 * row[1]);
        const vf unlike = in_row * row_weight + in_column * column_weight + corners * 0.025F;
        const vm is_near = vf_eq(row[1], vf_select(o->in_front, vf_set(0), vf_set(1)));
        const vf lost =
            vf_min(unlike * vf_select(is_near, unlike * 3 + 0.5F, unlike * 0.5F + 1.1F), vf_set(0.65F));
        const vf mixed = lost * (1 - lost);
        const float far = distance_squared(i);
        o->share[i] = vf_abs(row[1] - lost);
        o->trust[i] = 1 / (1 + 0.05F * far * far) / (0.05F + mixed * (1 + 10 * mixed));
    }
}

typedef struct surfaces {
    vf3 own, apart;            /* the other's colour is their sum */
    vf own_noise, other_noise; /* variances */
} surfaces;

INLINE vf3 not_negative(vf3 v) {
    return (vf3){vf_max(v.x, vf_set(0)), vf_max(v.y, vf_set(0)), vf_max(v.z, vf_set(0))};
}

INLINE void fit_colors(const float *color, const outline *o, surfaces *s) {
    const float alike = 0.005F; /* draws the two together where the pixels cannot tell them apart */
    vf own_own = vf_set(alike), own_other = vf_set(-alike), other_other = vf_set(alike);
    vf3 own_sum = {0}, other_sum = {0};
    for (int i = 0; i < FIT_PIXELS; i++) {
        const vf other = o->trust[i] * o->share[i], own = o->trust[i] - other;
        const vf3 seen = vf3_load(color + fit_offset(i), PATCH_PIXELS);
        own_own = vf_fma(own, 1 - o->share[i], own_own);
        own_other = vf_fma(own, o->share[i], own_other);
        other_other = vf_fma(other, o->share[i], other_other);
        own_sum = vf3_fma(seen, own, own_sum);
        other_sum = vf3_fma(seen, other, other_sum);
    }
    const vf scale = 1 / (own_own * other_other - own_other * own_other);
    s->own = not_negative(vf3_fma(own_sum, other_other * scale, vf3_scale(other_sum, -own_other * scale)));
    s->apart = vf3_sub(
        not_negative(vf3_fma(other_sum, own_own * scale, vf3_scale(own_sum, -own_other * scale))), s->own);
}

/* A mixed pixel that misses along the line between the two colours has a wrong share, more than noise. */
INLINE void measure_noise(const float *color, const outline *o, surfaces *s) {
    const vf forgiven = 2.5F / (vf3_dot(s->apart, s->apart) + 1e-12F);
    vf own_sum = {0}, other_sum = {0}, own_count = vf_set(1e-6F), other_count = own_count;
    for (int i = 0; i < FIT_PIXELS; i++) {
        const vf share = o->share[i], other = o->trust[i] * share, own = o->trust[i] - other;
        const vf3 miss =
            vf3_sub(vf3_load(color + fit_offset(i), PATCH_PIXELS), vf3_fma(s->apart, share, s->own));
        const vf along = vf3_dot(miss, s->apart);
        const vf square = vf3_dot(miss, miss) - along * forgiven * along * share * (1 - share);
        own_sum = vf_fma(own, square, own_sum);
        other_sum = vf_fma(other, square, other_sum);
        own_count += own;
        other_count += other;
    }
    const vf least = (vf3_dot(s->own, s->own) + vf3_dot(s->apart, s->apart)) * 2e-5F + 1e-10F;
    s->own_noise = own_sum / own_count + least;
    s->other_noise = other_sum / other_count + least;
}

INLINE vf correct_share(vf3 seen, const outline *o, const surfaces *s) {
    const vf guess = o->share[FIT_PIXELS / 2], rest = 1 - guess;
    const vf doubt = guess * rest * 0.15F + vf_select(o->adjacent, vf_set(0.02F), vf_set(0.05F));
    const vf noise = rest * rest * s->own_noise + 4 * guess * guess * s->other_noise;
    const vf along = vf3_dot(vf3_sub(seen, vf3_fma(s->apart, guess, s->own)), s->apart);
    const vf share = guess + along / (vf3_dot(s->apart, s->apart) + noise / doubt);
    return vf_min(vf_max(share, vf_set(0)), vf_select(o->in_front, vf_set(0.85F), vf_set(0.6F)));
}

/* Each side's mean depth, on a scale that is like z nearby and reaches the sky. The own side's has a little
 * of the four neighbours, for the lesser steps within it. */
INLINE void mean_depths(const float *nearness, const outline *o, vf depths[2]) {
    const vf offset = o->nearest * 0.35F;
    vf sums[2] = {0}, counts[2] = {0};
    for (int i = 0; i < FIT_PIXELS; i++) {
        const float far = distance_squared(i);
        const vf other = o->other[i / FIT_SIZE + 1][i % FIT_SIZE + 1];
        const vf scaled = 1 / (vf_load(nearness + fit_offset(i)) + offset);
        const vf weights[2] = {(1 - other) * (far == 0   ? 1
                                              : far == 1 ? 0.28F
                                                         : 0),
                               other * (1 / (0.2F + far * far))};
        for (int side = 0; side < 2; side++) {
            sums[side] = vf_fma(weights[side], scaled, sums[side]);
            counts[side] += weights[side];
        }
    }
    for (int side = 0; side < 2; side++) {
        const vf mean = counts[side] / sums[side] - offset;
        depths[side] = vf_select(vf_lt(offset * 1e-5F, mean), 1 / mean, vf_set(INFINITY));
    }
}

/* A row of pixels lies in a tile's plane as four from each block. */
INLINE vf load_row(const float *plane) {
    return (vf)vi_load_rows((const char *)plane, BLOCK_PIXELS * sizeof(float));
}

INLINE void store_row(float *plane, vm lanes, vf values) {
    vi_store_rows((char *)plane, BLOCK_PIXELS * sizeof(float), (vi)vf_select(lanes, values, load_row(plane)));
}

static void split_vector(const edge_patch *patch, int x, int y, tile_layer *own, tile_layer *other) {
    const float *nearness = patch->nearness + patch_index(x, y), *color = patch->color[0] + patch_index(x, y);
    const depth_step close = step_within(nearness, 1), wide = step_within(nearness, 2);
    const vm edge = vm_or(close.found, wide.found);
    if (!vm_any(edge))
        return;
    outline o;
    surfaces s;
    vf depths[2];
    sort_sides(nearness, close, wide, &o);
    guess_shares(&o);
    fit_colors(color, &o, &s);
    measure_noise(color, &o, &s);
    mean_depths(nearness, &o, depths);
    const vf3 seen = vf3_load(color, PATCH_PIXELS);
    const vf share = correct_share(seen, &o, &s), rest = 1 - share;
    const vf blame =
        share * s.other_noise / (0.5F * rest * rest * s.own_noise + share * share * s.other_noise);
    const vf3 guess = vf3_fma(vf3_sub(seen, vf3_fma(s.apart, share, s.own)), blame, vf3_add(s.own, s.apart));

    const int at = tile_index(x, y);
    const vm shared = vm_and(edge, vf_lt(vf_set(1 / 256.0F), share));
    for (int c = 0; c < 3; c++) {
        const vf whole = load_row(own->color[c] + at);
        const vf part = vf_max(vf_min(c == 0   ? guess.x
                                      : c == 1 ? guess.y
                                               : guess.z,
                                      whole / share),
                               vf_set(0));
        store_row(other->color[c] + at, shared, part);
        store_row(own->color[c] + at, shared, (whole - share * part) / rest);
    }
    store_row(other->alpha + at, shared, share);
    store_row(other->depth + at, shared, depths[1]);
    store_row(own->depth + at, vm_and(shared, vf_lt(vf_set(0), vf_load(nearness))), depths[0]);
}

static void split(const edge_patch *patch, const block_set *blocks, tile_layer *own, tile_layer *other) {
    for (int y = 0; y < TILE_SIZE; y++)
        for (int x = 0; x < TILE_SIZE && blocks->rows[y / BLOCK_SIZE]; x += LANES)
            split_vector(patch, x, y, own, other);
}

const edges_kernels FOR_ISA(edges_kernels) = {find, split};
