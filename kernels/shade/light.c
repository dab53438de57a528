#include "kernels/shade/light.h"

#include "kernels/kernels.h"
#include "kernels/shade/brdf.h"
#include "kernels/sky/sky_light_lookup.h"

static void orient(const lighting *restrict light, surface_batch *restrict batch,
                   incident_light *restrict in) {
    const int count = batch->count;
    const vf3 to_sun = vf3_set(light->sun_direction);
    for (int at = 0; at < count; at += LANES) {
        const vf3 normal = vf3_normalize(vf3_load(batch->normal[0] + at, BATCH_PLANE));
        vf3_store(batch->normal[0] + at, BATCH_PLANE, normal);
        vf_store(in->sun_facing + at, facing_of(batch, at, vf3_dot(normal, to_sun)));
    }
    const pixel_rays *rays = &light->rays;
    const vf3 forward = vf3_set(rays->forward);
    for (int at = 0; light->model == SHADING_PBR && at < count; at += LANES) {
        const vf3 ray = rays->orthographic
                            ? forward
                            : ray_side(rays, vf_load(batch->x + at), vf_load(batch->y + at), forward);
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

/* The sky's light on one side of each surface: 1 for the front, or -1. Its many constants are why it has a
 * loop to itself. */
static __attribute__((noinline)) void find_irradiance(const lighting *restrict light,
                                                      const surface_batch *restrict batch, float side,
                                                      vf3 *restrict found) {
    const int count = batch->count;
    if (!light->sky) {
        for (int at = 0; at < count; at += LANES)
            found[at / LANES] = vf3_set(light->ambient);
        return;
    }
    const harmonics bands = sky_harmonics(light->sky, light->ambient, side);
    for (int at = 0; at < count; at += LANES)
        found[at / LANES] =
            sky_irradiance(&bands, to_sky_frame(light, vf3_load(batch->normal[0] + at, BATCH_PLANE)));
}

/* For each of a batch's vectors. */
typedef struct sky_on_sides {
    vf3 front[BATCH / LANES], back[BATCH / LANES];
} sky_on_sides;

/* `diffused` and what of the sky's light on the back shows on the front. */
INLINE vf3 add_light_through(const surface_batch *batch, const sky_on_sides *sky, int at, vf3 diffused) {
    return batch->features & FEATURE_TRANSLUCENCY
               ? vf3_fma(sky->back[at / LANES], vf_load(batch->translucency + at), diffused)
               : diffused;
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
    matte_lobe lobes[BATCH / LANES];
    for (int i = 0; i < matte_count; i++)
        lobes[i] =
            matte_lobe_of(vf3_load(planes + matte[i], BATCH_PLANE), vf_load(batch->roughness + matte[i]));
    if (matte_count > 0) {
        const harmonics bands = sky_harmonics(sky, (float[]){1, 1, 1}, 1);
        for (int i = 0; i < matte_count; i++)
            vf3_store(planes + matte[i], BATCH_PLANE, sky_matte_reflection(&bands, &lobes[i]));
    }
    for (int i = 0; i < glossy_count; i++)
        vf3_store(planes + glossy[i], BATCH_PLANE,
                  vf3_select(is_matte(batch, glossy[i]), vf3_load(planes + glossy[i], BATCH_PLANE),
                             reflection_at(sky, &places[i])));
}

static void reflect_sky(const lighting *restrict light, const surface_batch *restrict batch,
                        incident_light *restrict in) {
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
        const vf slack = vf_fma(vf3_length(point), vf_set(1e-4F), vf_set(__builtin_fabsf(plane[3]) * 2e-3F));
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
    const vf rise = vf_fma(layers & FEATURE_GLOSS ? vf_min(smooth * smooth, cubed * cubed) : vf_set(0),
                           smooth, vf_fma(m->roughness, vf_set(-0.0275F), vf_set(0.0425F))) *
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
INLINE vf3 ambient_light(const lighting *light, const surface_batch *batch, const incident_light *in,
                         const sky_on_sides *sky, int at, uint32_t layers) {
    const surface s = surface_at(batch, in, at, layers);
    const split_sum split = split_sum_of(batch, at, &s.base, layers);
    const vf3 front = sky->front[at / LANES],
              diffused = add_light_through(batch, sky, at, vf3_scale(front, entering(&s, split)));
    /* At a roughness of 1, GGX's lobe is the cosine around the normal. */
    const vf3 reflected =
        layers & FEATURE_GLOSS ? vf3_load(in->reflected[0] + at, BATCH_PLANE) : occlude(batch, in, at, front);
    vf3 sum = vf3_multiply_add(vf3_fma(s.head_on, split.scale, vf3_splat(s.grazing * split.bias)), reflected,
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

INLINE vf sun_visibility(const incident_light *in, int at) {
    return in->has_sun_visibility ? vf_load(in->sun_visibility + at) : vf_set(1);
}

INLINE vm is_sunlit(const incident_light *in, int at) {
    return vf_lt(vf_set(0), vf_abs(vf_load(in->sun_facing + at)) * sun_visibility(in, at));
}

INLINE vf3 sunlight(const lighting *light, const incident_light *in, int at) {
    const vf3 color = vf3_scale(vf3_set(light->sun_color), sun_visibility(in, at));
    return in->has_sun_optical_depth
               ? vf3_mul(color, air_transmittance(in, vf_load(in->sun_optical_depth + at)))
               : color;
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
                      const sky_on_sides *sky, uint32_t layers) {
    vf3 sums[BATCH / LANES];
    int sunlit[BATCH / LANES], sunlit_count = 0;
    const int count = batch->count;
    const bool translucent = batch->features & FEATURE_TRANSLUCENCY;
    for (int at = 0; at < count; at += LANES) {
        const vf3 sum = ambient_light(light, batch, in, sky, at, layers);
        sums[at / LANES] =
            in->has_lamp_light ? vf3_add(sum, vf3_load(in->lamp_light[0] + at, BATCH_PLANE)) : sum;
        sunlit[sunlit_count] = at;
        sunlit_count += vm_any(is_sunlit(in, at));
    }
    for (int i = 0; i < sunlit_count; i++) {
        const int at = sunlit[i];
        const surface s = surface_at(batch, in, at, layers);
        const vf3 share = scattered(&s, vf3_set(light->sun_direction), vf_load(in->sun_facing + at),
                                    vf_set(light->sun_radius), layers, translucent);
        vf3 *sum = &sums[at / LANES];
        *sum = vf3_select(is_sunlit(in, at), vf3_multiply_add(share, sunlight(light, in, at), *sum), *sum);
    }
    for (int at = 0; at < count; at += LANES)
        store_color(batch, at,
                    layers & FEATURE_TRANSMISSION ? let_through(batch, in, at, sums[at / LANES], layers)
                                                  : sums[at / LANES]);
}

#define SHADER(name)                                                                                         \
    static __attribute__((noinline)) void name(                                                              \
        const lighting *restrict light, surface_batch *restrict batch, const incident_light *restrict in,    \
        const sky_on_sides *restrict sky)

SHADER(shade_rough) {
    shade_pbr(light, batch, in, sky, 0);
}
SHADER(shade_glossy) {
    shade_pbr(light, batch, in, sky, FEATURE_GLOSS);
}
SHADER(shade_layered) {
    shade_pbr(light, batch, in, sky, (batch->features & LAYERED_FEATURES) | FEATURE_GLOSS);
}
SHADER(shade_lambert) {
    for (int at = 0, count = batch->count; at < count; at += LANES) {
        const vf3 ambient = occlude(batch, in, at, add_light_through(batch, sky, at, sky->front[at / LANES]));
        store_color(batch, at,
                    vf3_mul(vf3_load(batch->albedo[0] + at, BATCH_PLANE),
                            vf3_fma(sunlight(light, in, at), vf_abs(vf_load(in->sun_facing + at)), ambient)));
    }
}

static void shade(const lighting *light, surface_batch *batch, const incident_light *in) {
    if (batch->is_unlit) {
        for (int at = 0; at < batch->count; at += LANES)
            store_color(batch, at, vf3_load(batch->albedo[0] + at, BATCH_PLANE));
        return;
    }
    sky_on_sides sky;
    find_irradiance(light, batch, 1, sky.front);
    if (batch->features & FEATURE_TRANSLUCENCY)
        find_irradiance(light, batch, -1, sky.back);
    if (light->model == SHADING_LAMBERT)
        shade_lambert(light, batch, in, &sky);
    else if (batch->features & LAYERED_FEATURES)
        shade_layered(light, batch, in, &sky);
    else if (batch->features & FEATURE_GLOSS)
        shade_glossy(light, batch, in, &sky);
    else
        shade_rough(light, batch, in, &sky);
}

const light_kernels FOR_ISA(light_kernels) = {orient, reflect_sky, find_mirror, reflect_mirror, shade};
