#include "render/shot.h"

#include "core/numeric.h"

#include <string.h>

#define GOLDEN_RATIO 0.6180339887498949

/* What varies from pass to pass. Each takes the same points in an order of its own, so that they do not move
 * together, and so that the first passes are spread out too. The numbers are irrational and unrelated. */
#define PIXEL_ORDER 0.4142135623730950
#define LENS_ORDER 0.2679491924311227
#define SUN_ORDER 0.3027756377319946
#define SKY_ORDER 0.4301597090019468

static int32_t common_divisor(int32_t a, int32_t b) {
    while (b != 0) {
        const int32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

typedef struct point {
    double u, v;
} point;

/* One of the `passes` points of a Fibonacci lattice in the unit square. */
static point lattice_point(int32_t pass, int32_t passes, double order) {
    int32_t step = (int32_t)(order * passes) + 1;
    while (common_divisor(step, passes) != 1)
        step++;
    const int32_t index = (pass * step + passes / 2) % passes;
    return (point){(index + 0.5) / passes,
                   fmod((index - (passes - 1) / 2.0) * GOLDEN_RATIO + passes + 0.5, 1)};
}

static point on_circle(double radius, double turns) {
    return (point){radius * cos_degrees(360 * turns), radius * sin_degrees(360 * turns)};
}

static point disc_point(int32_t pass, int32_t passes, double order, double radius) {
    const point p = lattice_point(pass, passes, order);
    return on_circle(radius * sqrt(p.u), p.v);
}

static dvec3 offset_by(dvec3 from, dvec3 u_axis, dvec3 v_axis, point p) {
    return dvec3_add(from, dvec3_add(dvec3_scale(u_axis, p.u), dvec3_scale(v_axis, p.v)));
}

static void move_in_pixel(camera_frame *camera, const brume_view *view, int32_t pass) {
    const point p = lattice_point(pass, view->passes, PIXEL_ORDER);
    const double span = view->samples == 1 ? 1 : 0.5; /* each of four samples has a quarter of the pixel */
    camera->center_x += (p.u - 0.5) * span;
    camera->center_y += (p.v - 0.5) * span;
}

/* The picture shifts with the eye, so that the plane of focus stays where it is. */
static void move_in_lens(camera_frame *camera, const brume_view *view, int32_t pass) {
    const brume_camera *lens = &view->camera;
    const double focus =
        lens->focus > 0 ? lens->focus : dvec3_length(dvec3_sub(dvec3_from(lens->look_at), camera->position));
    const point p = disc_point(pass, view->passes, LENS_ORDER, lens->aperture / 2);
    camera->position = offset_by(camera->position, camera->right, camera->down, p);
    camera->center_x += camera->focal_x * p.u / focus;
    camera->center_y += camera->focal_y * p.v / focus;
}

static dvec3 move_in_sun(dvec3 to_sun, const brume_view *view, int32_t pass) {
    const dvec3 other = fabs(to_sun.x) < 0.5 ? (dvec3){1, 0, 0} : (dvec3){0, 1, 0};
    const dvec3 across = dvec3_normalize(dvec3_cross(to_sun, other));
    const point p = disc_point(pass, view->passes, SUN_ORDER, sin_degrees(view->sun.angle / 2));
    return offset_by(dvec3_scale(to_sun, sqrt(1 - p.u * p.u - p.v * p.v)), across,
                     dvec3_cross(to_sun, across), p);
}

shot shot_of_pass(const request *r, int32_t pass) {
    const brume_view *view = &r->view;
    shot s = {.camera = r->camera,
              .to_sun = dvec3_normalize(dvec3_from_floats(view->sun.direction)),
              .sun_angle = view->sun.angle / sqrt(view->passes),
              .pass = pass,
              .jittered = view->passes > 1};
    if (s.jittered) {
        move_in_pixel(&s.camera, view, pass);
        move_in_lens(&s.camera, view, pass);
        s.to_sun = move_in_sun(s.to_sun, view, pass);
    }
    return s;
}

dvec3 sky_line_of_pass(const request *r, int32_t pass) {
    const point p = lattice_point(pass, r->view.passes, SKY_ORDER),
                level = on_circle(sqrt(1 - p.u * p.u), p.v);
    return upright_to_world(r->view.up, (dvec3){level.u, p.u, level.v});
}

raster_detail request_detail(const request *r) {
    const float error = (float)(r->view.detail / MAX(r->camera.focal_x, r->camera.focal_y));
    const double x = MAX(r->camera.center_x, r->camera.width - r->camera.center_x) / r->camera.focal_x,
                 y = MAX(r->camera.center_y, r->camera.height - r->camera.center_y) / r->camera.focal_y;
    raster_detail detail = {.per_metre = r->camera.orthographic ? 0 : error,
                            .constant = r->camera.orthographic ? error : 0,
                            .in_corners = (float)(1 / (1 + x * x + y * y))};
    dvec3_store(detail.eye, r->camera.position);
    dvec3_store(detail.forward, r->camera.forward);
    return detail;
}

/* Depth is kept as 1 / z in floats, which is as precise at any distance. So the near plane only has to keep
 * that finite. */
static float near_plane_of(const camera_frame *camera) {
    return (float)(camera->orthographic ? camera->near_plane : MAX(camera->near_plane, 1e-20));
}

/* A mirror must not show itself, though rounding leaves its vertices a little off its plane. */
static void clip_at_mirror(raster_view *view, const request *r, const double plane[4]) {
    const double height = dvec3_dot(dvec3_from(plane), r->camera.position) + plane[3];
    view->clipped = true;
    memcpy(view->clip_plane, plane, sizeof view->clip_plane);
    view->clip_plane[3] -= 1e-4 * fabs(height);
}

raster_view shot_raster_view(const request *r, const shot *s, int32_t samples) {
    const camera_frame *camera = &s->camera;
    raster_view view = {.center_x = (float)camera->center_x,
                        .center_y = (float)camera->center_y,
                        .near_plane = near_plane_of(camera),
                        .far_plane = (float)camera->far_plane,
                        .width = camera->width,
                        .height = camera->height,
                        .samples = samples,
                        .orthographic = camera->orthographic,
                        .ordered_grid = s->jittered,
                        .detail = request_detail(r),
                        .seed = (uint32_t)s->pass};
    dvec3_store(view.axes[0], dvec3_scale(camera->right, camera->focal_x));
    dvec3_store(view.axes[1], dvec3_scale(camera->down, camera->focal_y));
    dvec3_store(view.axes[2], camera->forward);
    dvec3_store(view.position, camera->position);
    if (s->mirror)
        clip_at_mirror(&view, r, s->mirror);
    return view;
}
