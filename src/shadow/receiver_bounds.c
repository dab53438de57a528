#include "shadow/receiver_bounds.h"

/* The least height in the column at which normal . p >= distance. */
static double lowest_past_plane(const light_column *column, dvec3 normal, double distance) {
    const double rise = dvec3_dot(normal, column->axes[2]);
    if (rise < 1e-3 * dvec3_length(normal))
        return -INFINITY;
    for (int axis = 0; axis < 2; axis++) {
        const double lean = dvec3_dot(normal, column->axes[axis]);
        distance -= lean * column->center[axis] + fabs(lean) * column->extent[axis];
    }
    return distance / rise;
}

/* For the two sides of the view that cross `along`, a pixel outside the picture. */
static double lowest_between_sides(const light_column *column, const camera_frame *camera, dvec3 along,
                                   double focal, double center, int32_t size) {
    double lowest = -INFINITY;
    for (int side = 0; side < 2; side++) {
        const double inward = side ? -1 : 1, edge = (side ? size + 1 : -1) - center;
        const dvec3 normal = dvec3_sub(dvec3_scale(along, focal),
                                       dvec3_scale(camera->forward, camera->orthographic ? 0 : edge));
        lowest = fmax(lowest, lowest_past_plane(column, dvec3_scale(normal, inward),
                                                camera->orthographic ? inward * edge : 0));
    }
    return lowest;
}

double lowest_in_view(const light_column *column, const camera_frame *camera, double front, double back) {
    const double sides = fmax(
        lowest_between_sides(column, camera, camera->right, camera->focal_x, camera->center_x, camera->width),
        lowest_between_sides(column, camera, camera->down, camera->focal_y, camera->center_y,
                             camera->height));
    return fmax(sides, fmax(lowest_past_plane(column, camera->forward, front),
                            lowest_past_plane(column, dvec3_scale(camera->forward, -1), -back)));
}
