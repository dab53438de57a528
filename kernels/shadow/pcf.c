#include "kernels/shadow/pcf.h"

#include "kernels/shadow/flat_page.h"
#include "kernels/shadow/levels.h"
#include "kernels/shadow/taps.h"

/* How far, in texels, the snapping of its vertices can move a face. */
static const float SNAPPING = 1.0F / SUBPIXELS;

/* A window as its receiver sees it, without the lift. */
typedef struct surroundings {
    vf heights[PCF_WINDOW][PCF_WINDOW]; /* keys above the receiver's plane */
    vf offsets[2][PCF_WINDOW];          /* of each column and row from the receiver */
    vf unit, tolerance;                 /* the last is how well the receiver's plane is known */
} surroundings;

/* Fills in every `step`th row and column. */
INLINE void level_with_receiver(const shadow_points *points, const shadow_windows *windows, int at,
                                const window_keys *keys, int step, surroundings *s) {
    const vf slope[2] = {vf_load(points->slope[0] + at), vf_load(points->slope[1] + at)};
    UNROLL
    for (int tap = 0; tap < PCF_WINDOW; tap += step) {
        s->offsets[0][tap] = from_point(windows, at, 0, tap) + vf_load(points->lift[0] + at);
        s->offsets[1][tap] = from_point(windows, at, 1, tap) + vf_load(points->lift[1] + at);
    }
    UNROLL
    for (int row = 0; row < PCF_WINDOW; row += step) {
        const vf own = vf_fma(slope[1], s->offsets[1][row], vf_load(points->surface_key + at));
        UNROLL
        for (int tap = 0; tap < PCF_WINDOW; tap += step)
            s->heights[row][tap] = keys->at[row][tap] - vf_fma(slope[0], s->offsets[0][tap], own);
    }
    s->unit = vf_load(points->unit + at);
    s->tolerance = (s->unit + vf_abs(slope[0]) + vf_abs(slope[1])) * SNAPPING;
}

/* The plane of the face that fills a quarter of the window, if one does, and rises from the receiver's. */
typedef struct face {
    vm found;
    vf overhead, per_x, per_y; /* its height over the receiver, and how that changes */
    vf steepness;
} face;

INLINE face face_in_quarter(const surroundings *s, int quarter) {
    const int x = quarter % 2 * 2, y = quarter / 2 * 2;
    const vf a = s->heights[y][x], b = s->heights[y][x + 1], c = s->heights[y + 1][x],
             d = s->heights[y + 1][x + 1];
    face f;
    f.per_x = b - a;
    f.per_y = c - a;
    f.steepness = vf_abs(f.per_x) + vf_abs(f.per_y);
    f.overhead = a - vf_fma(f.per_x, s->offsets[0][x], f.per_y * s->offsets[1][y]);
    const vm raised = vf_lt(s->tolerance, vf_min(vf_min(a, b), vf_min(c, d)));
    const vm flat = vf_lt(vf_abs(d - c - f.per_x), vf_fma(f.steepness, vf_set(SNAPPING), s->tolerance));
    /* Steeper than this, it is more likely a step from one blocker to another. */
    const vm sloping =
        vm_and(vf_lt(s->unit, f.steepness), vf_lt(f.steepness, s->tolerance * (64 / SNAPPING)));
    f.found = vm_and(raised, vm_and(flat, sloping));
    return f;
}

INLINE vf error_of(const surroundings *s, const face *f) {
    return vf_fma(f->steepness, vf_set(SNAPPING), s->tolerance);
}

/* Whether the receiver's own surface is lit where the faces would cover it, which shows that they end there;
 * or is lit at all, when the receiver is too close to the joint to tell its side. */
static __attribute__((noinline)) vm is_lit_under(const surroundings *s, const face faces[4]) {
    vm lit = vm_from_bits(0), close = vm_from_bits(0);
    for (const face *f = faces; f < faces + 4; f++)
        close = vm_or(close, vm_and(f->found, vf_lt(f->overhead, error_of(s, f))));
    for (int row = 0; row < PCF_WINDOW; row++) {
        for (int tap = 0; tap < PCF_WINDOW; tap++) {
            vm covered = vm_from_bits(ALL_LANES);
            for (const face *f = faces; f < faces + 4; f++) {
                const vf height =
                    vf_fma(f->per_x, s->offsets[0][tap], vf_fma(f->per_y, s->offsets[1][row], f->overhead));
                covered = vm_and(covered, vm_or(vm_not(f->found), vf_lt(error_of(s, f) * 8, height)));
            }
            lit =
                vm_or(lit, vm_and(vf_lt(vf_abs(s->heights[row][tap]), s->tolerance), vm_or(covered, close)));
        }
    }
    return lit;
}

