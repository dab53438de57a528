#include "material/mipmap.h"

#include "core/numeric.h"

#include <string.h>

mip_level mip_level_of(const texture_data *data, char *texels, int index) {
    const int width = MAX(data->layout.width >> index, 1), height = MAX(data->layout.height >> index, 1);
    const ptrdiff_t texel_bytes = data->wide ? 8 : 4, row = width + 2;
    return (mip_level){texels + (data->layout.first_texel[index] + row + 1) * texel_bytes, row * texel_bytes,
                       texel_bytes, width, height};
}

size_t mipmaps_lay_out(texture_data *data, bool mipmaps) {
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

static inline void shrink_even(mip_level from, mip_level to, bool wide) {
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

static uint64_t average_by_area(mip_level from, int x, int y, bool wide) {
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

static void shrink(mip_level from, mip_level to, bool wide) {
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

static uint16_t *wide_texel(mip_level l, int x, int y) {
    return (void *)(l.first + y * l.row_bytes + x * l.texel_bytes);
}

static void weigh_texel_by_alpha(mip_level from, int x, int y, uint16_t texel[4]) {
    float sums[3] = {0}, total = 0;
    for (int down = 0; down < 3; down++) {
        for (int across = 0; across < 3; across++) {
            const float area = tap_weight(from.height, y, down) * tap_weight(from.width, x, across);
            if (area == 0)
                continue;
            const uint16_t *tap = wide_texel(from, 2 * x + across, 2 * y + down);
            for (int c = 0; c < 3; c++)
                sums[c] += area * (float)tap[3] * (float)tap[c];
            total += area * (float)tap[3];
        }
    }
    for (int c = 0; c < 3; c++)
        texel[c] = (uint16_t)MIN(sums[c] / total + 0.5F, TEXEL_ONE);
}

/* Corrects the colours of `to` where it is partly clear. */
static void weigh_by_alpha(mip_level from, mip_level to) {
    for (int y = 0; y < to.height; y++) {
        uint16_t *texel = wide_texel(to, 0, y);
        for (int x = 0; x < to.width; x++, texel += 4)
            if (texel[3] > 0 && texel[3] < TEXEL_ONE)
                weigh_texel_by_alpha(from, x, y, texel);
    }
}

/* Filtering still mixes clear texels into their neighbours, so they take the colour of the level above. */
static void color_clear_texels(mip_level from, mip_level to) {
    for (int y = 0; y < to.height; y++) {
        uint16_t *texel = wide_texel(to, 0, y);
        for (int x = 0; x < to.width; x++, texel += 4)
            if (texel[3] == 0)
                memcpy(texel, wide_texel(from, MIN(x / 2, from.width - 1), MIN(y / 2, from.height - 1)),
                       3 * sizeof *texel);
    }
}

static void fill_border(mip_level l, bool repeat_u, bool repeat_v) {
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

void mipmaps_fill(const texture_data *data, char *texels, bool by_alpha) {
    const texture_layout *layout = &data->layout;
    for (int index = 1; index <= layout->last_level; index++) {
        const mip_level from = mip_level_of(data, texels, index - 1), to = mip_level_of(data, texels, index);
        shrink(from, to, data->wide);
        if (by_alpha)
            weigh_by_alpha(from, to);
    }
    for (int index = layout->last_level; index >= 0; index--) {
        const mip_level current = mip_level_of(data, texels, index);
        if (by_alpha && index > 0 && index < layout->last_level)
            color_clear_texels(mip_level_of(data, texels, index + 1), current);
        fill_border(current, layout->wrap_u == WRAP_REPEAT, layout->wrap_v == WRAP_REPEAT);
    }
}
