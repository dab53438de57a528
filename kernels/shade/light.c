#include "kernels/shade/light.h"

#include "kernels/kernels.h"
#include "kernels/shade/lamp_falloff.h"
#include "kernels/sky/sky_light_lookup.h"

INLINE vf3 to_sky_frame(const lighting *light, vf3 v) {
    const vf cosine = vf_set(light->sky_cosine);
    return (vf3){vf_fma(v.x, cosine, v.z * -light->sky_sine), v.y,
                 vf_fma(v.z, cosine, v.x * light->sky_sine)};
}

INLINE vf3 diffuse_ambient(const lighting *light, vf3 normal) {
    const vf3 level = vf3_set(light->ambient);
    return light->sky ? vf3_mul(level, sky_irradiance(light->sky, to_sky_frame(light, normal))) : level;
}

INLINE vf sun_share(const lighting *light, const surface_batch *batch, int at, vf3 normal) {
    const vf facing = vf_max(vf3_dot(normal, vf3_set(light->sun_direction)), vf_set(0));
    return light->shadows ? facing * vf_load(batch->sunlit + at) : facing;
}

INLINE vf3 lambert(const lighting *light, const surface_batch *batch, int at, vf3 albedo, vf3 normal) {
    return vf3_mul(albedo, vf3_fma(vf3_set(light->sun_color), sun_share(light, batch, at, normal),
                                   diffuse_ambient(light, normal)));
}

typedef struct surface {
    vf3 normal, to_eye, diffuse, specular; /* specular is the reflectance head on */
    vf roughness, alpha, facing_eye;
} surface;

/* pi times the BRDF of glTF 2.0's appendix B: GGX and Schlick's Fresnel term over Lambert, with Hammon's
 * (2017) form of the height-correlated visibility. */
INLINE vf3 reflectance(const surface *s, vf3 to_light) {
    const vf3 half = vf3_normalize(vf3_add(to_light, s->to_eye)), across = vf3_cross(s->normal, half);
    const vf peak = vf3_dot(s->normal, half) * s->alpha;
    const vf spread = vf_max(vf_fma(peak, peak, vf3_dot(across, across)),
                             vf_set(1e-7F)); /* |n x h|^2 keeps the digits that 1 - (n.h)^2 loses */
    const vf facing = vf_max(vf3_dot(s->normal, to_light), vf_set(0));
    const vf masking = vf_mix(facing * s->facing_eye * 2, facing + s->facing_eye, s->alpha);
    const vf lobe = s->alpha * s->alpha * 0.5F / (spread * spread * masking);

    const vf grazing = 1 - vf_saturate(vf3_dot(s->to_eye, half)), squared = grazing * grazing,
             fresnel = squared * squared * grazing;
    const vf3 white = {vf_set(1), vf_set(1), vf_set(1)};
    return vf3_fma(vf3_mix(s->specular, white, fresnel), lobe,
                   vf3_scale(s->diffuse, vf_fma(fresnel, vf_set(-0.96F), vf_set(0.96F))));
}

/* The split sum, with Karis's (2014) fit of its second half; (1 - n.v)^6 stands for his exponential. */
INLINE vf3 ambient_light(const lighting *light, const surface *s, vf3 reflected) {
    const vf smooth = 1 - s->roughness, away = 1 - s->facing_eye, cubed = away * away * away;
    const vf rise = vf_fma(vf_min(smooth * smooth, cubed * cubed), smooth,
                           vf_fma(s->roughness, vf_set(-0.0275F), vf_set(0.0425F))) *
                    1.04F;
    const vf scale = vf_fma(s->roughness, vf_set(-0.572F), vf_set(1.04F)) - rise;
    const vf bias = vf_max(vf_fma(s->roughness, vf_set(0.022F), rise - 0.04F), vf_set(0));
    const vf3 mirrored = vf3_fma(s->specular, scale, (vf3){bias, bias, bias});

    const vf entering = 1 - vf_fma(scale, vf_set(0.04F), bias);
    return vf3_fma(vf3_mul(s->diffuse, diffuse_ambient(light, s->normal)), entering,
                   vf3_mul(mirrored, vf3_mul(vf3_set(light->ambient), reflected)));
}

static void add_lamps(const lighting *light, const surface *s, const vf3 *position, vf3 *sum) {
    for (size_t i = 0; i < light->lamp_count; i++) {
        const lamp *l = &light->lamps[i];
        vf3 to_light = vf3_set(l->position);
        vf share = vf_set(1);
        if (!l->directional) {
            to_light = vf3_sub(to_light, *position);
            const vf squared = vf_max(vf3_dot(to_light, to_light), vf_set(1e-8F));
            const vf inverse = vf_inverse_sqrt(squared);
            to_light = vf3_scale(to_light, inverse);
            share = lamp_range_fade(l, squared) * lamp_cone(l, to_light) * inverse * inverse;
        }
        share *= vf3_dot(s->normal, to_light);
        const vm reached = vf_lt(vf_set(0), share);
        if (vm_any(reached))
            *sum = vf3_select(
                reached, vf3_fma(vf3_mul(reflectance(s, to_light), vf3_set(l->color)), share, *sum), *sum);
    }
}

