#include "material/texture.h"

#include "core/arguments.h"
#include "core/image.h"
#include "core/memory.h"
#include "core/numeric.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

brume_texture_options brume_texture_defaults(void) {
    return (brume_texture_options){0};
}

/* One level, without its border. */
typedef struct level {
    char *first;
    ptrdiff_t row_bytes, texel_bytes;
    int width, height;
} level;

static level level_of(const texture_data *data, char *texels, int index) {
    const int width = MAX(data->layout.width >> index, 1), height = MAX(data->layout.height >> index, 1);
    const ptrdiff_t texel_bytes = data->wide ? 8 : 4, row = width + 2;
    return (level){texels + (data->layout.first_texel[index] + row + 1) * texel_bytes, row * texel_bytes,
                   texel_bytes, width, height};
}

/* Returns the bytes that all the levels take. */
static size_t lay_out_levels(texture_data *data, bool mipmaps) {
    texture_layout *layout = &data->layout;
    for (int index = 0, texels = 0;; index++) {
        const int width = MAX(layout->width >> index, 1), height = MAX(layout->height >> index, 1);
        layout->last_level = index;
        layout->first_texel[index] = texels;
        texels += (width + 2) * (height + 2);
        if (!mipmaps || (width == 1 && height == 1))
            return (size_t)texels * (data->wide ? 8 : 4) +
                   8; /* the kernels load 16 bytes for two narrow texels too */
    }
}

static uint16_t to_wide(double value) {
    return (uint16_t)(CLAMP(value, 0, 1) * TEXEL_ONE + 0.5);
}

/* The copy functions return the least alpha. */
static float copy_floats(const brume_image *image, level to) {
    const int channels = format_channels(image->format);
    uint16_t least = TEXEL_ONE;
    for (int y = 0; y < to.height; y++) {
        const float *in = image_row(image, y);
        for (int x = 0; x < to.width; x++, in += channels) {
            const uint16_t texel[4] = {to_wide(in[0]), to_wide(in[2]), to_wide(in[1]),
                                       to_wide(channels == 4 ? in[3] : 1)};
            memcpy(to.first + y * to.row_bytes + x * to.texel_bytes, texel, sizeof texel);
            least = MIN(least, texel[3]);
        }
    }
    return (float)least / TEXEL_ONE;
}

/* Each texel is put together in a register: stored piece by piece, it would stall the load that copies it. */
static inline uint8_t copy_row(const uint8_t *in, int channels, int red, const uint16_t *linear, char *out,
                               int width) {
    uint8_t least = 255;
    for (int x = 0; x < width; x++, in += channels, out += linear ? 8 : 4) {
        const uint32_t r = in[red], g = in[1], b = in[2 - red], alpha = channels == 4 ? in[3] : 255;
        least = (uint8_t)MIN(least, alpha);
        if (linear) {
            const uint64_t texel =
                linear[r] | (uint64_t)linear[b] << 16 | (uint64_t)linear[g] << 32 | (uint64_t)alpha << 55;
            memcpy(out, &texel, sizeof texel);
        } else {
            const uint32_t texel = r | g << 8 | b << 16 | alpha << 24;
            memcpy(out, &texel, sizeof texel);
        }
    }
    return least;
}

static float copy_bytes(const brume_image *image, level to, bool wide) {
    uint16_t linear[256];
    for (int code = 0; code < 256; code++)
        linear[code] = wide ? to_wide(srgb_to_linear(code / 255.0)) : 0;
    const int red = image->format == BRUME_FORMAT_BGRA8 ? 2 : 0;
    uint8_t least = 255;
    for (int y = 0; y < to.height; y++) {
        const uint8_t *in = image_row(image, y);
        char *out = to.first + y * to.row_bytes;
        const uint8_t alpha = image->format == BRUME_FORMAT_RGB8
                                  ? copy_row(in, 3, 0, wide ? linear : NULL, out, to.width)
                                  : copy_row(in, 4, red, wide ? linear : NULL, out, to.width);
        least = MIN(least, alpha);
    }
    return (float)least / 255;
}

