#include "indirect/mirror.h"

#include "core/numeric.h"

#include <stdlib.h>

/* Blur and waves reach past a mirror's rim by about this share of the frame's height. */
#define MARGIN 0.04

/* Pixels past the frame, too, for contacts that cross its edge. */
#define RIM 3

/* A part of the frame, in pixels. */
typedef struct area {
    double left, top, right, bottom;
} area;

#define NO_AREA ((area){INFINITY, INFINITY, -INFINITY, -INFINITY})

void mirror_release(mirror *m) {
    free(m->room.bytes);
}

static area area_with(area a, double x, double y) {
    return (area){MIN(a.left, x), MIN(a.top, y), MAX(a.right, x), MAX(a.bottom, y)};
}

static dvec3 in_camera_axes(const camera_frame *camera, dvec3 v) {
    return (dvec3){dvec3_dot(v, camera->right), dvec3_dot(v, camera->down), dvec3_dot(v, camera->forward)};
}

static area area_of_box(const camera_frame *camera, box bounds) {
    const dvec3 center = dvec3_sub(box_center(bounds), camera->position), e = box_extent(bounds);
    area seen = NO_AREA;
    int behind = 0;
    for (int i = 0; i < 8; i++) {
        const dvec3 corner = {i & 1 ? e.x : -e.x, i & 2 ? e.y : -e.y, i & 4 ? e.z : -e.z};
        const dvec3 p = in_camera_axes(camera, dvec3_add(center, corner));
        const double depth = camera->orthographic ? 1 : p.z;
        behind += p.z <= 0;
        if (depth > 0)
            seen = area_with(seen, camera->focal_x * p.x / depth + camera->center_x,
                             camera->focal_y * p.y / depth + camera->center_y);
    }
    if (behind > 0)
        return behind == 8 ? NO_AREA : (area){0, 0, camera->width, camera->height};
    const double margin = MARGIN * camera->height;
    return (area){MAX(seen.left - margin, 0), MAX(seen.top - margin, 0),
                  MIN(seen.right + margin, camera->width), MIN(seen.bottom + margin, camera->height)};
}

/* Keeps the side of the plane's horizon where rays run against its normal. */
static area below_horizon(const camera_frame *camera, dvec3 normal, area a) {
    const dvec3 n = in_camera_axes(camera, normal);
    const double x[4] = {a.left, a.right, a.right, a.left}, y[4] = {a.top, a.top, a.bottom, a.bottom};
    double rise[4];
    for (int i = 0; i < 4; i++)
        rise[i] = n.x * (x[i] - camera->center_x) / camera->focal_x +
                  n.y * (y[i] - camera->center_y) / camera->focal_y + n.z;
    area kept = NO_AREA;
    for (int i = 0; i < 4; i++) {
        const int next = (i + 1) % 4;
        if (rise[i] < 0)
            kept = area_with(kept, x[i], y[i]);
        if ((rise[i] < 0) != (rise[next] < 0)) {
            const double t = rise[i] / (rise[i] - rise[next]);
            kept = area_with(kept, x[i] + (x[next] - x[i]) * t, y[i] + (y[next] - y[i]) * t);
        }
    }
    return kept;
}

static dvec3 reflect(dvec3 v, dvec3 normal) {
    return dvec3_sub(v, dvec3_scale(normal, 2 * dvec3_dot(v, normal)));
}

static int32_t whole_tiles(int32_t pixels) {
    return (pixels + TILE_SIZE - 1) / TILE_SIZE * TILE_SIZE;
}

