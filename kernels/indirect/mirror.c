#include "kernels/indirect/mirror.h"

#include "kernels/kernels.h"
#include "kernels/simd/exponential.h"
#include "kernels/simd/vector3.h"

/* The standard deviation of a level's blur across its streaks, in its own texels. */
#define NARROW_BLUR 0.7F

/* That of GGX's lobe along the plane of incidence, in radians, over the square of the roughness. */
#define LOBE_WIDTH 1.4F

/* Streaks are at most this many times as long as they are wide, and at most 2^level times. */
#define LONGEST_STREAK 16.0F

/* How near to a contact the picture is not read, in pixels. */
#define CONTACT 2.0F

typedef struct texel {
    vf3 color;
    vf leverage;
} texel;

INLINE texel texel_fma(texel t, vf weight, texel sum) {
    return (texel){vf3_fma(t.color, weight, sum.color), vf_fma(t.leverage, weight, sum.leverage)};
}

/* A texel's numbers run from 2^-63 to 2^64, and the least stands for 0 too. */
enum {
    EXPONENT_BIAS = 64 << 23,
    DROPPED_BITS = 14
};

INLINE vu pack(vf v) {
    return ((vu)vf_clamp(v, 0x1p-63F, 0x1p64F) - (EXPONENT_BIAS - (1 << (DROPPED_BITS - 1)))) >> DROPPED_BITS;
}
INLINE vf unpack(vu bits) {
    return (vf)((bits << DROPPED_BITS) + EXPONENT_BIAS);
}

/* Each four lanes go to four texels, and the next four `stride` texels further. */
INLINE void store_texels(mirror_texel *to, ptrdiff_t stride, texel t) {
    const vf front = (vf)(pack(t.color.x) | pack(t.color.y) << 16),
             back = (vf)(pack(t.color.z) | pack(t.leverage) << 16);
    vi_store_rows((char *)to, stride * (ptrdiff_t)sizeof *to, (vi)vf_interleave_low(front, back));
    vi_store_rows((char *)(to + 2), stride * (ptrdiff_t)sizeof *to, (vi)vf_interleave_high(front, back));
}

INLINE texel unpack_texel(vu front, vu back) {
    return (texel){{unpack(front & 0xffff), unpack(front >> 16), unpack(back & 0xffff)}, unpack(back >> 16)};
}

/* Adds the bilinear value at (x, y) of each lane's level, in the pixels of level 0. */
INLINE texel add_filtered(const mirror_picture *picture, vi level, vf x, vf y, vf weight, texel sum) {
    const vi last_column = vi_lookup16(picture->width, level) - 1,
             last_row = vi_lookup16(picture->height, level) - 1;
    const vf scale = (vf)vi_lookup16(picture->scale, level);
    x = vf_min(vf_max(vf_fma(x, scale, vf_set(-0.5F)), vf_set(0)), vf_from_int(last_column));
    y = vf_min(vf_max(vf_fma(y, scale, vf_set(-0.5F)), vf_set(0)), vf_from_int(last_row));
    const vi left = vi_max(vi_min(vi_truncate(x), last_column - 1), vi_set(0)), top = vi_truncate(y);
    const vf right = x - vf_from_int(left), below = y - vf_from_int(top);
    const vi first = vi_lookup16(picture->first, level) + left, stride = vi_lookup16(picture->stride, level);
    UNROLL
    for (int32_t row = 0; row < 2; row++) {
        lane_offsets offsets;
        lane_offsets_set(&offsets, (vu)(first + vi_min(top + row, last_row) * stride));
        vf pair[4];
        vf_load_scaled_quads(picture->texels, offsets.at, sizeof *picture->texels, pair);
        const vf row_weight = (row ? below : 1 - below) * weight;
        sum = texel_fma(unpack_texel((vu)pair[0], (vu)pair[1]), (1 - right) * row_weight, sum);
        sum = texel_fma(unpack_texel((vu)pair[2], (vu)pair[3]), right * row_weight, sum);
    }
    return sum;
}

