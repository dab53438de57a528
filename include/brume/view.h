/* Everything about a frame but its geometry. Include <brume/brume.h>. */
#ifndef BRUME_VIEW_H
#define BRUME_VIEW_H

#include "camera.h"
#include "fog.h"
#include "sky.h"

#define BRUME_MAX_PASSES 1024

typedef enum brume_shading {
    BRUME_SHADING_PBR = 0,     /* glTF's metal-roughness model */
    BRUME_SHADING_LAMBERT = 1, /* albedo * (ambient + sun * max(n.l, 0)) */
    BRUME_SHADING_UNLIT = 2,   /* albedo */
} brume_shading;

typedef enum brume_tonemap {
    BRUME_TONEMAP_NONE = 0,
    BRUME_TONEMAP_NEUTRAL = 1, /* Khronos PBR Neutral */
    BRUME_TONEMAP_ACES = 2,
    BRUME_TONEMAP_AGX = 3,
} brume_tonemap;

typedef struct brume_sun {
    float direction[3]; /* toward the sun, of any length; default (-0.35, 0.75, 0.56) */
    float color[3];     /* default white */
    float intensity;    /* default 1 */
    bool shadows;       /* default true */
    float angle;        /* its diameter in degrees, 0 (default) to 90, which softens shadows */

    /* Takes the direction from the sky's own sun, which then leaves the sky's light. `color` and `intensity`
     * multiply that sun's. A sky with no sun gives none. Default false. */
    bool from_sky;
    uint64_t reserved[3];
} brume_sun;

/* The world's up axis, for the sky, the fog's heights and the floor. What is (x, y, z) under Y is (x, -z, y)
 * under Z. It changes no other field, so set camera.up and sun.direction to match. */
typedef enum brume_up {
    BRUME_UP_Y = 0,
    BRUME_UP_Z = 1,
} brume_up;

/* Dims ambient and reflected sky light by the cosine-weighted share of directions that meet something within
 * `radius`. One pass estimates that from what is in view, and more passes find it from the whole scene. */
typedef struct brume_occlusion {
    float strength; /* 0 (default: off) to 1 */
    float radius;   /* metres, up to infinity; the default, 0, follows the view */
} brume_occlusion;

typedef enum brume_backdrop_type {
    BRUME_BACKDROP_SKY = 0,
    BRUME_BACKDROP_COLOR = 1,
    BRUME_BACKDROP_BLURRED = 2,
} brume_backdrop_type;

/* What the camera sees where there is no surface. The sky still lights the scene. */
typedef struct brume_backdrop {
    brume_backdrop_type type; /* default the sky */
    float color[3];           /* for BRUME_BACKDROP_COLOR; exposed and tone-mapped like any light */
    float blur;               /* for BRUME_BACKDROP_BLURRED: degrees, 0 to 180 */
} brume_backdrop;

/* An endless level floor that shows nothing but the scene's soft shadow, on the backdrop or as alpha. It
 * hides nothing, and is in no depth, id or normal. */
typedef struct brume_floor {
    double height; /* metres along the up axis; default 0 */
    float shadow;  /* how dark it is where no light falls: 0 (default: no floor) to 1 */
} brume_floor;

typedef enum brume_depth_at {
    BRUME_DEPTH_AT_NEAREST = 0, /* of the pixel's samples */
    BRUME_DEPTH_AT_CENTER = 1,
} brume_depth_at;

typedef struct brume_view {
    brume_camera camera;

    const brume_sky *sky; /* default NULL: the default procedural sky in a render, and no sky in a fog pass */
    float sky_rotation;   /* degrees about +Y, counter-clockwise from above; default 0 */
    float sky_intensity;  /* also scales the fog colour and the light taken from the sky; default 1 */

    brume_shading shading; /* default pbr */
    brume_sun sun;
    bool ambient_from_sky; /* default true */
    float ambient[3];      /* the even light used otherwise; default 0.3 */

    brume_fog fog;               /* default: all off */
    const brume_volume *volumes; /* move `fog` by where the camera is; default none */
    size_t volume_count;

    int32_t samples;  /* in a pixel: 1 or 4 (default) */
    bool transparent; /* alpha 0 in place of the sky; default false */

    /* These three apply to 8-bit output. Float output is the linear light before them. */
    float exposure;        /* stops; default 0 */
    brume_tonemap tonemap; /* default none */
    bool dither;           /* never moves a value that is exactly a code; default true */

    double time; /* seconds, by which wind moves noise and waves; default 0 */
    brume_up up; /* default Y */

    /* Averages this many frames, each with other sample, lens, sun and sky positions. Up to BRUME_MAX_PASSES.
     * The default, 0, is the same as 1. */
    int32_t passes;

    float detail; /* the error in pixels that simpler versions of a mesh may make; default 0: exact */
    float bloom;  /* the share of all light that moves into a wide glow: 0 (default) to 1 */
    brume_occlusion occlusion;
    brume_floor floor;
    brume_backdrop backdrop;
    brume_depth_at depth_at; /* for the target's depth; default nearest */

    uint64_t reserved[23];
} brume_view;

BRUME_API brume_view brume_view_defaults(void);

#endif
