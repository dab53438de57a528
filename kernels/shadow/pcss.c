#include "kernels/shadow/pcss.h"

#include "kernels/kernels.h"
#include "kernels/simd/vector.h"

/* Radii of penumbras, in texels. A level starts to answer at the first, and answers alone from the second,
 * which is as much as the next finer level can hold. */
static const float NARROWEST = 1.9F, NARROW = 2.75F, WIDEST = (PCSS_WINDOW - 1) / 2.0F;

/* A lamp's window spans less than a face of its cube. */
enum {
    COARSEST_LAMP_EXPONENT = 127 - 4
};

static void start(const shadow_points *points, penumbras *found) {
    for (int at = 0; at < points->count; at += LANES) {
        vf_store(found->share + at, vf_set(0));
        vf_store(found->undecided + at, vf_set(1));
    }
}

/* The radius of the penumbra of a blocker that is one unit of key above the point. */
INLINE vf radius_per_key(const shadow_projection *projection, vi layer) {
    return (vf)((254 - (layer & LAYER_EXPONENT_MASK)) << 23) * projection->spread;
}

static bool choose(const shadow_projection *projection, const shadow_points *points, int level,
                   penumbras *found) {
    const vi coarsest = vi_set(projection->directional ? LAYER_EXPONENT_MASK : COARSEST_LAMP_EXPONENT);
    bool any = false;
    for (int at = 0; at < points->count; at += LANES) {
        const vi layer = vi_load(points->layer + at) + level;
        const vf widest =
            (projection->highest - vf_load(points->key + at)) * radius_per_key(projection, layer);
        const vm wanted =
            vm_and(vm_and(vf_lt(vf_set(NARROWEST), widest), vf_lt(vf_set(0), vf_load(found->undecided + at))),
                   vm_not(vi_lt(coarsest, layer & LAYER_EXPONENT_MASK)));
        vi_store(found->layer + at, vi_select(wanted, layer, vi_set(0)));
        any |= vm_any(wanted);
    }
    return any;
}

/* A vector of windows. For each texel: its squared distance from the point, along each axis, and the radius
 * of the penumbra that it would cast there, which is negative if it is not above both the point and its
 * surface. */
typedef struct blockers {
    vf squared[2][PCSS_WINDOW];
    vf radius[PCSS_WINDOW][PCSS_WINDOW];
} blockers;

typedef struct receiver {
    vf key, scale;
    vf rise[2][PCSS_WINDOW];
} receiver;

INLINE void place_receiver(const shadow_points *points, const shadow_windows *windows, int at, int level,
                           receiver *r, blockers *b) {
    for (int axis = 0; axis < 2; axis++) {
        const vf slope = vf_load(points->slope[axis] + at) * (float)(1 << level);
        for (int tap = 0; tap < PCSS_WINDOW; tap++) {
            const vf offset = (float)(tap + 1 - (PCSS_WINDOW >> 1)) - vf_load(windows->fraction[axis] + at);
            b->squared[axis][tap] = offset * offset;
            r->rise[axis][tap] = vf_max(slope * offset, vf_set(0));
        }
    }
}

/* Fills in the radii, and returns the mean of those that reach the point. */
INLINE vf search(const receiver *r, const uint32_t *first, const float *keys, blockers *b) {
    vf sum = vf_set(0), total = vf_set(1e-6F);
    for (ptrdiff_t row = 0; row < PCSS_WINDOW; row++) {
        const vf own = r->key + r->rise[1][row],
                 room = (WIDEST + 0.5F) * (WIDEST + 0.5F) - b->squared[1][row];
        for (int column = 0; column < PCSS_WINDOW; column += 4) {
            vf stored[4];
            vf_load_scaled_quads(keys + row * TILE_SIZE + column, first, sizeof(float), stored);
            UNROLL
            for (int k = 0; k < 4; k++) {
                const int tap = column + k;
                const vm above = vf_lt(own + r->rise[0][tap], stored[k]);
                const vf radius =
                    vf_select(above, vf_min((stored[k] - r->key) * r->scale, vf_set(2 * WIDEST)), vf_set(-1));
                const vm reaches =
                    vf_lt(b->squared[0][tap] + b->squared[1][row], vf_fma(radius, radius + 2, vf_set(1)));
                const vf weight = vf_select(reaches, vf_max(room - b->squared[0][tap], vf_set(0)), vf_set(0));
                b->radius[row][tap] = radius;
                sum = vf_fma(weight, radius, sum);
                total += weight;
            }
        }
    }
    return sum / total;
}

