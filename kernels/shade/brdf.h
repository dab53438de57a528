/* How a surface answers light: glTF 2.0's appendix B, and the layers of its material extensions.
 *
 * `layers` is the batch's LAYERED_FEATURES and FEATURE_GLOSS. Loops are compiled again with constants for it,
 * so a plain material pays nothing for them. */
#pragma once

#include "kernels/shade/light.h"
#include "kernels/simd/exponential.h"
#include "kernels/simd/vector3.h"

INLINE vf3 vf3_splat(vf v) {
    return (vf3){v, v, v};
}
INLINE vf vf3_greatest(vf3 v) {
    return vf_max(v.x, vf_max(v.y, v.z));
}
INLINE vf fifth_power(vf x) {
    return x * x * (x * x) * x;
}
INLINE vf alpha_of(vf roughness) {
    return vf_max(roughness * roughness, vf_set(LEAST_ALPHA));
}
INLINE vf3 mirror_direction(vf3 normal, vf3 to_eye) {
    return vf3_fma(normal, vf3_dot(normal, to_eye) * 2, (vf3){-to_eye.x, -to_eye.y, -to_eye.z});
}

/* A rough interface, as the eye sees it. */
typedef struct microfacets {
    vf3 normal;
    vf3 eye_tangent; /* the part of the direction to the eye that lies in the surface */
    vf eye_cosine;
    vf facing_eye; /* the same, but above 0 */
    vf roughness, alpha;
} microfacets;

INLINE microfacets microfacets_of(vf3 normal, vf3 to_eye, vf roughness) {
    const vf cosine = vf3_dot(normal, to_eye);
    return (microfacets){normal,    vf3_fma(normal, -cosine, to_eye),
                         cosine,    vf_clamp(vf_abs(cosine), 1e-4F, 1),
                         roughness, alpha_of(roughness)};
}

/* The sum of the directions to the eye and to the light, by the squares of its parts. The one in the surface
 * keeps the digits that 1 - (n.h)^2 would lose. */
typedef struct half_vector {
    vf normal_part, tangent_part, whole;
} half_vector;

INLINE half_vector half_vector_of(const microfacets *m, vf3 to_light, vf cosine) {
    const vf3 tangent = vf3_fma(m->normal, -cosine, vf3_add(to_light, m->eye_tangent));
    const vf up = cosine + m->eye_cosine, across = vf_at_least(vf3_dot(tangent, tangent), 1e-12F);
    return (half_vector){up * up, across, vf_fma(up, up, across)};
}

/* pi times GGX's distribution, times Hammon's (2017) form of the height-correlated visibility. */
INLINE vf ggx_lobe(const microfacets *m, const half_vector *h, vf facing) {
    const vf spread = vf_fma(h->normal_part, m->alpha * m->alpha, h->tangent_part),
             peak = m->alpha * h->whole;
    const vf masking = vf_mix(facing * m->facing_eye * 2, facing + m->facing_eye, m->alpha);
    return peak * peak * 0.5F / (spread * spread * masking);
}

/* The same at a roughness of 1, where the distribution is even. */
INLINE vf roughest_lobe(const microfacets *m, vf facing) {
    return 0.5F / (facing + m->facing_eye);
}

/* pi times the Charlie distribution (Estevez and Kulla, 2017), times Neubelt and Pettineo's visibility. */
INLINE vf sheen_lobe(const half_vector *h, vf roughness, vf facing, vf facing_eye) {
    const vf exponent = 1 / alpha_of(roughness);
    const vf distribution = (2 + exponent) * vf_exp2(vf_log2(h->tangent_part / h->whole) * exponent * 0.5F);
    return distribution / (8 * (facing + facing_eye - facing * facing_eye));
}

