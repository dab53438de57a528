#include "kernels/shadow/window.h"

#include "kernels/kernels.h"
#include "kernels/shadow/flat_page.h"
#include "kernels/shadow/levels.h"

INLINE vf fraction_of(vf v) {
    return v - vf_floor(v);
}

INLINE vf texels_per_unit_along(vi layer, int axis) {
    const vi finer = layer >> (LAYER_FINER_SHIFT + axis * LAYER_FINER_BITS) & LAYER_FINER_MASK;
    return (vf)((vu)texels_per_unit(layer) + ((vu)finer << 23));
}

/* In texels, with their grid held still in the world. */
INLINE vf texel_position(const shadow_projection *projection, vf place, vf scale, int axis, float shift) {
    const float *eye = projection->eye[axis];
    const vf phase = projection->directional
                         ? fraction_of(scale * eye[0]) + fraction_of(scale * eye[1]) + shift
                         : vf_set(shift);
    return vf_clamp(vf_fma(place, scale, phase), -0x1.8p20F, 0x1.8p20F);
}

static void locate(const shadow_projection *restrict projection, const shadow_points *restrict points,
                   window_request request, int size, shadow_windows *restrict windows) {
    const float step = (float)page_step(projection), inverse_step = 1 / step,
                to_first = (float)(1 - size) / 2;
    const int32_t *layers = request.layers;
    FOR_EACH_VECTOR_IN(at, request.groups) {
        vi page[2];
        vf in_page[2];
        UNROLL
        for (int axis = 0; axis < 2; axis++) {
            const vf position =
                texel_position(projection, vf_load(points->at[axis] + at),
                               texels_per_unit_along(vi_load(layers + at), axis), axis, to_first);
            const vf first = vf_floor(position), number = vf_floor((first + 0.5F) * inverse_step);
            page[axis] = vi_truncate(number);
            in_page[axis] = vf_fma(number, vf_set(-step), first);
            vf_store(windows->fraction[axis] + at, position - first);
        }
        vi_store(windows->place + at, (page[0] & 0xffff) | (vi)((vu)page[1] << 16));
        vi_store(windows->in_page + at, vi_truncate(vf_fma(in_page[1], vf_set(TILE_SIZE), in_page[0])));
    }
}

/* Any 4x4 pages of a layer have a slot each. */
INLINE vi recent_slot(vi place, vi layer) {
    return vi_dot16(place, vi_pair(1, 4)) + (layer & 7) * 2;
}

INLINE void remember(recent_pages *recent, const page_entry *entry) {
    const int slot = recent_slot(vi_set(entry->key.place), vi_set(entry->key.layer))[0] & (RECENT_PAGES - 1);
    recent->place[slot] = entry->key.place;
    recent->layer[slot] = entry->key.layer;
    recent->light[slot] = entry->key.light;
    recent->start[slot] = entry->start;
}

/* The pages that are not recent are looked up one by one. */
static int find_pages(const page_table *restrict table, int32_t light, window_request request,
                      shadow_windows *restrict windows, page_key missing[restrict SHADOW_BATCH]) {
    recent_pages *recent = &windows->recent;
    int missing_count = 0;
    vi flags = vi_set(0), any_page = vi_set(EMPTY_PAGE);
    const int32_t *layers = request.layers;
    FOR_EACH_VECTOR_IN(at, request.groups) {
        const vi place = vi_load(windows->place + at), layer = vi_load(layers + at),
                 slot = recent_slot(place, layer);
        const vm used = vm_and(vm_first(request.count - at), vi_nonzero(layer)),
                 is_recent = vm_and(used, vi_eq((place ^ vi_lookup16(recent->place, slot)) |
                                                    (layer ^ vi_lookup16(recent->layer, slot)) |
                                                    (light ^ vi_lookup16(recent->light, slot)),
                                                vi_set(0)));
        vi page = vi_select(is_recent, vi_lookup16(recent->start, slot), vi_set(EMPTY_PAGE));
        for (unsigned waiting = vm_bits(used) & ~vm_bits(is_recent); waiting;) {
            const int lane = at + __builtin_ctz(waiting);
            const page_key key = {windows->place[lane], layers[lane], light};
            const page_entry *entry = page_table_find(table, key);
            const vm same = vi_eq((place ^ key.place) | (layer ^ key.layer), vi_set(0));
            if (entry->key.layer)
                remember(recent, entry);
            else
                missing[missing_count++] = key;
            page = vi_select(same, vi_set(entry->start), page);
            waiting &= ~vm_bits(same);
        }
        flags |= page;
        vi_store(windows->entry + at, page);
        page = page_with_texels(page);
        any_page |= page;
        vi_store(windows->page + at, page);
        vi_store(windows->first + at, (page & ~PAGE_FLAGS) + vi_load(windows->in_page + at));
    }
    windows->has_panes = vm_any(vi_nonzero(flags & PAGE_HAS_PANES));
    windows->has_texels = !vm_all(vi_eq(any_page, vi_set(EMPTY_PAGE)));
    return missing_count;
}

