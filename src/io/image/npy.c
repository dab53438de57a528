/* NumPy's .npy files, versions 1 to 3: a signature, a Python dictionary, and then the array's items. */
#include "core/image.h"
#include "io/image/codecs.h"
#include "io/image/cursor.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_AXES = 8,
    VERSION_OFFSET = 6,
    LENGTH_OFFSET = 8,
    ALIGNMENT = 64,
};

typedef struct npy_array {
    char kind; /* 'f', 'i' or 'u' */
    size_t item_size;
    bool big_endian, fortran_order;
    int axes;
    int64_t shape[MAX_AXES];
} npy_array;

/* Which axis is which. A grey image has -1 for its channel axis. */
typedef struct npy_layout {
    int y, x, channel;
} npy_layout;

static bool accept_string(cursor *text, cursor *string) {
    return (cursor_accept(text, "'") && cursor_take_until(text, '\'', string)) ||
           (cursor_accept(text, "\"") && cursor_take_until(text, '"', string));
}

static bool string_is(cursor string, const char *word) {
    return cursor_accept(&string, word) && !cursor_left(&string);
}

static bool accept_dtype(cursor *text, npy_array *array) {
    cursor name;
    int64_t size;
    if (!accept_string(text, &name))
        return false;
    array->big_endian = cursor_is_at(&name, ">");
    cursor_skip(&name, "<>|=");
    if (!cursor_is_at(&name, "fiu"))
        return false;
    array->kind = (char)*name.at++;
    if (!cursor_accept_count(&name, &size) || cursor_left(&name))
        return false;
    array->item_size = (size_t)size;
    return size == 2 || size == 4 || size == 8 || (size == 1 && array->kind != 'f');
}

static bool accept_shape(cursor *text, npy_array *array) {
    if (!cursor_accept(text, "("))
        return false;
    for (array->axes = 0; !cursor_accept(text, ")"); array->axes++) {
        if (array->axes == MAX_AXES || !cursor_accept_count(text, &array->shape[array->axes]))
            return false;
        cursor_accept(text, "L"); /* Python 2 */
        cursor_accept(text, ",");
    }
    return true;
}

static brume_status read_dictionary(cursor *text, npy_array *array, brume_error *error) {
    bool has_dtype = false, has_order = false, has_shape = false, valid = cursor_accept(text, "{");
    while (valid && !cursor_accept(text, "}")) {
        cursor key;
        valid = accept_string(text, &key) && cursor_accept(text, ":");
        if (valid && string_is(key, "descr")) {
            has_dtype = accept_dtype(text, array);
            if (!has_dtype)
                return FAIL_INVALID(error,
                                    "the array's dtype must be float16, float32, float64 or an integer");
        } else if (valid && string_is(key, "fortran_order")) {
            array->fortran_order = cursor_accept(text, "True");
            valid = has_order = array->fortran_order || cursor_accept(text, "False");
        } else {
            valid = has_shape = valid && string_is(key, "shape") && accept_shape(text, array);
        }
        cursor_accept(text, ",");
    }
    if (!valid || !has_dtype || !has_order || !has_shape)
        return FAIL_INVALID(error, "the .npy header is not a dictionary of descr, fortran_order and shape");
    return BRUME_OK;
}

static brume_status read_header(cursor *file, npy_array *array, brume_error *error) {
    if (cursor_left(file) < LENGTH_OFFSET + sizeof(uint32_t))
        return FAIL_TRUNCATED(error);
    const int version = file->at[VERSION_OFFSET];
    if (version < 1 || version > 3)
        return FAIL(error, BRUME_ERROR_UNSUPPORTED, ".npy version %d is unknown", version);
    const size_t length_size = version == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
    const size_t length = load_integer(file->at + LENGTH_OFFSET, length_size, false);
    file->at += LENGTH_OFFSET + length_size;
    if (cursor_left(file) < length)
        return FAIL_TRUNCATED(error);
    cursor header = {file->at, file->at + length};
    file->at += length;
    return read_dictionary(&header, array, error);
}

/* Axes of length 1 in front, such as a batch of one, do not count. Where both ends of a tiny array could be
 * the channels, the wanted count decides, and then the last axis. */
static bool find_layout(const npy_array *array, bool wants_depth, npy_layout *layout) {
    const int first = array->axes - 3, last = array->axes - 1;
    for (int axis = 0; axis < first; axis++)
        if (array->shape[axis] != 1)
            return false;
    if (array->axes < 3) {
        *layout = (npy_layout){0, 1, -1};
        return array->axes == 2;
    }
    static const int64_t channel_counts[2][3] = {{3, 4, 1}, {1, 3, 4}};
    for (int i = 0; i < 3; i++) {
        const int64_t channels = channel_counts[wants_depth][i];
        if (array->shape[last] == channels || array->shape[first] == channels) {
            *layout = array->shape[last] == channels ? (npy_layout){first, first + 1, last}
                                                     : (npy_layout){first + 1, last, first};
            return true;
        }
    }
    return false;
}