/* That lobe's integral, up to 1: rows by roughness, and columns by the root of the eye's cosine. */
INLINE vf sheen_albedo(vf roughness, vf facing_eye) {
    static const float table[64] = {
        1.000F, 1.000F, 1.000F, 0.138F, 0.005F, 0.000F, 0.000F, 0.000F, //
        1.000F, 1.000F, 1.000F, 0.446F, 0.113F, 0.013F, 0.000F, 0.000F, //
        1.000F, 1.000F, 0.889F, 0.556F, 0.294F, 0.120F, 0.030F, 0.001F, //
        1.000F, 0.927F, 0.728F, 0.528F, 0.348F, 0.199F, 0.088F, 0.016F, //
        0.847F, 0.769F, 0.634F, 0.493F, 0.361F, 0.241F, 0.136F, 0.049F, //
        0.740F, 0.680F, 0.575F, 0.466F, 0.362F, 0.263F, 0.171F, 0.085F, //
        0.675F, 0.624F, 0.537F, 0.446F, 0.359F, 0.276F, 0.196F, 0.116F, //
        0.632F, 0.587F, 0.511F, 0.432F, 0.356F, 0.284F, 0.213F, 0.141F,
    };
    const vf x = vf_clamp(vf_sqrt(facing_eye) * 7, 0, 6.999F), y = vf_clamp(roughness * 7, 0, 6.999F);
    const vi first = vi_truncate(y) * 8 + vi_truncate(x);
    const vf right = x - vf_floor(x);
    return vf_mix(vf_mix((vf)vi_lookup(table, 64, first), (vf)vi_lookup(table, 64, first + 1), right),
                  vf_mix((vf)vi_lookup(table, 64, first + 8), (vf)vi_lookup(table, 64, first + 9), right),
                  y - vf_floor(y));
}

typedef struct surface {
    microfacets base;
    vf3 diffuse;
    vf3 head_on;      /* its reflectance */
    vf grazing;       /* the same, at a graze */
    vf dielectric[2]; /* those two for its non-metal, which keeps that light from the diffuse */
    vf3 transmitted;  /* in place of some of the diffuse */
    vf3 sheen;
    vf sheen_roughness, sheen_albedo;
    microfacets coat;
    vf coat_share; /* of the light, by its Fresnel term */
    vf polish;
    vf3 mirrored; /* the direction, where it is polished */
} surface;

INLINE void add_layers(surface *s, const surface_batch *batch, int at, vf3 to_eye, uint32_t layers) {
    if (layers & FEATURE_TRANSMISSION) {
        s->transmitted = vf3_scale(s->diffuse, vf_load(batch->transmission + at));
        s->diffuse = vf3_sub(s->diffuse, s->transmitted);
    }
    if (layers & FEATURE_SHEEN) {
        s->sheen = vf3_load(batch->sheen_color[0] + at, BATCH_PLANE);
        s->sheen_roughness = vf_load(batch->sheen_roughness + at);
        s->sheen_albedo = sheen_albedo(s->sheen_roughness, s->base.facing_eye);
    }
    if (layers & FEATURE_CLEARCOAT) {
        s->coat = microfacets_of(vf3_load(batch->clearcoat_normal[0] + at, BATCH_PLANE), to_eye,
                                 vf_load(batch->clearcoat_roughness + at));
        s->coat_share = vf_load(batch->clearcoat + at) *
                        vf_fma(fifth_power(1 - s->coat.facing_eye), vf_set(0.96F), vf_set(0.04F));
    }
    if (layers & FEATURE_POLISH) {
        s->polish = vf_load(batch->polish + at);
        s->mirrored = mirror_direction(s->base.normal, to_eye);
    }
}

INLINE surface surface_at(const surface_batch *batch, const incident_light *in, int at, uint32_t layers) {
    const vf3 albedo = vf3_load(batch->albedo[0] + at, BATCH_PLANE);
    const vf3 to_eye = vf3_load(in->to_eye[0] + at, BATCH_PLANE);
    const bool gloss = layers & FEATURE_GLOSS;
    const vf metallic = gloss ? vf_load(batch->metallic + at) : vf_set(0);
    surface s = {
        .base = microfacets_of(vf3_load(batch->normal[0] + at, BATCH_PLANE), to_eye,
                               gloss ? vf_load(batch->roughness + at) : vf_set(1)),
        .diffuse = vf3_scale(albedo, 1 - metallic),
        .head_on = vf3_splat(vf_set(0.04F)),
        .grazing = vf_set(1),
        .dielectric = {vf_set(0.04F), vf_set(1)},
    };
    if (layers & FEATURE_SPECULAR) {
        s.head_on = vf3_load(batch->specular_color[0] + at, BATCH_PLANE);
        s.dielectric[0] = vf3_greatest(s.head_on);
        s.dielectric[1] = vf_load(batch->specular + at);
        s.grazing = vf_mix(s.dielectric[1], vf_set(1), metallic);
    }
    if (gloss)
        s.head_on = vf3_mix(s.head_on, albedo, metallic);
    add_layers(&s, batch, at, to_eye, layers);
    return s;
}

