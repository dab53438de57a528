#include "kernels/fog/fog_bytes.h"

#include "kernels/fog/fog_strip.h"
#include "kernels/kernels.h"
#include "kernels/output/dither.h"
#include "kernels/output/pixel_steps.h"

INLINE char *row_of(const brume_image *window, size_t y) {
    return (char *)window->pixels + (ptrdiff_t)y * window->stride;
}

INLINE const char *row_ahead(const brume_image *window, size_t y) {
    return row_of(window, y / 2) + y % 2 * TILE_SIZE * 4;
}

/* Each loop fetches a cache line ahead for each that it works on. All at once, they would stall it. */
INLINE void fetch_ahead(const char *row, size_t x) {
    if (x % SPAN == 0)
        __builtin_prefetch(row + x * 4, 0, 2);
}

/* Unrolled by the span. With 4 lanes, a whole row would run out of registers for its addresses.
 * NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define FOR_EACH_IN_ROW(x)                                                                                   \
    for (size_t span = 0; span < TILE_SIZE / SPAN; span++)                                                   \
    UNROLL for (size_t part = 0, x = span * SPAN; part < SPAN / LANES; part++, x += LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Fogs the bytes. The colours take the place of the inscatter, ready for write_bytes. */
INLINE void read_bytes_as(const fog_bytes_job *job, size_t row, fog_strip *strip, ptrdiff_t stride,
                          bool encoded) {
    const byte_planes kept_planes = planes_for(job->from.format, stride),
                      planes = planes_for(job->from.format, STRIP_PIXELS);
    for (size_t down = 0; down < BLOCK_SIZE; down++) {
        const size_t y = row * BLOCK_SIZE + down;
        const char *from = row_of(&job->from, y), *next_color = row_ahead(&job->next_color, y),
                   *next_depth = row_ahead(&job->next_depth, y);
        const float *kept = (float *)strip->transmittance + kept_planes.first + down * TILE_SIZE;
        float *light = (float *)strip->inscatter + planes.first + down * TILE_SIZE;
        FOR_EACH_IN_ROW(x) {
            fetch_ahead(next_color, x);
            fetch_ahead(next_depth, x);
            const vi bytes = vi_load(from + x * 4);
            const vf3 codes = {vf_from_int(vi_move_byte(bytes, 0, 0)), vf_from_int(vi_move_byte(bytes, 1, 0)),
                               vf_from_int(vi_move_byte(bytes, 2, 0))};
            const vf3 shares = vf3_scale(vf3_load(kept + x, kept_planes.step),
                                         vf_set(encoded ? 1 / 255.0F : SRGB_FIRST_STEP));
            const vf3 c = vf3_multiply_add(encoded ? codes : srgb_steps_from_codes(codes), shares,
                                           vf3_load(light + x, planes.step));
            vf3_store(light + x, planes.step,
                      encoded ? c : (vf3){srgb_spread(c.x, 1), srgb_spread(c.y, 1), srgb_spread(c.z, 1)});
        }
    }
}

STEP void read_bytes(const fog_model *model, const fog_bytes_job *job, size_t row, fog_strip *strip) {
    if (model->encoded || model->atmosphere.tinted)
        read_bytes_as(job, row, strip, transmittance_stride(model), model->encoded);
    else
        read_bytes_as(job, row, strip, 0, false);
}

INLINE void write_bytes_as(const fog_bytes_job *job, size_t row, const fog_strip *strip,
                           const dither_noise *dither, bool encoded) {
    const byte_planes planes = planes_for(job->to.format, STRIP_PIXELS);
    for (size_t down = 0; down < BLOCK_SIZE; down++) {
        const size_t y = row * BLOCK_SIZE + down;
        const char *from = row_of(&job->from, y), *next = row_ahead(&job->next_output, y);
        const float *color = (const float *)strip->inscatter + planes.first + down * TILE_SIZE;
        char *to = row_of(&job->to, y);
        FOR_EACH_IN_ROW(x) {
            fetch_ahead(next, x);
            const vf noise = dither ? vf_load(dither_at(dither, x, y)) : vf_set(0);
            vi pixels = vi_load(from + x * 4) & ~0xffffff;
            UNROLL
            for (int k = 0; k < 3; k++) {
                const vf value = vf_load(color + k * planes.step + x);
                pixels |= encoded ? encoded_to_byte(value, noise, k)
                                  : srgb_to_byte(value, dither ? &noise : NULL, k);
            }
            vi_store(to + x * 4, pixels);
        }
    }
}

STEP void write_bytes(const fog_model *model, const fog_bytes_job *job, size_t row, const fog_strip *strip,
                      const dither_noise *dither) {
    if (model->encoded)
        write_bytes_as(job, row, strip, dither, true);
    else if (dither)
        write_bytes_as(job, row, strip, dither, false);
    else
        write_bytes_as(job, row, strip, NULL, false);
}

INLINE vi swap_red_and_blue(vi pixels) {
    return (pixels & ~0xff00ff) | vi_move_byte(pixels, 0, 2) | vi_move_byte(pixels, 2, 0);
}

STEP void copy_bytes(const fog_bytes_job *job, size_t row) {
    for (size_t y = row * BLOCK_SIZE; y < (row + 1) * BLOCK_SIZE; y++) {
        const char *from = row_of(&job->from, y);
        const char *next[] = {row_ahead(&job->next_color, y), row_ahead(&job->next_depth, y),
                              row_ahead(&job->next_output, y)};
        char *to = row_of(&job->to, y);
        FOR_EACH_IN_ROW(x) {
            for (int k = 0; k < 3; k++)
                fetch_ahead(next[k], x);
            if (job->from.format != job->to.format)
                vi_store(to + x * 4, swap_red_and_blue(vi_load(from + x * 4)));
            else if (to != from)
                vi_store(to + x * 4, vi_load(from + x * 4));
        }
    }
}

static void apply(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth,
                  const fog_bytes_job *job) {
    fog_strip strip[1];
    fog_strip_start(strip, place);
    dither_noise noise;
    if (job->dither)
        dither_start(&noise);
    FOR_EACH_STRIP_OF(&job->from, row) {
        fog_strip_move(strip, depth, row);
        if (fog_strip_evaluate(model, place, strip, IN_ROWS, blocks->rows[row])) {
            read_bytes(model, job, row, strip);
            write_bytes(model, job, row, strip, job->dither ? &noise : NULL);
        } else {
            copy_bytes(job, row);
        }
    }
}

const fog_bytes_kernels FOR_ISA(fog_bytes_kernels) = {apply};
