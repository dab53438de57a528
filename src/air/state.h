/* The inside of air/air.h. */
#pragma once

#include "air/air.h"
#include "air/rows.h"
#include "air/slicing.h"
#include "kernels/air/halo_plane.h"

enum {
    MOST_SUNS = BRUME_MAX_SCATTERING_SUNS + 2 /* with the sun itself, and the sky */
};

/* A directional light. */
typedef struct air_sun {
    float direction[3], color[3];
    bool dims_haze; /* it is the sky's, and has no colour of its own */
    bool shadows;
    size_t shadow_light;
    int column; /* its place among the table's lights, or -1 if all the air has all of it */
    shadow_rows rows;
} air_sun;

typedef struct air_lamp {
    halo_lamp source;
    shadow_rows *rows; /* or NULL */
    view_bounds bounds;
    double x, y, fine_radius; /* the pixels around it where its light has detail finer than a block */
} air_lamp;

struct air_stage {
    const kernel_set *kernels;
    camera_frame camera;
    struct shadow_map *shadows;
    medium air;
    air_body bodies[BRUME_MAX_BODIES];
    view_bounds body_bounds[BRUME_MAX_BODIES];
    air_slices slices;
    int lattice_shift;
    bool scatters;
    float to_sun[3];
    float darkest; /* the light that is barely seen */

    air_sun suns[MOST_SUNS];
    int sun_count, column_count;
    LIST(air_lamp) lamps;
    shadow_rows lamp_rows[BRUME_MAX_SHADOWED_LIGHTS];
    quadrature rules[3];
};

struct air_tile {
    air_stage *stage;
    shadow_reader reader;
    double shadow_ms;
    int32_t width, height; /* of the part that is in the image */

    froxels table;
    froxel_light columns[MOST_SUNS];
    epipolar_rays aims[MOST_SUNS];
    froxel_plane *planes;
    size_t plane_capacity;
    bool open; /* marching on would add something */

    air_pixels pixels;
    alignas(CACHE_LINE) float tint[3][TILE_PLANE];
    float share[3][TILE_PLANE];
    int32_t listed[TILE_PLANE];

    halo_rays rays;
    halo_plane halos;
    LIST(const air_lamp *) lamps; /* that may reach the tile */
    bool has_halos;               /* `halos` is this tile's */
};

/* shafts.c. The table is marched as far as `cell`; then a light's share of each pixel's fog is in `share`. */
bool air_tile_start_table(air_tile *tile, int32_t x, int32_t y);
bool air_tile_march(air_tile *tile, float cell);
bool air_tile_find_share(air_tile *tile, air_sun *sun);

/* halos.c */
bool air_tile_list_lamps(air_tile *tile, int32_t x, int32_t y);
bool air_tile_add_halos(air_tile *tile, float color[3][TILE_PLANE]);
