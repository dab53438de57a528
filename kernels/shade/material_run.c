#include "kernels/shade/material_run.h"

INLINE int place_map_as(const material_run *restrict run, const map_data *restrict map, bool packs,
                        texture_places *restrict places) {
    int packed = 0;
    for (int i = 0; i < run->count; i++) {
        const texture_place place = place_in_map(map, run->points[map->second_uv][run->starts[i] / LANES]);
        const vm lanes = run->lanes[i];
        vi_store(places->u + packed, packs ? vi_compress(lanes, (vi)place.u) : (vi)place.u);
        vi_store(places->v + packed, packs ? vi_compress(lanes, (vi)place.v) : (vi)place.v);
        vi_store(places->detail + packed, packs ? vi_compress(lanes, place.detail) : place.detail);
        packed += packs ? vm_count(lanes) : LANES;
    }
    return packed;
}

INLINE const texture_data *next_texture(const material_run *run, const map_data *map) {
    return run->job->model == SHADING_PBR ? map->next : NULL;
}

static void locate_map(material_run *run, const map_data *map) {
    texture_places places;
    const int packed =
        run->is_whole ? place_map_as(run, map, false, &places) : place_map_as(run, map, true, &places);
    vf_store(places.u + packed, vf_set(0));
    vf_store(places.v + packed, vf_set(0));
    vi_store(places.detail + packed, vi_set(0));
    run->footprint_count = (packed + LANES - 1) / LANES;
    FOR_ISA(texture_locate)(map->texture, &places, run->footprint_count, run->footprints);
    /* A set of maps seldom fits in the cache. For a lone one, a thorough look costs more than it saves. */
    FOR_ISA(texture_prefetch)(map->texture, run->footprints, run->footprint_count, next_texture(run, map));
}

static void filter_map(material_run *run, const map_data *map) {
    const texture_data *next = next_texture(run, map);
    if (run->is_whole) {
        FOR_ISA(texture_filter)(map->texture, run->footprints, run->footprint_count, next, &run->texels);
        return;
    }
    texel_planes packed;
    FOR_ISA(texture_filter)(map->texture, run->footprints, run->footprint_count, next, &packed);
    vi_store(packed.red_blue + (ptrdiff_t)run->footprint_count * LANES, vi_set(0));
    vi_store(packed.green_alpha + (ptrdiff_t)run->footprint_count * LANES, vi_set(0));
    for (ptrdiff_t i = 0, at = 0, count = run->count; i < count; i++) {
        const vm lanes = run->lanes[i];
        vi_store(run->texels.red_blue + i * LANES, vi_expand(lanes, vi_load(packed.red_blue + at)));
        vi_store(run->texels.green_alpha + i * LANES, vi_expand(lanes, vi_load(packed.green_alpha + at)));
        at += vm_count(lanes);
    }
}

INLINE texel texel_of(const material_run *run, ptrdiff_t i) {
    return (texel){vi_load(run->texels.red_blue + i * LANES), vi_load(run->texels.green_alpha + i * LANES)};
}

/* Fills in `texels`. Maps often share their size, or their whole texture. */
static bool sample_map(material_run *run, const map_data *map) {
    const map_data *last = run->sampled;
    const bool located = last && last->footprint == map->footprint;
    if (!located)
        locate_map(run, map);
    if (!located || last->texture != map->texture)
        filter_map(run, map);
    run->sampled = map;
    return true;
}

INLINE bool sample(material_run *run, int kind) {
    const map_data *map = &run->material->maps[kind];
    return map->texture && sample_map(run, map);
}

typedef enum channel {
    RED,
    GREEN,
    BLUE,
    ALPHA
} channel;

INLINE void store_constant(const material_run *run, float *plane, float value) {
    for (int i = 0, count = run->count; i < count; i++)
        run_store(run, i, plane, vf_set(value));
}

