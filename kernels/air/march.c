/* Each job is a loop of its own over a chunk. Together they would be one chain of dependent instructions, too
 * long for the CPU to overlap with the next step's. */
#include "kernels/air/bits.h"
#include "kernels/air/march_walk.h"
#include "kernels/kernels.h"

typedef enum march_kind {
    CLEAR,  /* grey fog that has no shape, and that every light reaches all through: nothing will read it */
    PLAIN,  /* the same, with shadows */
    SPARSE, /* the same, with a soft shape that the sparse rays have measured */
    GREY,   /* the same, with any shape */
    FULL    /* with colours, or `shadowing` */
} march_kind;

/* Into a row of a sheet. */
INLINE void store_entries(void *first, vf a, vf b, vf c, vf d) {
    vf values[4] = {a, b, c, d};
    vf_transpose_quads(values);
    UNROLL
    for (ptrdiff_t k = 0; k < 4; k++)
        vi_store_rows((char *)first + k * (ptrdiff_t)sizeof(quad), 4 * sizeof(quad), (vi)values[k]);
}

/* `sparse` may be NULL, unless the kind is SPARSE. */
INLINE void walk_rays(const froxels *table, const chunk_plan *plan, const sparse_step *sparse,
                      const air_ray *ray, int at, march_kind kind, chunk_walk *walk) {
    if (kind == CLEAR) {
        sum_layers(table->air, ray, (float[2]){plan->depth[0], plan->depth[plan->step_count]}, 2, walk->tau);
        walk->tau[1] *= ray->length;
    } else if (kind == PLAIN) {
        sum_layers(table->air, ray, plan->depth, CHUNK_SLICES + 1, walk->tau);
        for (int i = 1; i <= CHUNK_SLICES; i++)
            walk->tau[i] *= ray->length;
    } else if (kind == SPARSE) {
        for (int i = 0; i < plan->step_count; i++) {
            walk->tau[i + 1] = between_sparse_rays(&table->sparse, sparse[i].tau, at);
            walk->smooth[i + 1] = between_sparse_rays(&table->sparse, sparse[i].smooth, at);
        }
    } else {
        vf noise[CHUNK_STEPS];
        if (!sparse)
            sample_noise(&table->air->noise, &plan->noise, ray, noise);
        for (int i = 0; i < plan->step_count && sparse; i++)
            noise[i] = between_sparse_rays(&table->sparse, sparse[i].noise, at);
        walk_medium(table, plan, ray, noise, kind == FULL, walk);
    }
}

/* Makes the walk's `tau` count from the eye, and adds it to the table. */
INLINE void add_depths(froxels *table, int steps, int at, march_kind kind, chunk_walk *walk) {
    const bool kept = kind >= SPARSE && medium_is_shaped(table->air);
    const vf front[2] = {vf_load(table->tau + at), vf_load(table->smooth + at)};
    const ptrdiff_t stride = table->ray_count;
    froxel_sums *row = kept ? table->depths + (table->step_count * stride + at) : NULL;
    vf smooth = front[1];
    walk->tau[0] = front[0];
    for (int i = 1; i <= steps; i++) {
        walk->tau[i] = vf_at_most(front[0] + walk->tau[i], AIR_ENDLESS);
        if (!kept)
            continue;
        const vf before = smooth;
        smooth = vf_at_most(front[1] + walk->smooth[i], AIR_ENDLESS);
        store_entries(row + (i - 1) * stride, walk->tau[i - 1], before, walk->tau[i], smooth);
    }
    vf_store(table->tau + at, walk->tau[steps]);
    vf_store(table->smooth + at, smooth);
}

/* One channel. The first three are at the front of each part: T, and the sums of froxels. */
typedef struct chunk_opacity {
    vf kept[CHUNK_PARTS + 1], opacity[CHUNK_PARTS + 1], colored[CHUNK_PARTS + 1];
    vf gained[CHUNK_PARTS]; /* in it, times the fog's colour */
} chunk_opacity;

INLINE void attenuate(froxels *table, const chunk_plan *plan, int parts, const chunk_walk *walk, int at,
                      int c, bool tinted, chunk_opacity *o) {
    const float extinction = table->air->extinction[c];
    vf kept = o->kept[0] = survival(walk->tau[0] * extinction);
    vf opacity = o->opacity[0] = vf_load(table->opacity[c] + at),
       colored = o->colored[0] = vf_load(table->colored[c] + at);
    for (int i = 0; i < parts; i++) {
        const vf before = kept;
        o->kept[i + 1] = kept = vf_min(survival(walk->tau[plan->first_step[i + 1]] * extinction), kept);
        o->opacity[i + 1] = opacity += before - kept;
        o->gained[i] = tinted ? (before - kept) * walk->color[c][i] : before - kept;
        if (tinted)
            o->colored[i + 1] = colored += o->gained[i];
    }
    vf_store(table->opacity[c] + at, opacity);
    vf_store(table->colored[c] + at, colored);
}

