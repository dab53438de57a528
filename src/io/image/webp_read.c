#include "io/image/codecs.h"

#ifdef HAVE_WEBP

#include <webp/decode.h>

static brume_status check(VP8StatusCode code, brume_error *error) {
    switch (code) {
    case VP8_STATUS_OK: return BRUME_OK;
    case VP8_STATUS_OUT_OF_MEMORY: return FAIL_MEMORY(error);
    case VP8_STATUS_NOT_ENOUGH_DATA: return FAIL_TRUNCATED(error);
    case VP8_STATUS_UNSUPPORTED_FEATURE:
        return FAIL(error, BRUME_ERROR_UNSUPPORTED, "an animated WebP is not one image");
    default: return FAIL_INVALID(error, "the WebP data is corrupt");
    }
}

brume_status webp_decode(const encoded_image *input, raster *image, brume_error *error) {
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return FAIL(error, BRUME_ERROR_UNSUPPORTED, "libwebp is not the version that Brume was built with");
    TRY(check(WebPGetFeatures(input->bytes, input->size, &config.input), error));
    *image = (raster){.channels = config.input.has_alpha ? 4 : 3, .type = SAMPLE_UINT8, .integer_bits = 8};
    TRY(raster_set_size(image, config.input.width, config.input.height, error));
    TRY(raster_allocate(image, error));
    config.output.colorspace = config.input.has_alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){.rgba = image->samples,
                                            .stride = (int)raster_row_size(image),
                                            .size = raster_row_size(image) * (size_t)image->height};
    return check(WebPDecode(input->bytes, input->size, &config), error);
}

#endif
