#include "kernels/shadow/quiet.h"

#include "kernels/kernels.h"
#include "kernels/shadow/levels.h"

enum {
    MOST_PAGES = 9
};

static bool enclose(const shadow_points *restrict points, batch_box *restrict box) {
    vf low[2] = {vf_load(points->at[0]), vf_load(points->at[1])}, high[2] = {low[0], low[1]};
    vf key = vf_load(points->key);
    vi finest = vi_load(points->layer), coarsest = finest;
    for (int at = LANES; at < points->count; at += LANES) {
        UNROLL
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = vf_min(vf_load(points->at[axis] + at), low[axis]);
            high[axis] = vf_max(vf_load(points->at[axis] + at), high[axis]);
        }
        key = vf_min(vf_load(points->key + at), key);
        finest = vi_min(vi_load(points->layer + at), finest);
        coarsest = vi_max(vi_load(points->layer + at), coarsest);
    }
    const int32_t layer = vi_least(finest), more = -vi_least(-coarsest) - layer;
    if (more > 1)
        return false;
    box->two_layers = more;
    box->lowest_key = vf_least(key);
    box->corners.count = 2 * BOX_LAYERS;
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const vf ends = vf_interleave_low(vf_set(vf_least(low[axis])), vf_set(-vf_least(-high[axis])));
        for (int at = 0; at < 2 * BOX_LAYERS; at += LANES) {
            vf_store(box->corners.at[axis] + at, ends);
            vi_store(box->corners.layer + at, ((vi_lane_index() + at) >> 1) + layer);
        }
    }
    return true;
}

/* Where a window starts: a page, and a block in it. */
typedef struct spot {
    int page[2], block[2];
} spot;

INLINE spot spot_of(const shadow_windows *windows, int at) {
    const int32_t place = windows->place[at], in_page = windows->in_page[at];
    return (spot){{(int16_t)place, place >> 16},
                  {in_page % TILE_SIZE / BLOCK_SIZE, in_page / TILE_SIZE / BLOCK_SIZE}};
}

/* Of the windows between two spots, in the page at (x, y). */
INLINE vf highest_in_page(const float *bounds, spot first, spot last, int x, int y) {
    const int end = (TILE_SIZE - PCSS_WINDOW) / BLOCK_SIZE;
    const int left = x == first.page[0] ? first.block[0] : 0, right = x == last.page[0] ? last.block[0] : end,
              top = y == first.page[1] ? first.block[1] : 0, bottom = y == last.page[1] ? last.block[1] : end;
    vf highest = vf_set(-__builtin_inff());
    for (int column = left; column <= right; column += LANES) {
        const vm inside = vm_first(right + 1 - column);
        for (int row = top; row <= bottom; row++)
            highest = vf_max_where(inside, vf_load(bounds + (row * TILE_BLOCKS_ACROSS + column)), highest);
    }
    return highest;
}

INLINE bool is_quiet(const shadow_projection *projection, const batch_box *box, const shadow_windows *windows,
                     int at, const page_table *table, const float *pages) {
    const int32_t layer = box->corners.layer[at];
    if (!vm_any(may_answer(projection, vi_set(layer), vf_set(box->lowest_key))))
        return true;
    const spot first = spot_of(windows, at), last = spot_of(windows, at + 1);
    if ((int64_t)(last.page[0] - first.page[0] + 1) * (last.page[1] - first.page[1] + 1) > MOST_PAGES)
        return false;
    const vf scale = texels_per_unit(vi_set(layer)) * projection->spread;
    for (int y = first.page[1]; y <= last.page[1]; y++) {
        for (int x = first.page[0]; x <= last.page[0]; x++) {
            const page_key key = {(int32_t)((uint16_t)x | (uint32_t)y << 16), layer, projection->light};
            const page_entry *entry = page_table_find(table, key);
            if (!entry->key.layer)
                return false;
            if (entry->start == EMPTY_PAGE || entry->start & PAGE_IS_FLAT)
                continue;
            const vf highest =
                highest_in_page(pages + (entry->start & ~PAGE_FLAGS) + PAGE_HIGHEST, first, last, x, y);
            if (vm_any(vf_lt(vf_set(NARROWEST), (highest - box->lowest_key) * scale)))
                return false;
        }
    }
    return true;
}

static unsigned find_levels(const shadow_projection *projection, const batch_box *box,
                            const shadow_windows *windows, const page_table *table, const float *pages) {
    unsigned quiet = 0;
    for (int i = 0; i < BOX_LAYERS - !box->two_layers; i++)
        quiet |= (unsigned)is_quiet(projection, box, windows, 2 * i, table, pages) << i;
    return quiet & quiet >> box->two_layers;
}

const quiet_kernels FOR_ISA(quiet_kernels) = {enclose, find_levels};
