#include "kernels/shade/light.h"

#include "kernels/kernels.h"
#include "kernels/shade/brdf.h"
#include "kernels/sky/sky_light_lookup.h"

static void orient(const lighting *light, surface_batch *batch, incident_light *in) {
    const pixel_rays rays = light->rays;
    const vf3 forward = vf3_set(rays.forward), to_sun = vf3_set(light->sun_direction);
    for (int at = 0, count = batch->count; at < count; at += LANES) {
        const vf3 normal = vf3_normalize(vf3_load(batch->normal[0] + at, BATCH_PLANE));
        vf3_store(batch->normal[0] + at, BATCH_PLANE, normal);
        vf_store(in->sun_facing + at, facing_of(batch, at, vf3_dot(normal, to_sun)));
        if (light->model != SHADING_PBR)
            continue;
        const vf3 ray = rays.orthographic
                            ? forward
                            : ray_side(&rays, vf_load(batch->x + at), vf_load(batch->y + at), forward);
        vf3_store(in->to_eye[0] + at, BATCH_PLANE, vf3_scale(ray, -vf_inverse_sqrt(vf3_dot(ray, ray))));
    }
}

INLINE vf3 to_sky_frame(const lighting *light, vf3 v) {
    if (!light->sky_is_turned)
        return v;
    return (vf3){vf3_dot(v, vf3_set(light->sky_axes[0])), vf3_dot(v, vf3_set(light->sky_axes[1])),
                 vf3_dot(v, vf3_set(light->sky_axes[2]))};
}

/* The share of the sky's light that maps and the scene leave. */
INLINE vf3 occlude(const surface_batch *batch, const incident_light *in, int at, vf3 light) {
    if (batch->features & FEATURE_OCCLUSION)
        light = vf3_scale(light, vf_load(batch->occlusion + at));
    return in->has_sky_visibility ? vf3_scale(light, vf_load(in->sky_visibility + at)) : light;
}

INLINE vf3 irradiance(const lighting *light, vf3 normal) {
    const vf3 level = vf3_set(light->ambient);
    return light->sky ? vf3_mul(level, sky_irradiance(light->sky, to_sky_frame(light, normal))) : level;
}

/* What of the sky's light on the back shows on the front. */
INLINE vf3 irradiance_through(const lighting *light, const surface_batch *batch, int at, vf3 normal) {
    return vf3_scale(irradiance(light, vf3_scale(normal, vf_set(-1))), vf_load(batch->translucency + at));
}

/* In the sky's frame. A rough surface's lobe leans toward its normal. */
INLINE vf3 lobe_direction(const lighting *light, vf3 normal, vf3 to_eye, vf roughness) {
    const vf alpha = alpha_of(roughness);
    return to_sky_frame(light, vf3_mix(mirror_direction(normal, to_eye), normal, alpha * alpha));
}

/* The rough reflection of a non-metal is so faint that the sky's harmonics have all of it that shows. */
INLINE vm is_matte(const surface_batch *batch, int at) {
    const vm matte = vm_and(vf_le(vf_set(MATTE_ROUGHNESS), vf_load(batch->roughness + at)),
                            vf_eq(vf_load(batch->metallic + at), vf_set(0)));
    if (!(batch->features & FEATURE_SPECULAR))
        return matte;
    return vm_and(matte,
                  vf_le(vf3_greatest(vf3_load(batch->specular_color[0] + at, BATCH_PLANE)), vf_set(0.05F)));
}

/* Replaces the directions in `planes` by the sky's light. The vectors that need each way of finding it are
 * listed first, as branches would be hard to predict. */