/* A texel's four channels in 16 bits each, in some fixed order, to be summed all at once. */
static uint64_t load_channels(const char *texel, bool wide) {
    uint64_t bits = 0;
    memcpy(&bits, texel, sizeof bits);
    return wide ? bits : (bits & 0xff00ff) | (bits & 0xff00ff00) << 24;
}

static void store_channels(char *texel, uint64_t channels, bool wide) {
    const uint32_t bytes = (uint32_t)(channels | channels >> 24);
    if (wide)
        memcpy(texel, &channels, sizeof channels);
    else
        memcpy(texel, &bytes, sizeof bytes);
}

static inline void shrink_even(level from, level to, bool wide) {
    const ptrdiff_t texel = wide ? 8 : 4;
    const uint64_t ones = 0x0001000100010001, kept = ones * 0x7fff;
    for (int y = 0; y < to.height; y++) {
        const char *in = from.first + y * from.row_bytes * 2;
        char *out = to.first + y * to.row_bytes;
        for (int x = 0; x < to.width; x++, in += 2 * texel, out += texel) {
            const char *below = in + from.row_bytes;
            const uint64_t top = load_channels(in, wide) + load_channels(in + texel, wide);
            const uint64_t bottom = load_channels(below, wide) + load_channels(below + texel, wide);
            /* (top + bottom + 2) / 4, halved in two steps since the whole sum may need 17 bits */
            const uint64_t half = (top & bottom) + ((top ^ bottom) >> 1 & kept);
            store_channels(out, (half + ones) >> 1 & kept, wide);
        }
    }
}

/* The share of texel 2 * at + tap in texel `at` of the next level, by the area that they have in common. */
static float tap_weight(int size, int at, int tap) {
    if (size == 1)
        return tap == 0;
    if (size % 2 == 0)
        return tap < 2 ? 0.5F : 0;
    const int half = size / 2;
    return (float)(tap == 0 ? half - at : tap == 1 ? half : at + 1) / (float)size;
}

static uint64_t average_by_area(level from, int x, int y, bool wide) {
    float sums[4] = {0.5F, 0.5F, 0.5F, 0.5F};
    for (int down = 0; down < 3; down++) {
        for (int across = 0; across < 3; across++) {
            const float weight = tap_weight(from.height, y, down) * tap_weight(from.width, x, across);
            if (weight == 0)
                continue;
            const uint64_t channels = load_channels(
                from.first + (2 * y + down) * from.row_bytes + (2 * x + across) * from.texel_bytes, wide);
            for (int c = 0; c < 4; c++)
                sums[c] += weight * (float)(uint16_t)(channels >> 16 * c);
        }
    }
    uint64_t channels = 0;
    for (int c = 0; c < 4; c++)
        channels |= (uint64_t)(uint16_t)sums[c] << 16 * c;
    return channels;
}

static void shrink(level from, level to, bool wide) {
    if (from.width % 2 || from.height % 2) {
        for (int y = 0; y < to.height; y++)
            for (int x = 0; x < to.width; x++)
                store_channels(to.first + y * to.row_bytes + x * to.texel_bytes,
                               average_by_area(from, x, y, wide), wide);
    } else if (wide) {
        shrink_even(from, to, true);
    } else {
        shrink_even(from, to, false);
    }
}

static void fill_border(level l, bool repeat_u, bool repeat_v) {
    const size_t texel = (size_t)l.texel_bytes;
    for (int y = 0; y < l.height; y++) {
        char *first = l.first + y * l.row_bytes, *last = first + (l.width - 1) * l.texel_bytes;
        memcpy(first - texel, repeat_u ? last : first, texel);
        memcpy(last + texel, repeat_u ? first : last, texel);
    }
    char *top = l.first - texel, *bottom = top + (l.height - 1) * l.row_bytes;
    memcpy(top - l.row_bytes, repeat_v ? bottom : top, (size_t)l.row_bytes);
    memcpy(bottom + l.row_bytes, repeat_v ? top : bottom, (size_t)l.row_bytes);
}

