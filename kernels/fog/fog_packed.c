#include "kernels/fog/fog_packed.h"

#include "kernels/fog/fog_strip.h"
#include "kernels/kernels.h"

/* A block's haze is a few broadcasts, so packing that is cheaper than gathering each pixel's. */
STEP void pack_haze(const haze_source *restrict source, const haze_grid *restrict grid,
                    const packed_pixels *restrict pixels, float *restrict packed) {
    haze_planes planes;
    haze_planes_start(&planes, grid);
    FOR_EACH_STRIP(row) {
        haze_planes_move(&planes, IN_BLOCKS, row);
        FOR_EACH_IN_STRIP(at, IN_BLOCKS, pixels->blocks->rows[row]) {
            const vm live = vi_nonzero(vi_load(pixels->covered + row * STRIP_PIXELS + at));
            const vf3 haze =
                grid->rough.rows[row] & blocks_at(IN_BLOCKS, at)
                    ? haze_exact(source, grid, columns_at(IN_BLOCKS, at), rows_at(IN_BLOCKS, row, at))
                    : haze_on_plane(&planes, IN_BLOCKS, row, at);
            vf3_store(packed, TILE_PLANE,
                      (vf3){(vf)vi_compress(live, (vi)haze.x), (vf)vi_compress(live, (vi)haze.y),
                            (vf)vi_compress(live, (vi)haze.z)});
            packed += vm_count(live);
        }
    }
}

INLINE void list_packed(const float *packed, size_t blocks, fog_strip *strip) {
    FOR_EACH_IN_STRIP(at, PACKED, blocks)
        vf3_store((float *)strip->listed + at, STRIP_PIXELS, vf3_load(packed + at, TILE_PLANE));
}

INLINE void find_terms(const fog_model *model, const fog_place *place, packed_haze *room, int first,
                       size_t blocks, fog_strip *strip) {
    if (model->distance.on)
        list_packed((float *)room->haze + first, blocks, strip);
    if (model->distance.on || model->height.on)
        store_any_terms(model, place, strip, PACKED, blocks, true);
    if (!model->atmosphere.on)
        return;
    const float *taus = find_optical_depth(model, place, strip, PACKED, blocks);
    list_packed((float *)room->air + first, blocks, strip);
    if (model->atmosphere.glows)
        add_glow(model, place, strip, PACKED, blocks);
    if (place->tint)
        tint_listed(place->tint + first, strip, PACKED, blocks);
    cover_with_air_as(model, place, strip, PACKED, blocks, taus, true);
}

static void apply(const fog_model *model, const fog_place *place, const packed_pixels *pixels,
                  packed_haze *room, tile_layer *layer) {
    if (model->distance.on)
        pack_haze(&model->haze, place->haze, pixels, (float *)room->haze);
    if (model->atmosphere.on)
        pack_haze(&model->air, place->air, pixels, (float *)room->air);
    alignas(64) float columns[STRIP_PIXELS], rows[STRIP_PIXELS];
    fog_strip strip;
    strip.columns = columns;
    strip.rows = rows;
    const ptrdiff_t stride = transmittance_stride(model);
    const block_set front = block_set_holding(pixels->count);
    for (int first = 0; first < pixels->count; first += STRIP_PIXELS) {
        fog_strip_move(&strip, layer->depth, (size_t)first / STRIP_PIXELS);
        const size_t blocks = front.rows[strip.row];
        FOR_EACH_IN_STRIP(at, PACKED, blocks) {
            const vi places = vi_load(pixels->places + first + at);
            vf_store(columns + at, vf_from_int(places & 255));
            vf_store(rows + at, vf_from_int(places >> 8 & 255));
        }
        find_terms(model, place, room, first, blocks, &strip);
        float *color = (float *)layer->color + first;
        FOR_EACH_IN_STRIP(at, PACKED, blocks)
            vf3_store(color + at, TILE_PLANE,
                      vf3_multiply_add(vf3_load(color + at, TILE_PLANE),
                                       vf3_load((float *)strip.transmittance + at, stride),
                                       vf3_load((float *)strip.inscatter + at, STRIP_PIXELS)));
    }
}

const fog_packed_kernels FOR_ISA(fog_packed_kernels) = {apply};
