#include "io/document/framing.h"

#include "core/error.h"
#include "core/numeric.h"
#include "io/document/turn.h"

#include <string.h>

enum {
    OUTLINE_STEPS = 3, /* between directions this close, a sphere bulges by under 3% */
    OUTLINE_POINTS = 24 * OUTLINE_STEPS * OUTLINE_STEPS + 2, /* on the surface of a cubic lattice */
    TURNTABLE_STEPS = 36,
    PROBE_SIZE = 32,
};

dvec3 orbit_direction(double azimuth, double elevation) {
    const double level = cos_degrees(elevation);
    return (dvec3){level * sin_degrees(azimuth), sin_degrees(elevation), level * cos_degrees(azimuth)};
}

dvec3 orbit_up(double azimuth, double elevation) {
    return orbit_direction(azimuth, elevation + 90);
}

void bound_points(const dvec3 *points, size_t count, dvec3 *low, dvec3 *high) {
    *low = *high = points[0];
    for (const dvec3 *at = points; at < points + count; at++) {
        *low = (dvec3){MIN(low->x, at->x), MIN(low->y, at->y), MIN(low->z, at->z)};
        *high = (dvec3){MAX(high->x, at->x), MAX(high->y, at->y), MAX(high->z, at->z)};
    }
}

/* Spread evenly as if the box were a cube, or a long one would be met only at its tips. */
static void spread_directions(dvec3 size, double directions[OUTLINE_POINTS][3]) {
    const double thinnest = MAX(0.01 * dvec3_length(size), 1e-30);
    const int side = 2 * OUTLINE_STEPS + 1;
    size_t count = 0;
    for (int i = 0; i < side * side * side; i++) {
        const int x = i % side - OUTLINE_STEPS, y = i / side % side - OUTLINE_STEPS,
                  z = i / side / side - OUTLINE_STEPS;
        if (MAX(x * x, MAX(y * y, z * z)) == OUTLINE_STEPS * OUTLINE_STEPS)
            dvec3_store(directions[count++], (dvec3){x / MAX(size.x, thinnest), y / MAX(size.y, thinnest),
                                                     z / MAX(size.z, thinnest)});
    }
}

typedef struct outline_search {
    const brume_scene *scene;
    double directions[OUTLINE_POINTS][3], points[OUTLINE_POINTS][3];
} outline_search;

static void find_outermost(void *user, size_t index, int32_t worker) {
    (void)worker;
    outline_search *search = user;
    brume_scene_outermost(search->scene, search->directions[index], search->points[index]);
}

brume_status subject_include(subject *shown, brume_context *context, const brume_scene *scene,
                             brume_error *error) {
    const brume_scene_summary summary = brume_scene_summarize(scene);
    if (summary.triangles == 0)
        return BRUME_OK;
    if (!LIST_RESERVE(&shown->outline, OUTLINE_POINTS))
        return FAIL_MEMORY(error);
    outline_search search = {.scene = scene};
    spread_directions(dvec3_sub(dvec3_from(summary.max), dvec3_from(summary.min)), search.directions);
    brume_parallel_for(context, OUTLINE_POINTS, find_outermost, &search);
    for (size_t i = 0; i < OUTLINE_POINTS; i++)
        shown->outline.items[shown->outline.count++] = to_upright(shown->up, dvec3_from(search.points[i]));
    bound_points(shown->outline.items, shown->outline.count, &shown->low, &shown->high);
    return BRUME_OK;
}

brume_status subject_replace(subject *shown, const dvec3 *points, size_t count, brume_error *error) {
    shown->outline.count = 0;
    if (!LIST_RESERVE(&shown->outline, OUTLINE_POINTS))
        return FAIL_MEMORY(error);
    bound_points(points, count, &shown->low, &shown->high);
    double directions[OUTLINE_POINTS][3];
    spread_directions(dvec3_sub(shown->high, shown->low), directions);
    for (size_t i = 0; i < OUTLINE_POINTS; i++) {
        dvec3 best = points[0];
        for (size_t k = 1; k < count; k++)
            if (dvec3_dot(dvec3_sub(points[k], best), dvec3_from(directions[i])) > 0)
                best = points[k];
        shown->outline.items[shown->outline.count++] = best;
    }
    return BRUME_OK;
}