/* Next to a joint, such as that of a wall and a ceiling, some taps fall past it and find light. But a quarter
 * of the window then lies on the face that covers the receiver, whose plane tells exactly which side of the
 * joint the receiver is on. It is sealed in if it is under every such plane. */
INLINE vm sealed_by_joint(const surroundings *s) {
    face faces[4];
    vm under = vm_from_bits(0), outside = vm_from_bits(0);
    UNROLL
    for (int quarter = 0; quarter < 4; quarter++) {
        const face f = faces[quarter] = face_in_quarter(s, quarter);
        const vm below = vf_lt(-error_of(s, &f), f.overhead),
                 near_joint = vf_lt(f.overhead, f.steepness * PCF_WINDOW);
        under = vm_or(under, vm_and(f.found, vm_and(below, near_joint)));
        outside = vm_or(outside, vm_and(f.found, vm_not(below)));
    }
    const vm sealed = vm_and(under, vm_not(outside));
    return vm_any(sealed) ? vm_and(sealed, vm_not(is_lit_under(s, faces))) : sealed;
}

/* Among leaves, nobody could tell the shape of a shadow's edge, and finer pages would double the work. */
INLINE vm wants_finer_page(const shadow_points *points, const shadow_windows *windows, int at) {
    return vm_and(vi_lt(vi_load(points->grazed + at), vi_set(0)),
                  vi_eq(vi_load(windows->page + at) & PAGE_HAS_MASKS, vi_set(0)));
}

/* Whether the receiver's own plane reaches a corner of the window, and drops away at none. */
INLINE vm face_fills_window(const surroundings *s) {
    const vf top = vf_min(s->heights[0][0], s->heights[0][LAST_TAP]),
             bottom = vf_min(s->heights[LAST_TAP][0], s->heights[LAST_TAP][LAST_TAP]);
    return vf_lt(vf_abs(vf_min(top, bottom)), s->tolerance);
}

INLINE vf two_to_the(vi exponent) {
    return (vf)((vu)(exponent + 127) << 23);
}

/* Both axes are halved at least once, since steps would show without the blur of the stretch. The lift
 * shrinks with the texels: under a grazing light, it moves a shadow far. */
INLINE void move_to_finer_layer(shadow_points *points, int at, vm moving, vi layer, vi finer) {
    const vi halvings[2] = {vi_max(finer & LAYER_FINER_MASK, vi_set(1)),
                            vi_max(finer >> LAYER_FINER_BITS, vi_set(1))};
    const vf texel = two_to_the((layer & LAYER_EXPONENT_MASK) - 127),
             kept = two_to_the(-vi_max(halvings[0], halvings[1]));
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const vf lift = vf_load(points->lift[axis] + at);
        layer |= halvings[axis] << (LAYER_FINER_SHIFT + axis * LAYER_FINER_BITS);
        vf_store(points->at[axis] + at, vf_fma(lift * texel, kept - 1, vf_load(points->at[axis] + at)));
        vf_store(points->lift[axis] + at, lift * kept * two_to_the(halvings[axis]));
        vf_store(points->slope[axis] + at, vf_load(points->slope[axis] + at) * two_to_the(-halvings[axis]));
    }
    vf_store(points->key + at, vf_mix(vf_load(points->surface_key + at), vf_load(points->key + at), kept));
    vi_store(points->layer + at, vi_select(moving, layer, vi_set(0)));
    vi_store(points->grazed + at, vi_set(0));
}

/* The filter is too long for the CPU to reach the next vector's loads by itself. Neighbours share lines. */
INLINE void prefetch_windows(const shadow_windows *windows, int count, const float *pages) {
    for (int i = 0; i < count; i += 5) {
        UNROLL
        for (ptrdiff_t row = 0; row < PCF_WINDOW; row++)
            __builtin_prefetch(pages + windows->first[i] + row * TILE_SIZE + 1);
    }
}

/* Whether the window's page is empty, or is the receiver's own plane. */
INLINE vm is_bare(const shadow_points *points, const shadow_windows *windows, int at,
                  const flat_planes *flat) {
    vf key = flat->key, tilt = vf_set(0);
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        key = vf_fma(flat->slope[axis], -from_point(windows, at, axis, 0), key);
        tilt += vf_abs(flat->slope[axis] - vf_load(points->slope[axis] + at));
    }
    return vm_and(vi_eq(vi_load(windows->page + at), vi_set(EMPTY_PAGE)),
                  vf_le(vf_fma(tilt, vf_set(2 * PCF_WINDOW), key), vf_load(points->key + at)));
}