/* Where a pixel lies at a depth of 1, or at any depth when orthographic. */
INLINE vf3 side_at(const mirror_picture *picture, vf x, vf y) {
    return (vf3){(x - picture->center[0]) * (1 / picture->focal[0]),
                 (y - picture->center[1]) * (1 / picture->focal[1]), vf_set(0)};
}

INLINE vf3 ray_at(const mirror_picture *picture, vf x, vf y) {
    const vf3 side = side_at(picture, x, y);
    return picture->orthographic ? (vf3){vf_set(0), vf_set(0), vf_set(1)} : (vf3){side.x, side.y, vf_set(1)};
}

/* How a point moves in the picture as it rises from the mirror. It is about as long as the sine of incidence.
 */
INLINE vf3 rising_at(const mirror_picture *picture, vf3 ray) {
    const float *normal = picture->normal;
    return (vf3){vf_fma(ray.x, vf_set(-normal[2]), vf_set(normal[0])),
                 vf_fma(ray.y, vf_set(-normal[2]), vf_set(normal[1])), vf_set(0)};
}

/* A lobe is narrower across the plane of incidence than along it, by the cosine of that incidence. */
INLINE vf streak_length(const mirror_picture *picture, vf3 ray) {
    const vf cosine = vf3_dot(vf3_normalize(ray), vf3_set(picture->normal));
    return 1 / vf_max(cosine, vf_set(1 / LONGEST_STREAK));
}

INLINE vf leverage_at(const mirror_picture *picture, vf x, vf y, vf depth) {
    const vf3 normal = vf3_set(picture->normal);
    const vf rate = vf_max(vf3_dot(ray_at(picture, x, y), normal), vf_set(1e-9F));
    if (!picture->orthographic)
        return vf_saturate(1 - picture->distance / (rate * depth));
    const vf mirror = (picture->distance - vf3_dot(side_at(picture, x, y), normal)) / rate;
    return vf_clamp(depth - mirror, 0, picture->view_height);
}

static void put(const mirror_picture *picture, int32_t x, int32_t y, const float color[3][TILE_PLANE],
                const float *depth) {
    const ptrdiff_t stride = picture->stride[0];
    for (int32_t top = 0; top < TILE_SIZE; top += LANES / BLOCK_SIZE) {
        for (int32_t left = 0; left < TILE_SIZE; left += BLOCK_SIZE) {
            const int pixel = tile_index(left, top);
            const vf leverage = leverage_at(picture, vf_from_int(vi_tile_x(pixel) + x) + 0.5F,
                                            vf_from_int(vi_tile_y(pixel) + y) + 0.5F, vf_load(depth + pixel));
            store_texels(picture->texels + (y + top) * stride + x + left, stride,
                         (texel){vf3_load((const float *)color + pixel, TILE_PLANE), leverage});
        }
    }
}

/* How far above its foot a thing is seen, in pixels. */
INLINE vf height_of(const mirror_picture *picture, vf3 ray, vf leverage) {
    return leverage * picture->focal[1] * vf3_dot(ray, vf3_set(picture->normal));
}

/* A walk down the twins of things, to their feet. */
typedef struct descent {
    vf height;      /* at the last texel */
    vf run, hidden; /* in texels: how far it has come down one thing, and how much further that hides the
                       mirror */
    texel foot;
} descent;

INLINE texel descend(descent *d, texel t, vf height) {
    d->run = vf_select(vf_lt(vf_abs(d->height - height), vf_set(8)), d->run + 1, vf_set(0));
    const vm at_foot = vm_and(vf_lt(height, vf_set(5)), vf_lt(vf_set(0), d->run));
    const vm was_hidden = vf_lt(vf_set(0), d->hidden);
    d->foot = (texel){vf3_select(was_hidden, d->foot.color, t.color),
                      vf_select(was_hidden, d->foot.leverage, t.leverage)};
    d->hidden = vf_max(d->hidden - 1, vf_select(at_foot, d->run + 3, vf_set(0)));
    d->height = height;
    return d->foot;
}