static mirror_picture describe(const camera_frame *camera, dvec3 normal, double distance, area a) {
    mirror_picture picture = {.origin = {(float)a.right, (float)a.top},
                              .center = {(float)camera->center_x, (float)camera->center_y},
                              .focal = {(float)camera->focal_x, (float)camera->focal_y},
                              .distance = (float)distance,
                              .orthographic = camera->orthographic};
    dvec3_store_floats(picture.axes[0], camera->right);
    dvec3_store_floats(picture.axes[1], camera->down);
    dvec3_store_floats(picture.axes[2], camera->forward);
    dvec3_store_floats(picture.normal, in_camera_axes(camera, normal));
    for (int level = 0; level <= MIRROR_SEALED; level++) {
        const int shift = level == MIRROR_SEALED ? 1 : level;
        picture.scale[level] = 1 / (float)(1 << shift);
        picture.width[level] = ((camera->width - 1) >> shift) + 1;
        picture.height[level] = ((camera->height - 1) >> shift) + 1;
        picture.stride[level] = whole_tiles(picture.width[level]);
        const int32_t rows = level == 0 ? whole_tiles(camera->height) : picture.height[level];
        picture.first[level + 1] = picture.first[level] + picture.stride[level] * rows;
    }
    return picture;
}

/* The picture is flipped from left to right, so that its camera is an ordinary, right-handed one. */
bool mirror_aim(mirror *m, const camera_frame *camera, const mirror_plane *plane) {
    dvec3 normal = plane->normal;
    double offset = plane->offset, height = dvec3_dot(normal, camera->position) + offset;
    if (camera->orthographic ? dvec3_dot(normal, camera->forward) > 0 : height < 0) {
        normal = dvec3_scale(normal, -1);
        offset = -offset;
        height = -height;
    }
    area a = area_of_box(camera, plane->bounds);
    if (!camera->orthographic && a.left < a.right && a.top < a.bottom)
        a = below_horizon(camera, normal, a);
    if (!(a.left < a.right && a.top < a.bottom))
        return false;
    a = (area){floor(a.left) - RIM, floor(a.top) - RIM, ceil(a.right) + RIM, ceil(a.bottom) + RIM};

    m->camera = *camera;
    m->camera.position = dvec3_sub(camera->position, dvec3_scale(normal, 2 * height));
    m->camera.right = dvec3_scale(reflect(camera->right, normal), -1);
    m->camera.down = reflect(camera->down, normal);
    m->camera.forward = reflect(camera->forward, normal);
    m->camera.center_x = a.right - camera->center_x;
    m->camera.center_y = camera->center_y - a.top;
    m->camera.cropped_from = MIN(camera->width, camera->height);
    m->camera.width = (int32_t)(a.right - a.left);
    m->camera.height = (int32_t)(a.bottom - a.top);
    dvec3_store(m->plane, normal);
    m->plane[3] = offset;
    m->picture = describe(&m->camera, normal, height, a);
    m->picture.view_height = (float)(camera->height / camera->focal_y);
    return true;
}

bool mirror_make_room(mirror *m) {
    m->picture.texels =
        scratch_reserve(&m->room, (size_t)m->picture.first[MIRROR_SEALED + 1], sizeof(mirror_texel));
    return m->picture.texels;
}

typedef struct blur_job {
    const mirror_kernels *kernels;
    const mirror_picture *picture;
    int level;
} blur_job;

static void blur_row(void *user, size_t y, int32_t worker) {
    (void)worker;
    const blur_job *job = user;
    job->kernels->blur(job->picture, job->level, (int32_t)y);
}

static void seal_columns(void *user, size_t index, int32_t worker) {
    (void)worker;
    const blur_job *job = user;
    job->kernels->seal(job->picture, (int32_t)index * TILE_SIZE);
}

void mirror_blur(mirror *m, brume_context *context) {
    pool_run(context->pool, (size_t)m->picture.stride[MIRROR_SEALED] / TILE_SIZE, seal_columns,
             &(blur_job){context->kernels->mirror, &m->picture, MIRROR_SEALED});
    for (int level = 1; level < MIRROR_LEVELS; level++)
        pool_run(context->pool, (size_t)m->picture.height[level], blur_row,
                 &(blur_job){context->kernels->mirror, &m->picture, level});
}
