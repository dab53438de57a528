#include "scene/portrait.h"

#include <string.h>

enum {
    CHANNELS = sizeof(appearance) / sizeof(float)
};

void portrait_aim(const indexed_mesh *mesh, portrait_view views[PORTRAIT_VIEWS]) {
    const dvec3 center = box_center(mesh->bounds);
    double radius = 0;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        radius = MAX(radius, dvec3_length(dvec3_sub(vertex_position(mesh, vertex), center)));
    for (int i = 0; i < PORTRAIT_VIEWS; i++) {
        const double height = 1 - (2 * i + 1.0) / PORTRAIT_VIEWS, level = sqrt(1 - height * height),
                     turn = 137.5 * i;
        const dvec3 to_eye = {level * sin_degrees(turn), height, level * cos_degrees(turn)},
                    right = {cos_degrees(turn), 0, -sin_degrees(turn)};
        views[i] =
            (portrait_view){center, right, dvec3_cross(to_eye, right), to_eye, 2 * radius / PORTRAIT_SIDE};
    }
}

dvec3 portrait_project(const portrait_view *view, dvec3 point) {
    const dvec3 p = dvec3_scale(dvec3_sub(point, view->center), 1 / view->pixel);
    const double middle = (PORTRAIT_SIDE - 1) / 2.0;
    return (dvec3){dvec3_dot(p, view->right) + middle, dvec3_dot(p, view->up) + middle,
                   dvec3_dot(p, view->to_eye)};
}

static double double_area(dvec3 a, dvec3 b, dvec3 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static void draw_triangle(int32_t triangle, const dvec3 p[3], portrait_pixel *pixels) {
    const double area = double_area(p[0], p[1], p[2]);
    const box around = box_include(box_include((box){p[0], p[0]}, p[1]), p[2]);
    for (int y = (int)MAX(ceil(around.low.y), 0); area != 0 && y < PORTRAIT_SIDE && y <= around.high.y; y++) {
        for (int x = (int)MAX(ceil(around.low.x), 0); x < PORTRAIT_SIDE && x <= around.high.x; x++) {
            const dvec3 at = {x, y, 0}, weights = dvec3_scale((dvec3){double_area(at, p[1], p[2]),
                                                                      double_area(at, p[2], p[0]),
                                                                      double_area(at, p[0], p[1])},
                                                              1 / area);
            if (weights.x < 0 || weights.y < 0 || weights.z < 0)
                continue;
            portrait_pixel *pixel = &pixels[y * PORTRAIT_SIDE + x];
            const float height = (float)dvec3_dot(weights, (dvec3){p[0].z, p[1].z, p[2].z});
            pixel->any_front |= area > 0;
            if (pixel->triangle == NO_TRIANGLE || height > pixel->height)
                *pixel = (portrait_pixel){triangle,
                                          height,
                                          {(float)weights.x, (float)weights.y, (float)weights.z},
                                          area > 0,
                                          pixel->any_front};
        }
    }
}

void portrait_rasterize(const indexed_mesh *mesh, const portrait_view *view,
                        portrait_pixel pixels[PORTRAIT_PIXELS]) {
    for (int i = 0; i < PORTRAIT_PIXELS; i++)
        pixels[i] = (portrait_pixel){.triangle = NO_TRIANGLE};
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        dvec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = portrait_project(view, vertex_position(mesh, mesh->triangles[i][k]));
        draw_triangle((int32_t)i, corners, pixels);
    }
}

static appearance appearance_of(const indexed_mesh *mesh, const portrait_pixel *pixel) {
    const uint32_t *corners = mesh->triangles[pixel->triangle];
    dvec3 color = {0}, normal = mesh->has_normals ? (dvec3){0} : triangle_normal(mesh, corners);
    for (int k = 0; k < 3; k++) {
        const vertex_attributes *own = (const void *)mesh->attributes[corners[k]];
        color = dvec3_add(color, dvec3_scale(dvec3_from_floats(own->color), pixel->weights[k]));
        if (mesh->has_normals)
            normal = dvec3_add(normal, dvec3_scale(dvec3_from_floats(own->normal), pixel->weights[k]));
    }
    appearance seen = {.cover = 1};
    dvec3_store_floats(seen.color, color);
    dvec3_store_floats(seen.normal, dvec3_scale(normal, (pixel->front || mesh->has_normals ? 0.5 : -0.5) /
                                                            MAX(dvec3_length(normal), 1e-300)));
    return seen;
}

void portrait_shade(const indexed_mesh *mesh, const portrait_pixel pixels[PORTRAIT_PIXELS], portrait *out) {
    for (int i = 0; i < PORTRAIT_PIXELS; i++)
        out->pixels[i] =
            pixels[i].triangle == NO_TRIANGLE ? (appearance){0} : appearance_of(mesh, &pixels[i]);
}

/* Of a table of sums from the first pixel, which ends at (x, y). */
static float sum_to(const float *sums, int x, int y, int channel) {
    return x < 0 || y < 0 ? 0 : sums[(y * PORTRAIT_SIDE + x) * CHANNELS + channel];
}

/* Whether no square's sum changes by more than it would if an edge moved `shift` pixels. Each channel has a
 * range of 1. */
static bool matches(const float *sums, int width, float shift) {
    for (int y = width - 1; y < PORTRAIT_SIDE; y++)
        for (int x = width - 1; x < PORTRAIT_SIDE; x++)
            for (int c = 0; c < CHANNELS; c++)
                if (!(fabsf(sum_to(sums, x, y, c) - sum_to(sums, x - width, y, c) -
                            sum_to(sums, x, y - width, c) + sum_to(sums, x - width, y - width, c)) <=
                      shift * (float)width))
                    return false;
    return true;
}

int portrait_blur_to_match(const portrait *wanted, portrait *other, int least) {
    const float *from = (const float *)wanted;
    float *sums = (float *)other;
    for (int y = 0, at = 0; y < PORTRAIT_SIDE; y++)
        for (int x = 0; x < PORTRAIT_SIDE; x++)
            for (int c = 0; c < CHANNELS; c++, at++)
                sums[at] += sum_to(sums, x - 1, y, c) + sum_to(sums, x, y - 1, c) -
                            sum_to(sums, x - 1, y - 1, c) - from[at];
    while (least < PORTRAIT_SIDE &&
           !(matches(sums, least, (float)least / 2) && matches(sums, 2 * least, (float)least / 2)))
        least++;
    return least;
}
