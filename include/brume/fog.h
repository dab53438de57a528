/* Fog settings, and the volumes that move them. docs/fog.md has the formulas. Include <brume/brume.h>. */
#ifndef BRUME_FOG_H
#define BRUME_FOG_H

#include "sky.h"

typedef enum brume_fog_metric {
    BRUME_FOG_METRIC_PLANAR = 0, /* along the camera's axis */
    BRUME_FOG_METRIC_RADIAL = 1, /* along the ray, so fog holds still when the camera turns */
} brume_fog_metric;

typedef enum brume_fog_curve {
    BRUME_FOG_CURVE_LINEAR = 0, /* from start to end */
    BRUME_FOG_CURVE_SMOOTH = 1, /* smoothstep from start to end */
    BRUME_FOG_CURVE_EXP = 2,    /* 1 - e^-x, with x = density * max(z - start, 0) */
    BRUME_FOG_CURVE_EXP2 = 3,   /* 1 - e^-(x * x) */
} brume_fog_curve;

/* Fog that grows with distance and takes its colour from the sky. It leaves the sky as it is. */
typedef struct brume_distance_fog {
    bool enabled;            /* default false */
    float start, end;        /* metres; default 0 and 50; `end` must exceed `start` */
    float color[3];          /* default white */
    float sky_share;         /* 0..1: 1 (default) is the haze alone, and 0 is `color` alone */
    brume_fog_metric metric; /* default planar */
    brume_fog_curve curve;   /* default linear */
    float density;           /* per metre, for the two exponential curves; default 0.01 */
    float opacity;           /* 0..1, default 1 */
    float dissolve; /* 0..1, default 0: over this last share of the fog, surfaces fade into the sharp sky */
    uint32_t reserved[8];
} brume_distance_fog;

/* Mist in the low ground: full below `min`, gone above `max`, and off unless `min` is less than `max`. */
typedef struct brume_height_fog {
    bool enabled;    /* default false */
    double min, max; /* world heights in metres; default 0 */
    float color[3];  /* default white */
    float opacity;   /* 0..1, default 1 */
    float sky;       /* 0..1, default 1: multiplies the fog on sky pixels */
    uint32_t reserved[8];
} brume_height_fog;

/* A medium whose density at height y is density * e^(-falloff * (y - base)). */
typedef struct brume_fog_layer {
    float density; /* per metre, at least 0; a visibility of V metres is a density of -ln(0.05) / V */
    double base;   /* metres; default 0 */
    float falloff; /* per metre; default 0 */
} brume_fog_layer;

/* A physical medium, applied after the other two. */
typedef struct brume_atmosphere {
    bool enabled;           /* default false */
    brume_fog_layer first;  /* default density 0.01 */
    brume_fog_layer second; /* default density 0 */
    float start;            /* radial metres of clear air; default 0 */
    float extinction[3];    /* scales the optical depth of each channel; default 1 */
    float color[3];         /* default white */
    float sky_share;        /* 0..1: 1 (default) is the haze alone, and 0 is `color` alone */
    float glow_intensity;   /* adds intensity * sun colour * max(v.l, 0)^exponent to the air; default 0 */
    float glow_exponent;    /* 0..10000, default 8 */
    float opacity;          /* 0..1, default 1 */
    float sky;              /* 0..1, default 1: multiplies the fog on sky pixels */

    /* Default NULL: the fog's `haze`; else replaces it here alone. With `scattering`, bake one with a blur of
     * BRUME_SCATTERING_BLUR, as scene files do, or a photographed sky's buildings show in near fog. */
    const brume_cubemap *haze;

    uint32_t reserved[6];
} brume_atmosphere;

#define BRUME_SCATTERING_BLUR 30.0F
#define BRUME_MAX_SCATTERING_SUNS 16 /* directional lamps in a scene whose fog scatters them */

/* The light that the sun and the lamps leave in the atmosphere: shafts, halos and beams. */
typedef struct brume_scattering {
    bool enabled;     /* default false */
    float sun, lamps; /* multiply their light in the air; at least 0, default 1 */
    float anisotropy; /* Henyey and Greenstein's g: -0.95..0.95, default 0.5; above 0 is forward */
    float shadowing;  /* 0..1, default 0: how much the fog itself dims the sun */
    float reach;      /* metres toward the sun over which it does; default 100 */
    uint32_t reserved[2];
} brume_scattering;

/* A smooth fractal field with a mean of 1, which multiplies a density. */
typedef struct brume_noise {
    bool enabled;  /* default false */
    float amount;  /* 0..1, default 0.7; at 1 it has clear gaps */
    float size;    /* of its largest features, in metres; above 0, default 20 */
    float wind[3]; /* metres that it drifts in each second of the view's `time`; default 0 */
    uint32_t seed; /* default 1 */
    uint32_t reserved[1];
} brume_noise;

#define BRUME_MAX_BODIES 64

typedef enum brume_body_shape {
    BRUME_BODY_BOX = 0,
    BRUME_BODY_SPHERE = 1,
} brume_body_shape;

/* A shape that adds density * smoothstep(0, edge, s) to the atmosphere, `s` metres inside its surface. */
typedef struct brume_body {
    brume_body_shape shape; /* default box */
    float density;          /* per metre; default 0.1. A negative one clears the air. */
    double center[3];       /* default the origin */
    double size[3];         /* of a box, in metres; default 1 */
    double axes[3][3];      /* of a box: the unit vectors that `size` runs along; default +X, +Y and +Z */
    double radius;          /* of a sphere, in metres; default 0.5 */
    float edge;             /* metres; default 0, a hard edge */
    float color[3];         /* multiplies the light of its share of the fog; default white */
    brume_noise noise;      /* its own, which also frays its edge; default off */
    uint64_t reserved[8];
} brume_body;

