/* A light's shadow map, resampled into the rows of kernels/air/epipolar.h. Like the map's pages, a patch of
 * them is filled by the first thread that needs it. */
#pragma once

#include "kernels/air/epipolar.h"
#include "shadow/shadows.h"

/* All zeros is ready for use. Each call that returns false has run out of memory. */
typedef struct shadow_rows {
    epipolar_rows rows;
    size_t light; /* its number in the shadow map */
    bool directional;
    float origin[3], reach; /* cells lie about this point, at this scale */
    float open_radius;      /* no cell this near the axis has an occluder that any ray could pass under */
    row_cells cells;

    LIST(int16_t) codes;
    LIST(float) cell_planes;
    LIST(struct row_patch) patches;
} shadow_rows;

void shadow_rows_release(shadow_rows *s);

/* For a perspective camera. A ball of `clearance` metres can leave it toward the light. `knee` is that of the
 * slices. */
bool shadow_rows_start_sun(shadow_rows *s, size_t light, dvec3 to_light, double clearance,
                           const shadow_map *map, const camera_frame *camera, double knee, int grade);
bool shadow_rows_start_lamp(shadow_rows *s, size_t light, dvec3 position, const camera_frame *camera);

/* Makes the range ready to read, and replaces its codes by bounds on those of its cells. */
bool shadow_rows_need(shadow_rows *s, shadow_reader *reader, epipolar_range *range);