/* The air's pages do not overlap, and its texels are square. */
INLINE void locate_texels(const shadow_projection *projection, const shadow_points *points, int32_t *places,
                          int32_t *in_page) {
    for (int at = 0; at < points->count; at += LANES) {
        const vf scale = texels_per_unit(vi_load(points->layer + at));
        const vi x = vi_truncate(
                     vf_floor(texel_position(projection, vf_load(points->at[0] + at), scale, 0, 0))),
                 y = vi_truncate(
                     vf_floor(texel_position(projection, vf_load(points->at[1] + at), scale, 1, 0)));
        vi_store(places + at, vi_pack16(x >> 6, y >> 6));
        vi_store(in_page + at, (x & (TILE_SIZE - 1)) + (y & (TILE_SIZE - 1)) * TILE_SIZE);
    }
}

/* Replaces each place by its page's start. Neighbours are mostly in one page, which is cheaper to check than
 * the recent ones. */
INLINE int find_starts(const page_table *table, int32_t light, const shadow_points *points, int32_t *places,
                       page_key *missing) {
    int missing_count = 0;
    page_entry last = {.start = EMPTY_PAGE};
    for (int at = 0; at < points->count; at += LANES) {
        const vi place = vi_load(places + at), layer = vi_load(points->layer + at);
        vi starts = vi_set(last.start);
        unsigned waiting = vm_bits(vm_first(points->count - at));
        waiting &= ~vm_bits(vi_eq((place ^ last.key.place) | (layer ^ last.key.layer), vi_set(0)));
        while (waiting) {
            const int lane = at + __builtin_ctz(waiting);
            const page_key key = {places[lane], points->layer[lane], light};
            const page_entry *entry = page_table_find(table, key);
            const vm same = vi_eq((place ^ key.place) | (layer ^ key.layer), vi_set(0));
            if (!entry->key.layer)
                missing[missing_count++] = key;
            last = (page_entry){key, entry->start};
            starts = vi_select(same, vi_set(last.start), starts);
            waiting &= ~vm_bits(same);
        }
        vi_store(places + at, starts);
    }
    return missing_count;
}

/* Faster than a gather. */
INLINE vf load_texels(const float *pages, vi index) {
    lane_offsets first;
    lane_offsets_set(&first, (vu)index);
    vf found[4];
    vf_load_scaled_quads(pages + PAGE_KEYS, first.at, sizeof(float), found);
    return found[0];
}

static int read_keys(const shadow_projection *restrict projection, const shadow_points *restrict points,
                     const page_table *restrict table, const float *restrict pages, float *restrict keys,
                     page_key missing[restrict SHADOW_BATCH]) {
    alignas(64) int32_t starts[SHADOW_BATCH], in_page[SHADOW_BATCH];
    locate_texels(projection, points, starts, in_page);
    const int missing_count = find_starts(table, projection->light, points, starts, missing);
    for (int at = 0; missing_count == 0 && at < points->count; at += LANES) {
        const vi texel = vi_load(in_page + at), page = page_with_texels(vi_load(starts + at)) & ~PAGE_FLAGS;
        const vf flat = load_flat(pages, starts + at, texel).key;
        vf_store(keys + at, vm_any(vi_nonzero(page)) ? vf_max(load_texels(pages, page + texel), flat) : flat);
    }
    return missing_count;
}

const window_kernels FOR_ISA(window_kernels) = {locate, find_pages, read_keys};
