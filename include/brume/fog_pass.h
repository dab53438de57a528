/* Fog over a picture that has depth, from any source. Include <brume/brume.h>. */
#ifndef BRUME_FOG_PASS_H
#define BRUME_FOG_PASS_H

#include "scene.h"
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
    BRUME_ZERO_IS_INVALID = 2, /* a hole, and so is a stored 0 of inverse depth, which is otherwise sky */

    /* Like the last, for lidar. Gaps are filled along the colour's edges, and what lies above the returns
     * and is unlike them is sky. */
    BRUME_ZERO_IS_SPARSE = 3,
} brume_zero_depth;

typedef enum brume_edges {
    BRUME_EDGES_HARD = 0,   /* each pixel is one surface, at its own depth */
    BRUME_EDGES_SMOOTH = 1, /* a pixel on an edge of the depth is fogged as the two surfaces that share it */
} brume_edges;

/* Depth of 1e9 metres or more, or at or past the camera's far plane, is sky. */
typedef struct brume_fog_pass {
    brume_image color; /* any colour format; only read */

    /* BRUME_FORMAT_FLOAT; only read. If it has another size than `color` but the same shape, it is scaled,
     * with its edges following the colour's. The other images have the size of `color`. */
    brume_image depth;

    brume_image output; /* any colour format; may be `color` itself, but must not otherwise overlap it */

    /* Optional: the share of each pixel that survives. BRUME_FORMAT_RGB_FLOAT gets it for each channel, and
     * BRUME_FORMAT_FLOAT their mean. */
    brume_image transmittance;

    brume_depth_kind depth_kind; /* default planar; both NDC kinds need the camera's near and far planes */
    float depth_scale;           /* multiplies the stored depth first; default 1 */
    brume_zero_depth zero;       /* default hole */

    const brume_light *lights; /* lamps that light the fog, with no shadows; default none */
    size_t light_count;

    /* Optional: receives three floats, the linear colour A of out = t * color + (1 - t) * A. Where A varies,
     * they are its mean, weighted by 1 - t. */
    float *airlight;

    /* For relative depth: the metres that its nearest and its farthest value are stretched to, evenly in
     * 1 / z if it is inverse. Any finite value then counts, and 0 too under BRUME_ZERO_IS_HOLE.
     * Default 0 and 0, which is off. */
    float depth_range[2];

    brume_edges edges; /* default hard */

    /* Colour with an alpha of 0 is light that covers nothing, as in an EXR of a flame: the fog dims it, and
     * adds none of its own. Default false. */
    bool zero_alpha_is_light;

    uint64_t reserved[11];
} brume_fog_pass;

BRUME_API brume_fog_pass brume_fog_pass_defaults(void);

/* Uses the view's camera, sky, sun, fog, volumes, exposure, tone map and dither. Sky pixels keep the
 * picture's own sky under the fog. With no sky and no haze in the view, the haze is the mean of those
 * pixels, or light grey when there are none. Alpha is kept, and so are the bytes of a clear pixel. */
BRUME_API brume_status brume_fog_image(brume_context *context, const brume_view *view,
                                       const brume_fog_pass *pass, brume_error *error);

/* Whether depth of that size has the picture's shape: within 2%, or within one of its own pixels. */
BRUME_API bool brume_depth_fits(int32_t depth_width, int32_t depth_height, int32_t width, int32_t height);

/* How the bytes of a colour image hold one number. */
typedef enum brume_depth_packing {
    BRUME_PACKING_NONE = 0,
    BRUME_PACKING_RGB24 = 1,   /* R + 256 G + 65536 B, as CARLA saves it */
    BRUME_PACKING_FLOAT32 = 2, /* a float whose bytes, lowest first, are B, G, R and A, as in TartanAir V2 */
} brume_depth_packing;

/* From an 8-bit colour image into `depth`, which is BRUME_FORMAT_FLOAT and has the same size. */
BRUME_API brume_status brume_depth_unpack(const brume_image *packed, brume_depth_packing packing,
                                          const brume_image *depth, brume_error *error);

#endif
