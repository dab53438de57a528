/* Small scenes made of loose triangles, and a float64 ray tracer that says what they should look like. */
#pragma once

#include "core/memory.h"
#include "core/numeric.h"
#include "core/space.h"

#include <brume/brume.h>
#include <criterion/criterion.h>

typedef struct vertex {
    float position[3], normal[3], uv[2], second_uv[2], color[4], tangent[4];
} vertex;

typedef struct world_triangle {
    dvec3 corners[3]; /* counter-clockwise from its front */
    uint32_t material;
} world_triangle;

typedef struct studio {
    brume_view view; /* starts unlit, with one sample, under a black sky */
    brume_context_options options;
    int32_t width, height;
    LIST(brume_instance) instances;
    LIST(brume_material) materials;
    LIST(brume_light) lights;
    LIST(brume_mesh *) meshes;
    LIST(brume_texture *) textures;
    LIST(world_triangle) triangles;
    brume_sky *sky;
    uint64_t seed;

    /* The last picture. */
    float (*color)[4], *depth;
    brume_stats stats;
} studio;

studio studio_open(int32_t width, int32_t height);
void studio_close(studio *s);

double studio_random(studio *s, double low, double high);
dvec3 studio_random_point(studio *s, double reach);
void studio_aim(studio *s, dvec3 position, dvec3 look_at);

brume_material matte(float red, float green, float blue);
vertex vertex_at(dvec3 position); /* white, with no normal */

/* Three vertices a triangle. The mesh has normals, or tangents, if the first vertex has one. */
void studio_add(studio *s, const vertex *vertices, size_t triangles, brume_material material,
                affine transform);

/* A rectangle that faces along right x up, with UV (0, 0) at its top left. Its second UV set is the first,
 * mirrored. */
void studio_add_card(studio *s, dvec3 center, dvec3 right, dvec3 up, brume_material material);

/* With flat faces that look outward. */
void studio_add_ball(studio *s, dvec3 center, double radius, brume_material material);
void studio_add_box(studio *s, dvec3 center, dvec3 extent, brume_material material);

/* A card that exactly fills the view of an orthographic camera, which this sets up. */
void studio_fill_view(studio *s, double depth, brume_material material);

/* RGBA8 texels. */
const brume_texture *studio_texture(studio *s, brume_texture_options options, const void *texels,
                                    int32_t width, int32_t height);

void studio_render(studio *s);
void studio_render_into(studio *s, const brume_target *target);

/* Renders on one thread, and then on each instruction set with several. Colour and depth must not change. */
void expect_same_everywhere(studio *s, const char *what);

const float *studio_pixel(const studio *s, int32_t x, int32_t y);
void expect_pixel(const studio *s, int32_t x, int32_t y, dvec3 color, double tolerance);

typedef struct ray {
    dvec3 origin, direction;
} ray;

typedef struct hit {
    const world_triangle *triangle; /* NULL for none */
    double distance;                /* in lengths of the ray's direction */
    dvec3 point;
} hit;

/* Through image coordinates, scaled so that a hit's distance is its planar depth. */
ray studio_ray(const studio *s, double x, double y);
hit studio_trace(const studio *s, ray r, double from, double to, bool cull_backs);
