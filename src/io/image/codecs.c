#include "io/image/codecs.h"

#include "io/file.h"

#include <stdio.h>
#include <string.h>

enum {
    COLOR = 1 << BRUME_CONTENT_COLOR,
    ALPHA = 1 << BRUME_CONTENT_COLOR_ALPHA,
    DEPTH = 1 << BRUME_CONTENT_DEPTH,
    FRACTION = 1 << BRUME_CONTENT_FRACTION,
    VECTORS = 1 << BRUME_CONTENT_FRACTION_RGB | 1 << BRUME_CONTENT_NORMAL,
    INTEGER = 1 << BRUME_CONTENT_INTEGER,
};

enum {
    PNG,
    JPEG,
    WEBP,
    BMP,
    TGA,
    HDR,
    EXR,
    NPY,
    PFM
};

static const image_codec codecs[] = {
    [PNG] = {{"PNG", ".png", .available = true, .writable = true, .depth = true},
             .decode = png_decode,
             .encode = png_encode,
             .contents = COLOR | ALPHA | FRACTION | VECTORS | INTEGER},
    [JPEG] = {{"JPEG", ".jpg .jpeg", .available = true, .writable = true},
              .decode = jpeg_decode,
              .encode = jpeg_encode,
              .contents = COLOR},
#ifdef HAVE_WEBP
    [WEBP] = {{"WebP", ".webp", .available = true}, .decode = webp_decode},
#else
    [WEBP] = {{"WebP", ".webp", .available = false}, .missing = "libwebp (meson option -Dwebp=enabled)"},
#endif
    [BMP] = {{"BMP", ".bmp", .available = true}, .decode = bitmap_decode},
    [TGA] = {{"TGA", ".tga", .available = true}, .decode = bitmap_decode},
    [HDR] = {{"Radiance HDR", ".hdr", .available = true, .writable = true},
             .decode = hdr_decode,
             .encode = hdr_encode,
             .stores_floats = true,
             .contents = COLOR},
#ifdef HAVE_EXR
    [EXR] = {{"OpenEXR", ".exr", .available = true, .writable = true, .depth = true},
             .decode = exr_decode,
             .encode = exr_encode,
             .stores_floats = true,
             .contents = COLOR | ALPHA | DEPTH | FRACTION | VECTORS},
#else
    [EXR] = {{"OpenEXR", ".exr", .available = false, .writable = true, .depth = true},
             .missing = "the OpenEXR library (meson option -Dexr=enabled)"},
#endif
    [NPY] = {{"NumPy", ".npy", .available = true, .writable = true, .depth = true},
             .decode = npy_decode,
             .encode = npy_encode,
             .stores_floats = true,
             .contents = COLOR | ALPHA | DEPTH | FRACTION | VECTORS | INTEGER},
    [PFM] = {{"PFM", ".pfm", .available = true, .writable = true, .depth = true},
             .decode = pfm_decode,
             .encode = pfm_encode,
             .stores_floats = true,
             .contents = COLOR | DEPTH | FRACTION | VECTORS},
};

/* TGA has no signature, but few files have a palette flag, an image type and a pixel size that fit. */
static bool looks_like_tga(const uint8_t *bytes, size_t size) {
    return size >= 18 && bytes[1] <= 1 && bytes[2] && strchr("\1\2\3\11\12\13", bytes[2]) && bytes[16] &&
           strchr("\10\17\20\30\40", bytes[16]);
}

const image_codec *codec_for_bytes(const uint8_t *bytes, size_t size) {
    static const struct {
        const char *text;
        size_t offset;
        int codec;
    } signatures[] = {
        {"\x89PNG", 0, PNG}, {"\xff\xd8\xff", 0, JPEG}, {"WEBP", 8, WEBP}, {"BM", 0, BMP}, {"#?", 0, HDR},
        {"v/1\x01", 0, EXR}, {"\x93NUMPY", 0, NPY},     {"PF", 0, PFM},    {"Pf", 0, PFM},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const size_t offset = signatures[i].offset, length = strlen(signatures[i].text);
        if (size >= offset + length && memcmp(bytes + offset, signatures[i].text, length) == 0)
            return &codecs[signatures[i].codec];
    }
    return looks_like_tga(bytes, size) ? &codecs[TGA] : NULL;
}

const image_codec *codec_for_path(const char *path) {
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        if (path_has_extension(path, codecs[i].format.extensions))
            return &codecs[i];
    return NULL;
}

brume_status codec_check_available(const image_codec *codec, brume_error *error) {
    if (codec->format.available)
        return BRUME_OK;
    return FAIL(error, BRUME_ERROR_UNSUPPORTED, "%s files need %s, which this build lacks",
                codec->format.name, codec->missing);
}

void codec_list_extensions(brume_image_content content, char *list, size_t size) {
    list[0] = '\0';
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        const char *extensions = codecs[i].format.extensions;
        const size_t used = strlen(list);
        if (codecs[i].contents >> content & 1)
            snprintf(list + used, size - used, "%s%.*s", used ? ", " : "", (int)strcspn(extensions, " "),
                     extensions);
    }
}

const brume_file_format *brume_image_file_format(size_t index) {
    return index < COUNT_OF(codecs) ? &codecs[index].format : NULL;
}

const brume_file_format *brume_image_file_format_of(const char *path) {
    const image_codec *codec = path ? codec_for_path(path) : NULL;
    return codec ? &codec->format : NULL;
}

bool bytes_append(byte_list *list, const void *bytes, size_t size) {
    if (!LIST_RESERVE(list, size))
        return false;
    memcpy(list->items + list->count, bytes, size);
    list->count += size;
    return true;
}
