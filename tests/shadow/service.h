/* Asking the shadow service about a studio's scene directly, so that no shading stands between. */
#pragma once

#include "shadow/shadows.h"
#include "tests/render/studio.h"

typedef struct service {
    studio studio;
    shadow_settings settings;
    brume_context *context;
    brume_scene *scene;
    shadow_map map;
    shadow_reader reader;
} service;

/* A studio with a floor at y = 0, seen from `eye`. The sun is straight above. */
service service_open(int32_t width, int32_t height, dvec3 eye, dvec3 look_at);
void service_close(service *v);

/* Returns the light's number. */
size_t service_add_lamp(service *v, dvec3 position, float radius);

/* Starts a frame, with the scene and the settings as they are now. */
void service_start(service *v);

/* The share of a light at a point on a surface, which need not be in view. */
double service_share(service *v, size_t light, dvec3 point, dvec3 normal, float facing);

/* A whole query of the floor, in which one point in every `skip` needs no answer, the first included. Returns
 * whether it was answered as a clear patch. */
bool service_ask_floor(service *v, size_t light, const float *x, const float *y, int skip, bool as_patch,
                       float shares[SHADOW_BATCH]);

/* The six faces of a box whose half sides are the columns of `place`. They have no thickness, and two sides.
 */
void add_box(studio *s, affine place);

affine upright_box(dvec3 center, dvec3 extent, double turn_degrees);
