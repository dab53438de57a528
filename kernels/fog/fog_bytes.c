#include "kernels/fog/byte_codes.h"
#include "kernels/fog/fog_strip.h"
#include "kernels/kernels.h"

/* What the steps hand on to each other. */
typedef struct byte_steps {
    alignas(64) float depth[STRIP_PIXELS], kept[STRIP_PIXELS], hazy[STRIP_PIXELS];
    float colors[3 * STRIP_PIXELS]; /* fogged, as `encode` takes them */
    vf3 decoding_offset, spread_mist;
    dither_noise noise;
    fog_strip strip;
    spare_strip spare;
} byte_steps;

/* The usual fog is mist + kept * (colour - mist) + hazy * (haze - mist), and has shorter steps. */
INLINE bool is_usual(const fog_model *model) {
    return model->plain && !model->encoded && !model->atmosphere.on;
}

INLINE void start_steps(const fog_model *model, brume_format format, byte_steps *steps) {
    const byte_planes channels = planes_for(format, 1);
    const float *color = model->height.color + channels.first;
    const vf3 mist = vf3_set((float[]){color[0], color[channels.step], color[2 * channels.step]});
    steps->decoding_offset = decoding_offset(mist);
    steps->spread_mist = vf3_fma(mist, vf_set(SPREAD_RANGE), vf3_all(SPREAD_BLACK));
    dither_start(&steps->noise);
}

/* Finds the two weights, of which `kept` takes in the scales of both sRGB curves. Returns whether there is
 * any fog. */
INLINE bool weigh_as(const fog_model *model, const fog_place *place, byte_rows depth, size_t row,
                     byte_steps *steps, bool height) {
    vi least = (vi)vf_set(1);
    FOR_EACH_ACROSS(x) {
        FOR_EACH_DOWN(down) {
            const fog_pixels p =
                fog_pixels_at(model, place, (vf)load_pixels(depth, 4, down, x), vf_load(counting() + x),
                              vf_set(counting()[row * BLOCK_SIZE + down]), true);
            const vf by_distance = distance_keeps(&model->distance, &p);
            const vf both = height ? by_distance * height_keeps(model, place, &p) : by_distance;
            vf_store(steps->kept + down * TILE_SIZE + x, both * (DECODED_UNIT * SPREAD_RANGE));
            vf_store(steps->hazy + down * TILE_SIZE + x, 1 - by_distance);
            least = vi_min(least, (vi)both);
        }
    }
    return vm_any(vi_lt(least, (vi)vf_set(1)));
}

STEP bool weigh(const fog_model *restrict model, const fog_place *restrict place,
                const byte_rows *restrict depth, size_t row, byte_steps *restrict steps) {
    return model->height.on ? weigh_as(model, place, *depth, row, steps, true)
                            : weigh_as(model, place, *depth, row, steps, false);
}

/* Moves to another row of cells, and makes their planes the spread haze less the mist, in the bytes' order.
 */
STEP void move_planes(const float *restrict mist, const byte_strip *restrict strip,
                      byte_tile *restrict tile) {
    haze_planes *planes = &tile->planes[0], *beyond = &tile->planes[1];
    const byte_planes channels = planes_for(strip->to.format, 1);
    haze_planes_move(planes, IN_ROWS, strip->row);
    beyond->row_start = planes->row_start;
    for (ptrdiff_t k = 0, c = channels.first; k < 3; k++, c += channels.step) {
        for (size_t x = 0; x < TILE_SIZE; x += LANES) {
            vf_store(beyond->first_row[k] + x, (vf_load(planes->first_row[c] + x) - mist[c]) * SPREAD_RANGE);
            vf_store(beyond->per_row[k] + x, vf_load(planes->per_row[c] + x) * SPREAD_RANGE);
        }
    }
}

