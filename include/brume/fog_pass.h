/* Fog over a picture that has depth, from any source. Include <brume/brume.h>. */
#ifndef BRUME_FOG_PASS_H
#define BRUME_FOG_PASS_H

#include "view.h"

typedef enum brume_depth_kind {
    BRUME_DEPTH_PLANAR = 0,       /* metres along the camera's axis */
    BRUME_DEPTH_RADIAL = 1,       /* metres along the ray */
    BRUME_DEPTH_INVERSE = 2,      /* 1 / z */
    BRUME_DEPTH_NDC = 3,          /* far * (z - near) / (z * (far - near)); linear when orthographic */
    BRUME_DEPTH_REVERSED_NDC = 4, /* 1 minus that */
} brume_depth_kind;

/* What a depth of zero, below zero or NaN metres means. */
typedef enum brume_zero_depth {
    BRUME_ZERO_IS_HOLE = 0, /* it takes the depth of its surroundings */
    BRUME_ZERO_IS_SKY = 1,
} brume_zero_depth;

/* All images have one size. Depth of 1e9 metres or more, or at or past the camera's far plane, is sky. */
typedef struct brume_fog_pass {
    brume_image color;  /* any colour format; only read */
    brume_image depth;  /* BRUME_FORMAT_FLOAT; only read */
    brume_image output; /* any colour format; may be `color` itself, but must not otherwise overlap it */
    brume_image transmittance; /* optional BRUME_FORMAT_FLOAT: the share of each pixel that survives */

    brume_depth_kind depth_kind; /* default planar; both NDC kinds need the camera's near and far planes */
    float depth_scale;           /* multiplies the stored depth first; default 1 */
    brume_zero_depth zero;       /* default hole */

    uint64_t reserved[16];
} brume_fog_pass;

BRUME_API brume_fog_pass brume_fog_pass_defaults(void);

/* Uses the view's camera, sky, sun, fog, volumes, exposure, tone map and dither. Sky pixels keep the
 * picture's own sky under the fog. With no sky and no haze in the view, the haze is the mean of those
 * pixels, or light grey when there are none. Alpha is kept, and so are the bytes of a clear pixel. */
BRUME_API brume_status brume_fog_image(brume_context *context, const brume_view *view,
                                       const brume_fog_pass *pass, brume_error *error);

#endif