/* A factor, times one channel of its map if it has one. */
static void store_factor(material_run *run, float *plane, float factor, int kind, channel c) {
    if (!sample(run, kind)) {
        store_constant(run, plane, factor);
        return;
    }
    for (int i = 0; i < run->count; i++) {
        const vi pair = c == RED || c == BLUE ? texel_of(run, i).red_blue : texel_of(run, i).green_alpha;
        run_store(run, i, plane, texel_channel(pair >> (c < BLUE ? 0 : 16) & 0xffff) * factor);
    }
}

static void store_color(material_run *run, float planes[3][BATCH_PLANE], const float color[3], int kind) {
    for (channel c = RED; c <= BLUE; c++)
        store_factor(run, planes[c], color[c], kind, c);
}

static __attribute__((noinline)) void fill(float *planes, int plane_count, float value) {
    for (int at = 0; at < plane_count * BATCH_PLANE; at += LANES)
        vf_store(planes + at, vf_set(value));
}

/* Gives the planes of features that are new to the batch the values that change nothing. */
static void add_features(surface_batch *batch, uint32_t features) {
    const struct {
        uint32_t feature;
        float *planes;
        int count;
        float value;
    } neutral[] = {
        {FEATURE_GLOSS, batch->roughness, 1, 1},
        {FEATURE_GLOSS, batch->metallic, 1, 0},
        {FEATURE_UNLIT, batch->lit, 1, 1},
        {FEATURE_TRANSLUCENCY, batch->translucency, 1, 0},
        {FEATURE_EMISSIVE, (float *)batch->emissive, 3, 0},
        {FEATURE_OCCLUSION, batch->occlusion, 1, 1},
        {FEATURE_MIRROR, batch->mirror, 1, 0},
        {FEATURE_POLISH, batch->polish, 1, 0},
        {FEATURE_SPECULAR, batch->specular, 1, 1},
        {FEATURE_SPECULAR, (float *)batch->specular_color, 3, 0.04F},
        {FEATURE_TRANSMISSION, batch->transmission, 1, 0},
        {FEATURE_CLEARCOAT, batch->clearcoat, 1, 0},
        {FEATURE_CLEARCOAT, batch->clearcoat_roughness, 1, 1},
        {FEATURE_CLEARCOAT, (float *)batch->clearcoat_normal, 3, 0},
        {FEATURE_SHEEN, (float *)batch->sheen_color, 3, 0},
        {FEATURE_SHEEN, batch->sheen_roughness, 1, 1},
    };
    UNROLL
    for (size_t i = 0; i < sizeof neutral / sizeof *neutral; i++)
        if (neutral[i].feature & features)
            fill(neutral[i].planes, neutral[i].count, neutral[i].value);
    batch->features |= features;
}

static void apply_albedo_maps(material_run *run) {
    surface_batch *batch = run->batch;
    for (int kind = MAP_COLOR; kind <= MAP_LIGHT; kind++) {
        if (!sample(run, kind))
            continue;
        const vf scale = vf_set(kind == MAP_LIGHT ? run->material->lightmap_intensity : 1);
        for (int i = 0; i < run->count; i++) {
            const vf3 albedo = vf3_scale(run_load3(run, i, batch->albedo[0]), scale);
            run_store3(run, i, batch->albedo[0], vf3_mul(albedo, texel_color(texel_of(run, i))));
            if (run->job->blended && kind == MAP_COLOR)
                run_store(run, i, batch->alpha,
                          run_load(run, i, batch->alpha) * texel_alpha(texel_of(run, i)));
        }
    }
}