INLINE void look_up_sky(const sky_light *sky, const surface_batch *batch, float *planes) {
    int matte[BATCH / LANES], glossy[BATCH / LANES], matte_count = 0, glossy_count = 0;
    for (int at = 0; at < batch->count; at += LANES) {
        matte[matte_count] = glossy[glossy_count] = at;
        matte_count += vm_any(is_matte(batch, at));
        glossy_count += !vm_all(is_matte(batch, at));
    }
    reflection_place places[BATCH / LANES];
    for (int i = 0; i < glossy_count; i++)
        places[i] = reflection_place_of(sky, vf3_load(planes + glossy[i], BATCH_PLANE),
                                        vf_load(batch->roughness + glossy[i]));
    for (const int *at = matte; at < matte + matte_count; at++)
        vf3_store(
            planes + *at, BATCH_PLANE,
            sky_matte_reflection(sky, vf3_load(planes + *at, BATCH_PLANE), vf_load(batch->roughness + *at)));
    for (int i = 0; i < glossy_count; i++)
        vf3_store(planes + glossy[i], BATCH_PLANE,
                  vf3_select(is_matte(batch, glossy[i]), vf3_load(planes + glossy[i], BATCH_PLANE),
                             reflection_at(sky, &places[i])));
}

static void reflect_sky(const lighting *light, const surface_batch *batch, incident_light *in) {
    const int count = batch->count;
    float *planes = in->reflected[0];
    for (int at = 0; light->sky && at < count; at += LANES)
        vf3_store(planes + at, BATCH_PLANE,
                  lobe_direction(light, vf3_load(batch->normal[0] + at, BATCH_PLANE),
                                 vf3_load(in->to_eye[0] + at, BATCH_PLANE), vf_load(batch->roughness + at)));
    if (light->sky)
        look_up_sky(light->sky, batch, planes);
    const vf3 level = vf3_set(light->ambient);
    for (int at = 0; at < count; at += LANES)
        vf3_store(
            planes + at, BATCH_PLANE,
            occlude(batch, in, at, light->sky ? vf3_mul(level, vf3_load(planes + at, BATCH_PLANE)) : level));
}

static bool find_mirror(const lighting *light, const float plane[4], const surface_batch *batch,
                        const incident_light *in, mirror_fragments *found) {
    bool any = false;
    const vf3 facing = vf3_set(plane);
    for (int at = 0; at < batch->count; at += LANES) {
        const vf3 point = ray_point(&light->rays, vf_load(batch->x + at), vf_load(batch->y + at),
                                    vf_load(batch->depth + at));
        const vf slack =
            vf_fma(vf_sqrt(vf3_dot(point, point)), vf_set(1e-4F), vf_set(__builtin_fabsf(plane[3]) * 2e-3F));
        const vm on = vm_and(vf_lt(vf_set(0), vf_load(batch->mirror + at)),
                             vf_le(vf_abs(vf3_dot(point, facing) + plane[3]), slack));
        vf_store(found->on_mirror + at, vf_select(on, vf_set(1), vf_set(0)));
        vf3_store(found->direction[0] + at, BATCH_PLANE,
                  mirror_direction(vf3_load(batch->normal[0] + at, BATCH_PLANE),
                                   vf3_load(in->to_eye[0] + at, BATCH_PLANE)));
        any |= vm_any(on);
    }
    return any;
}

static void reflect_mirror(const mirror_fragments *found, int count, incident_light *in) {
    for (int at = 0; at < count; at += LANES)
        vf3_store(in->reflected[0] + at, BATCH_PLANE,
                  vf3_select(vf_lt(vf_set(0), vf_load(found->on_mirror + at)),
                             vf3_load(found->color[0] + at, BATCH_PLANE),
                             vf3_load(in->reflected[0] + at, BATCH_PLANE)));
}

/* A surface reflects head_on * scale + grazing * bias of an even sky. */
typedef struct split_sum {
    vf scale, bias;
} split_sum;

/* Karis's (2014) fit; (1 - n.v)^6 stands for his exponential. Where the scene itself is seen in a smooth
 * surface or through it, that gives way to Schlick's term, which it misses by a fifth. */