static void seal(const mirror_picture *picture, int32_t left) {
    const int32_t rows = picture->height[MIRROR_SEALED], stride = picture->stride[MIRROR_SEALED];
    const bool is_level = __builtin_fabsf(picture->normal[1]) > __builtin_fabsf(picture->normal[0]);
    descent walks[TILE_SIZE / LANES] = {0};
    for (int32_t step = 0; step < rows; step++) {
        const int32_t row = picture->normal[1] > 0 ? rows - 1 - step : step;
        const vf y = vf_set((float)(2 * row + 1));
        for (int32_t at = 0; at < TILE_SIZE && left + at < picture->width[MIRROR_SEALED]; at += LANES) {
            const vf x = vf_from_int((vi_lane_index() + left + at) * 2 + 1);
            texel t = add_filtered(picture, vi_set(0), x, y, vf_set(1), (texel){0});
            if (is_level)
                t = descend(&walks[at / LANES], t, height_of(picture, ray_at(picture, x, y), t.leverage));
            store_texels(
                picture->texels + picture->first[MIRROR_SEALED] + (ptrdiff_t)row * stride + left + at, 4, t);
        }
    }
}

/* A Gaussian along the streak, whose taps stray to either side, which blurs across it. The first level's
 * streaks are short enough for half as many. */
INLINE texel blur_texels(const mirror_picture *picture, int level, int taps, vf x, vf y) {
    static const float eight[4] = {0.2185F, 0.1605F, 0.0866F, 0.0344F}, four[2] = {0.379F, 0.121F};
    const float size = (float)(1 << level);
    const vf3 ray = ray_at(picture, x, y);
    const vf3 along =
        vf3_normalize(vf3_add(rising_at(picture, ray), (vf3){vf_set(0), vf_set(1e-6F), vf_set(0)}));
    const vf spacing =
        vf_min(streak_length(picture, ray), vf_set(size)) * (4.16F / (float)taps * NARROW_BLUR * size);
    texel sum = {0};
    UNROLL
    for (int tap = 0; tap < taps; tap++) {
        const vf ahead = spacing * ((float)tap - (float)(taps - 1) / 2),
                 aside = vf_set((tap % 2 ? 0.5F : -0.5F) * size);
        sum = add_filtered(picture, vi_set(level == 1 ? MIRROR_SEALED : level - 1),
                           vf_fma(along.x, ahead, vf_fma(along.y, aside, x)),
                           vf_fma(along.y, ahead, vf_fma(along.x, -aside, y)),
                           vf_set((taps == 8 ? eight : four)[__builtin_abs(2 * tap + 1 - taps) / 2]), sum);
    }
    return sum;
}

static void blur(const mirror_picture *picture, int level, int32_t y) {
    const float size = (float)(1 << level);
    mirror_texel *row = picture->texels + picture->first[level] + (ptrdiff_t)y * picture->stride[level];
    const vf middle = vf_set(((float)y + 0.5F) * size);
    for (int32_t x = 0; x < picture->width[level]; x += LANES) {
        const vf across = (vf_from_int(vi_lane_index() + x) + 0.5F) * size;
        store_texels(row + x, 4,
                     level == 1 ? blur_texels(picture, 1, 4, across, middle)
                                : blur_texels(picture, level, 8, across, middle));
    }
}

/* The level whose streaks have a deviation of `pixels`. The first has that of a pixel's own width already. */
INLINE vf level_for(vf pixels, vf log_streak) {
    const vf variance = vf_max(vf_fma(pixels, pixels, vf_set(-1 / 12.0F)), vf_set(0));
    const vf doublings = vf_log2(vf_fma(variance, vf_set(1 / (NARROW_BLUR * NARROW_BLUR)), vf_set(1))) * 0.5F;
    return vf_clamp(vf_max(doublings * 0.5F, doublings - log_streak), 0, MIRROR_LEVELS - 1.001F);
}

INLINE texel filter_levels(const mirror_picture *picture, vf level, vf x, vf y) {
    const vi finer = vi_truncate(level);
    const vf share = level - vf_from_int(finer);
    const texel sum = add_filtered(picture, finer, x, y, 1 - share, (texel){0});
    return vm_any(vf_lt(vf_set(0), share)) ? add_filtered(picture, finer + 1, x, y, share, sum) : sum;
}

