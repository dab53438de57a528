/* Reading and writing image files. Part of libbrume-io. Any number of threads may call these at once. */
#ifndef BRUME_IMAGE_FILE_H
#define BRUME_IMAGE_FILE_H

#include "base.h"

#define BRUME_MAX_FILE_SIZE (UINT64_C(1) << 32) /* bytes in any one file that is read */

/* Reads a colour image, whose content tells its format. 8-bit files give BRUME_FORMAT_RGB8, and deeper ones
 * BRUME_FORMAT_RGB_FLOAT; or the RGBA form of each when the file has alpha. Rows are packed. */
BRUME_API brume_status brume_image_read(const char *path, brume_image *image, brume_error *error);

/* Reads a depth or height map as BRUME_FORMAT_FLOAT, with the numbers as stored. `integer_bits`, which may be
 * NULL, receives the width of the file's integers, or 0 when it holds floats. A colour picture is refused. */
BRUME_API brume_status brume_image_read_depth(const char *path, brume_image *depth, int32_t *integer_bits,
                                              brume_error *error);

/* Reads any image with its numbers as stored, and no sRGB curve undone: as BRUME_FORMAT_FLOAT if it has one
 * channel, and otherwise as BRUME_FORMAT_RGB_FLOAT or BRUME_FORMAT_RGBA_FLOAT. `integer_bits` is as above. */
BRUME_API brume_status brume_image_read_values(const char *path, brume_image *image, int32_t *integer_bits,
                                               brume_error *error);

/* Releases the pixels of an image that was read, and zeroes it. A read that fails leaves a zeroed image. */
BRUME_API void brume_image_free(brume_image *image);

/* What an output file is to hold. */
typedef enum brume_image_content {
    BRUME_CONTENT_COLOR = 0,        /* .png .jpg .hdr .exr .npy .pfm */
    BRUME_CONTENT_COLOR_ALPHA = 1,  /* .png .exr .npy */
    BRUME_CONTENT_DEPTH = 2,        /* .exr .npy .pfm */
    BRUME_CONTENT_FRACTION = 3,     /* one channel in 0..1: as depth, or a .png of 16 linear bits */
    BRUME_CONTENT_FRACTION_RGB = 4, /* three such channels */
    BRUME_CONTENT_NORMAL = 5,       /* three channels in -1..1: the same, and a .png holds (n + 1) / 2 */
    BRUME_CONTENT_INTEGER = 6,      /* BRUME_FORMAT_UINT32: .npy, or a 16-bit .png if none is above 65535 */
} brume_image_content;

/* The pixel format that the extension of `path` stores `content` in; or, before any work is spent on the
 * image, the reason why it cannot. Touches no file. */
BRUME_API brume_status brume_image_output_format(const char *path, brume_image_content content,
                                                 brume_format *format, brume_error *error);

/* Writes an image in the format that the extension names, in the manner of brume_file_write. Pixels in a
 * format other than brume_image_output_format's are converted. `context` lends its threads to the encoder,
 * and may be NULL; the file is the same either way. */
BRUME_API brume_status brume_image_write(brume_context *context, const char *path, const brume_image *image,
                                         brume_error *error);

/* The same, for content that the pixel format does not tell, such as normals. */
BRUME_API brume_status brume_image_write_as(brume_context *context, const char *path,
                                            const brume_image *image, brume_image_content content,
                                            brume_error *error);

/* Gives the bytes that brume_image_write_as would write to a file called `name`, which may be as short as
 * ".png". Release them with free(). */
BRUME_API brume_status brume_image_encode(brume_context *context, const char *name, const brume_image *image,
                                          brume_image_content content, void **bytes, size_t *size,
                                          brume_error *error);

/* In codes for 8-bit images, and otherwise in the images' own numbers. */
typedef struct brume_difference {
    double largest;     /* in any channel; infinity where only one image has NaN or an infinity */
    int32_t x, y;       /* the first pixel that has it */
    double mean_square; /* over all channels; the PSNR is 10 log10(peak^2 / mean_square) */
    uint64_t count;     /* of pixels that differ by more than the tolerance */
    uint64_t reserved[4];
} brume_difference;

/* Compares two images of one size: both 8-bit colour, both float colour, or both BRUME_FORMAT_FLOAT. Missing
 * alpha counts as `opaque`, which is 255 for bytes. `map`, which may be NULL, is a BRUME_FORMAT_FLOAT image
 * that receives each pixel's largest difference. */
BRUME_API brume_status brume_image_compare(const brume_image *a, const brume_image *b, double opaque,
                                           double tolerance, brume_difference *difference,
                                           const brume_image *map, brume_error *error);

/* Writes a file whole or not at all: after a full disk, an error or a kill, the old file is intact. Follows
 * symbolic links and keeps the old file's permissions. A pipe or a device is simply written to. */
BRUME_API brume_status brume_file_write(const char *path, const void *bytes, size_t size, brume_error *error);

/* Says, before any work is spent on its content, whether `path` can be written. Changes nothing. */
BRUME_API brume_status brume_file_check(const char *path, brume_error *error);

typedef struct brume_file_format {
    const char *name;       /* "JPEG" */
    const char *extensions; /* ".jpg .jpeg" */
    bool available;         /* false when this build lacks the library for it */
    bool writable;          /* every format is readable */
    bool depth;             /* suits depth as well as colour */
} brume_file_format;

/* The image formats; NULL past the last, so they can be walked. */
BRUME_API const brume_file_format *brume_image_file_format(size_t index);

/* The format that the extension of `path` names, in any case, or NULL. */
BRUME_API const brume_file_format *brume_image_file_format_of(const char *path);

#endif