/* The parts of one slice. */
typedef struct part_range {
    int first, count;
} part_range;

INLINE void light_slice(const froxels *table, froxel_light *light, const air_ray *ray, int slice, int at,
                        int channels, bool dimmed, part_range parts, const chunk_walk *walk,
                        const chunk_opacity *o) {
    const medium *air = table->air;
    const int run = slice % CHUNK_SLICES / RUN_SLICES;
    const vi first = vi_load(light->lit[run][0] + at), second = vi_load(light->lit[run][1] + at);
    const vi bits = slice_bits(first ^ ((first ^ second) & vi_load(light->next_row + at)), slice);
    const vi with_last = bits << 1 | (slice == 0 ? bits & 1 : vi_load(light->last_lit + at));
    vi_store(light->last_lit + at, bits >> (SLICE_CELLS - 1));
    const int cells = SLICE_CELLS / parts.count;
    vf count = vf_set(0), lit[3] = {0}, all[3] = {0};
    for (int i = 0; i < parts.count; i++) {
        const vf in_part = vf_from_int(vi_count_bits16(bits >> (i * cells) & vi_set((1 << cells) - 1)));
        count += in_part;
        vf toward = vf_set(0);
        if (dimmed) {
            const vf3 p = point_on(ray, vf_min(walk->centroid[parts.first + i], vf_set(1e9F)));
            toward = depth_toward(air, &p, light->direction, walk->density[parts.first + i]) * air->shadowing;
        }
        for (int c = 0; c < channels; c++) {
            const vf gained = o[c].gained[parts.first + i];
            const vf weight = dimmed ? gained * survival(toward * air->extinction[c]) : gained;
            all[c] += weight;
            lit[c] = vf_fma(weight, in_part * (1 / (float)cells), lit[c]);
        }
    }
    for (int c = 0; c < channels; c++) {
        vf each = all[c] * (1.0F / SLICE_CELLS);
        if (parts.count > 1)
            each = vf_select(vf_lt(vf_set(0), count), lit[c] / count, each);
        const vf so_far = vf_load(light->sums[c] + at);
        store_entries(
            light->sheets[c] + (slice * table->ray_count + at), so_far, each, o[c].opacity[parts.first],
            (vf)(above_cells(o[c].kept[parts.first] - o[c].kept[parts.first + parts.count]) | with_last));
        vf_store(light->sums[c] + at, so_far + lit[c]);
    }
}

/* Whether any of the rays has more to gather beyond the chunk. */
STEP bool has_more(const froxels *table, const air_ray *ray, const vf kept[3]) {
    const medium *air = table->air;
    const chord rest = {vf_max(vf_set(table->slices->depth[table->marched + CHUNK_SLICES]), ray->first),
                        vf_set(AIR_ENDLESS)};
    vf to_come = layers_integral(air, ray, rest.from, rest.to);
    FOR_EACH_BODY(number, table->bodies) {
        const air_ray local = ray_in_body(&air->bodies[number], ray);
        const chord c = clip_to_body(&air->bodies[number], &local, rest, 0);
        to_come = vf_select(vf_lt(c.from, c.to), vf_set(1), to_come);
    }
    vm open = vm_from_bits(0);
    for (int c = 0; c < air->channels; c++)
        open = vm_or(open, vf_lt(vf_set(table->negligible),
                                 kept[c] * vf_min(to_come * air->extinction[c], vf_set(1))));
    return vm_any(open);
}

INLINE void store_colors(const froxels *table, const chunk_plan *plan, int at, int c,
                         const chunk_opacity *o) {
    for (int i = 0; i < CHUNK_SLICES; i++) {
        const int front = plan->first_part[i], back = plan->first_part[i + 1];
        store_entries(table->colors[c] + ((table->marched + i) * table->ray_count + at), o->opacity[front],
                      o->colored[front], o->opacity[back], o->colored[back]);
    }
}

