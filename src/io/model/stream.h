/* Numbers as a file stores them, and reading them out. This is glTF's accessor, which suits any format. */
#pragma once

#include <brume/base.h>

typedef enum stream_type {
    STREAM_INT8,
    STREAM_UINT8,
    STREAM_INT16,
    STREAM_UINT16,
    STREAM_UINT32,
    STREAM_FLOAT,
} stream_type;

/* Whoever makes one has checked that its bytes exist. They need no alignment. */
typedef struct stream {
    char name[32];       /* for messages */
    const uint8_t *data; /* NULL stands for zeros */
    size_t stride, count;
    size_t components;
    stream_type type;
    bool normalized; /* integers stand for 0..1 or -1..1 */
    struct {
        size_t count;
        const uint8_t *indices, *values; /* packed; the indices rise, and are below the stream's count */
        stream_type index_type;
    } sparse; /* elements that replace the ones in `data` */
} stream;

size_t stream_type_size(stream_type type);

static inline bool stream_type_is_unsigned(stream_type type) {
    return type == STREAM_UINT8 || type == STREAM_UINT16 || type == STREAM_UINT32;
}

/* One unsigned integer out of a packed array. */
uint32_t stream_integer(const uint8_t *integers, stream_type type, size_t index);

/* The number in 0..1 or -1..1 for which a normalized integer stands. */
float stream_normalize(stream_type type, float integer);

/* Reads `count` elements from `first` on, `stride` floats apart. Refuses NaN and infinity. */
brume_status stream_read_floats(const stream *source, size_t first, size_t count, float *values,
                                size_t stride, brume_error *error);

/* Reads a whole stream of single unsigned integers. */
void stream_read_indices(const stream *source, uint32_t *indices);