static brume_status check_options(const brume_texture_options *options, brume_error *error) {
    if ((unsigned)options->wrap_u > BRUME_WRAP_MIRROR || (unsigned)options->wrap_v > BRUME_WRAP_MIRROR)
        return FAIL_INVALID(error, "texture: wrap_u or wrap_v is not a wrap mode");
    if ((unsigned)options->mag_filter > BRUME_FILTER_NEAREST ||
        (unsigned)options->min_filter > BRUME_FILTER_NEAREST ||
        (unsigned)options->mip_filter > BRUME_FILTER_NONE)
        return FAIL_INVALID(error,
                            "texture: filters must be linear or nearest, and only mip_filter may be none");
    TRY(CHECK_RESERVED(options, "texture", error));
    return image_check_color(&options->image, "texture", error);
}

brume_status brume_texture_create(const brume_texture_options *options, brume_texture **texture,
                                  brume_error *error) {
    REQUIRE(texture, error);
    *texture = NULL;
    REQUIRE(options, error);
    TRY(check_options(options, error));
    static const texture_wrap wraps[] = {[BRUME_WRAP_REPEAT] = WRAP_REPEAT,
                                         [BRUME_WRAP_CLAMP] = WRAP_CLAMP,
                                         [BRUME_WRAP_MIRROR] = WRAP_MIRROR};
    const brume_image *image = &options->image;
    texture_data data = {
        .layout = {.width = image->width,
                   .height = image->height,
                   .wrap_u = wraps[options->wrap_u],
                   .wrap_v = wraps[options->wrap_v],
                   .magnify_nearest = options->mag_filter == BRUME_FILTER_NEAREST,
                   .minify_nearest = options->min_filter == BRUME_FILTER_NEAREST,
                   .mip_nearest = options->mip_filter == BRUME_FILTER_NEAREST},
        .wide = !options->is_data || format_is_float(image->format),
    };
    const size_t bytes = lay_out_levels(&data, options->mip_filter != BRUME_FILTER_NONE);
    brume_texture *made = allocate(1, sizeof *made + bytes);
    if (!made)
        return FAIL_MEMORY(error);

    char *texels = (char *)(made + 1);
    data.texels = texels;
    made->data = data;
    atomic_init(&made->attachments, NULL);
    const level first = level_of(&data, texels, 0);
    made->least_alpha =
        format_is_float(image->format) ? copy_floats(image, first) : copy_bytes(image, first, data.wide);
    for (int index = 0; index <= data.layout.last_level; index++) {
        const level current = level_of(&data, texels, index);
        if (index > 0)
            shrink(level_of(&data, texels, index - 1), current, data.wide);
        fill_border(current, data.layout.wrap_u == WRAP_REPEAT, data.layout.wrap_v == WRAP_REPEAT);
    }
    *texture = made;
    return BRUME_OK;
}

void texture_read_alpha(const brume_texture *texture, int32_t row, uint8_t *alphas) {
    const texture_data *data = &texture->data;
    const ptrdiff_t width = data->layout.width, first = (row + 1) * (width + 2) + 1;
    const uint16_t(*wide)[4] = (const void *)data->texels;
    const uint8_t(*narrow)[4] = (const void *)data->texels;
    for (ptrdiff_t x = 0; x < width; x++)
        alphas[x] = data->wide ? (uint8_t)((wide[first + x][3] + 64) >> 7) : narrow[first + x][3];
}

void brume_texture_destroy(brume_texture *texture) {
    for (texture_attachment *at = texture ? texture->attachments : NULL, *next; at; at = next) {
        next = at->next;
        free(at);
    }
    free(texture);
}
