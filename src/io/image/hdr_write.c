/* Radiance pictures through stb_image_write. */
#include "core/numeric.h"
#include "io/image/codecs.h"

#include <stdlib.h>

/* This writer allocates once, 4 bytes for each pixel of a row, and does not check the result. */
#define STBIW_MALLOC(size) __builtin_alloca(size)
#define STBIW_REALLOC(memory, size) NULL
#define STBIW_FREE(memory) ((void)(memory))
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

#define MAX_RGBE 1e38F

typedef struct sink {
    byte_list *file;
    bool failed;
} sink;

static void append(void *user, void *bytes, int size) {
    sink *to = user;
    to->failed = to->failed || !bytes_append(to->file, bytes, (size_t)size);
}

brume_status hdr_encode(const encoder_input *input, byte_list *file, brume_error *error) {
    const brume_image *image = input->image;
    const size_t count = (size_t)image->width * (size_t)image->height * 3;
    const float *values = image->pixels;
    float *storable = allocate(count, sizeof *storable);
    if (!storable)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        storable[i] = CLAMP(values[i], 0, MAX_RGBE);
    sink to = {.file = file};
    stbi_write_hdr_to_func(append, &to, image->width, image->height, 3, storable);
    free(storable);
    return to.failed ? FAIL_MEMORY(error) : BRUME_OK;
}
