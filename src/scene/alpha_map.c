#include "scene/alpha_map.h"

#include "core/memory.h"
#include "material/texture.h"
#include "scene/mesh.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    NO_CUTOFF = -1,
    FULL = 255 << 8, /* levels are worked out in 16 bits, and rounded once */
    WINDOW = 8,
};

typedef struct kept_map {
    struct texture_attachment link;
    alpha_map map;
    int cutoff; /* the least code that passes */
    bool is_cutout;
    uint8_t pairs[][2];
} kept_map;

typedef struct level {
    uint16_t *texels;
    ptrdiff_t width, height;
} level;

/* Whether a fair part is clear, and nearly all the rest is solid but for its edges, unlike a pane. */
static bool is_cutout(level l) {
    uint64_t clear = 0, total = 0, partial = 0, pane = 0;
    for (ptrdiff_t i = 0; i < l.width * l.height; i++) {
        clear += l.texels[i] == 0;
        total += l.texels[i];
        const uint64_t from_ends = (uint64_t)MIN(l.texels[i], FULL - l.texels[i]);
        partial += from_ends;
        pane += i > 1 && l.texels[i] == l.texels[i - 1] && l.texels[i] == l.texels[i - 2] ? from_ends : 0;
    }
    return clear * 10 >= (uint64_t)(l.width * l.height) && partial * 4 <= total && pane * 32 <= total;
}

/* Halves one axis, by area: an odd size takes from three texels. */
static inline uint16_t halve(const uint16_t *line, ptrdiff_t step, ptrdiff_t size, ptrdiff_t at) {
    const uint16_t *from = line + 2 * at * step;
    if (size == 1)
        return from[0];
    if (size % 2 == 0)
        return (uint16_t)((from[0] + from[step] + 1) / 2);
    const ptrdiff_t half = size / 2;
    return (uint16_t)((from[0] * (half - at) + from[step] * half + from[2 * step] * (at + 1) + half) / size);
}

/* In place, as no texel is written before the last that reads it. */
static level shrink(level from) {
    const level to = {from.texels, MAX(from.width / 2, 1), MAX(from.height / 2, 1)};
    for (ptrdiff_t y = 0; y < to.height; y++)
        for (ptrdiff_t x = 0; x < from.width; x++)
            to.texels[y * from.width + x] = halve(from.texels + x, from.width, from.height, y);
    for (ptrdiff_t y = 0; y < to.height; y++)
        for (ptrdiff_t x = 0; x < to.width; x++)
            to.texels[y * to.width + x] = halve(from.texels + y * from.width, 1, from.width, x);
    return to;
}

/* The share of the shapes' area, or of the holes', that a sharp cut at 1/2 would lose or gain. */
static double sharp_cut_error(level l) {
    int64_t error = 0, total = 0;
    for (ptrdiff_t top = 0; top < l.height; top += WINDOW) {
        for (ptrdiff_t left = 0; left < l.width; left += WINDOW) {
            int cut = 0, sum = 0;
            for (ptrdiff_t y = top; y < MIN(top + WINDOW, l.height); y++) {
                for (ptrdiff_t x = left; x < MIN(left + WINDOW, l.width); x++) {
                    const int texel = l.texels[y * l.width + x];
                    cut += ((texel > FULL / 2) + (texel >= FULL / 2)) * (FULL / 2);
                    sum += texel;
                }
            }
            error += abs(cut - sum);
            total += sum;
        }
    }
    return (double)error / (double)MAX(MIN(total, l.width * l.height * FULL - total), 1);
}

/* With `exact_ends`, only 0 gives 0 and only FULL gives 255: the first is not drawn, and the second is solid.
 */
static inline uint8_t to_code(int texel, bool exact_ends) {
    const int code = (texel + 128) >> 8;
    return (uint8_t)(exact_ends ? CLAMP(code, texel > 0, 254 + (texel == FULL)) : code);
}

/* The texel that stands for `at`, which may be one past either end. */
static ptrdiff_t wrapped(ptrdiff_t at, ptrdiff_t size, texture_wrap wrap) {
    return wrap == WRAP_REPEAT ? (at + size) % size : CLAMP(at, 0, size - 1);
}