/* The share of a disc that is not blocked. A texel that is far too low to cast a penumbra on the point, such
 * as one of the point's own curved surface, says nothing about the light behind it, and is left out. */
INLINE vf open_share(const blockers *b, vf radius) {
    const vf fade = -0.5F / radius, at_center = vf_fma(radius, vf_set(0.5F), vf_set(0.5F));
    vf open = vf_set(0), blocked = vf_set(1e-6F);
    for (int row = 0; row < PCSS_WINDOW; row++) {
        vf open_in_row = vf_set(0), blocked_in_row = vf_set(0);
        UNROLL
        for (int tap = 0; tap < PCSS_WINDOW; tap++) {
            const vf squared = b->squared[0][tap] + b->squared[1][row], own = b->radius[row][tap];
            const vf weight = vf_saturate(vf_fma(squared, fade, at_center));
            open_in_row = vf_select(vi_negative((vi)own), open_in_row + weight, open_in_row);
            blocked_in_row =
                vf_select(vf_lt(squared, own * vf_abs(own) * 4), blocked_in_row + weight, blocked_in_row);
        }
        open += open_in_row;
        blocked += blocked_in_row;
    }
    return open / (open + blocked);
}

/* The bounds settle most points: nothing is high enough for this level, or everything is. */
static void filter(const shadow_projection *projection, const shadow_points *points, int level,
                   const shadow_windows *windows, const float *pages, penumbras *found) {
    for (int at = 0; at < points->count; at += LANES) {
        const vi page = vi_load(windows->page + at) & ~PAGE_HAS_PANES,
                 in_page = vi_load(windows->in_page + at);
        if (vm_all(vi_eq(page, vi_set(EMPTY_PAGE))))
            continue;
        const vi block = page + (in_page >> 4 & 0xf0) + (in_page >> 2 & 0x0f);
        receiver r;
        r.key = vf_fma(vf_load(points->unit + at), vf_set(0.25F * (float)((1 << level) - 1)),
                       vf_load(points->key + at));
        r.scale = radius_per_key(projection, vi_load(found->layer + at));
        const vm near_blocker =
            vf_lt(vf_set(NARROWEST), (vf_gather(pages + PAGE_HIGHEST, block) - r.key) * r.scale);
        if (!vm_any(near_blocker))
            continue;
        const vm covered = vf_le(vf_set(NARROW), (vf_gather(pages + PAGE_LOWEST, block) - r.key) * r.scale);
        const vm at_edge = vm_and(near_blocker, vm_not(covered));
        const vf undecided = vf_load(found->undecided + at);
        vf weight = vf_select(covered, undecided, vf_set(0));
        if (vm_any(at_edge)) {
            blockers b;
            place_receiver(points, windows, at, level, &r, &b);
            const vf radius = search(&r, windows->first + at, pages + PAGE_KEYS, &b);
            const vm answered = vm_and(at_edge, vf_lt(vf_set(NARROWEST), radius));
            weight = vf_select(answered, vf_saturate((radius - NARROWEST) / (NARROW - NARROWEST)) * undecided,
                               weight);
            if (vm_any(answered)) {
                const vf share = vf_load(found->share + at),
                         open = open_share(&b, vf_clamp(radius, NARROWEST, WIDEST));
                vf_store(found->share + at, vf_select(answered, vf_fma(open, weight, share), share));
            }
        }
        vf_store(found->undecided + at, undecided - weight);
    }
}

static void finish(const penumbras *found, int count, float *share) {
    for (int at = 0; at < count; at += LANES)
        vf_store(share + at,
                 vf_fma(vf_load(share + at), vf_load(found->undecided + at), vf_load(found->share + at)));
}

const pcss_kernels FOR_ISA(pcss_kernels) = {start, choose, filter, finish};