/* Several loops, since each is a long chain of dependent steps. */
static void apply_normal_map(material_run *run, float *normals, int kind, float scale) {
    if (!sample(run, kind))
        return;
    const int count = run->count;
    vf given[BATCH_VECTORS][4];
    vf3 units[BATCH_VECTORS], tangents[BATCH_VECTORS];
    if (run->job->records_have & RECORDS_HAVE_TANGENTS)
        for (int i = 0; i < count; i++)
            interpolate_values(records_at(run, run->starts[i], false), QUAD_TANGENT,
                               &run->weights[run->starts[i] / LANES], given[i]);
    else
        for (int i = 0; i < count; i++)
            fetch(records_at(run, run->starts[i], false), offsetof(triangle_record, attributes[QUAD_TANGENT]),
                  given[i]);
    for (int i = 0; i < count; i++)
        units[i] = vf3_normalize(run_load3(run, i, normals));
    for (int i = 0; i < count; i++) {
        const vf3 n = units[i], t = {given[i][0], given[i][1], given[i][2]};
        tangents[i] = vf3_normalize(vf3_fma(n, -vf3_dot(n, t), t));
    }
    for (int i = 0; i < count; i++) {
        const vf3 n = units[i], t = tangents[i];
        const vf3 bent =
            vf3_multiply_add(texel_color(texel_of(run, i)), vf3_set((float[]){2 * scale, 2 * scale, 2}),
                             vf3_set((float[]){-scale, -scale, -1}));
        run_store3(run, i, normals,
                   vf3_fma(vf3_cross(n, t), vf_flip_sign(bent.y, given[i][3]),
                           vf3_fma(t, bent.x, vf3_scale(n, bent.z))));
    }
}

static void apply_occlusion(material_run *run) {
    sample(run, MAP_OCCLUSION);
    for (int i = 0; i < run->count; i++)
        run_store(
            run, i, run->batch->occlusion,
            vf_mix(vf_set(1), texel_color(texel_of(run, i)).x, vf_set(run->material->occlusion_strength)));
}

/* GGX's tail grows with alpha squared. So below the least alpha, that share of the lobe is still right, and
 * the rest is narrower than the light. On a curved surface the light's disc would be too small to sample. */
static void apply_polish(const material_run *run) {
    const size_t changes = offsetof(triangle_record, attributes[QUAD_NORMAL_U][1]);
    for (int i = 0; i < run->count; i++) {
        vf to[2][4];
        fetch_groups(records_at(run, run->starts[i], false), changes, 2, to);
        const vf3 a = {to[0][0], to[0][1], to[0][2]}, b = {to[1][0], to[1][1], to[1][2]};
        const vm flat = vf_lt(vf3_dot(a, a) + vf3_dot(b, b), vf_set(1e-10F));
        const vf roughness = run_load(run, i, run->batch->roughness);
        const vf ratio = roughness * roughness * (1 / LEAST_ALPHA);
        run_store(run, i, run->batch->polish, vf_select(flat, 1 - ratio * ratio, vf_set(0)));
    }
}

static void apply_specular(material_run *run) {
    surface_batch *batch = run->batch;
    store_factor(run, batch->specular, run->material->specular, MAP_SPECULAR, ALPHA);
    store_color(run, batch->specular_color, run->material->specular_color, MAP_SPECULAR_COLOR);
    for (int i = 0; i < run->count; i++)
        for (int c = 0; c < 3; c++)
            run_store(run, i, batch->specular_color[c],
                      vf_min(run_load(run, i, batch->specular_color[c]), vf_set(1)) *
                          run_load(run, i, batch->specular));
}

/* The alpha becomes the share of the pixel that has glass at all. Lighting takes off what passes through. */
static void apply_transmission(material_run *run) {
    const material_data *material = run->material;
    surface_batch *batch = run->batch;
    store_factor(run, batch->transmission, material->transmission, MAP_TRANSMISSION, RED);
    for (int i = 0; i < run->count; i++) {
        vf alpha = vf_saturate(run_load(run, i, batch->alpha) * (1 / material->glass_opacity));
        if (material->glass_alpha_mode == ALPHA_MASK)
            alpha = vf_select(vf_lt(alpha, vf_set(material->alpha_cutoff)), vf_set(0), vf_set(1));
        run_store(run, i, batch->alpha, material->glass_alpha_mode == ALPHA_OPAQUE ? vf_set(1) : alpha);
    }
}

