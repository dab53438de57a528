#include "tests/shade/reference.h"

#include <string.h>

static double specular_brdf(double roughness, dvec3 n, dvec3 v, dvec3 l) {
    const double a2 = pow(roughness, 4), nl = dvec3_dot(n, l), nv = dvec3_dot(n, v);
    const double nh = dvec3_dot(n, dvec3_normalize(dvec3_add(v, l)));
    const double d = a2 / (PI * pow(nh * nh * (a2 - 1) + 1, 2));
    return d * 0.5 / (nl * sqrt(a2 + (1 - a2) * nv * nv) + nv * sqrt(a2 + (1 - a2) * nl * nl));
}

static double sheen_brdf(double roughness, dvec3 n, dvec3 v, dvec3 l) {
    const double nl = dvec3_dot(n, l), nv = dvec3_dot(n, v), inverse = 1 / (roughness * roughness);
    const double nh = dvec3_dot(n, dvec3_normalize(dvec3_add(v, l)));
    return (2 + inverse) * pow(MAX(1 - nh * nh, 0), inverse / 2) / (2 * PI) / (4 * (nl + nv - nl * nv));
}

static double sheen_albedo(double roughness, double eye_cosine) {
    const dvec3 v = {sqrt(MAX(1 - eye_cosine * eye_cosine, 0)), 0, eye_cosine};
    double sum = 0;
    for (int i = 0; i < 1000; i++) {
        const double radius = sqrt((i + 0.5) / 1000), angle = i * PI * (3 - sqrt(5));
        const dvec3 l = {radius * cos(angle), radius * sin(angle), sqrt(1 - radius * radius)};
        sum += sheen_brdf(roughness, FACING_CAMERA, v, l) * PI / 1000;
    }
    return sum;
}

static double greatest(const float color[3]) {
    return MAX(color[0], MAX(color[1], color[2]));
}

static double base_brdf(const brume_material *m, const brume_material_extensions *more, int channel,
                        double specular, double schlick) {
    const double f0 = pow((more->ior - 1) / (more->ior + 1), 2), albedo = m->color[channel];
    const double own = MIN(f0 * more->specular_color[channel], 1),
                 most = MIN(f0 * greatest(more->specular_color), 1);
    const double diffuse = albedo * (1 - more->transmission) / PI;
    const double dielectric = (1 - more->specular * (most + (1 - most) * schlick)) * diffuse +
                              more->specular * (own + (1 - own) * schlick) * specular;
    return dielectric + ((albedo + (1 - albedo) * schlick) * specular - dielectric) * m->metallic;
}

dvec3 gltf_reflectance(const brume_material *material, dvec3 normal, dvec3 to_eye, dvec3 to_light) {
    const brume_material_extensions more =
        material->extensions ? *material->extensions : brume_material_extensions_defaults();
    const double cosine = dvec3_dot(normal, to_light), eye_cosine = dvec3_dot(normal, to_eye);
    const double schlick = pow(1 - dvec3_dot(to_eye, dvec3_normalize(dvec3_add(to_eye, to_light))), 5);
    const double sheen = greatest(more.sheen_color),
                 under_sheen = sheen > 0 ? 1 - sheen * sheen_albedo(more.sheen_roughness, eye_cosine) : 1;
    const double coat = more.clearcoat * (0.04 + 0.96 * pow(1 - eye_cosine, 5));
    double sums[3] = {0};
    for (int c = 0; c < 3 && cosine > 0; c++) {
        double f = base_brdf(material, &more, c, specular_brdf(material->roughness, normal, to_eye, to_light),
                             schlick);
        if (sheen > 0)
            f = f * under_sheen +
                more.sheen_color[c] * sheen_brdf(more.sheen_roughness, normal, to_eye, to_light);
        if (coat > 0)
            f += (specular_brdf(more.clearcoat_roughness, normal, to_eye, to_light) - f) * coat;
        sums[c] = f * PI * cosine;
    }
    return dvec3_from(sums);
}

double lamp_light_at(const brume_light *lamp, dvec3 point, dvec3 *to_light) {
    const dvec3 back = dvec3_normalize(dvec3_scale(dvec3_from_floats(lamp->direction), -1));
    const dvec3 offset = dvec3_sub(dvec3_from(lamp->position), point);
    *to_light = lamp->type == BRUME_LIGHT_DIRECTIONAL ? back : dvec3_normalize(offset);
    if (lamp->type == BRUME_LIGHT_DIRECTIONAL)
        return lamp->intensity;
    const double distance = dvec3_length(offset);
    const double inner = cos(lamp->inner_angle * PI / 180), outer = cos(lamp->outer_angle * PI / 180);
    const double cone =
        lamp->type == BRUME_LIGHT_SPOT ? (dvec3_dot(back, *to_light) - outer) / (inner - outer) : 1;
    return lamp->intensity * MAX(1 - pow(distance / lamp->range, 4), 0) / (distance * distance) *
           pow(CLAMP(cone, 0, 1), 2);
}

studio lit_wall(brume_material material) {
    studio s = studio_open(33, 33);
    s.view.shading = BRUME_SHADING_PBR;
    set_ambient(&s, 0);
    studio_add_card(&s, (dvec3){0, 0, -2}, (dvec3){4, 0, 0}, (dvec3){0, 4, 0}, material);
    return s;
}

void set_ambient(studio *s, float level) {
    memcpy(s->view.ambient, (float[]){level, level, level}, sizeof s->view.ambient);
}

dvec3 to_eye_at(const studio *s, int32_t x, int32_t y) {
    return dvec3_normalize(dvec3_scale(studio_ray(s, x + 0.5, y + 0.5).direction, -1));
}

dvec3 point_at(const studio *s, int32_t x, int32_t y) {
    return studio_trace(s, studio_ray(s, x + 0.5, y + 0.5), 0, INFINITY, true).point;
}

void expect_light(const studio *s, int32_t x, int32_t y, dvec3 expected, double share) {
    const float *got = studio_pixel(s, x, y);
    double wanted[3];
    dvec3_store(wanted, expected);
    for (int c = 0; c < 3; c++)
        if (!(fabs(got[c] - wanted[c]) <= share * wanted[c] + 1e-5))
            cr_assert_fail("channel %d of pixel (%d, %d) is %g, not %g", c, x, y, got[c], wanted[c]);
}
