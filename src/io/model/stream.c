#include "io/model/stream.h"

#include "core/error.h"
#include "core/numeric.h"

#include <math.h>
#include <string.h>

size_t stream_type_size(stream_type type) {
    return type <= STREAM_UINT8 ? 1 : type <= STREAM_UINT16 ? 2 : 4;
}

uint32_t stream_integer(const uint8_t *integers, stream_type type, size_t index) {
    const uint8_t *bytes = integers + index * stream_type_size(type);
    if (type <= STREAM_UINT8)
        return bytes[0];
    const uint32_t low = bytes[0] | (uint32_t)bytes[1] << 8;
    return type <= STREAM_UINT16 ? low : low | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

float stream_normalize(stream_type type, float integer) {
    static const float largest[] = {[STREAM_INT8] = INT8_MAX,
                                    [STREAM_UINT8] = UINT8_MAX,
                                    [STREAM_INT16] = INT16_MAX,
                                    [STREAM_UINT16] = UINT16_MAX,
                                    [STREAM_UINT32] = 0x1p32f};
    return MAX(integer / largest[type], -1.0f);
}

static float read_component(const stream *source, const uint8_t *element, size_t component) {
    float value = 0;
    if (source->type == STREAM_FLOAT) {
        memcpy(&value, element + component * sizeof value, sizeof value);
        return value;
    }
    const uint32_t bits = stream_integer(element, source->type, component);
    value = source->type == STREAM_INT8    ? (float)(int8_t)bits
            : source->type == STREAM_INT16 ? (float)(int16_t)bits
                                           : (float)bits;
    return source->normalized ? stream_normalize(source->type, value) : value;
}

static brume_status read_element(const stream *source, const uint8_t *element, size_t index, float *values,
                                 brume_error *error) {
    for (size_t component = 0; component < source->components; component++) {
        values[component] = element ? read_component(source, element, component) : 0;
        if (!isfinite(values[component]))
            return FAIL_INVALID(error, "%s: element %zu is NaN or infinite", source->name, index);
    }
    return BRUME_OK;
}

brume_status stream_read_floats(const stream *source, size_t first, size_t count, float *values,
                                size_t stride, brume_error *error) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t *element = source->data ? source->data + (first + i) * source->stride : NULL;
        TRY(read_element(source, element, first + i, values + i * stride, error));
    }
    const size_t element_size = source->components * stream_type_size(source->type);
    for (size_t i = 0; i < source->sparse.count; i++) {
        const size_t index = stream_integer(source->sparse.indices, source->sparse.index_type, i);
        if (index >= first && index - first < count)
            TRY(read_element(source, source->sparse.values + i * element_size, index,
                             values + (index - first) * stride, error));
    }
    return BRUME_OK;
}

void stream_read_indices(const stream *source, uint32_t *indices) {
    for (size_t i = 0; i < source->count; i++)
        indices[i] = source->data ? stream_integer(source->data + i * source->stride, source->type, 0) : 0;
    for (size_t i = 0; i < source->sparse.count; i++)
        indices[stream_integer(source->sparse.indices, source->sparse.index_type, i)] =
            stream_integer(source->sparse.values, source->type, i);
}
