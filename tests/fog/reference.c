#include "reference.h"

#include "core/numeric.h"

reference_ray reference_ray_at(const brume_camera *camera, int width, int height, int x, int y) {
    const dvec3 position = dvec3_from(camera->position);
    const dvec3 forward = dvec3_normalize(dvec3_sub(dvec3_from(camera->look_at), position));
    const dvec3 right = dvec3_normalize(dvec3_cross(forward, dvec3_from(camera->up)));
    const dvec3 up = dvec3_cross(right, forward);
    const bool parallel = camera->projection == BRUME_PROJECTION_ORTHOGRAPHIC;
    const double unit = (parallel ? camera->ortho_height : 2 * tan(camera->fov * PI / 360)) / height;
    double u = (x + 0.5 - width / 2.0) * unit, v = (height / 2.0 - y - 0.5) * unit;
    if (camera->projection == BRUME_PROJECTION_INTRINSICS) {
        u = (x - camera->intrinsics[2]) / camera->intrinsics[0];
        v = (camera->intrinsics[3] - y) / camera->intrinsics[1];
    }
    const dvec3 side = dvec3_add(dvec3_scale(right, u), dvec3_scale(up, v));
    return parallel ? (reference_ray){dvec3_add(position, side), forward}
                    : (reference_ray){position, dvec3_add(forward, side)};
}

