/* EXT_meshopt_compression. The library asserts on bad parameters, so all of them are checked first. */
#include "io/model/gltf/fields.h"

#include "core/numeric.h"

#include <meshoptimizer.h>
#include <string.h>

enum {
    CODEC_ATTRIBUTES,
    CODEC_TRIANGLES,
    CODEC_INDICES
};
enum {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
    FILTER_COLOR
};

/* The two filters that round are written out here: the library's vector code for them is free to differ by a
 * unit between CPUs, which would show in the picture's bits. */

static int32_t load_signed(const void *values, size_t size, size_t index) {
    return size == 1 ? ((const int8_t *)values)[index] : ((const int16_t *)values)[index];
}

static void store_unit(void *values, size_t size, size_t index, double unit) {
    const double bounded = CLAMP(unit, -1, 1);
    if (size == 1)
        ((int8_t *)values)[index] = (int8_t)round(bounded * INT8_MAX);
    else
        ((int16_t *)values)[index] = (int16_t)round(bounded * INT16_MAX);
}

static void unfold_octahedron(void *values, size_t size) {
    const double x = load_signed(values, size, 0), y = load_signed(values, size, 1);
    const double z = load_signed(values, size, 2) - fabs(x) - fabs(y), fold = MIN(z, 0);
    const dvec3 unit = dvec3_normalize((dvec3){x + (x >= 0 ? fold : -fold), y + (y >= 0 ? fold : -fold), z});
    store_unit(values, size, 0, unit.x);
    store_unit(values, size, 1, unit.y);
    store_unit(values, size, 2, unit.z);
}

/* The fourth value holds the scale of the other three, and which component they leave out. */
static void complete_quaternion(int16_t *values) {
    const size_t largest = (uint16_t)values[3] & 3;
    const dvec3 rest = dvec3_scale((dvec3){values[0], values[1], values[2]}, sqrt(0.5) / (values[3] | 3));
    const double units[4] = {sqrt(MAX(1 - dvec3_dot(rest, rest), 0)), rest.x, rest.y, rest.z};
    for (size_t i = 0; i < 4; i++)
        store_unit(values, sizeof *values, (largest + i) % 4, units[i]);
}

/* YCoCg, and an alpha whose highest set bit tells how many bits each has. */
static void restore_color(void *values, size_t size) {
    const int32_t full = size == 1 ? UINT8_MAX : UINT16_MAX, luma = load_signed(values, size, 0) & full,
                  orange = load_signed(values, size, 1), green = load_signed(values, size, 2),
                  alpha = load_signed(values, size, 3) & full;
    int32_t highest = 1;
    while (highest < alpha)
        highest = 2 * highest + 1;
    const int32_t color[4] = {luma + orange - green, luma + green, luma - orange - green,
                              (alpha << 1 & highest) | (alpha & 1)};
    for (size_t i = 0; i < 4; i++) {
        const uint16_t code = (uint16_t)round(CLAMP((double)color[i] / highest, 0, 1) * full);
        memcpy((char *)values + i * size, &code, size);
    }
}

static bool stride_suits(int codec, int filter, size_t stride) {
    if (codec != CODEC_ATTRIBUTES)
        return filter == FILTER_NONE && (stride == 2 || stride == 4);
    if (filter != FILTER_NONE && filter != FILTER_EXPONENTIAL)
        return stride == 8 || (stride == 4 && filter != FILTER_QUATERNION);
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

byte_span gltf_decompress_view(gltf *file, const json_t *settings, byte_span packed) {
    const int codec = field_choice(file, settings, "mode",
                                   (const char *const[]){"ATTRIBUTES", "TRIANGLES", "INDICES", NULL});
    const int filter =
        field_choice(file, settings, "filter",
                     (const char *const[]){"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", NULL});
    const size_t count = field_size(file, settings, "count", 0),
                 stride = field_size(file, settings, "byteStride", 0);
    if (field_require(file, settings, "mode") && !stride_suits(codec, filter, stride))
        field_fail(file, settings, "byteStride", "%zu does not suit the mode and filter", stride);
    if (count == 0 || (codec == CODEC_TRIANGLES && count % 3 != 0))
        field_fail(file, settings, "count", "must be above 0, and a multiple of 3 for triangles");
    uint8_t *bytes = draft_scratch(file->work, count, stride);
    if (!bytes)
        return (byte_span){0};
    const int result = codec == CODEC_ATTRIBUTES
                           ? meshopt_decodeVertexBuffer(bytes, count, stride, packed.data, packed.size)
                       : codec == CODEC_TRIANGLES
                           ? meshopt_decodeIndexBuffer(bytes, count, stride, packed.data, packed.size)
                           : meshopt_decodeIndexSequence(bytes, count, stride, packed.data, packed.size);
    if (result != 0 && MESHOPTIMIZER_VERSION < 230 && codec == CODEC_ATTRIBUTES && packed.size > 0 &&
        packed.data[0] == 0xa1)
        DRAFT_FAIL(file->work, BRUME_ERROR_UNSUPPORTED,
                   "its KHR_meshopt_compression needs meshoptimizer 0.23 or later, and this build has 0.%d; "
                   "pack it with EXT_meshopt_compression",
                   MESHOPTIMIZER_VERSION / 10);
    if (result != 0) {
        field_fail(file, settings, NULL, "the compressed data is damaged or truncated");
        return (byte_span){0};
    }
    if (filter == FILTER_EXPONENTIAL)
        meshopt_decodeFilterExp(bytes, count, stride);
    for (size_t i = 0; filter == FILTER_OCTAHEDRAL && i < count; i++)
        unfold_octahedron(bytes + i * stride, stride / 4);
    for (size_t i = 0; filter == FILTER_QUATERNION && i < count; i++)
        complete_quaternion((int16_t *)(void *)bytes + 4 * i);
    for (size_t i = 0; filter == FILTER_COLOR && i < count; i++)
        restore_color(bytes + i * stride, stride / 4);
    return (byte_span){bytes, count * stride, 0};
}
