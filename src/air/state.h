/* The inside of air/air.h. */
#pragma once

#include "air/air.h"
#include "air/rows.h"
#include "air/slicing.h"
#include "kernels/air/halo_plane.h"
#include "kernels/air/path.h"

#include <pthread.h>

enum {
    MOST_SUNS = BRUME_MAX_SCATTERING_SUNS + 2 /* with the sun itself, and the sky */
};

/* A directional light. */
typedef struct air_sun {
    float direction[3], color[3];
    int strongest;  /* channel */
    bool dims_haze; /* it is the sky's, and has no colour of its own */
    bool shadows;
    size_t shadow_light;
    float lit_depth;  /* no shadow in the view is nearer */
    double clearance; /* nor any this near the eye, in any direction */
    int column;       /* its place among the table's lights, or -1 if all the air has all of it */
    shadow_rows rows[GRADES];
} air_sun;

/* What opaque fog sends along a ray at that cosine to it. */
static inline double air_sun_brightness(const air_sun *sun, const medium *air, double cosine) {
    const double g = air->anisotropy, base = 1 + g * g - 2 * g * cosine;
    return (double)sun->color[sun->strongest] * air->opacity * (1 - g * g) / (4 * base * sqrt(base));
}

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
    body_set hard_bodies; /* whose edge is narrower than the lattice */
    air_slices slices;    /* coarse */
    int grades_made;      /* of the suns' rows */
    pthread_mutex_t lock; /* held while more are */
    int lattice_shift;
    bool scatters;
    float to_sun[3];
    float white; /* the light that is white at the view's exposure */

    air_sun suns[MOST_SUNS];
    int sun_count, column_count;
    LIST(air_lamp) lamps;
    shadow_rows lamp_rows[BRUME_MAX_SHADOWED_LIGHTS];
    quadrature rules[4];
};

/* Rays through some pixels. `aims` is theirs in the light's rows of one grade, or of none yet. */
typedef struct ray_list {
    const float *x, *y;
    int count;
    epipolar_rays *aims;
    int grade;
} ray_list;

enum {
    NOT_AIMED = -1
};

struct air_tile {
    air_stage *stage;
    shadow_reader reader;

    froxels table;
    int grades[COARSE_CHUNKS];
    air_slices refined; /* if any of those is above 0 */
    froxel_light columns[MOST_SUNS];
    float brightness[MOST_SUNS]; /* what opaque fog in the middle of the tile would get from each of those */
    ray_list lattices[MOST_SUNS];
    epipolar_rays aims[MOST_SUNS];
    scratch_memory sheets; /* those with a row for each slice */
    scratch_memory room;
    LIST(froxel_sums) depths;
    bool open; /* marching on would add something */

    pixel_choice choice;
    air_pixels pixels;
    alignas(CACHE_LINE) float tint[3][TILE_PLANE];
    float share[3][TILE_PLANE];
    int32_t listed[TILE_PLANE];
    share_doubts doubts;
    lit_cells lit;
    air_tile *close_up; /* made when first needed */
    bool is_close_up;   /* then its rays are placed for it */

    halo_rays rays;
    halo_corners corners;
    halo_plane halos;
    block_set outlines;           /* where nothing but an outline may break the light */
    LIST(const air_lamp *) lamps; /* that may reach the tile */
    bool has_halos;               /* `halos` is this tile's */
};

/* grade.c. Makes the suns' rows up to a grade. Any thread may call it. */
bool air_stage_need_grade(air_stage *stage, int grade);

/* Raises the grades of the tile's chunks until the cells would not show, as far as its table tells. `color`
 * is the pixels' light so far. Returns whether any rose. */
bool air_tile_raise_grades(air_tile *tile, float color[3][TILE_PLANE]);

/* shafts.c. The table is marched as far as `cell`. */
void air_tile_start_table(air_tile *tile, int32_t x, int32_t y, const air_slices *slices);
bool air_tile_march(air_tile *tile, float cell);

/* The runs must be of one chunk. `strict` leaves out the cells that are so near a shadow that they may be in
 * it. */
bool air_tile_find_lit(air_tile *tile, air_sun *sun, ray_list *rays, cell_runs runs, bool strict,
                       lit_cells lit);

/* close_up.c. Corrects a light's `share` in some blocks, or without a light `tint`. */
bool air_tile_mend_outlines(air_tile *tile, const air_sun *sun, block_set blocks);

/* shares.c. Whether the light reaches all the fog before the pixels. */
bool air_tile_has_all_of(const air_tile *tile, const air_sun *sun);

/* If not, this fills in `share`. `seen` is the pixels' light so far, or NULL. */
bool air_tile_find_share(air_tile *tile, air_sun *sun, const float *seen);

/* halos.c */
bool air_tile_list_lamps(air_tile *tile, int32_t x, int32_t y);
bool air_tile_add_halos(air_tile *tile, float color[3][TILE_PLANE]);