static brume_status fail_shape(const npy_array *array, brume_error *error) {
    char shape[MAX_AXES * 24] = "";
    for (int axis = 0, used = 0; axis < array->axes; axis++)
        used += snprintf(shape + used, sizeof shape - (size_t)used, "%s%" PRId64, axis ? ", " : "",
                         array->shape[axis]);
    return FAIL_INVALID(error,
                        "an array of shape (%s) is not one image: it must be (height, width), with 1, 3 or 4 "
                        "channels before or after",
                        shape);
}

/* Bytes from one item to the next along an axis. */
static size_t axis_step(const npy_array *array, int axis) {
    size_t step = array->item_size;
    for (int other = 0; other < array->axes; other++)
        if (array->fortran_order ? other < axis : other > axis)
            step *= (size_t)array->shape[other];
    return step;
}

static float item_to_float(const npy_array *array, uint64_t bits) {
    if (array->kind == 'u')
        return (float)bits;
    if (array->kind == 'i') {
        const uint64_t sign = UINT64_C(1) << (8 * array->item_size - 1);
        return (float)(int64_t)((bits ^ sign) - sign);
    }
    if (array->item_size == sizeof(uint16_t))
        return half_to_float((uint16_t)bits);
    const union {
        uint64_t bits;
        float narrow;
        double wide;
    } item = {bits};
    return array->item_size == sizeof(float) ? item.narrow : (float)item.wide;
}

static uint64_t load_item(const npy_array *array, const uint8_t *item) {
    switch (array->item_size) { /* so that each becomes one load */
    case 1: return *item;
    case 2: return load_integer(item, 2, array->big_endian);
    case 4: return load_integer(item, 4, array->big_endian);
    default: return load_integer(item, 8, array->big_endian);
    }
}

static void copy_items(const npy_array *array, npy_layout layout, const uint8_t *items, const raster *image) {
    const size_t y_step = axis_step(array, layout.y), x_step = axis_step(array, layout.x);
    const size_t channels = (size_t)image->channels, channel_step = axis_step(array, layout.channel);
    const bool same_type = array->item_size == image->type && !array->big_endian &&
                           (array->kind == 'f' || image->type != SAMPLE_FLOAT);
    const bool same_order = x_step == channels * array->item_size && (channels == 1 || channel_step < x_step);
    for (int32_t y = 0; y < image->height; y++, items += y_step) {
        void *row = raster_row(image, y);
        if (same_type && same_order) {
            memcpy(row, items, raster_row_size(image));
            continue;
        }
        for (size_t x = 0, i = 0; x < (size_t)image->width; x++)
            for (size_t c = 0; c < channels; c++, i++) {
                const uint64_t bits = load_item(array, items + x * x_step + c * channel_step);
                if (image->type == SAMPLE_FLOAT)
                    ((float *)row)[i] = item_to_float(array, bits);
                else if (image->type == SAMPLE_UINT16)
                    ((uint16_t *)row)[i] = (uint16_t)bits;
                else
                    ((uint8_t *)row)[i] = (uint8_t)bits;
            }
    }
}

brume_status npy_decode(const encoded_image *input, raster *image, brume_error *error) {
    cursor file = {input->bytes, input->bytes + input->size};
    npy_array array = {0};
    npy_layout layout;
    TRY(read_header(&file, &array, error));
    if (!find_layout(&array, input->wants_depth, &layout))
        return fail_shape(&array, error);
    TRY(raster_set_size(image, array.shape[layout.x], array.shape[layout.y], error));
    image->channels = layout.channel < 0 ? 1 : (int)array.shape[layout.channel];
    image->type = array.kind == 'u' && array.item_size <= 2 ? (sample_type)array.item_size : SAMPLE_FLOAT;
    image->integer_bits = array.kind == 'f' ? 0 : 8 * (int)array.item_size;
    if (cursor_left(&file) < raster_pixel_count(image) * (size_t)image->channels * array.item_size)
        return FAIL_TRUNCATED(error);
    TRY(raster_allocate(image, error));
    copy_items(&array, layout, file.at, image);
    return BRUME_OK;
}

brume_status npy_encode(const encoder_input *input, byte_list *file, brume_error *error) {
    const brume_image *image = input->image;
    static const char *const channel_axes[] = {[1] = "", [3] = ", 3", [4] = ", 4"};
    char dictionary[96], header[2 * ALIGNMENT + 1];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '<%c4', 'fortran_order': False, 'shape': (%d, %d%s), }",
             image->format == BRUME_FORMAT_UINT32 ? 'u' : 'f', image->height, image->width,
             channel_axes[format_channels(image->format)]);
    const int length = 2 * ALIGNMENT - LENGTH_OFFSET - (int)sizeof(uint16_t);
    snprintf(header, sizeof header, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, length, 0, length - 1, dictionary);
    if (!bytes_append(file, header, sizeof header - 1) ||
        !bytes_append(file, image->pixels, (size_t)(image->stride * image->height)))
        return FAIL_MEMORY(error);
    return BRUME_OK;
}
