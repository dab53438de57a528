/* Skies, and the small cubemaps that fog takes its colour from. Include <brume/brume.h>.
 *
 * Either is read from one image, whose aspect ratio gives its layout, or from six square faces:
 *
 *   2:1        equirectangular, with -Z at its centre and +X at three quarters of its width
 *   6:1, 1:6   a strip of the faces +X -X +Y -Y +Z -Z, which is also the order of six images
 *   4:3        a cross: -X +Z +X -Z in the middle row, +Y above +Z and -Y below it
 *   3:4        the same cross with -Z at the bottom, turned 180 degrees
 *
 * Faces are laid out as in OpenGL, and the direction (x, y, z) is looked up as (x, y, -z), so the default
 * camera sees the +Z face unmirrored. Alpha is ignored, and negative and NaN pixels count as black. */
#ifndef BRUME_SKY_H
#define BRUME_SKY_H

#include "base.h"

#define BRUME_MAX_CUBEMAP_SIZE 4096 /* texels on a side of a face that is read */
#define BRUME_MAX_BAKE_SIZE 1024    /* and of one that is baked */

#define BRUME_DEFAULT_CUBEMAP_SIZE 32
#define BRUME_DEFAULT_CUBEMAP_BLUR 4.0F

typedef enum brume_sky_kind {
    BRUME_SKY_PROCEDURAL = 0, /* a gradient with a sun glow */
    BRUME_SKY_COLOR = 1,
    BRUME_SKY_IMAGE = 2,
} brume_sky_kind;

/* Only the fields of `kind` are read. Colours are not negative, and may be brighter than 1. */
typedef struct brume_sky_options {
    brume_sky_kind kind; /* default procedural */

    float color[3]; /* BRUME_SKY_COLOR; default 0.5 */

    const brume_image *images; /* BRUME_SKY_IMAGE: one image or six faces, which are copied */
    size_t image_count;

    /* BRUME_SKY_PROCEDURAL. The defaults are a clear day. */
    float zenith[3];        /* the colour straight up */
    float horizon[3];       /* the colour at the horizon, away from the sun */
    float ground[3];        /* the colour straight down */
    float horizon_width;    /* degrees from the horizon to halfway to those two; 0.1 to 80, default 14 */
    float sun_direction[3]; /* toward the sun, of any length; default that of brume_sun */
    float glow[3];          /* the colour around the sun, which spreads along the horizon when it is low */
    float glow_width;       /* degrees from the sun to half the glow; 0.1 to 160, default 25 */
    float sun_color[3];     /* added by the sun's disc, and faintly by its halo */
    float sun_size;         /* the disc's diameter in degrees; 0 (no disc or halo) to 45, default 1.5 */

    uint64_t reserved[16];
} brume_sky_options;

BRUME_API brume_sky_options brume_sky_defaults(void);

/* A background, with the light that it casts and its cubemap at the default size and blur. A view turns it
 * and sets its intensity. It does not depend on the context that made it. */
typedef struct brume_sky brume_sky;

/* `options` may be NULL for the defaults. */
BRUME_API brume_status brume_sky_create(brume_context *context, const brume_sky_options *options,
                                        brume_sky **sky, brume_error *error);
BRUME_API void brume_sky_destroy(brume_sky *sky);

struct brume_sun;
struct brume_view;

/* Sets the direction, colour and intensity of `sun` to those of the sun in the view's sky image, turned and
 * scaled as the view has it. It is the light that the sky's own leaves out, so the two count it once. Where
 * the sky is no image or has no sun, it sets the intensity to 0 and returns false. `sun` may be the view's.
 */
BRUME_API bool brume_sun_from_sky(const struct brume_view *view, struct brume_sun *sun);

/* A colour for every direction, filtered bilinearly in linear light and without seams. */
typedef struct brume_cubemap brume_cubemap;

/* Copies one image or six faces as they are. An equirectangular image is resampled onto faces. */
BRUME_API brume_status brume_cubemap_create(brume_context *context, const brume_image *images,
                                            size_t image_count, brume_cubemap **cubemap, brume_error *error);

/* Averages the sky by solid angle onto faces of `size` texels, under a Gaussian whose standard deviation is
 * `blur` degrees, from 0 to 180. A real sun is dimmed first, or it would flood the fog. */
BRUME_API brume_status brume_cubemap_bake(brume_context *context, const brume_sky *sky, int32_t size,
                                          float blur, brume_cubemap **cubemap, brume_error *error);
BRUME_API void brume_cubemap_destroy(brume_cubemap *cubemap);

/* Texels on a side of a face. */
BRUME_API int32_t brume_cubemap_size(const brume_cubemap *cubemap);

/* Fills `image` in the layout that its aspect ratio gives. With faces of the cubemap's size it is an exact
 * copy. The unused parts of a cross are black, and alpha is 1. */
BRUME_API brume_status brume_cubemap_write(brume_context *context, const brume_cubemap *cubemap,
                                           const brume_image *image, brume_error *error);

#endif
