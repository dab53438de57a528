#include "kernels/shade/surface.h"

#include "kernels/shade/interpolate.h"

INLINE vf3 bend_normal(vf3 normal, const interpolated *tangents, vf3 sample, float scale) {
    const vf3 n = vf3_normalize(normal), given = {tangents->value[0], tangents->value[1], tangents->value[2]};
    const vf3 tangent = vf3_normalize(vf3_fma(n, -vf3_dot(n, given), given));
    const vf along = vf_fma(sample.x, vf_set(2 * scale), vf_set(-scale)),
             up = vf_fma(sample.y, vf_set(2 * scale), vf_set(-scale));
    const vf3 flat = vf3_fma(tangent, along, vf3_scale(n, vf_fma(sample.z, vf_set(2), vf_set(-1))));
    return vf3_fma(vf3_cross(n, tangent), vf_flip_sign(up, tangents->value[3]), flat);
}

enum {
    VECTORS = BATCH / LANES
};

/* Some of a batch's vectors, by number. */
typedef struct vector_list {
    uint8_t which[VECTORS];
    int count;
} vector_list;

/* A batch between the loops that follow, each of which is short enough for the CPU to overlap its turns. */
typedef struct workbench {
    const surface_job *job;
    surface_batch *batch;
    weights weights[VECTORS];
    texture_point points[2][VECTORS];
    vi materials[VECTORS];

    /* The material in hand, the vectors that have it, and for each of those: */
    const material_data *material;
    vector_list run;
    vm mine[VECTORS];
    footprint footprints[VECTORS];
    texel texels[VECTORS];
    const map_data *sampled; /* what the last two are of */
} workbench;

INLINE lane_records records_of(const workbench *bench, int vector, bool uniform) {
    const char *base = (const char *)bench->job->records;
    const uint32_t *offsets = bench->batch->records + (ptrdiff_t)vector * LANES;
    return (lane_records){uniform ? base + offsets[0] : base, offsets, uniform};
}

INLINE void weigh_vectors(workbench *bench, const vector_list *list, bool uniform) {
    const visibility *tile = bench->job->tile;
    surface_batch *batch = bench->batch;
    const vf left = vf_set((float)tile->x), top = vf_set((float)tile->y);
    const float near_plane = tile->view->near_plane, far_plane = tile->view->far_plane;
    for (int i = 0; i < list->count; i++) {
        const int vector = list->which[i], at = vector * LANES;
        const vi place = vi_load(batch->places + at);
        vf point[2], depth;
        shading_point(tile, place & 255, place >> PLACE_Y_SHIFT & 255, place >> PLACE_COVERAGE_SHIFT, point);
        vf_store(batch->x + at, point[0] + left);
        vf_store(batch->y + at, point[1] + top);
        bench->weights[vector] = weigh(records_of(bench, vector, uniform), point, &depth);
        vf_store(batch->depth + at, vf_clamp(depth, near_plane, far_plane));
    }
}

INLINE void interpolate_vectors(workbench *bench, const vector_list *list, bool uniform) {
    surface_batch *batch = bench->batch;
    for (int i = 0; i < list->count; i++) {
        const int vector = list->which[i], at = vector * LANES;
        const lane_records r = records_of(bench, vector, uniform);
        const weights *w = &bench->weights[vector];
        texture_point *p = &bench->points[0][vector];
        const interpolated first = interpolate(r, QUAD_NORMAL_U, w);
        vf3_store(batch->normal[0] + at, BATCH_PLANE, (vf3){first.value[0], first.value[1], first.value[2]});
        follow(&first, 3, w, &p->u, &p->u_per_x, &p->u_per_y);
        const interpolated second = interpolate(r, QUAD_V_COLOR, w);
        vf3_store(batch->albedo[0] + at, BATCH_PLANE,
                  (vf3){second.value[1], second.value[2], second.value[3]});
        follow(&second, 0, w, &p->v, &p->v_per_x, &p->v_per_y);
        if (bench->job->blended)
            vf_store(batch->alpha + at, vf_saturate(interpolate(r, QUAD_ALPHA_SECOND_UV, w).value[0]));

        vf face[4];
        fetch(r, offsetof(triangle_record, face_normal), face);
        bench->materials[vector] = (vi)face[3];
        if (bench->job->shadows)
            vf3_store(batch->face_normal[0] + at, BATCH_PLANE, (vf3){face[0], face[1], face[2]});
    }
}