BRUME_API brume_body brume_body_defaults(void);

typedef enum brume_fog_order {
    BRUME_FOG_ORDER_HEIGHT_FIRST = 0,
    BRUME_FOG_ORDER_DISTANCE_FIRST = 1,
} brume_fog_order;

typedef enum brume_fog_blend {
    BRUME_FOG_BLEND_LINEAR = 0,
    BRUME_FOG_BLEND_ENCODED = 1, /* mixes sRGB-encoded values */
} brume_fog_blend;

/* Fog changes colour only, never alpha. */
typedef struct brume_fog {
    brume_distance_fog distance;
    brume_height_fog height;
    brume_atmosphere atmosphere;
    brume_fog_order order; /* default height first */
    brume_fog_blend blend; /* default linear */
    float sky_distance;    /* the planar depth of the sky for height fog, in metres; default 1000 */

    /* The haze is the fog colour in each direction. Both turn with the sky, and `haze` brightens with it. */
    const brume_cubemap *haze;          /* default NULL: the sky's own, baked with the default settings */
    const brume_cubemap *distance_haze; /* default NULL: `haze`; else replaces it in distance fog alone */

    /* These give the atmosphere light and a shape. They count only when it is enabled. */
    brume_scattering scattering;
    brume_noise noise;
    const brume_body *bodies; /* default none */
    size_t body_count;

    uint64_t reserved[6];
} brume_fog;

BRUME_API brume_fog brume_fog_defaults(void);

/* The settings that a volume can move. */
typedef enum brume_fog_key {
    BRUME_FOG_KEY_ORDER = 0,
    BRUME_FOG_KEY_BLEND = 1,
    BRUME_FOG_KEY_SKY_DISTANCE = 2,
    BRUME_FOG_KEY_DISTANCE_START = 3,
    BRUME_FOG_KEY_DISTANCE_END = 4,
    BRUME_FOG_KEY_DISTANCE_COLOR = 5, /* with sky_share */
    BRUME_FOG_KEY_DISTANCE_METRIC = 6,
    BRUME_FOG_KEY_DISTANCE_CURVE = 7,
    BRUME_FOG_KEY_DISTANCE_DENSITY = 8,
    BRUME_FOG_KEY_DISTANCE_OPACITY = 9,
    BRUME_FOG_KEY_DISTANCE_DISSOLVE = 10,
    BRUME_FOG_KEY_HEIGHT_MIN = 11,
    BRUME_FOG_KEY_HEIGHT_MAX = 12,
    BRUME_FOG_KEY_HEIGHT_COLOR = 13,
    BRUME_FOG_KEY_HEIGHT_OPACITY = 14,
    BRUME_FOG_KEY_HEIGHT_SKY = 15,
    BRUME_FOG_KEY_ATMOSPHERE_DENSITY = 16,
    BRUME_FOG_KEY_ATMOSPHERE_BASE = 17,
    BRUME_FOG_KEY_ATMOSPHERE_FALLOFF = 18,
    BRUME_FOG_KEY_ATMOSPHERE_SECOND_DENSITY = 19,
    BRUME_FOG_KEY_ATMOSPHERE_SECOND_BASE = 20,
    BRUME_FOG_KEY_ATMOSPHERE_SECOND_FALLOFF = 21,
    BRUME_FOG_KEY_ATMOSPHERE_START = 22,
    BRUME_FOG_KEY_ATMOSPHERE_EXTINCTION = 23,
    BRUME_FOG_KEY_ATMOSPHERE_COLOR = 24, /* with sky_share */
    BRUME_FOG_KEY_ATMOSPHERE_GLOW_INTENSITY = 25,
    BRUME_FOG_KEY_ATMOSPHERE_GLOW_EXPONENT = 26,
    BRUME_FOG_KEY_ATMOSPHERE_OPACITY = 27,
    BRUME_FOG_KEY_ATMOSPHERE_SKY = 28,
    BRUME_FOG_KEY_SCATTERING_SUN = 29,
    BRUME_FOG_KEY_SCATTERING_LAMPS = 30,
    BRUME_FOG_KEY_SCATTERING_ANISOTROPY = 31,
    BRUME_FOG_KEY_SCATTERING_SHADOWING = 32,
    BRUME_FOG_KEY_SCATTERING_REACH = 33,
    BRUME_FOG_KEY_NOISE_AMOUNT = 34,
} brume_fog_key;

#define BRUME_FOG_KEY_BIT(key) (UINT64_C(1) << (key))

typedef enum brume_volume_shape {
    BRUME_VOLUME_GLOBAL = 0,
    BRUME_VOLUME_BOX = 1,
    BRUME_VOLUME_SPHERE = 2,
} brume_volume_shape;

/* Fog settings that hold while the camera is in a region. Volumes apply by rising priority, and in their
 * order among equals. Numbers interpolate, colours interpolate sRGB-encoded, and the rest switches. */
typedef struct brume_volume {
    brume_volume_shape shape; /* default global */
    double center[3];         /* default the origin */
    double size[3];           /* of a box, in metres; default 1 */
    double radius;            /* of a sphere, in metres; default 0.5 */
    double priority;          /* default 0 */
    double weight;            /* 0..1, default 1 */
    double blend_distance;    /* metres outside the shape over which it fades; default 0, a hard edge */

    /* Only the keys in `keys` count, and of the parts only those enabled here. A part that the view lacks
     * fades in from nothing. Cubemaps, bodies and all of the noise but its amount are ignored. */
    brume_fog fog;
    uint64_t keys; /* BRUME_FOG_KEY_BIT of each; default none */

    uint64_t reserved[8];
} brume_volume;

BRUME_API brume_volume brume_volume_defaults(void);

#endif