INLINE void march_rays(froxels *table, const chunk_plan *plan, const sparse_step *sparse,
                       chunk_walk *restrict walk, chunk_opacity *restrict o, int at, int channels,
                       march_kind kind, bool *open) {
    const medium *air = table->air;
    const air_ray ray = air_ray_at(air, vf_load(table->x + at), vf_load(table->y + at));
    const int parts = kind == CLEAR ? 1 : kind == PLAIN ? CHUNK_SLICES : plan->part_count;
    vf kept[3] = {0};
    walk_rays(table, plan, sparse, &ray, at, kind, walk);
    add_depths(table, kind <= PLAIN ? parts : plan->step_count, at, kind, walk);
    for (int c = 0; c < channels; c++) {
        attenuate(table, plan, parts, walk, at, c, channels > 1, &o[c]);
        kept[c] = o[c].kept[parts];
        if (channels > 1 && air->colored)
            store_colors(table, plan, at, c, &o[c]);
    }
    for (froxel_light *light = table->lights; light < table->lights + table->light_count; light++) {
        if (kind == CLEAR || light->clear > table->marched) {
            vf_store(light->sums[0] + at, o[0].opacity[parts]);
            vi_store(light->last_lit + at, vi_set(1));
            continue;
        }
        for (int i = 0; i < CHUNK_SLICES; i++)
            light_slice(table, light, &ray, table->marched + i, at, channels, kind == FULL && light->dimmed,
                        kind == PLAIN ? (part_range){i, 1}
                                      : (part_range){plan->first_part[i], plan->slices[i].parts},
                        walk, o);
    }
    if (!*open) {
        const air_ray copy = ray;
        *open = has_more(table, &copy, kept);
    }
}

static bool is_all_lit(const froxel_light *light, int ray_count) {
    vi all = vi_set(-1);
    for (int at = 0; at < ray_count; at += LANES) {
        UNROLL
        for (int i = 0; i < 2 * CHUNK_RUNS; i++)
            all &= vi_load(light->lit[i / 2][i % 2] + at);
    }
    return vm_all(vi_eq(all, vi_set(-1)));
}

static march_kind choose_kind(froxels *table, softness soft) {
    const medium *air = table->air;
    if (air->channels > 1 || air->shadowing > 0)
        return FULL;
    bool clear = true;
    for (froxel_light *light = table->lights; light < table->lights + table->light_count; light++) {
        if (light->clear == table->marched && is_all_lit(light, table->ray_count))
            light->clear += CHUNK_SLICES;
        clear &= light->clear > table->marched;
    }
    return medium_is_shaped(air) ? (soft == ALL_SOFT ? SPARSE : GREY) : clear ? CLEAR : PLAIN;
}

typedef struct march_room {
    sparse_step sparse[CHUNK_STEPS + 1]; /* a lookup loads past its plane */
    chunk_walk walk;
    chunk_opacity channels[3];
} march_room;

_Static_assert(sizeof(march_room) <= MARCH_ROOM, "the table's room is too small");

static bool march_chunk(froxels *table, const slice_plan plans[CHUNK_SLICES], softness soft) {
    const medium *air = table->air;
    const march_kind kind = choose_kind(table, soft);
    chunk_plan plan;
    plan_chunk(table, plans, &plan);
    if (kind >= SPARSE)
        place_samples(table, plans, &plan.noise);
    march_room *room = table->room;
    sparse_step *sparse = NULL;
    if (kind == SPARSE || (soft != NONE_SOFT && air->noise.amount > 0)) {
        sparse = room->sparse;
        measure_sparse_rays(table, &plan, kind == SPARSE, sparse, &room->walk);
    }
    bool open = false;
    for (int at = 0; at < table->ray_count; at += LANES) {
        if (kind == CLEAR)
            march_rays(table, &plan, NULL, &room->walk, room->channels, at, 1, CLEAR, &open);
        else if (kind == PLAIN)
            march_rays(table, &plan, NULL, &room->walk, room->channels, at, 1, PLAIN, &open);
        else if (kind == SPARSE)
            march_rays(table, &plan, sparse, &room->walk, room->channels, at, 1, SPARSE, &open);
        else if (kind == GREY)
            march_rays(table, &plan, sparse, &room->walk, room->channels, at, 1, GREY, &open);
        else
            march_rays(table, &plan, sparse, &room->walk, room->channels, at, air->channels, FULL, &open);
    }
    for (int i = 0; i < CHUNK_SLICES; i++) {
        table->steps[table->marched++] = table->step_count << 8 | plans[i].steps;
        table->step_count += plans[i].steps;
    }
    return open;
}

const march_kernels FOR_ISA(march_kernels) = {march_chunk};