INLINE void mix_by_weights_as(const haze_planes *planes, const byte_strip *strip, size_t size,
                              byte_steps *steps) {
    FOR_EACH_ACROSS(x) {
        fetch_below(strip->from, x);
        FOR_EACH_DOWN(down) {
            const size_t at = down * TILE_SIZE + x;
            const vf3 clear = decode(load_codes(strip->from, size, down, x), steps->decoding_offset);
            const vf3 haze = vf3_fma(vf3_load((const float *)planes->per_row + x, TILE_SIZE),
                                     vf_set(counting()[strip->row * BLOCK_SIZE + down]),
                                     vf3_load((const float *)planes->first_row + x, TILE_SIZE));
            const vf3 c = vf3_fma(clear, vf_load(steps->kept + at),
                                  vf3_fma(haze, vf_load(steps->hazy + at), steps->spread_mist));
            vf3_store(steps->colors + at, STRIP_PIXELS,
                      (vf3){vf_at_most(c.x, SPREAD_WHITE), vf_at_most(c.y, SPREAD_WHITE),
                            vf_at_most(c.z, SPREAD_WHITE)});
        }
    }
}

STEP void mix_by_weights(const haze_planes *restrict planes, const byte_strip *restrict strip,
                         byte_steps *restrict steps) {
    if (strip->from.format == BRUME_FORMAT_RGB8)
        mix_by_weights_as(planes, strip, 3, steps);
    else
        mix_by_weights_as(planes, strip, 4, steps);
}

/* Any other fog, from the terms of kernels/fog/fog_strip.h. A floor keeps the shares from being subnormal. */
INLINE void mix_by_terms_as(byte_rows from, size_t size, byte_steps *steps, ptrdiff_t stride, bool encoded) {
    const byte_planes shares = planes_for(from.format, stride), light = planes_for(from.format, STRIP_PIXELS);
    FOR_EACH_ACROSS(x) {
        fetch_below(from, x);
        FOR_EACH_DOWN(down) {
            const size_t at = down * TILE_SIZE + x;
            const vf3 codes = load_codes(from, size, down, x);
            const vf3 kept = vf3_load((float *)steps->strip.transmittance + shares.first + at, shares.step);
            const vf3 c = vf3_multiply_add(
                encoded ? codes : decode(codes, decoding_offset(vf3_all(0))),
                vf3_scale(vf3_at_least(kept, 1e-20F), vf_set(encoded ? 1 / 255.0F : DECODED_UNIT)),
                vf3_load((float *)steps->strip.inscatter + light.first + at, light.step));
            vf3_store(steps->colors + at, STRIP_PIXELS,
                      encoded ? c : (vf3){srgb_spread(c.x, 1), srgb_spread(c.y, 1), srgb_spread(c.z, 1)});
        }
    }
}

STEP void mix_by_terms(const fog_model *restrict model, const byte_rows *restrict from,
                       byte_steps *restrict steps) {
    if (model->encoded || model->atmosphere.tinted)
        mix_by_terms_as(*from, pixel_size(from->format), steps, transmittance_stride(model), model->encoded);
    else if (from->format == BRUME_FORMAT_RGB8)
        mix_by_terms_as(*from, 3, steps, 0, false);
    else
        mix_by_terms_as(*from, 4, steps, 0, false);
}

STEP void fit_hazes(const fog_model *model, byte_tile *tile) {
    fog_place *place = &tile->place;
    if (model->distance.on || model->height.on)
        FOR_ISA(haze_kernels).fit(&model->haze, place->x, place->y, &tile->grids[0]);
    if (model->atmosphere.on)
        FOR_ISA(haze_kernels).fit(&model->air, place->x, place->y, &tile->grids[1]);
    place->haze = &tile->grids[0];
    place->air = &tile->grids[1];
    haze_planes_start(&tile->planes[0], place->haze);
    haze_planes_start(&tile->planes[1], place->air);
}

/* `is_read`: the steps have the depth. Returns whether the fog changes anything. */
INLINE bool mix(const byte_run *run, const fog_model *model, byte_tile *tile, const byte_strip *strip,
                bool is_read, byte_steps *steps) {
    if (!tile->place.haze)
        fit_hazes(model, tile);
    const haze_grid *grid = tile->place.haze;
    if (is_usual(model) && !grid->rough.rows[strip->row]) {
        const byte_rows read = {(char *)steps->depth, .stride = TILE_SIZE * sizeof(float)};
        if (!weigh(model, &tile->place, is_read ? &read : &strip->depth, strip->row, steps))
            return false;
        if (tile->planes[1].row_start != grid->row_starts[strip->row])
            move_planes(model->height.color, strip, tile);
        mix_by_weights(&tile->planes[1], strip, steps);
        return true;
    }
    if (!is_read)
        read_depth(run, strip, steps->depth);
    steps->strip.haze = &tile->planes[0];
    steps->strip.air = &tile->planes[1];
    steps->strip.depth = steps->depth;
    steps->strip.row = strip->row;
    if (!fog_strip_evaluate(model, &tile->place, &steps->strip, IN_ROWS, WHOLE_STRIP))
        return false;
    mix_by_terms(model, &strip->from, steps);
    return true;
}