INLINE vf leverage_of_pixel(const mirror_picture *picture, vf x, vf y) {
    const vi column = vi_truncate(vf_clamp(x, 0, (float)picture->width[0] - 1));
    const vi row = vi_truncate(vf_clamp(y, 0, (float)picture->height[0] - 1));
    return unpack((vu)vi_gather(picture->texels, (row * picture->stride[0] + column) * 2 + 1) >> 16);
}

/* The mirrored camera sees past the foot of a wall, to what the wall hides. A pixel on that line would mix it
 * in, so it reads from a little higher up the wall. */
INLINE void leave_contact(const mirror_picture *picture, vf3 ray, vf *x, vf *y) {
    const vf3 up = rising_at(picture, ray);
    const vf leverage =
        leverage_of_pixel(picture, vf_fma(up.x, vf_set(CONTACT), *x), vf_fma(up.y, vf_set(CONTACT), *y));
    const vf shift = vf_clamp(2 * CONTACT - height_of(picture, ray, leverage), 0, CONTACT);
    *x = vf_fma(up.x, shift, *x);
    *y = vf_fma(up.y, shift, *y);
}

/* Each step's loads wait for the last step's, so each is a loop of its own over a few vectors. */
enum {
    STEP_VECTORS = 8
};

typedef struct lookup {
    vf x, y, level;
    vf lobe, log_streak; /* the lobe's deviation is in pixels, at a leverage of 1 */
    vf turn_x, turn_y;   /* of the ray from a flat mirror's, in the same */
} lookup;

/* Its level is that of the neighbourhood which the lobe reaches on near things. */
INLINE lookup start_lookup(const mirror_picture *picture, const mirror_rays *rays, int at) {
    lookup l = {.x = picture->origin[0] - vf_load(rays->x + at),
                .y = vf_load(rays->y + at) - picture->origin[1]};
    const vf3 ray = ray_at(picture, l.x, l.y), turned = vf3_load(rays->direction + at, rays->stride);
    leave_contact(picture, ray, &l.x, &l.y);
    const vf roughness = vf_load(rays->roughness + at);
    l.lobe = roughness * roughness * (LOBE_WIDTH * picture->focal[1]);
    l.log_streak = vf_log2(streak_length(picture, ray));
    l.level =
        level_for(l.lobe * (picture->orthographic ? 0.015F * picture->view_height : 0.04F), l.log_streak);
    const vf per_depth = 1 / vf_max(vf3_dot(turned, vf3_set(picture->axes[2])), vf_set(0.05F));
    l.turn_x = vf_fma(vf3_dot(turned, vf3_set(picture->axes[0])), per_depth, -ray.x) * picture->focal[0];
    l.turn_y = vf_fma(vf3_dot(turned, vf3_set(picture->axes[1])), per_depth, -ray.y) * picture->focal[1];
    return l;
}

INLINE void apply_leverage(const mirror_picture *picture, lookup *l) {
    const vf leverage = filter_levels(picture, l->level, l->x, l->y).leverage;
    l->x = vf_fma(l->turn_x, leverage, l->x);
    l->y = vf_fma(l->turn_y, leverage, l->y);
    l->level = level_for(l->lobe * leverage, l->log_streak);
}

static void sample(const mirror_picture *picture, const mirror_rays *rays, float *color) {
    for (int first = 0; first < rays->count; first += STEP_VECTORS * LANES) {
        const int left = (rays->count - first + LANES - 1) / LANES,
                  count = left < STEP_VECTORS ? left : STEP_VECTORS;
        lookup lookups[STEP_VECTORS];
        for (int i = 0; i < count; i++)
            lookups[i] = start_lookup(picture, rays, first + i * LANES);
        for (int i = 0; i < count; i++)
            apply_leverage(picture, &lookups[i]);
        float *to = color + first;
        for (const lookup *l = lookups; l < lookups + count; l++, to += LANES)
            vf3_store(to, rays->stride, filter_levels(picture, l->level, l->x, l->y).color);
    }
}

const mirror_kernels FOR_ISA(mirror_kernels) = {put, seal, blur, sample};
