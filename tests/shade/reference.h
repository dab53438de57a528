/* glTF's BRDF and its extensions in float64, as their specifications write them, and a wall to try them on.
 */
#pragma once

#include "tests/render/studio.h"

#define FACING_CAMERA ((dvec3){0, 0, 1})

/* Pi times the BRDF times the cosine, for a material with no maps. */
dvec3 gltf_reflectance(const brume_material *material, dvec3 normal, dvec3 to_eye, dvec3 to_light);

/* KHR_lights_punctual: what of a lamp's intensity arrives at a point, and from where. */
double lamp_light_at(const brume_light *lamp, dvec3 point, dvec3 *to_light);

/* 33x33 pixels of a wall 2 m ahead, under pbr, with no ambient light. */
studio lit_wall(brume_material material);
void set_ambient(studio *s, float level);
dvec3 to_eye_at(const studio *s, int32_t x, int32_t y);
dvec3 point_at(const studio *s, int32_t x, int32_t y);

/* Each channel is within a share of its value. */
void expect_light(const studio *s, int32_t x, int32_t y, dvec3 expected, double share);

/* Hammon's form of the visibility term is within this of Smith's, at the angles of these tests. */
#define BRDF_ERROR 0.03