INLINE void store_color(const surface_batch *batch, int at, vf3 lit) {
    const vf3 color = vf3_select(vf_lt(vf_set(0), vf_load(batch->lit + at)), lit,
                                 vf3_load(batch->albedo[0] + at, BATCH_PLANE));
    const float brightest = 1e18F; /* no input, however wild, makes a NaN or an infinity downstream */
    vf3_store(batch->color + at, TILE_PLANE,
              (vf3){vf_clamp(color.x, 0, brightest), vf_clamp(color.y, 0, brightest),
                    vf_clamp(color.z, 0, brightest)});
}

INLINE vf alpha_of(vf roughness) {
    return vf_max(roughness * roughness, vf_set(0.005F)); /* a point's reflection in a mirror would vanish */
}

/* What a vector of surfaces keeps from one of pbr's loops to the next. */
typedef struct progress {
    vf3 normal, to_eye;
    vf3 carried; /* the direction that it mirrors, then the sky there, then the sum of its light */
} progress;

INLINE surface surface_at(const surface_batch *batch, int at, const progress *p) {
    const vf3 albedo = vf3_load(batch->albedo[0] + at, BATCH_PLANE);
    const vf metallic = vf_load(batch->metallic + at), roughness = vf_load(batch->roughness + at);
    return (surface){.normal = p->normal,
                     .to_eye = p->to_eye,
                     .diffuse = vf3_scale(albedo, 1 - metallic),
                     .specular =
                         vf3_mix((vf3){vf_set(0.04F), vf_set(0.04F), vf_set(0.04F)}, albedo, metallic),
                     .roughness = roughness,
                     .alpha = alpha_of(roughness),
                     .facing_eye = vf_clamp(vf_abs(vf3_dot(p->normal, p->to_eye)), 1e-4F, 1)};
}

static void shade_pbr(const lighting *light, const surface_batch *batch) {
    progress vectors[BATCH / LANES], *p = vectors;
    const int count = batch->count;
    for (int at = 0; at < count; at += LANES, p++) {
        const vf3 forward = vf3_set(light->rays.forward),
                  normal = vf3_normalize(vf3_load(batch->normal[0] + at, BATCH_PLANE));
        const vf3 to_eye =
            vf3_scale(light->rays.orthographic ? forward
                                               : vf3_normalize(ray_side(&light->rays, vf_load(batch->x + at),
                                                                        vf_load(batch->y + at), forward)),
                      vf_set(-1));
        const vf3 mirror = vf3_sub(vf3_scale(normal, vf3_dot(normal, to_eye) * 2), to_eye);
        const vf alpha = alpha_of(vf_load(batch->roughness + at));
        p->normal = normal;
        p->to_eye = to_eye;
        p->carried = to_sky_frame(light, vf3_mix(mirror, normal, alpha * alpha));
    }
    p = vectors;
    for (int at = 0; at < count; at += LANES, p++)
        p->carried = light->sky ? sky_reflection(light->sky, p->carried, vf_load(batch->roughness + at))
                                : (vf3){vf_set(1), vf_set(1), vf_set(1)};
    p = vectors;
    for (int at = 0; at < count; at += LANES, p++) {
        const surface s = surface_at(batch, at, p);
        p->carried = vf3_fma(ambient_light(light, &s, p->carried), vf_load(batch->occlusion + at),
                             vf3_load(batch->emissive[0] + at, BATCH_PLANE));
    }
    p = vectors;
    for (int at = 0; at < count && light->lamp_count > 0; at += LANES, p++) {
        const surface s = surface_at(batch, at, p);
        const vf3 position = ray_point(&light->rays, vf_load(batch->x + at), vf_load(batch->y + at),
                                       vf_load(batch->depth + at));
        add_lamps(light, &s, &position, &p->carried);
    }
    p = vectors;
    for (int at = 0; at < count; at += LANES, p++) {
        const vf share = sun_share(light, batch, at, p->normal);
        const vm sunny = vf_lt(vf_set(0), share);
        vf3 sum = p->carried;
        if (vm_any(sunny)) {
            const surface s = surface_at(batch, at, p);
            sum = vf3_select(
                sunny,
                vf3_fma(vf3_mul(reflectance(&s, vf3_set(light->sun_direction)), vf3_set(light->sun_color)),
                        share, sum),
                sum);
        }
        store_color(batch, at, sum);
    }
}

static void shade(const lighting *light, const surface_batch *batch) {
    if (light->model == SHADING_PBR) {
        shade_pbr(light, batch);
        return;
    }
    for (int at = 0; at < batch->count; at += LANES) {
        const vf3 albedo = vf3_load(batch->albedo[0] + at, BATCH_PLANE);
        store_color(batch, at,
                    light->model == SHADING_UNLIT
                        ? albedo
                        : lambert(light, batch, at, albedo,
                                  vf3_normalize(vf3_load(batch->normal[0] + at, BATCH_PLANE))));
    }
}

const light_kernels FOR_ISA(light_kernels) = {shade};
