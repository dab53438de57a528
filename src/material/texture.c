#include "material/texture.h"

#include "core/arguments.h"
#include "core/image.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "material/mipmap.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

brume_texture_options brume_texture_defaults(void) {
    return (brume_texture_options){0};
}

static uint16_t to_wide(double value) {
    return (uint16_t)(CLAMP(value, 0, 1) * TEXEL_ONE + 0.5);
}

/* The copy functions return the least alpha. */
static float copy_floats(const brume_image *image, mip_level to) {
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

static float copy_bytes(const brume_image *image, mip_level to, bool wide) {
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
    const size_t bytes = mipmaps_lay_out(&data, options->mip_filter != BRUME_FILTER_NONE);
    brume_texture *made = allocate(1, sizeof *made + bytes);
    if (!made)
        return FAIL_MEMORY(error);

    char *texels = (char *)(made + 1);
    data.texels = texels;
    made->data = data;
    atomic_init(&made->attachments, NULL);
    made->cache = &made->cache_room;
    atomic_init(&made->cache->mean_red, -1);
    atomic_init(&made->cache->unweighted, NULL);
    const mip_level first = mip_level_of(&data, texels, 0);
    made->least_alpha =
        format_is_float(image->format) ? copy_floats(image, first) : copy_bytes(image, first, data.wide);
    made->by_alpha = !options->is_data && made->least_alpha < 1 && data.layout.last_level > 0;
    mipmaps_fill(&data, texels, made->by_alpha);
    *texture = made;
    return BRUME_OK;
}

static float mean_red(const texture_data *data) {
    const ptrdiff_t width = data->layout.width, height = data->layout.height;
    const uint16_t(*wide)[4] = (const void *)data->texels;
    const uint8_t(*narrow)[4] = (const void *)data->texels;
    uint64_t sum = 0;
    for (ptrdiff_t y = 1; y <= height; y++)
        for (ptrdiff_t at = y * (width + 2) + 1; at <= y * (width + 2) + width; at++)
            sum += data->wide ? wide[at][0] : (uint64_t)narrow[at][0] << 7;
    return (float)((double)sum / TEXEL_ONE / (double)(width * height));
}

/* Few textures are asked, and those for each instance. Threads that race here store the same value. */
float texture_mean_red(const brume_texture *texture) {
    if (texture->cache->mean_red < 0)
        texture->cache->mean_red = mean_red(&texture->data);
    return texture->cache->mean_red;
}

const texture_data *texture_unweighted(const brume_texture *texture) {
    if (!texture->by_alpha)
        return &texture->data;
    texture_data *known = texture->cache->unweighted, data = texture->data;
    if (known)
        return known;
    const size_t bytes = mipmaps_lay_out(&data, true);
    texture_data *made = allocate(1, sizeof *made + bytes);
    if (!made)
        return NULL;
    char *texels = memcpy(made + 1, data.texels, bytes);
    data.texels = texels;
    *made = data;
    mipmaps_fill(made, texels, false);
    if (atomic_compare_exchange_strong(&texture->cache->unweighted, &known, made))
        return made;
    free(made);
    return known;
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
    if (!texture)
        return;
    free(texture->cache->unweighted);
    for (texture_attachment *at = texture->attachments, *next; at; at = next) {
        next = at->next;
        free(at);
    }
    free(texture);
}