/* What the sheen leaves to the base. */
INLINE vf under_sheen(const surface *s) {
    return 1 - vf3_greatest(s->sheen) * s->sheen_albedo;
}

/* A disc of unit light, with a soft rim, in place of ggx_lobe(). */
INLINE vf disc_lobe(const surface *s, vf3 to_light, vf facing, vf radius) {
    const vf3 chord = vf3_sub(to_light, s->mirrored);
    const vf brightness = 1 / (radius * radius);
    const vf inside = vf_saturate(vf_fma(vf3_dot(chord, chord) * brightness, vf_set(-3), vf_set(3.5F)));
    return inside * brightness / vf_max(facing, radius);
}

/* pi times the BRDF times the cosine, for a light in front whose disc has `radius` on the unit sphere. */
INLINE vf3 reflectance(const surface *s, vf3 to_light, vf cosine, vf radius, uint32_t layers) {
    const half_vector h = half_vector_of(&s->base, to_light, cosine);
    const vf facing = vf_max(cosine, vf_set(0));
    vf lobe = layers & FEATURE_GLOSS ? ggx_lobe(&s->base, &h, facing) : roughest_lobe(&s->base, facing);
    if (layers & FEATURE_POLISH)
        lobe = vf_fma(lobe, 1 - s->polish, disc_lobe(s, to_light, facing, radius) * s->polish);
    lobe *= facing;
    const vf schlick = fifth_power(vf_max(vf_fma(vf_sqrt(h.whole), vf_set(-0.5F), vf_set(1)), vf_set(0)));
    const vf entering = (1 - vf_mix(s->dielectric[0], s->dielectric[1], schlick)) * facing;
    const vf glancing = lobe * schlick;
    vf3 sum =
        vf3_fma(s->diffuse, entering, vf3_fma(s->head_on, lobe - glancing, vf3_splat(glancing * s->grazing)));
    if (layers & FEATURE_SHEEN)
        sum = vf3_fma(s->sheen, sheen_lobe(&h, s->sheen_roughness, facing, s->base.facing_eye) * facing,
                      vf3_scale(sum, under_sheen(s)));
    if (layers & FEATURE_CLEARCOAT) {
        const vf on_coat = vf_max(vf3_dot(s->coat.normal, to_light), vf_set(0));
        const half_vector coat_half = half_vector_of(&s->coat, to_light, on_coat);
        sum = vf3_mix(sum, vf3_splat(ggx_lobe(&s->coat, &coat_half, on_coat) * on_coat), s->coat_share);
    }
    return sum;
}

/* A light's cosine, as shadows take it: below 0 only where it shows through, and 0 where it lights nothing.
 */
INLINE vf facing_of(const surface_batch *batch, int at, vf cosine) {
    const vf behind =
        batch->features & FEATURE_TRANSLUCENCY ? cosine * vf_load(batch->translucency + at) : vf_set(0);
    const vf facing = vf_select(vf_lt(vf_set(0), cosine), cosine, behind);
    return batch->features & FEATURE_UNLIT ? facing * vf_load(batch->lit + at) : facing;
}

/* The same from either side, for what facing_of() gave. */
INLINE vf3 scattered(const surface *s, vf3 to_light, vf facing, vf radius, uint32_t layers,
                     bool translucent) {
    const vf3 front = reflectance(s, to_light, facing, radius, layers);
    return translucent ? vf3_select(vf_lt(facing, vf_set(0)), vf3_scale(s->diffuse, -facing), front) : front;
}

/* exp(-optical depth) in each channel. */
INLINE vf3 air_transmittance(const incident_light *in, vf optical_depth) {
    const float *tint = in->extinction, rate = (float)-LOG2_E;
    const vf red = vf_rough_exp2(optical_depth * (tint[0] * rate));
    if (in->is_grey)
        return vf3_splat(red);
    return (vf3){red, vf_rough_exp2(optical_depth * (tint[1] * rate)),
                 vf_rough_exp2(optical_depth * (tint[2] * rate))};
}
