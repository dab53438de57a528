/* Everything about a frame but its geometry. Include <brume/brume.h>. */
#ifndef BRUME_VIEW_H
#define BRUME_VIEW_H

#include "camera.h"
#include "fog.h"
#include "sky.h"

typedef enum brume_shading {
    BRUME_SHADING_PBR = 0,     /* glTF's metal-roughness model */
    BRUME_SHADING_LAMBERT = 1, /* albedo * (ambient + sun * max(n.l, 0)) */
    BRUME_SHADING_UNLIT = 2,   /* albedo */
} brume_shading;

typedef enum brume_tonemap {
    BRUME_TONEMAP_NONE = 0,
    BRUME_TONEMAP_NEUTRAL = 1, /* Khronos PBR Neutral */
    BRUME_TONEMAP_ACES = 2,
} brume_tonemap;

typedef struct brume_sun {
    float direction[3]; /* toward the sun, of any length; default (-0.35, 0.75, 0.56) */
    float color[3];     /* default white */
    float intensity;    /* default 1 */
    bool shadows;       /* default true */
    uint64_t reserved[4];
} brume_sun;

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

    uint64_t reserved[32];
} brume_view;

BRUME_API brume_view brume_view_defaults(void);

#endif
