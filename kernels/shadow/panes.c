/* The light that passes blended surfaces. It is exact behind all of them, and on or behind the first two. A
 * page has four planes for that, and each is read only where the last has found some tap shaded. */
#include "kernels/shadow/taps.h"
#include "kernels/strip.h"

/* Which taps of a window have a pane of one plane in front of the receiver. */
typedef struct shaded_taps {
    vm at[PCF_WINDOW][PCF_WINDOW];
    vm any;
} shaded_taps;

STEP void find_shaded(const shadow_points *restrict points, const shadow_windows *restrict windows, int at,
                      const float *restrict plane, const uint32_t *restrict first,
                      shaded_taps *restrict shaded) {
    window_keys keys;
    vf_load_windows(plane, first, TILE_SIZE, PCF_WINDOW, keys.at);
    shaded->any = vm_from_bits(0);
    UNROLL
    for (int row = 0; row < PCF_WINDOW; row++) {
        const vf own = vf_load(points->key + at) + own_rise(points, windows, at, 1, row);
        UNROLL
        for (int tap = 0; tap < PCF_WINDOW; tap++) {
            shaded->at[row][tap] = vf_lt(own + own_rise(points, windows, at, 0, tap), keys.at[row][tap]);
            shaded->any = vm_or(shaded->any, shaded->at[row][tap]);
        }
    }
}

STEP void load_window(const float *restrict plane, const uint32_t *restrict first,
                      window_keys *restrict out) {
    vf_load_windows(plane, first, TILE_SIZE, PCF_WINDOW, out->at);
}

INLINE vf stopped_by_panes(const shadow_points *points, const shadow_windows *windows, int at,
                           const float *pages, const uint32_t *first) {
    shaded_taps by_nearest, by_second;
    find_shaded(points, windows, at, pages + PAGE_NEAREST_PANE, first, &by_nearest);
    if (!vm_any(by_nearest.any))
        return vf_set(0);
    find_shaded(points, windows, at, pages + PAGE_SECOND_PANE, first, &by_second);
    window_keys past_nearest, past_all;
    load_window(pages + PAGE_NEAREST_TRANSMITTANCE, first, &past_nearest);
    if (vm_any(by_second.any))
        load_window(pages + PAGE_TRANSMITTANCE, first, &past_all);
    const window_keys *deep = vm_any(by_second.any) ? &past_all : &past_nearest;
    vf stopped = vf_set(0);
    UNROLL
    for (int i = 0; i < PCF_WINDOW * PCF_WINDOW; i++) {
        const int row = i / PCF_WINDOW, tap = i % PCF_WINDOW;
        const vf opacity =
            1 - vf_select(by_second.at[row][tap], deep->at[row][tap], past_nearest.at[row][tap]);
        const vf weight = tap_weight(windows, at, 0, tap) * tap_weight(windows, at, 1, row);
        stopped = vf_select(by_nearest.at[row][tap], vf_fma(opacity, weight, stopped), stopped);
    }
    return stopped;
}

void FOR_ISA(filter_panes)(const shadow_points *points, const shadow_windows *windows, const float *pages,
                           float *share) {
    for (int at = 0; at < points->count; at += LANES) {
        const vm paned = vi_nonzero(vi_load(windows->page + at) & PAGE_HAS_PANES);
        lane_offsets first;
        lane_offsets_set(&first, (vu)vi_select(paned, vi_load(windows->first + at), vi_set(EMPTY_PAGE)));
        const vf stopped = vm_any(paned) ? stopped_by_panes(points, windows, at, pages, first.at) : vf_set(0);
        vf_store(share + at, vf_max(vf_fma(stopped, vf_set(-1.0F / 9), vf_set(1)), vf_set(0)));
    }
}