static void store_level(level l, const texture_layout *layout, bool exact_ends, uint8_t (*restrict out)[2]) {
    for (ptrdiff_t y = -1; y < l.height; y++, out += l.width + 2) {
        const uint16_t *upper = l.texels + wrapped(y, l.height, layout->wrap_v) * l.width,
                       *lower = l.texels + wrapped(y + 1, l.height, layout->wrap_v) * l.width;
        for (ptrdiff_t x = 0; x < l.width; x++) {
            out[x + 1][0] = to_code(upper[x], exact_ends);
            out[x + 1][1] = to_code(lower[x], exact_ends);
        }
        for (int row = 0; row < 2; row++) {
            out[0][row] = out[wrapped(-1, l.width, layout->wrap_u) + 1][row];
            out[l.width + 1][row] = out[wrapped(l.width, l.width, layout->wrap_u) + 1][row];
        }
    }
}

static void fill_levels(kept_map *kept, const texture_layout *layout, level l) {
    const bool coverage = kept->map.holds_coverage;
    kept->is_cutout = !coverage && is_cutout(l);
    store_level(l, layout, !coverage, kept->pairs);
    for (ptrdiff_t i = 0; coverage && i < l.width * l.height; i++)
        l.texels[i] = l.texels[i] >> 8 >= kept->cutoff ? FULL : 0;
    float *spread = kept->map.spread;
    for (int index = 1; index <= layout->last_level; index++) {
        l = shrink(l);
        store_level(l, layout, !coverage, kept->pairs + layout->first_texel[index]);
        spread[index] = 1;
        /* Filtering blurs a level about as much as the next one is blurred. */
        if (index > 1)
            spread[index - 1] =
                (float)CLAMP((sharp_cut_error(l) - 0.03) / 0.07, (double)spread[index - 2], 1);
    }
}

static kept_map *make_map(const brume_texture *texture, int cutoff) {
    const texture_layout *layout = &texture->data.layout;
    const int last = layout->last_level;
    const size_t pairs = (size_t)layout->first_texel[last] + (size_t)(MAX(layout->width >> last, 1) + 2) *
                                                                 (size_t)(MAX(layout->height >> last, 1) + 2);
    const level first = {allocate((size_t)layout->width * (size_t)layout->height, sizeof *first.texels),
                         layout->width, layout->height};
    uint8_t *row = allocate((size_t)layout->width, 1);
    /* The kernels load 16 bytes for two pairs. */
    kept_map *kept = first.texels && row ? allocate_zeroed(1, sizeof *kept + pairs * 2 + 16) : NULL;
    if (kept) {
        for (int32_t y = 0; y < layout->height; y++) {
            texture_read_alpha(texture, y, row);
            for (ptrdiff_t x = 0; x < first.width; x++)
                first.texels[y * first.width + x] = (uint16_t)(row[x] << 8);
        }
        kept->cutoff = cutoff;
        kept->map = (alpha_map){.pairs = (const void *)kept->pairs, .holds_coverage = cutoff != NO_CUTOFF};
        fill_levels(kept, layout, first);
    }
    free(first.texels);
    free(row);
    return kept;
}

/* Two threads may both make one, which costs only memory. */
static const kept_map *find_map(const brume_texture *texture, int cutoff) {
    _Atomic(struct texture_attachment *) *list = &((brume_texture *)texture)->attachments;
    for (const struct texture_attachment *link = atomic_load(list); link; link = link->next)
        if (((const kept_map *)link)->cutoff == cutoff)
            return (const kept_map *)link;
    kept_map *made = make_map(texture, cutoff);
    while (made && !atomic_compare_exchange_weak(list, &made->link.next, &made->link)) {
    }
    return made;
}

bool alpha_map_assign(instance_data *instance, const brume_material *material) {
    const brume_texture *texture = material->color_map.texture;
    if (instance->alpha == ALPHA_OPAQUE || material->alpha_mode == BRUME_ALPHA_OPAQUE || !texture ||
        texture->least_alpha >= 1)
        return true;
    /* Where the vertices have alpha too, no one cutoff tells which texels pass. */
    const bool even = instance->mesh->least_alpha >= 1 && material->color[3] > 0;
    const kept_map *kept =
        find_map(texture, instance->alpha == ALPHA_MASK && even
                              ? (int)ceilf(MIN(material->alpha_cutoff / material->color[3] * 255, 256))
                              : NO_CUTOFF);
    if (!kept)
        return false;
    instance->alpha_map = &kept->map;
    instance->is_cutout =
        instance->alpha == ALPHA_BLEND && even && instance->color[3] >= 1 && kept->is_cutout;
    return true;
}
