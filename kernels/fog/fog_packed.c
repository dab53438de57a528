#include "kernels/fog/fog_packed.h"

#include "kernels/fog/fog_strip.h"
#include "kernels/kernels.h"

enum {
    CELLS_ACROSS = TILE_SIZE >> HAZE_COARSEST
};

/* The haze of packed pixels. Most tiles have so few cells that each lane looks up its own. */
typedef struct haze_reader {
    alignas(64) float planes[3][3][CELLS_ACROSS * CELLS_ACROSS];
    const float *packed; /* or NULL, for those */
} haze_reader;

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

static void start_reading(const haze_source *source, const haze_grid *restrict grid,
                          const packed_pixels *pixels, float *room, haze_reader *restrict reader) {
    const bool is_coarse = grid->shift == HAZE_COARSEST && block_set_is_empty(&grid->rough);
    reader->packed = is_coarse ? NULL : room;
    if (!is_coarse) {
        pack_haze(source, grid, pixels, room);
        return;
    }
    const int step = TILE_BLOCKS_ACROSS / CELLS_ACROSS;
    for (ptrdiff_t i = 0; i < CELLS_ACROSS * CELLS_ACROSS; i++) {
        const ptrdiff_t cell =
            grid->row_starts[i / CELLS_ACROSS * step] + grid->block_cells[i % CELLS_ACROSS * step];
        UNROLL
        for (int plane = 0; plane < 9; plane++)
            reader->planes[plane / 3][plane % 3][i] = grid->plane[plane / 3][plane % 3][cell];
    }
}

INLINE vf3 look_up_term(const float term[3][CELLS_ACROSS * CELLS_ACROSS], vi cell) {
    return (vf3){(vf)vi_lookup16(term[0], cell), (vf)vi_lookup16(term[1], cell),
                 (vf)vi_lookup16(term[2], cell)};
}

INLINE void list_packed(const haze_reader *reader, int first, size_t blocks, fog_strip *strip) {
    FOR_EACH_IN_STRIP(at, PACKED, reader->packed ? blocks : 0)
        vf3_store((float *)strip->listed + at, STRIP_PIXELS,
                  vf3_load(reader->packed + first + at, TILE_PLANE));
    FOR_EACH_IN_STRIP(at, PACKED, reader->packed ? 0 : blocks) {
        const vf x = vf_load(strip->columns + at), y = vf_load(strip->rows + at);
        const vi cell = (vi_truncate(y) >> HAZE_COARSEST) * CELLS_ACROSS + (vi_truncate(x) >> HAZE_COARSEST);
        vf3_store((float *)strip->listed + at, STRIP_PIXELS,
                  vf3_fma(look_up_term(reader->planes[2], cell), y,
                          vf3_fma(look_up_term(reader->planes[1], cell), x,
                                  look_up_term(reader->planes[0], cell))));
    }
}

INLINE void find_terms(const fog_model *model, const fog_place *place, const haze_reader *haze,
                       const haze_reader *air, int first, size_t blocks, fog_strip *strip) {
    if (model->distance.on)
        list_packed(haze, first, blocks, strip);
    if (model->distance.on || model->height.on)
        store_any_terms(model, place, strip, PACKED, blocks, true);
    if (!model->atmosphere.on)
        return;
    const float *taus = find_optical_depth(model, place, strip, PACKED, blocks);
    list_packed(air, first, blocks, strip);
    if (model->atmosphere.glows)
        add_glow(model, place, strip, PACKED, blocks);
    if (place->tint)
        tint_listed(place->tint + first, strip, PACKED, blocks);
    cover_with_air_as(model, place, strip, PACKED, blocks, taus, true);
}

static void apply(const fog_model *model, const fog_place *place, const packed_pixels *pixels,
                  packed_haze *room, tile_layer *layer) {
    haze_reader haze, air;
    if (model->distance.on)
        start_reading(&model->haze, place->haze, pixels, (float *)room->haze, &haze);
    if (model->atmosphere.on)
        start_reading(&model->air, place->air, pixels, (float *)room->air, &air);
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
        find_terms(model, place, &haze, &air, first, blocks, &strip);
        float *color = (float *)layer->color + first;
        FOR_EACH_IN_STRIP(at, PACKED, blocks)
            vf3_store(color + at, TILE_PLANE,
                      vf3_multiply_add(vf3_load(color + at, TILE_PLANE),
                                       vf3_load((float *)strip.transmittance + at, stride),
                                       vf3_load((float *)strip.inscatter + at, STRIP_PIXELS)));
    }
}

const fog_packed_kernels FOR_ISA(fog_packed_kernels) = {apply};
