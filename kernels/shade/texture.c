#include "kernels/shade/texture.h"

/* With 15 bits of fraction, from the centre of the border's texel. `snap` is 0, or 0x7fff for the nearest
 * texel. */
INLINE vi texel_position(vf u, vi size, vi snap) {
    return (vi_truncate(u * vf_from_int(size)) + (0x4000 + ((snap + 1) >> 1))) & ~snap;
}

INLINE level_footprint locate_in_level(const texture_layout *layout, vf u, vf v, vi level, vi snap) {
    const vi width = vi_max(vi_set(layout->width) >> level, vi_set(1)),
             height = vi_max(vi_set(layout->height) >> level, vi_set(1));
    const vi x = texel_position(u, width, snap), y = texel_position(v, height, snap), row = width + 2;
    const vi upper = vi_lookup16(layout->first_texel, level) + vi_dot16(y >> 15, row) + (x >> 15);
    return (level_footprint){upper, upper + row, fraction_pair(x), fraction_pair(y)};
}

INLINE void locate(const texture_layout *layout, const texture_places *places, int count,
                   footprint *restrict out, bool trilinear) {
    for (ptrdiff_t i = 0; i < count; i++) {
        const vf u = vf_load(places->u + i * LANES), v = vf_load(places->v + i * LANES);
        vi detail = vi_load(places->detail + i * LANES), snap = {0};
        if (!trilinear) {
            snap = vi_select(vi_eq(detail, snap), vi_set(layout->magnify_nearest * 0x7fff),
                             vi_set(layout->minify_nearest * 0x7fff));
            detail = layout->mip_nearest ? (detail + 0x4000) & ~0x7fff : detail;
        }
        detail = vi_min(detail, vi_set(layout->last_level << 15));
        out[i].fine = locate_in_level(layout, u, v, detail >> 15, snap);
        out[i].coarseness = fraction_pair(detail);
        out[i].is_between = !vm_all(vi_eq(out[i].coarseness, vi_set(0)));
        if (out[i].is_between)
            out[i].coarse = locate_in_level(layout, u, v, (detail + 0x7fff) >> 15, snap);
    }
}

void FOR_ISA(texture_locate)(const texture_data *texture, const texture_places *places, int count,
                             footprint *footprints) {
    const texture_layout *layout = &texture->layout;
    if (layout->magnify_nearest || layout->minify_nearest || layout->mip_nearest)
        locate(layout, places, count, footprints, false);
    else
        locate(layout, places, count, footprints, true);
}

INLINE texel widen(vf bytes) {
    return (texel){(vi)(((vu)bytes & 0x00ff00ff) << 7), (vi)(((vu)bytes & 0xff00ff00) >> 1)};
}

INLINE texel filter_narrow(const char *texels, const level_footprint *at) {
    vf upper[4], lower[4];
    vf_load_scaled_quads(texels, (const void *)&at->upper, 4, upper);
    vf_load_scaled_quads(texels, (const void *)&at->lower, 4, lower);
    return texel_mix(texel_mix(widen(upper[0]), widen(lower[0]), at->down),
                     texel_mix(widen(upper[1]), widen(lower[1]), at->down), at->across);
}

INLINE void prefetch_level(const char *texels, const level_footprint *at, size_t size, int step) {
    const uint32_t *upper = (const void *)&at->upper, *lower = (const void *)&at->lower;
    UNROLL
    for (int lane = 0; lane < LANES; lane += step) {
        __builtin_prefetch(texels + upper[lane] * size);
        __builtin_prefetch(texels + lower[lane] * size);
    }
}

/* The diagonal of a block meets each of its rows of texels, whichever way those run. Where a texture is
 * minified, that misses many lines, which a `thorough` look finds. */
INLINE void prefetch_footprint(const char *texels, const footprint *at, size_t size, bool thorough) {
    const int diagonal = BLOCK_SIZE + 1;
    if (!at->is_between) {
        prefetch_level(texels, &at->fine, size, diagonal);
        return;
    }
    prefetch_level(texels, &at->fine, size, thorough ? 1 : diagonal);
    prefetch_level(texels, &at->coarse, size, thorough ? 3 : diagonal);
}

INLINE void prefetch(const texture_data *texture, const footprint *at, bool thorough) {
    if (texture->wide)
        prefetch_footprint(texture->texels, at, 8, thorough);
    else
        prefetch_footprint(texture->texels, at, 4, thorough);
}

void FOR_ISA(texture_prefetch)(const texture_data *restrict texture, const footprint *restrict footprints,
                               int count, bool thorough) {
    if (thorough)
        for (int i = 0; i < count; i++)
            prefetch(texture, &footprints[i], true);
    else
        for (int i = 0; i < count; i++)
            prefetch(texture, &footprints[i], false);
}

INLINE void filter(const char *texels, const footprint *footprints, int count, const texture_data *next,
                   texel_planes *out, bool wide) {
    for (ptrdiff_t i = 0; i < count; i++) {
        const footprint *at = &footprints[i];
        if (next)
            prefetch(next, at, true);
        at = afresh(at);
        texel found = wide ? filter_wide(texels, &at->fine) : filter_narrow(texels, &at->fine);
        if (at->is_between)
            found =
                texel_mix(found, wide ? filter_wide(texels, &at->coarse) : filter_narrow(texels, &at->coarse),
                          at->coarseness);
        vi_store(out->red_blue + i * LANES, found.red_blue);
        vi_store(out->green_alpha + i * LANES, found.green_alpha);
    }
}

void FOR_ISA(texture_filter)(const texture_data *texture, const footprint *footprints, int count,
                             const texture_data *next, texel_planes *texels) {
    if (texture->wide)
        filter(texture->texels, footprints, count, next, texels, true);
    else
        filter(texture->texels, footprints, count, next, texels, false);
}
