/* There is one level for each doubling of depth, with texels the size of a pixel at its far end. So shadows
 * are as sharp on the screen for a teapot as for a town, and a point's level is the exponent of its depth. */
#include "shadow/shadow_layout.h"

/* The most texels across a level, for each pixel across the image, and in all. Only very wide lenses and deep
 * orthographic views reach these, and get coarser texels. */
enum {
    MOST_TEXELS_PER_PIXEL = 3,
    MOST_TEXELS = 12000
};

/* A box in the sun's axes around a slice of what the camera sees. */
static box slice_bounds(const camera_frame *camera, const affine *to_light, double front, double back) {
    box bounds = BOX_EMPTY;
    for (int corner = 0; corner < 8; corner++) {
        const double z = corner & 4 ? back : front, spread = camera->orthographic ? 1 : z;
        const double x = ((corner & 1 ? camera->width : 0) - camera->center_x) / camera->focal_x * spread;
        const double y = ((corner & 2 ? camera->height : 0) - camera->center_y) / camera->focal_y * spread;
        const dvec3 point = dvec3_add(dvec3_scale(camera->forward, z),
                                      dvec3_add(dvec3_scale(camera->right, x), dvec3_scale(camera->down, y)));
        bounds = box_include(bounds, affine_direction(to_light, point));
    }
    return bounds;
}

static affine light_axes(dvec3 to_sun) {
    const dvec3 along = dvec3_scale(to_sun, -1);
    const dvec3 right =
        dvec3_normalize(dvec3_cross(along, fabs(along.y) < 0.999 ? (dvec3){0, 1, 0} : (dvec3){0, 0, -1}));
    affine axes = {0};
    dvec3_store(axes.rows[0], right);
    dvec3_store(axes.rows[1], dvec3_cross(along, right));
    dvec3_store(axes.rows[2], along);
    return axes;
}

/* Covers `bounds`, which are relative to the camera, with a margin for the filter. Texels hold still in the
 * world when the camera moves, or edges would crawl. */
static raster_view level_view(const camera_frame *camera, const affine *to_light, box bounds, double texel) {
    raster_view view = {.near_plane = -1e30F,
                        .far_plane = (float)(bounds.high.z + texel * SHADOW_TAPS),
                        .samples = 1,
                        .orthographic = true,
                        .for_shadows = true};
    dvec3_store(view.position, camera->position);
    dvec3_store(view.axes[2], dvec3_from(to_light->rows[2]));
    const double low[2] = {bounds.low.x, bounds.low.y}, high[2] = {bounds.high.x, bounds.high.y};
    float *const centers[2] = {&view.center_x, &view.center_y};
    int32_t *const sizes[2] = {&view.width, &view.height};
    for (int axis = 0; axis < 2; axis++) {
        const dvec3 per_metre = dvec3_scale(dvec3_from(to_light->rows[axis]), 1 / texel);
        const double eye = dvec3_dot(per_metre, camera->position), phase = eye - floor(eye);
        const double span = CLAMP((high[axis] - low[axis]) / texel, 0, MOST_TEXELS);
        dvec3_store(view.axes[axis], per_metre);
        *centers[axis] = (float)(phase - floor(phase + low[axis] / texel) + SHADOW_TAPS);
        *sizes[axis] =
            (((int32_t)span + 2 * SHADOW_TAPS) / SHADOW_PAGE_STEP + 1) * SHADOW_PAGE_STEP + (SHADOW_TAPS - 1);
    }
    return view;
}

static int exponent_of(double depth) {
    int exponent = 0;
    frexp(CLAMP(depth, 1e-30, 1e30), &exponent);
    return exponent - 1;
}

shadow_layout shadow_layout_fit(const camera_frame *camera, const bin_summary *seen, box scene, dvec3 to_sun,
                                bin_grid grids[SHADOW_LEVELS]) {
    const affine to_light = light_axes(to_sun);
    const box casters = box_transform(
        box_around(dvec3_sub(box_center(scene), camera->position), box_extent(scene)), &to_light);
    const double nearest = seen->nearest, farthest = MIN((double)seen->farthest, camera->far_plane);
    const int last = exponent_of(farthest),
              first =
                  camera->orthographic ? last : CLAMP(exponent_of(nearest), last - SHADOW_LEVELS + 1, last);
    const double most_texels =
        MIN(MOST_TEXELS_PER_PIXEL * MAX(MAX(camera->width, camera->height), 256), MOST_TEXELS);

    shadow_layout layout = {
        .rays = camera_rays(camera), .first_exponent = first + 127, .level_count = last - first + 1};
    for (int axis = 0; axis < 3; axis++)
        dvec3_store_floats(layout.axes[axis], dvec3_from(to_light.rows[axis]));
    for (int level = 0; level < layout.level_count; level++) {
        const double far_end = ldexp(2, first + level), front = level == 0 ? nearest : far_end / 2;
        const box bounds =
            box_intersection(slice_bounds(camera, &to_light, front, MIN(far_end, farthest)), casters);
        const double widest = MAX(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y);
        double texel = (camera->orthographic ? 1.5 : far_end) / camera->focal_y;
        while (texel * most_texels < widest)
            texel *= 2;
        const raster_view view = level_view(camera, &to_light, bounds, texel);
        grids[level] =
            bin_grid_make(&view, SHADOW_PAGE_STEP, level == 0 ? 1 : bin_grid_end(&grids[level - 1]));
        layout.texel[level] = (float)texel;
        layout.inverse_texel[level] = (float)(1 / texel);
        layout.center[0][level] = view.center_x;
        layout.center[1][level] = view.center_y;
        layout.pages[0][level] = grids[level].across;
        layout.pages[1][level] = grids[level].down;
        layout.first_page[level] = grids[level].first_bin;
    }
    return layout;
}