/* A camera's axes. */
typedef struct basis {
    dvec3 across[2], back;
} basis;

static basis basis_at(double azimuth, double elevation) {
    return (basis){{orbit_direction(azimuth + 90, 0), orbit_up(azimuth, elevation)},
                   orbit_direction(azimuth, elevation)};
}

/* The outline in a camera's space, seen from each of the azimuths that must fit. */
typedef struct silhouette {
    const subject *shown;
    dvec3 origin;
    basis views[TURNTABLE_STEPS];
    int view_count;
} silhouette;

/* The largest `sideways * coordinate + slope * z`, where z runs toward the camera. */
static double reach(const silhouette *shape, int axis, double sideways, double slope) {
    double most = -HUGE_VAL;
    for (const basis *view = shape->views; view < shape->views + shape->view_count; view++) {
        const dvec3 normal =
            dvec3_add(dvec3_scale(view->across[axis], sideways), dvec3_scale(view->back, slope));
        for (size_t i = 0; i < shape->shown->outline.count; i++)
            most = fmax(most, dvec3_dot(normal, dvec3_sub(shape->shown->outline.items[i], shape->origin)));
    }
    return most;
}

/* Two planes of the view, at `slope` to its axis, close in until they touch the outline. They cross at the
 * returned offset from the axis, and `half_width / slope` in front of the origin. */
static double touch(const silhouette *shape, int axis, double slope, bool centred, double *half_width) {
    const double ahead = reach(shape, axis, 1, slope), behind = reach(shape, axis, -1, slope);
    *half_width = centred ? fmax(ahead, behind) : (ahead + behind) / 2;
    return centred ? 0 : (ahead - behind) / 2;
}

/* The offset that leaves equal margins at a given distance: that of the narrowest view that still fits. */
static double centre_at(const silhouette *shape, int axis, double distance, double widest) {
    double narrow = 0, wide = widest, offset = 0, half_width;
    for (int step = 0; step < 12; step++) {
        const double slope = (narrow + wide) / 2;
        offset = touch(shape, axis, slope, false, &half_width);
        *(half_width > slope * distance ? &narrow : &wide) = slope;
    }
    return offset;
}

void subject_frame(const subject *shown, const framing *how, brume_camera *camera) {
    const dvec3 middle = dvec3_scale(dvec3_add(shown->low, shown->high), 0.5);
    const double diagonal = dvec3_length(dvec3_sub(shown->high, shown->low)),
                 size = diagonal > 0 ? diagonal : 1;
    silhouette shape = {shown, how->keep_target ? to_upright(shown->up, dvec3_from(camera->look_at)) : middle,
                        .view_count = how->all_around ? TURNTABLE_STEPS : 1};
    for (int i = 0; i < shape.view_count; i++)
        shape.views[i] =
            basis_at(how->all_around ? 360.0 * i / TURNTABLE_STEPS : how->azimuth, how->elevation);

    const bool is_parallel = camera->projection == BRUME_PROJECTION_ORTHOGRAPHIC;
    const double slope = is_parallel ? 0 : how->fill * tan_degrees(camera->fov / 2);
    const double slopes[2] = {slope * how->aspect, slope};
    double distance = fmax(reach(&shape, 0, 0, 1), 0) + (is_parallel ? size : 0.01 * size), half_widths[2],
           offsets[2];
    for (int axis = 0; axis < 2; axis++) {
        offsets[axis] = touch(&shape, axis, slopes[axis], how->keep_target, &half_widths[axis]);
        if (!is_parallel)
            distance = fmax(distance, half_widths[axis] / slopes[axis]);
    }
    for (int axis = 0; axis < 2 && !is_parallel && !how->keep_target; axis++)
        offsets[axis] = centre_at(&shape, axis, distance, slopes[axis]);
    if (is_parallel)
        camera->ortho_height =
            2 * fmax(fmax(half_widths[0] / how->aspect, half_widths[1]), 1e-6 * size) / how->fill;

    /* The offsets even out the margins. A close-up has none, and wants the subject's middle. */
    for (int axis = 0; axis < 2 && how->zoom > 1; axis++)
        offsets[axis] /= how->zoom * how->zoom;
    const basis view = basis_at(how->azimuth, how->elevation);
    const dvec3 target = dvec3_add(shape.origin, dvec3_add(dvec3_scale(view.across[0], offsets[0]),
                                                           dvec3_scale(view.across[1], offsets[1])));
    dvec3_store(camera->look_at, to_world(shown->up, target));
    dvec3_store(camera->position, to_world(shown->up, dvec3_add(target, dvec3_scale(view.back, distance))));
    dvec3_store(camera->up, to_world(shown->up, view.across[1]));
}