INLINE split_sum split_sum_of(const surface_batch *batch, int at, const microfacets *m, uint32_t layers) {
    const vf smooth = 1 - m->roughness, away = 1 - m->facing_eye, cubed = away * away * away;
    const vf rise = vf_fma(vf_min(smooth * smooth, cubed * cubed), smooth,
                           vf_fma(m->roughness, vf_set(-0.0275F), vf_set(0.0425F))) *
                    1.04F;
    const split_sum fit = {vf_fma(m->roughness, vf_set(-0.572F), vf_set(1.04F)) - rise,
                           vf_max(vf_fma(m->roughness, vf_set(0.022F), rise - 0.04F), vf_set(0))};
    if (!(layers & (FEATURE_MIRROR | FEATURE_TRANSMISSION)))
        return fit;
    vf exact = layers & FEATURE_MIRROR ? vf_load(batch->mirror + at) : vf_set(0);
    if (layers & FEATURE_TRANSMISSION)
        exact = vf_max(exact, vf_load(batch->transmission + at));
    exact *= vf_saturate(1 - m->alpha * 16);
    const vf schlick = fifth_power(away);
    return (split_sum){vf_mix(fit.scale, 1 - schlick, exact), vf_mix(fit.bias, schlick, exact)};
}

/* The share of an even light that passes the non-metal's interface. */
INLINE vf entering(const surface *s, split_sum split) {
    return 1 - vf_fma(s->dielectric[0], split.scale, s->dielectric[1] * split.bias);
}

INLINE vf3 coat_reflection(const lighting *light, const incident_light *in, int at, const microfacets *coat) {
    const vf3 level = vf3_set(light->ambient), to_eye = vf3_load(in->to_eye[0] + at, BATCH_PLANE);
    if (!light->sky)
        return level;
    return vf3_mul(level,
                   sky_reflection(light->sky, lobe_direction(light, coat->normal, to_eye, coat->roughness),
                                  coat->roughness));
}

/* All but the sun and the lamps. */
INLINE vf3 ambient_light(const lighting *light, const surface_batch *batch, const incident_light *in, int at,
                         uint32_t layers) {
    const surface s = surface_at(batch, in, at, layers);
    const split_sum split = split_sum_of(batch, at, &s.base, layers);
    const vf3 front = irradiance(light, s.base.normal);
    vf3 diffused = vf3_scale(front, entering(&s, split));
    if (batch->features & FEATURE_TRANSLUCENCY)
        diffused = vf3_add(diffused, irradiance_through(light, batch, at, s.base.normal));
    vf3 sum = vf3_multiply_add(vf3_fma(s.head_on, split.scale, vf3_splat(s.grazing * split.bias)),
                               vf3_load(in->reflected[0] + at, BATCH_PLANE),
                               vf3_mul(s.diffuse, occlude(batch, in, at, diffused)));
    if (layers & FEATURE_SHEEN)
        sum = vf3_fma(vf3_mul(s.sheen, occlude(batch, in, at, front)), s.sheen_albedo,
                      vf3_scale(sum, under_sheen(&s)));
    if (batch->features & FEATURE_EMISSIVE)
        sum = vf3_add(sum, vf3_load(batch->emissive[0] + at, BATCH_PLANE));
    if (layers & FEATURE_CLEARCOAT)
        sum = vf3_mix(sum, occlude(batch, in, at, coat_reflection(light, in, at, &s.coat)), s.coat_share);
    return sum;
}

INLINE vf3 sunlight(const lighting *light, const incident_light *in, int at, vf unshadowed) {
    const vf3 color = vf3_scale(vf3_set(light->sun_color), unshadowed);
    return in->has_sun_optical_depth
               ? vf3_mul(color, air_transmittance(in, vf_load(in->sun_optical_depth + at)))
               : color;
}

INLINE vf sun_visibility(const incident_light *in, int at) {
    return in->has_sun_visibility ? vf_load(in->sun_visibility + at) : vf_set(1);
}

INLINE void store_color(const surface_batch *batch, int at, vf3 color) {
    if (batch->features & FEATURE_UNLIT)
        color = vf3_select(vf_lt(vf_set(0), vf_load(batch->lit + at)), color,
                           vf3_load(batch->albedo[0] + at, BATCH_PLANE));
    const float brightest = 1e18F; /* no input, however wild, makes a NaN or an infinity downstream */
    vf3_store(batch->color + at, TILE_PLANE,
              (vf3){vf_clamp(color.x, 0, brightest), vf_clamp(color.y, 0, brightest),
                    vf_clamp(color.z, 0, brightest)});
}

