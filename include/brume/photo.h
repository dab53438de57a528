/* Photographs and plates with their depth, and random fog for data sets. Include <brume/io.h>. */
#ifndef BRUME_PHOTO_H
#define BRUME_PHOTO_H

#include "fog_pass.h"

typedef struct brume_photo_options {
    const char *color_path, *depth_path; /* may be one multilayer EXR */
    brume_depth_packing depth_packing;   /* default none */
    bool ignore_exif;                    /* keeps the pixels in their stored order; default false */

    /* Optional. Is told of doubts that do not stop the work, one line at a time. */
    void (*warn)(void *user, const char *message);
    void *user;

    uint64_t reserved[8];
} brume_photo_options;

BRUME_API brume_photo_options brume_photo_defaults(void);

/* The inputs of a fog pass. The caller may change the pixels. */
typedef struct brume_photo {
    brume_image color;  /* as from brume_image_read, but upright and with the primaries of sRGB */
    brume_image depth;  /* upright and unpacked; it has the colour's shape, but perhaps another size */
    int32_t depth_bits; /* the width of the file's integers, which have no unit, or 0 for floats */
    void *internal;
    uint64_t reserved[8];
} brume_photo;

/* Applies the picture's EXIF orientation. The depth is taken as upright unless only the stored shape fits.
 * On failure the photo is all zeros. */
BRUME_API brume_status brume_photo_read(const brume_photo_options *options, brume_photo *photo,
                                        brume_error *error);
BRUME_API void brume_photo_release(brume_photo *photo);

/* Whether the picture came from an EXR and `path` names one. The fog pass should then be given
 * `zero_alpha_is_light`, and an output of the colour's own format. */
BRUME_API bool brume_photo_is_plate(const brume_photo *photo, const char *path);

/* Like brume_image_write, for the fogged picture. A plate keeps its other channels and parts, its attributes,
 * its primaries, and its light where alpha is 0. */
BRUME_API brume_status brume_photo_write(brume_context *context, const brume_photo *photo, const char *path,
                                         const brume_image *image, brume_error *error);

/* Draws one "KEY=VALUE" for brume_document_options.overrides. Release it with free(). `variation` is
 *
 *   KEY=LOW:HIGH   an even draw between two numbers, or along the line between two lists of numbers;
 *                  a key called `seed` gets a whole number
 *   KEY=A,B,C      one of these values
 *
 * The draw depends on nothing but `seed`, `name`, `copy` and the variation. In `brume fog`, the name is the
 * picture's path within its folder, with no extension. */
BRUME_API brume_status brume_vary(const char *variation, uint64_t seed, const char *name, int32_t copy,
                                  char **override, brume_error *error);

#endif