typedef struct glimpse {
    double cover;  /* in pixels; faces that point away cover nothing */
    double albedo; /* the root mean square of each pixel's largest channel, so that light parts count most */
} glimpse;

/* Looks at an unlit thumbnail of the scene from one side. */
static brume_status take_glimpse(const subject *shown, brume_context *context, const brume_scene *scene,
                                 const framing *how, glimpse *seen, brume_error *error) {
    float pixels[PROBE_SIZE * PROBE_SIZE][4];
    brume_view view = brume_view_defaults();
    view.shading = BRUME_SHADING_UNLIT;
    view.transparent = true;
    view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    subject_frame(shown, how, &view.camera);
    brume_target target = brume_target_defaults();
    target.color = brume_image_packed(pixels, PROBE_SIZE, PROBE_SIZE, BRUME_FORMAT_RGBA_FLOAT);
    TRY(brume_render(context, scene, &view, &target, error));
    double cover = 0, squares = 0;
    for (size_t i = 0; i < COUNT_OF(pixels); i++) {
        const double level = MIN(MAX(pixels[i][0], MAX(pixels[i][1], pixels[i][2])), 1);
        cover += pixels[i][3];
        squares += pixels[i][3] * level * level;
    }
    *seen = (glimpse){cover, cover > 0 ? sqrt(squares / cover) : 1};
    return BRUME_OK;
}

/* A three-quarter view, the more frontal the shallower the box, and the higher the flatter. Returns whether
 * the box is as thin as a card, which may show only one side. */
static bool suit_proportions(subject *shown) {
    const dvec3 size = dvec3_sub(shown->high, shown->low);
    const double thin = 0.25;
    if (size.z < thin * MIN(size.x, 2.5 * size.y))
        return true;
    if (size.x < thin * MIN(size.y, size.z)) {
        shown->azimuth = shown->front = 90;
        return true;
    }
    const bool is_shallow = size.z<0.55 * size.x, is_long = size.z> 1.5 * size.x;
    const double footprint = MIN(size.x, size.z);
    shown->azimuth = is_shallow ? 22 : is_long ? 50 : 35;
    shown->elevation = size.y < thin * footprint ? 35 : size.y < 0.6 * footprint ? 26 : is_shallow ? 12 : 18;
    return size.y < thin * footprint;
}

brume_status subject_choose_angle(subject *shown, brume_context *context, const brume_scene *scene,
                                  brume_error *error) {
    if (!suit_proportions(shown) || !is_quick_to_glimpse(scene))
        return BRUME_OK;
    const framing near_side = {shown->azimuth, shown->elevation, .aspect = 1, .fill = 1},
                  far_side = {shown->azimuth + 180, -shown->elevation, .aspect = 1, .fill = 1};
    glimpse near_view, far_view;
    TRY(take_glimpse(shown, context, scene, &near_side, &near_view, error));
    if (4 * near_view.cover >= PROBE_SIZE * PROBE_SIZE)
        return BRUME_OK;
    TRY(take_glimpse(shown, context, scene, &far_side, &far_view, error));
    if (far_view.cover > 4 * near_view.cover) {
        shown->front += 180;
        shown->azimuth = far_side.azimuth;
        shown->elevation = far_side.elevation;
    }
    return BRUME_OK;
}

brume_status subject_measure_albedo(subject *shown, brume_context *context, const brume_scene *scene,
                                    brume_error *error) {
    glimpse seen = {.albedo = 0.5};
    if (is_quick_to_glimpse(scene))
        TRY(take_glimpse(shown, context, scene,
                         &(framing){shown->azimuth, shown->elevation, .aspect = 1, .fill = 1}, &seen, error));
    shown->albedo = seen.albedo;
    return BRUME_OK;
}