/* Blending multiplies a colour by its alpha, so glass's own light is divided by that first. */
INLINE vf3 let_through(surface_batch *batch, const incident_light *in, int at, vf3 color, uint32_t layers) {
    const surface s = surface_at(batch, in, at, layers);
    vf passing = entering(&s, split_sum_of(batch, at, &s.base, layers));
    if (layers & FEATURE_SHEEN)
        passing *= under_sheen(&s);
    if (layers & FEATURE_CLEARCOAT)
        passing *= 1 - s.coat_share;
    const vf3 passed = vf3_scale(s.transmitted, passing);
    const float least = 0x1p-10F;
    const vf3 stopped = {vf_clamp(1 - passed.x, least, 1), vf_clamp(1 - passed.y, least, 1),
                         vf_clamp(1 - passed.z, least, 1)};
    const vf mean = (stopped.x + stopped.y + stopped.z) / 3;
    vf_store(batch->alpha + at, vf_load(batch->alpha + at) * mean);
    vf3_store(batch->tint[0] + at, BATCH_PLANE, vf3_scale(stopped, 1 / mean));
    return (vf3){color.x / stopped.x, color.y / stopped.y, color.z / stopped.z};
}

INLINE void shade_pbr(const lighting *light, surface_batch *batch, const incident_light *in,
                      uint32_t layers) {
    vf3 sums[BATCH / LANES];
    const int count = batch->count;
    const bool translucent = batch->features & FEATURE_TRANSLUCENCY;
    for (int at = 0; at < count; at += LANES)
        sums[at / LANES] = ambient_light(light, batch, in, at, layers);
    for (int at = 0; at < count; at += LANES) {
        vf3 sum = sums[at / LANES];
        if (in->has_lamp_light)
            sum = vf3_add(sum, vf3_load(in->lamp_light[0] + at, BATCH_PLANE));
        const vf facing = vf_load(in->sun_facing + at), unshadowed = sun_visibility(in, at);
        const vm sunny = vf_lt(vf_set(0), vf_abs(facing) * unshadowed);
        if (vm_any(sunny)) {
            const surface s = surface_at(batch, in, at, layers);
            const vf3 share = scattered(&s, vf3_set(light->sun_direction), facing, vf_set(light->sun_radius),
                                        layers, translucent);
            sum = vf3_select(sunny, vf3_multiply_add(share, sunlight(light, in, at, unshadowed), sum), sum);
        }
        store_color(batch, at, layers & FEATURE_TRANSMISSION ? let_through(batch, in, at, sum, layers) : sum);
    }
}

static __attribute__((noinline)) void shade_layered(const lighting *light, surface_batch *batch,
                                                    const incident_light *in) {
    shade_pbr(light, batch, in, batch->features & LAYERED_FEATURES);
}

INLINE vf3 lambert_light(const lighting *light, const surface_batch *batch, const incident_light *in,
                         int at) {
    const vf3 normal = vf3_load(batch->normal[0] + at, BATCH_PLANE);
    vf3 ambient = irradiance(light, normal);
    if (batch->features & FEATURE_TRANSLUCENCY)
        ambient = vf3_add(ambient, irradiance_through(light, batch, at, normal));
    return vf3_fma(sunlight(light, in, at, sun_visibility(in, at)), vf_abs(vf_load(in->sun_facing + at)),
                   occlude(batch, in, at, ambient));
}

static void shade(const lighting *light, surface_batch *batch, const incident_light *in) {
    if (batch->features & LAYERED_FEATURES) {
        shade_layered(light, batch, in);
    } else if (light->model == SHADING_PBR) {
        shade_pbr(light, batch, in, 0);
    } else {
        for (int at = 0; at < batch->count; at += LANES) {
            const vf3 albedo = vf3_load(batch->albedo[0] + at, BATCH_PLANE);
            store_color(batch, at,
                        light->model == SHADING_UNLIT ? albedo
                                                      : vf3_mul(albedo, lambert_light(light, batch, in, at)));
        }
    }
}

const light_kernels FOR_ISA(light_kernels) = {orient, reflect_sky, find_mirror, reflect_mirror, shade};