/* Its rows hold a whole strip. Returns whether it is done. */
INLINE bool fog_whole(const byte_run *run, const byte_fog *fog, const byte_strip *strip, byte_steps *steps) {
    strip_depth depth =
        is_usual(fog->model) && is_whole(strip) ? survey_depth(&run->reader, strip->depth) : DEPTH_UNKNOWN;
    const bool is_read = depth == DEPTH_UNKNOWN;
    if (is_read)
        depth = read_depth(run, strip, steps->depth);
    if (depth == DEPTH_HAS_HOLES && fog->stops_at_holes)
        return false;
    byte_strip in_place;
    if (strip->from.format != strip->to.format) {
        convert_pixels(strip);
        in_place = *strip;
        in_place.from = in_place.to;
        strip = &in_place;
    }
    if ((depth != DEPTH_ALL_SKY || fog->changes_sky) &&
        mix(run, fog->model, &fog->tiles[strip->tile], strip, is_read, steps))
        encode(strip, steps->colors,
               fog->dither ? dither_at(&steps->noise, 0, strip->row * BLOCK_SIZE) : NULL,
               fog->model->encoded);
    else if (strip->from.pixels != strip->to.pixels)
        copy_pixels(strip);
    return true;
}

static void apply(const byte_run *run, const byte_fog *fog) {
    byte_steps steps;
    start_steps(fog->model, run->to.format, &steps);
    for (size_t row = 0; row * BLOCK_SIZE < (size_t)run->from.height; row++) {
        byte_strip strip = first_strip(run, row), whole;
        do {
            if (!(fog->strips_left[strip.tile] >> row & 1))
                continue;
            if (!is_whole(&strip))
                whole = make_whole(&strip, &steps.spare);
            if (!fog_whole(run, fog, is_whole(&strip) ? &strip : &whole, &steps))
                continue;
            if (!is_whole(&strip))
                copy_part(&strip, whole.to, strip.to);
            fog->strips_left[strip.tile] &= (uint16_t) ~(1U << row);
        } while (next_strip(run, &strip));
    }
}

STEP void add_sky(const byte_rows *restrict from, const float *restrict depth, color_sums *restrict sums) {
    const byte_planes planes = planes_for(from->format, SPAN);
    FOR_EACH_ACROSS(x) {
        fetch_below(*from, x);
        vf3 light = {0};
        vf count = {0};
        FOR_EACH_DOWN(down) {
            const vm sky = is_sky(depth + down * TILE_SIZE + x);
            const vf weight = vf_select(sky, vf_set(1), vf_set(0));
            const vf3 codes = load_codes(*from, pixel_size(from->format), down, x);
            light = vf3_fma(decode(codes, decoding_offset(vf3_all(0))), weight, light);
            count += weight;
        }
        float *color = (float *)sums->color + planes.first + x % SPAN,
              *weights = (float *)sums->weight + x % SPAN;
        vf3_store(color, planes.step, vf3_fma(light, vf_set(DECODED_UNIT), vf3_load(color, planes.step)));
        vf3_store(weights, SPAN, vf3_add(vf3_load(weights, SPAN), (vf3){count, count, count}));
    }
}

static void sum_sky(const byte_run *run, color_sums *sums) {
    spare_strip spare;
    alignas(64) float depth[STRIP_PIXELS];
    for (size_t row = 0; row * BLOCK_SIZE < (size_t)run->from.height; row++) {
        byte_strip strip = first_strip(run, row);
        do {
            const byte_strip whole = is_whole(&strip) ? strip : make_whole(&strip, &spare);
            if (survey_depth(&run->reader, whole.depth) == DEPTH_HAS_SURFACES)
                continue;
            read_depth(run, &whole, depth);
            if (strip_has(depth, true))
                add_sky(&whole.from, depth, &sums[strip.tile]);
        } while (next_strip(run, &strip));
    }
}

const fog_bytes_kernels FOR_ISA(fog_bytes_kernels) = {apply, sum_sky};