/* Before the base's own normal map. */
static void apply_clearcoat(material_run *run) {
    const material_data *material = run->material;
    surface_batch *batch = run->batch;
    store_factor(run, batch->clearcoat, material->clearcoat, MAP_CLEARCOAT, RED);
    store_factor(run, batch->clearcoat_roughness, material->clearcoat_roughness, MAP_CLEARCOAT_ROUGHNESS,
                 GREEN);
    float *normals = batch->clearcoat_normal[0];
    for (int i = 0; i < run->count; i++)
        run_store3(run, i, normals, run_load3(run, i, batch->normal[0]));
    apply_normal_map(run, normals, MAP_CLEARCOAT_NORMAL, material->clearcoat_normal_scale);
    for (int i = 0; i < run->count; i++)
        run_store3(run, i, normals, vf3_normalize(run_load3(run, i, normals)));
}

static void apply_layers(material_run *run, uint32_t features) {
    const material_data *material = run->material;
    surface_batch *batch = run->batch;
    if (features & FEATURE_MIRROR)
        store_constant(run, batch->mirror, 1);
    if (features & FEATURE_POLISH)
        apply_polish(run);
    if (features & FEATURE_SPECULAR)
        apply_specular(run);
    if (features & FEATURE_TRANSMISSION)
        apply_transmission(run);
    if (features & FEATURE_CLEARCOAT)
        apply_clearcoat(run);
    if (features & FEATURE_SHEEN) {
        store_color(run, batch->sheen_color, material->sheen_color, MAP_SHEEN_COLOR);
        store_factor(run, batch->sheen_roughness, material->sheen_roughness, MAP_SHEEN_ROUGHNESS, ALPHA);
    }
}

static void apply_pbr(material_run *run, uint32_t features) {
    const material_data *material = run->material;
    surface_batch *batch = run->batch;
    if (features & FEATURE_GLOSS) {
        store_factor(run, batch->roughness, material->roughness, MAP_METAL_ROUGH, GREEN);
        store_factor(run, batch->metallic, material->metallic, MAP_METAL_ROUGH, BLUE);
    }
    if (features & FEATURE_OCCLUSION)
        apply_occlusion(run);
    if (features & FEATURE_EMISSIVE)
        store_color(run, batch->emissive, material->emissive, MAP_EMISSIVE);
    if (features & LAYERED_FEATURES)
        apply_layers(run, features);
    apply_normal_map(run, batch->normal[0], MAP_NORMAL, material->normal_scale);
    if (material->waves.height > 0)
        FOR_ISA(material_apply_waves)(run);
}

void FOR_ISA(material_apply)(material_run *run) {
    const material_data *material = run->material;
    surface_batch *batch = run->batch;
    const bool pbr = run->job->model == SHADING_PBR;
    const uint32_t possible = !pbr                ? LAMBERT_FEATURES
                              : run->job->blended ? ~0U
                                                  : ~(uint32_t)FEATURE_TRANSMISSION;
    const uint32_t features = material->features & possible;
    if (features & ~batch->features)
        add_features(batch, features & ~batch->features);
    for (int i = 0; material->uses_second_uv && i < run->count; i++) {
        const int at = run->starts[i];
        const weights *w = &run->weights[at / LANES];
        const interpolated third = interpolate(records_at(run, at, false), QUAD_ALPHA_SECOND_UV, w);
        run->points[1][at / LANES] = point_of(&third, 1, &third, 2, w);
    }
    run->sampled = NULL;
    apply_albedo_maps(run);
    if (features & FEATURE_UNLIT)
        store_constant(run, batch->lit, 0);
    if (features & FEATURE_TRANSLUCENCY)
        store_constant(run, batch->translucency, material->translucency);
    if (pbr)
        apply_pbr(run, features);
}