double reference_code(double linear) {
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

double reference_linear(double code) {
    return code / 255 <= 0.04045 ? code / 255 / 12.92 : pow((code / 255 + 0.055) / 1.055, 2.4);
}

static dvec3 each(double function(double), dvec3 v) {
    return (dvec3){function(v.x), function(v.y), function(v.z)};
}

static dvec3 mix(dvec3 a, dvec3 b, double t) {
    return dvec3_add(a, dvec3_scale(dvec3_sub(b, a), t));
}

static double saturate(double x) {
    return fmin(fmax(x, 0), 1);
}

static double smoothstep(double low, double high, double x) {
    const double t = saturate((x - low) / (high - low));
    return t * t * (3 - 2 * t);
}

static dvec3 look_up(const brume_cubemap *cubemap, double rotation, dvec3 v) {
    const double c = cos(rotation * PI / 180), s = sin(rotation * PI / 180);
    const double x = c * v.x - s * v.z, y = v.y, z = -(s * v.x + c * v.z);
    const double table[6][3] = {{x, -z, -y}, {-x, z, -y}, {y, x, z}, {-y, x, -z}, {z, x, -y}, {-z, -x, -y}};
    int face = 0;
    for (int other = 1; other < 6; other++)
        face = table[other][0] > table[face][0] ? other : face;
    const cubemap_texels *cube = &cubemap->texels;
    const double column = (table[face][1] / table[face][0] + 1) / 2 * cube->size - 0.5;
    const double row = (table[face][2] / table[face][0] + 1) / 2 * cube->size - 0.5;
    const float *above = cubemap_texel(cube, face, (int)floor(column), (int)floor(row));
    const float *below = cubemap_texel(cube, face, (int)floor(column), (int)floor(row) + 1);
    return mix(mix(dvec3_from_floats(above), dvec3_from_floats(above + 3), column - floor(column)),
               mix(dvec3_from_floats(below), dvec3_from_floats(below + 3), column - floor(column)),
               row - floor(row));
}

static dvec3 haze_color(const brume_view *view, const brume_cubemap *own, const float flat[3], double share,
                        dvec3 v) {
    if (share == 0)
        return dvec3_from_floats(flat);
    const brume_cubemap *cubemap = own ? own : view->fog.haze ? view->fog.haze : sky_get_haze(view->sky);
    const dvec3 haze = dvec3_scale(look_up(cubemap, view->sky_rotation, v), own ? 1 : view->sky_intensity);
    return mix(dvec3_from_floats(flat), haze, share);
}

static double distance_share(const brume_distance_fog *fog, reference_ray ray, double z) {
    const double d = fog->metric == BRUME_FOG_METRIC_RADIAL ? z * dvec3_length(ray.step) : z;
    const double x = fog->density * fmax(d - fog->start, 0);
    const double curves[] = {saturate((d - fog->start) / ((double)fog->end - fog->start)),
                             smoothstep(fog->start, fog->end, d), 1 - exp(-x), 1 - exp(-x * x)};
    return fog->enabled ? curves[fog->curve] * fog->opacity : 0;
}

static double height_share(const brume_fog *all, reference_ray ray, double z) {
    const brume_height_fog *fog = &all->height;
    if (!fog->enabled || fog->min >= fog->max)
        return 0;
    const double y = ray.origin.y + ray.step.y * (isinf(z) ? all->sky_distance : z);
    return (1 - smoothstep(fog->min, fog->max, y)) * fog->opacity * (isinf(z) ? fog->sky : 1);
}

static double optical_depth(brume_fog_layer layer, double start, reference_ray ray, double z) {
    const double rise = dvec3_normalize(ray.step).y, length = z * dvec3_length(ray.step) - start;
    if (layer.density == 0 || length <= 0)
        return 0;
    const double first = -layer.falloff * (ray.origin.y + rise * start - layer.base),
                 rate = layer.falloff * rise;
    if (isinf(z))
        return rate > 0 ? layer.density * exp(first) / rate : INFINITY;
    const double x = fabs(rate * length);
    return layer.density * exp(fmax(first, first - rate * length)) * (x == 0 ? 1 : -expm1(-x) / x) * length;
}

static dvec3 air_survival(const brume_atmosphere *fog, reference_ray ray, double z) {
    const double tau =
        optical_depth(fog->first, fog->start, ray, z) + optical_depth(fog->second, fog->start, ray, z);
    double t[3];
    for (int k = 0; k < 3; k++)
        t[k] = fog->extinction[k] == 0
                   ? 1
                   : 1 + expm1(-tau * fog->extinction[k]) * fog->opacity * (isinf(z) ? fog->sky : 1);
    return dvec3_from(t);
}

static dvec3 air_color(const brume_view *view, dvec3 v) {
    const brume_atmosphere *fog = &view->fog.atmosphere;
    const double cosine = dvec3_dot(v, dvec3_normalize(dvec3_from_floats(view->sun.direction)));
    const double glow = fog->glow_intensity * pow(fmax(cosine, 0), fog->glow_exponent);
    return dvec3_add(haze_color(view, NULL, fog->color, fog->sky_share, v),
                     dvec3_scale(dvec3_from_floats(view->sun.color), glow));
}

static dvec3 for_blend(const brume_fog *fog, dvec3 color) {
    return fog->blend == BRUME_FOG_BLEND_ENCODED ? each(reference_code, color) : color;
}

reference_pixel reference_fog(const brume_view *view, reference_ray ray, dvec3 color, double z) {
    const brume_fog *fog = &view->fog;
    const dvec3 v = dvec3_normalize(ray.step), c = for_blend(fog, color);
    const double f = distance_share(&fog->distance, ray, z), h = height_share(fog, ray, z);
    const dvec3 mist = for_blend(fog, dvec3_from_floats(fog->height.color));
    dvec3 haze = c, t = {1, 1, 1};
    if (f > 0 && !isinf(z))
        haze = for_blend(
            fog, haze_color(view, fog->distance_haze, fog->distance.color, fog->distance.sky_share, v));
    dvec3 out = fog->order == BRUME_FOG_ORDER_HEIGHT_FIRST ? mix(mix(c, mist, h), haze, f)
                                                           : mix(mix(c, haze, f), mist, h);
    if (fog->atmosphere.enabled) {
        const dvec3 air = for_blend(fog, air_color(view, v));
        t = air_survival(&fog->atmosphere, ray, z);
        out = (dvec3){mix(air, out, t.x).x, mix(air, out, t.y).y, mix(air, out, t.z).z};
    }
    return (reference_pixel){fog->blend == BRUME_FOG_BLEND_ENCODED ? each(reference_linear, out) : out,
                             (1 - f) * (1 - h) * (t.x + t.y + t.z) / 3};
}

static dvec3 neutral(dvec3 c) {
    const double lowest = fmin(c.x, fmin(c.y, c.z)),
                 offset = lowest < 0.08 ? lowest - 6.25 * lowest * lowest : 0.04;
    c = dvec3_sub(c, (dvec3){offset, offset, offset});
    const double peak = fmax(c.x, fmax(c.y, c.z));
    if (peak < 0.76)
        return c;
    const double top = 1 - 0.24 * 0.24 / (peak + 0.24 - 0.76);
    return mix(dvec3_scale(c, top / peak), (dvec3){top, top, top}, 1 - 1 / (0.15 * (peak - top) + 1));
}

static double aces_curve(double v) {
    return (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
}

static dvec3 aces(dvec3 c) {
    const affine in = {{{0.59719, 0.35458, 0.04823}, {0.076, 0.90834, 0.01566}, {0.0284, 0.13383, 0.83777}}};
    const affine out = {
        {{1.60475, -0.53108, -0.07367}, {-0.10208, 1.10813, -0.00605}, {-0.00327, -0.07276, 1.07602}}};
    return affine_direction(&out, each(aces_curve, affine_direction(&in, dvec3_scale(c, 1 / 0.6))));
}

dvec3 reference_display(const brume_view *view, dvec3 color) {
    color = dvec3_scale(color, exp2((double)view->exposure));
    if (view->tonemap != BRUME_TONEMAP_NONE)
        color = view->tonemap == BRUME_TONEMAP_NEUTRAL ? neutral(color) : aces(color);
    return each(reference_code, each(saturate, color));
}
