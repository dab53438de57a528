/* Landscapes from seeded noise or a height map: centred on the origin in XZ, rising from y = 0. */
#pragma once

#include <brume/brume.h>

#define TERRAIN_MAX_RESOLUTION 4096

/* Vertex colours, which are linear. Heights are shares of terrain_options.height. */
typedef struct terrain_palette {
    float low[3];     /* the lowest ground: meadow */
    float high[3];    /* what that turns into on the way up to the snow: forest floor and heath */
    float rock[3];    /* steep ground */
    float snow[3];    /* high ground that is not too steep to hold it */
    float rock_slope; /* degrees at which rock takes over; default 38 */
    float snow_line;  /* default 0.65; 2 for no snow */
} terrain_palette;

typedef struct terrain_options {
    float size[2];      /* metres along X and Z; default 1000 each */
    float height;       /* metres from the lowest point to the highest; default 200 */
    int32_t resolution; /* cells along the longer side, two triangles each; default 512 */
    uint32_t seed;      /* default 1 */
    float feature_size; /* metres from one mountain to the next; default 400 */
    float roughness;    /* 0..1, the strength of fine detail; default 0.5 */
    float ridges;       /* 0..1, from rolling hills to sharp crests; default 0.8 */
    float erosion;      /* 0..1, the depth of the gullies that run down the slopes; default 0.6 */
    float valley_depth; /* 0..1, how far a valley that winds along Z is carved; default 0, none */
    float valley_width; /* metres from rim to rim; default 600 */
    float border;       /* metres over which the ground sinks to 0 at its edges; default 0, a sheer cut */
    terrain_palette palette;

    /* Optional, BRUME_FORMAT_FLOAT, in place of the noise: 1 is `height`, and row 0 is at -Z. It comes last,
     * so that all before it is plain numbers, which compare as bytes. */
    brume_image height_map;
} terrain_options;

terrain_options terrain_defaults(void);

typedef struct terrain terrain;

/* The height map is not kept. */
brume_status terrain_create(brume_context *context, const terrain_options *options, terrain **created,
                            brume_error *error);
void terrain_destroy(terrain *ground);

/* The surface comes in patches, which are built in parallel. Give them all the same transform. They have
 * normals, vertex colours, and UVs that run from 0 to 1 across the whole terrain. */
size_t terrain_patch_count(const terrain *ground);
const brume_mesh *terrain_patch(const terrain *ground, size_t index);

/* Matte, with bumps finer than the triangles. It lasts as long as the terrain. */
brume_material terrain_material(const terrain *ground);

typedef struct terrain_point {
    double height; /* metres, exactly on the triangles */
    double slope;  /* degrees from level */
    double normal[3];
} terrain_point;

/* Past an edge, gives the nearest point on it. */
terrain_point terrain_sample(const terrain *ground, double x, double z);

/* Metres along X (axis 0) or Z (axis 1). */
double terrain_size(const terrain *ground, int axis);
