#include "kernels/air/halo_plane.h"

#include "kernels/air/density.h"
#include "kernels/kernels.h"
#include "kernels/strip.h"

INLINE vf depth_of(const air_pixels *pixels, int at) {
    return vf_clamp(vf_load(pixels->depth + at), 0, AIR_ENDLESS);
}

INLINE void fill_block(const halo_corners *corners, int column, int row, halo_plane *plane, size_t start) {
    const int first = row * HALO_SIDE + column;
    const float *z = corners->depth + first;
    const vf a = vf_set(z[0]), b = vf_set(z[1]), c = vf_set(z[HALO_SIDE]), d = vf_set(z[HALO_SIDE + 1]);
    const vf front = vf_min(vf_min(a, b), vf_min(c, d)) * (1 - SAME_DEPTH),
             back = vf_max(vf_max(a, b), vf_max(c, d)) * (1 + SAME_DEPTH);
    const vf across = vf_from_int(vi_lane_index() & 3) * corners->per_pixel[0][column];
    vf top[3], rise[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        const float *light = corners->light[k] + first;
        top[k] = vf_mix(vf_set(light[0]), vf_set(light[1]), across);
        rise[k] = vf_mix(vf_set(light[HALO_SIDE]), vf_set(light[HALO_SIDE + 1]), across) - top[k];
    }
    UNROLL
    for (int at = 0; at < BLOCK_PIXELS; at += LANES) {
        const vf down = vf_from_int(vi_tile_y(at)) * corners->per_pixel[1][row];
        vf_store(plane->front + start + at, front);
        vf_store(plane->back + start + at, back);
        UNROLL
        for (int k = 0; k < 3; k++)
            vf_store(plane->light[k] + start + at, vf_fma(rise[k], down, top[k]));
    }
}

static void interpolate(const halo_corners *restrict corners, const block_set *restrict blocks,
                        halo_plane *restrict plane) {
    FOR_EACH_STRIP(row) {
        FOR_EACH_BLOCK(column, blocks->rows[row])
            fill_block(corners, (int)column, (int)row, plane, row * STRIP_PIXELS + column * BLOCK_PIXELS);
        FOR_EACH_IN_STRIP(at, IN_BLOCKS, blocks->rows[row] ^ (size_t)WHOLE_STRIP)
            vf_store(plane->back + row * STRIP_PIXELS + at, vf_set(-1));
    }
}

/* Of one of the halo_plane's, at a vector of the layer's pixels. */
INLINE vf load_at_pixels(const float *plane, const air_pixels *pixels, int at) {
    if (!pixels->packed)
        return vf_load(plane + at);
    const vi place = vi_load(pixels->place + at);
    return vf_gather(plane, vi_dot16(place & 0x30003, vi_pair(1, BLOCK_SIZE)) +
                                vi_dot16(place & 0x3c003c, vi_pair(BLOCK_SIZE, TILE_SIZE)));
}

static int list_missing(const air_pixels *pixels, const halo_plane *plane, int32_t *missing) {
    int count = 0;
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        const vf depth = depth_of(pixels, at);
        const vm wanted = vm_and(vf_le(vf_set(0), vf_load(pixels->cell + at)),
                                 vm_or(vf_lt(depth, load_at_pixels(plane->front, pixels, at)),
                                       vf_lt(load_at_pixels(plane->back, pixels, at), depth)));
        if (!vm_any(wanted))
            continue;
        count = vi_append(missing, count, wanted, vi_lane_index() + at);
    }
    return count;
}

static void scatter(const medium *air, const air_pixels *pixels, const halo_plane *plane,
                    float out[3][TILE_PLANE]) {
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        const vm sky = is_sky(pixels->depth + at);
        const vf opacity = vf_select(sky, vf_set(air->sky_opacity), vf_set(air->opacity));
        const vf3 color = vf3_load((float *)out + at, TILE_PLANE);
        const vf3 light = {load_at_pixels(plane->light[0], pixels, at),
                           load_at_pixels(plane->light[1], pixels, at),
                           load_at_pixels(plane->light[2], pixels, at)};
        vf3_store(
            (float *)out + at, TILE_PLANE,
            vf3_select(vf_le(vf_set(0), vf_load(pixels->cell + at)), vf3_fma(light, opacity, color), color));
    }
}

const halo_plane_kernels FOR_ISA(halo_plane_kernels) = {interpolate, list_missing, scatter};
