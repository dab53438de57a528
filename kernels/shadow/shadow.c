#include "kernels/shadow/shadow.h"

#include "kernels/kernels.h"
#include "kernels/simd/vector3.h"

/* Acne is held off in three ways, each about a texel in size, so that none loosens a shadow from its caster:
 * the point is lifted along its face's normal, moved toward the sun, and compared by its face's slope. */
static const float LIFT = 0.75F, BIAS = 0.5F;

/* The cosine to the sun, as far as the slope follows it. A face that is turned away, and lit only by its
 * vertex normals, gets enough to hide the facets at the shadow's edge. */
INLINE vf limited_facing(vf facing) {
    return vf_select(vf_lt(vf_set(0), facing), vf_max(facing, vf_set(0.01F)), vf_set(0.1F));
}

/* A vector seldom needs more than one page, and a gather is slow. Any page will do where none is needed. */
INLINE vi look_up_pages(const int32_t *page_offsets, const int32_t *pages) {
    const vi page = vi_load(pages);
    const unsigned needed = vm_bits(vi_lt(vi_set(0), page));
    const int32_t first = pages[__builtin_ctz(needed | 1U << (LANES - 1))];
    return needed & ~vm_bits(vi_eq(page, vi_set(first))) ? vi_gather(page_offsets, page)
                                                         : vi_set(page_offsets[first]);
}

static bool find_pages(shadow_taps *taps, int count, const int32_t *page_offsets) {
    vi missing = {0};
    for (int at = 0; at < count; at += LANES) {
        const vi start = look_up_pages(page_offsets, taps->page + at);
        vi_store(taps->offset + at, start + vi_load(taps->in_page + at));
        missing |= start;
    }
    return !vm_any(vi_negative(missing));
}

static void locate(const shadow_layout *layout, const surface_batch *batch, shadow_taps *taps) {
    for (int at = 0; at < batch->count; at += LANES) {
        const vf z = vf_load(batch->depth + at);
        const vf3 point = ray_point(&layout->rays, vf_load(batch->x + at), vf_load(batch->y + at), z);
        const vf3 face = vf3_load(batch->face_normal[0] + at, BATCH_PLANE), along = vf3_set(layout->axes[2]);
        const vi level = vi_min(vi_max(((vi)z >> 23) - layout->first_exponent, vi_set(0)),
                                vi_set(layout->level_count - 1));
        const vf texel = (vf)vi_lookup16(layout->texel, level),
                 inverse_texel = (vf)vi_lookup16(layout->inverse_texel, level);
        const vf facing = -vf3_dot(face, along), steepness = -texel / limited_facing(facing);
        vf_store(taps->depth + at,
                 vf_fma(texel, vf_fma(facing, vf_set(LIFT), vf_set(BIAS)), -vf3_dot(point, along)));

        vi page[2], in_page[2];
        UNROLL
        for (int axis = 0; axis < 2; axis++) {
            const vf3 direction = vf3_set(layout->axes[axis]);
            const vf lean = vf3_dot(face, direction), center = (vf)vi_lookup16(layout->center[axis], level);
            const vf exact = vf_fma(vf3_dot(point, direction), inverse_texel,
                                    vf_fma(lean, vf_set(LIFT), center - (SHADOW_TAPS - 1) / 2.0F));
            const vf last = vf_from_int(vi_lookup16(layout->pages[axis], level)) * SHADOW_PAGE_STEP - 1;
            const vf position = vf_min(vf_max(exact, vf_set(0)), last), first = vf_floor(position);
            const vf page_number = vf_floor((first + 0.5F) * (1.0F / SHADOW_PAGE_STEP));
            page[axis] = vi_truncate(page_number);
            in_page[axis] = vi_truncate(vf_fma(page_number, vf_set(-SHADOW_PAGE_STEP), first));
            vf_store(taps->fraction[axis] + at, position - first);
            vf_store(taps->slope[axis] + at, lean * steepness);
        }
        const vm reachable =
            vm_and(vf_lt(vf3_dot(vf3_load(batch->normal[0] + at, BATCH_PLANE), along), vf_set(0)),
                   vf_lt(vf_set(0), vf_load(batch->lit + at)));
        const vi number = vi_lookup16(layout->first_page, level) +
                          vi_dot16(page[1], vi_lookup16(layout->pages[0], level)) + page[0];
        vi_store(taps->page + at, vi_select(reachable, number, vi_set(0)));
        vi_store(taps->in_page + at, (in_page[1] * TILE_SIZE + in_page[0]) * (int32_t)sizeof(float));
    }
}

/* How much nearer to the sun the surface itself is at a tap. Never less than 0, or creases would darken. */
INLINE vf own_rise(vf slope, vf fraction, int tap) {
    return vf_max(slope * ((float)(tap - 1) - fraction), vf_set(0));
}

/* A box three texels wide, moved smoothly over four. */
INLINE vf tap_weight(vf fraction, int tap) {
    return tap == 0 ? 1 - fraction : tap == SHADOW_TAPS - 1 ? fraction : vf_set(1);
}

static void filter(const shadow_taps *taps, const float *pages, surface_batch *batch) {
    for (int at = 0; at < batch->count; at += LANES) {
        const vi page = vi_load(taps->page + at);
        const vm unreachable = vi_eq(page, vi_set(0));
        vf sum = vf_set(0);
        if (!vm_all(unreachable)) {
            const vf across = vf_load(taps->fraction[0] + at), down = vf_load(taps->fraction[1] + at);
            UNROLL
            for (int row = 0; row < SHADOW_TAPS; row++) {
                vf stored[4], in_row = vf_set(0);
                vf_load_quads(pages + (ptrdiff_t)row * TILE_SIZE, taps->offset + at, stored);
                const vf own = vf_load(taps->depth + at) + own_rise(vf_load(taps->slope[1] + at), down, row);
                UNROLL
                for (int tap = 0; tap < SHADOW_TAPS; tap++) {
                    const vm lit =
                        vf_le(stored[tap], own + own_rise(vf_load(taps->slope[0] + at), across, tap));
                    in_row = vf_select(lit, in_row + tap_weight(across, tap), in_row);
                }
                sum = vf_fma(in_row, tap_weight(down, row), sum);
            }
        }
        vf_store(batch->sunlit + at, vf_select(unreachable, vf_set(0), sum * (1.0F / 9)));
    }
}

static void store_page(const visibility *tile, float page[TILE_PIXELS]) {
    for (int y = 0; y < TILE_SIZE; y++) {
        UNROLL
        for (int x = 0; x < TILE_SIZE; x += BLOCK_SIZE)
            quad_store(page + (y * TILE_SIZE + x), quad_load(tile->depth + tile_index(x, y)));
    }
}

const shadow_kernels FOR_ISA(shadow_kernels) = {locate, find_pages, filter, store_page};