INLINE void load_keys(const shadow_windows *windows, int at, const float *pages, const flat_planes *flat,
                      window_keys *keys) {
    vf_load_windows(pages + PAGE_KEYS, windows->first + at, TILE_SIZE, PCF_WINDOW, keys->at);
    if (!flat->any)
        return;
    UNROLL
    for (int row = 0; row < PCF_WINDOW; row++) {
        const vf start = vf_fma(flat->slope[1], vf_set((float)row), flat->key);
        UNROLL
        for (int tap = 0; tap < PCF_WINDOW; tap++)
            keys->at[row][tap] =
                vf_max(keys->at[row][tap], vf_fma(flat->slope[0], vf_set((float)tap), start));
    }
}

INLINE vf count_lit_taps(const shadow_points *points, const shadow_windows *windows, int at,
                         const window_keys *keys) {
    vf sum = vf_set(0);
    UNROLL
    for (int row = 0; row < PCF_WINDOW; row++) {
        const vf own = vf_load(points->key + at) + own_rise(points, windows, at, 1, row);
        vf in_row = vf_set(0);
        UNROLL
        for (int tap = 0; tap < PCF_WINDOW; tap++) {
            const vm lit = vf_le(keys->at[row][tap], own + own_rise(points, windows, at, 0, tap));
            in_row = vf_select(lit, in_row + tap_weight(windows, at, 0, tap), in_row);
        }
        sum = vf_fma(in_row, tap_weight(windows, at, 1, row), sum);
    }
    return sum;
}

/* Whether a corner of the window is above the receiver's plane, as one must be near a joint. */
INLINE vm has_raised_corner(const surroundings *s) {
    const vf top = vf_max(s->heights[0][0], s->heights[0][LAST_TAP]),
             bottom = vf_max(s->heights[LAST_TAP][0], s->heights[LAST_TAP][LAST_TAP]);
    return vf_lt(s->unit * 0.5F, vf_max(top, bottom));
}

static bool filter(shadow_points *restrict points, const shadow_windows *restrict windows,
                   const float *restrict pages, float *restrict share) {
    bool any_finer = false;
    if (windows->has_texels)
        prefetch_windows(windows, points->count, pages);
    for (int at = 0; at < points->count; at += LANES) {
        const vi layer = vi_load(points->layer + at);
        const vm unwanted = vi_eq(layer, vi_set(0));
        if (vm_all(unwanted))
            continue;
        vi_store(points->layer + at, vi_set(0));
        const flat_planes flat = load_flat(pages, windows->entry + at, vi_load(windows->in_page + at));
        const vm settled = vm_or(unwanted, is_bare(points, windows, at, &flat));
        const vf if_settled = vf_select(unwanted, vf_load(share + at), vf_set(1));
        if (vm_all(settled)) {
            vf_store(share + at, if_settled);
            continue;
        }
        window_keys keys;
        load_keys(windows, at, pages, &flat, &keys);
        surroundings corners;
        level_with_receiver(points, windows, at, &keys, LAST_TAP, &corners);
        vf sum = count_lit_taps(points, windows, at, &keys);
        const vm has_light = vm_and(vf_lt(vf_set(0), sum), vm_not(settled));
        const vm near_joint = vm_and(has_light, has_raised_corner(&corners));
        const vm stretched_edge =
            vm_and(vm_and(has_light, vf_lt(sum, vf_set(8.999F))),
                   vm_and(wants_finer_page(points, windows, at), face_fills_window(&corners)));
        vm sealed = vm_from_bits(0);
        if (vm_any(near_joint)) {
            surroundings s;
            level_with_receiver(points, windows, at, &keys, 1, &s);
            sealed = vm_and(near_joint, sealed_by_joint(&s));
            sum = vf_select(sealed, vf_set(0), sum);
        }
        if (vm_any(stretched_edge)) {
            const vi finer = FOR_ISA(find_finer_bits)(points, at) >> LAYER_FINER_SHIFT;
            const vm moving = vm_and(vm_and(stretched_edge, vm_not(sealed)), vi_lt(vi_set(0), finer));
            if (vm_any(moving)) {
                move_to_finer_layer(points, at, moving, layer, finer);
                any_finer = true;
            }
        }
        vf_store(share + at, vf_select(settled, if_settled, vf_min(sum * (1.0F / 9), vf_set(1))));
    }
    return any_finer;
}

const pcf_kernels FOR_ISA(pcf_kernels) = {filter, FOR_ISA(filter_panes)};