/* Runs the statement that follows with `i` counting the run's vectors, and `at` at the start of each. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names to declare */
#define FOR_EACH_VECTOR(i, at, run)                                                                          \
    for (int i = 0, at; (i) < (run)->count && ((at) = (run)->which[i] * LANES, true); (i)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Fills in `texels`, unless the material has no such map. Maps often share their size, or their whole
 * texture. */
INLINE bool sample(workbench *bench, int kind) {
    const map_data *map = &bench->material->maps[kind], *last = bench->sampled;
    if (!map->texture)
        return false;
    const bool located = last && last->footprint == map->footprint;
    if (!located) {
        texture_places places;
        for (int i = 0; i < bench->run.count; i++) {
            const texture_place place = place_in_map(map, bench->points[map->second_uv][bench->run.which[i]]);
            vf_store(places.u + (ptrdiff_t)i * LANES, place.u);
            vf_store(places.v + (ptrdiff_t)i * LANES, place.v);
            vi_store(places.detail + (ptrdiff_t)i * LANES, place.detail);
        }
        FOR_ISA(texture_locate)(map->texture, &places, bench->run.count, bench->footprints);
    }
    if (!located || last->texture != map->texture)
        FOR_ISA(texture_filter)(map->texture, bench->footprints, bench->run.count, bench->texels);
    bench->sampled = map;
    return true;
}

/* Writes the lanes that have the material in hand, and keeps the others. */
INLINE void put(float *plane, vm mine, vf value) {
    vf_store(plane, vf_select(mine, value, vf_load(plane)));
}
INLINE void put3(float *planes, vm mine, vf3 value) {
    vf3_store(planes, BATCH_PLANE, vf3_select(mine, value, vf3_load(planes, BATCH_PLANE)));
}

static void apply_albedo_maps(workbench *bench) {
    surface_batch *batch = bench->batch;
    for (int kind = MAP_COLOR; kind <= MAP_LIGHT; kind++) {
        if (!sample(bench, kind))
            continue;
        const vf scale = vf_set(kind == MAP_LIGHT ? bench->material->lightmap_intensity : 1);
        FOR_EACH_VECTOR(i, at, &bench->run) {
            float *albedo = batch->albedo[0] + at;
            put3(albedo, bench->mine[i],
                 vf3_mul(vf3_scale(vf3_load(albedo, BATCH_PLANE), scale), texel_color(bench->texels[i])));
            if (bench->job->blended && kind == MAP_COLOR)
                put(batch->alpha + at, bench->mine[i],
                    vf_load(batch->alpha + at) * texel_alpha(bench->texels[i]));
        }
    }
}

static void apply_pbr_maps(workbench *bench) {
    const material_data *material = bench->material;
    surface_batch *batch = bench->batch;
    const vf3 white = {vf_set(1), vf_set(1), vf_set(1)};
    bool mapped = sample(bench, MAP_METAL_ROUGH);
    FOR_EACH_VECTOR(i, at, &bench->run) {
        const vf3 found = mapped ? texel_color(bench->texels[i]) : white;
        put(batch->roughness + at, bench->mine[i], found.y * material->roughness);
        put(batch->metallic + at, bench->mine[i], found.z * material->metallic);
    }
    mapped = sample(bench, MAP_OCCLUSION);
    FOR_EACH_VECTOR(i, at, &bench->run)
        put(batch->occlusion + at, bench->mine[i],
            mapped ? vf_mix(white.x, texel_color(bench->texels[i]).x, vf_set(material->occlusion_strength))
                   : white.x);
    mapped = sample(bench, MAP_EMISSIVE);
    FOR_EACH_VECTOR(i, at, &bench->run)
        put3(batch->emissive[0] + at, bench->mine[i],
             vf3_mul(vf3_set(material->emissive), mapped ? texel_color(bench->texels[i]) : white));
    if (!sample(bench, MAP_NORMAL))
        return;
    FOR_EACH_VECTOR(i, at, &bench->run) {
        const interpolated tangents =
            interpolate(records_of(bench, at / LANES, false), QUAD_TANGENT, &bench->weights[at / LANES]);
        float *normal = batch->normal[0] + at;
        put3(normal, bench->mine[i],
             bend_normal(vf3_load(normal, BATCH_PLANE), &tangents, texel_color(bench->texels[i]),
                         material->normal_scale));
    }
}

static void apply_material(workbench *bench) {
    const material_data *material = bench->material;
    FOR_EACH_VECTOR(i, at, &bench->run) {
        put(bench->batch->lit + at, bench->mine[i], vf_set(!material->unlit));
        if (material->uses_second_uv) {
            const weights *w = &bench->weights[at / LANES];
            const interpolated third =
                interpolate(records_of(bench, at / LANES, false), QUAD_ALPHA_SECOND_UV, w);
            bench->points[1][at / LANES] = point_of(&third, 1, &third, 2, w);
        }
    }
    bench->sampled = NULL;
    apply_albedo_maps(bench);
    if (bench->job->model == SHADING_PBR)
        apply_pbr_maps(bench);
}

/* Takes the materials one at a time. The lanes that have had theirs are marked -1. */
static void apply_materials(workbench *bench, int vectors) {
    for (int first = 0; first < vectors;) {
        const unsigned waiting = vm_bits(vi_lt(vi_set(-1), bench->materials[first]));
        if (!waiting) {
            first++;
            continue;
        }
        const int32_t number = bench->materials[first][__builtin_ctz(waiting)];
        int count = 0;
        for (int vector = first; vector < vectors; vector++) {
            const vm mine = vi_eq(bench->materials[vector], vi_set(number));
            bench->materials[vector] = vi_select(mine, vi_set(-1), bench->materials[vector]);
            bench->mine[count] = mine;
            bench->run.which[count] = (uint8_t)vector;
            count += vm_any(mine);
        }
        bench->run.count = count;
        bench->material = &bench->job->tile->materials[number];
        apply_material(bench);
    }
}

static void evaluate(const surface_job *job, surface_batch *batch) {
    workbench bench;
    bench.job = job;
    bench.batch = batch;
    const int vectors = (batch->count + LANES - 1) / LANES;
    vector_list uniform, mixed;
    int uniform_count = 0;
    for (int vector = 0; vector < vectors; vector++) {
        const uint32_t *offsets = batch->records + (ptrdiff_t)vector * LANES;
        uniform.which[uniform_count] = mixed.which[vector - uniform_count] = (uint8_t)vector;
        uniform_count += vm_all(vi_eq(vi_load(offsets), vi_set((int32_t)offsets[0])));
    }
    uniform.count = uniform_count;
    mixed.count = vectors - uniform_count;
    weigh_vectors(&bench, &uniform, true);
    weigh_vectors(&bench, &mixed, false);
    interpolate_vectors(&bench, &uniform, true);
    interpolate_vectors(&bench, &mixed, false);
    apply_materials(&bench, vectors);
}

const surface_kernels FOR_ISA(surface_kernels) = {evaluate};
