#include "air/slicing.h"

#include "core/numeric.h"

/* Nearer than where fog can reach this optical depth, the air has the eye's own shadow. A bright sun shortens
 * it. */
#define FIRST_DEPTH (1.0 / 1024)
#define OPAQUE 16

enum {
    LATTICE_MARGIN = 16, /* pixels that its rays may lie beyond the picture */
    FEWEST_NOISE_STEPS = 4,
    SLICES_BEFORE_SCENE = 16 /* under an orthographic camera, which may stand far from it */
};

view_bounds view_bounds_of(const camera_frame *camera, dvec3 center, const dvec3 halves[3]) {
    view_bounds b = {INFINITY, INFINITY, -INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (int corner = 0; corner < 8; corner++) {
        dvec3 p = center;
        for (int k = 0; k < 3; k++)
            p = dvec3_add(p, dvec3_scale(halves[k], corner >> k & 1 ? 1 : -1));
        const double z = dvec3_dot(p, camera->forward), scale = camera->orthographic ? 1 : 1 / MAX(z, 1e-30);
        const double x = dvec3_dot(p, camera->right) * scale * camera->focal_x + camera->center_x;
        const double y = dvec3_dot(p, camera->down) * scale * camera->focal_y + camera->center_y;
        b = (view_bounds){MIN(x, b.left),   MIN(y, b.top),   MAX(x, b.right),
                          MAX(y, b.bottom), MIN(z, b.front), MAX(z, b.back)};
    }
    if (b.front <= 0 && !camera->orthographic)
        return (view_bounds){-INFINITY, -INFINITY, INFINITY, INFINITY, 0, b.back};
    return b;
}

view_bounds view_bounds_of_body(const camera_frame *camera, const air_body *body) {
    dvec3 halves[3];
    for (int k = 0; k < 3; k++)
        halves[k] = dvec3_scale(dvec3_from_floats(body->axes[k]), body->half_size[k]);
    return view_bounds_of(camera, dvec3_from_floats(body->center), halves);
}

double longest_ray(const camera_frame *camera) {
    const double across =
        MAX(fabs(camera->center_x), fabs(camera->width - camera->center_x)) / camera->focal_x;
    const double down =
        MAX(fabs(camera->center_y), fabs(camera->height - camera->center_y)) / camera->focal_y;
    return 1.1 * dvec3_length((dvec3){across, down, 1}); /* the lattice reaches past the picture */
}

dvec3 corner_side(const camera_frame *camera, int corner) {
    const double x = ((corner & 1 ? camera->width + LATTICE_MARGIN : 0) - camera->center_x) / camera->focal_x;
    const double y =
        ((corner & 2 ? camera->height + LATTICE_MARGIN : 0) - camera->center_y) / camera->focal_y;
    return dvec3_add(dvec3_scale(camera->right, x), dvec3_scale(camera->down, y));
}

box lattice_bounds(const camera_frame *camera) {
    box bounds = {0};
    for (int i = 0; i < 4; i++)
        bounds = box_include(bounds, dvec3_add(corner_side(camera, i), camera->forward));
    return bounds;
}

static bool has_body(body_set set, int number) {
    return set >> number & 1;
}

/* No density within `radius` of the eye is greater, before the noise. */
static double densest_within(const medium *air, double radius) {
    double sum = air->even_density;
    for (const air_layer *layer = air->layers; layer < air->layers + air->layer_count; layer++)
        sum += power(2, CLAMP(layer->log_density + dvec3_length(dvec3_from_floats(layer->gradient)) * radius,
                              -100, 100));
    for (int i = 0; i < BRUME_MAX_BODIES; i++) {
        const air_body *body = &air->bodies[i];
        if (has_body(air->all_bodies, i) &&
            dvec3_length(dvec3_from_floats(body->center)) - dvec3_length(dvec3_from_floats(body->half_size)) <
                radius)
            sum += MAX(body->density, 0);
    }
    return sum;
}

/* The depths between which the view passes through a box. */
static void widen_to_box(const medium *air, const camera_frame *camera, box b, double *front, double *back) {
    const double low[3] = {b.low.x, b.low.y, b.low.z}, high[3] = {b.high.x, b.high.y, b.high.z};
    const pixel_rays *rays = &air->rays;
    double from = 0, to = INFINITY;
    for (int k = 0; k < 3; k++) {
        const double across =
            fabsf(rays->per_x[k]) * (double)camera->width + fabsf(rays->per_y[k]) * (double)camera->height;
        const double rate = fabsf(rays->forward[k]) > 1e-12F ? rays->forward[k] : 1e-12;
        const double one = (low[k] - across / 2) / rate, other = (high[k] + across / 2) / rate;
        from = MAX(from, MIN(one, other));
        to = MIN(to, MAX(one, other));
    }
    if (box_is_empty(b) || from > to)
        return;
    *front = MIN(*front, from);
    *back = MAX(*back, to);
}

/* The depths between which an orthographic view has anything to resolve. */
static void find_extent(const medium *air, const camera_frame *camera, box casters, double *front,
                        double *back) {
    *front = INFINITY;
    *back = 0;
    widen_to_box(air, camera, casters, front, back);
    for (int i = 0; i < BRUME_MAX_BODIES; i++) {
        if (!has_body(air->all_bodies, i))
            continue;
        const view_bounds b = view_bounds_of_body(camera, &air->bodies[i]);
        *front = MIN(*front, MAX(b.front, 0));
        *back = MAX(*back, b.back);
    }
    if (air->even_density > 0 && air->all_bodies == air->plain_bodies) {
        const double least = MIN(MIN(air->extinction[0], air->extinction[1]), air->extinction[2]);
        *back = MIN(*back, air->start + OPAQUE / (air->even_density * least));
    }
    *front = *front < *back ? *front : 0;
}

static double finest_width(const noise_field *noise) {
    return noise->amount > 0 ? noise->octaves[NOISE_OCTAVES - 1].width : INFINITY;
}

/* How deep one slice may be, if it has no shadow in it. Plain fog then gives each pixel a share of 1. */
static double even_depth(const medium *air, const camera_frame *camera) {
    if (!medium_is_shaped(air) && air->shadowing == 0)
        return INFINITY;
    double depth = MIN(finest_width(&air->noise) / 2, air->start > 0 || air->mirrored ? 0 : INFINITY);
    for (const air_layer *layer = air->layers; layer < air->layers + air->layer_count; layer++)
        depth = MIN(depth, 0.1 / dvec3_length(dvec3_from_floats(layer->gradient)));
    for (body_set left = air->all_bodies; left; left &= left - 1)
        depth = MIN(depth, air->shadowing > 0
                               ? 0
                               : view_bounds_of_body(camera, &air->bodies[__builtin_ctzll(left)]).front);
    return MIN(depth, 0.05 / densest_within(air, MIN(depth, 1e9)));
}

/* Each chunk is an octave of depth, at the same depths in every frame. The first slice reaches to `plain`, or
 * for as long as it holds next to no fog. The last then begins thousands of optical depths away. */
static void slice_perspective(air_slices *slices, const medium *air, double plain, double brightness) {
    const double most = MAX(MAX(air->extinction[0], air->extinction[1]), air->extinction[2]);
    double knee = 0x1p-20;
    while (knee < 0x1p20 &&
           (2 * knee <= plain || 2 * knee * densest_within(air, 2 * knee) * most * brightness < FIRST_DEPTH))
        knee *= 2;
    *slices = (air_slices){(float)knee, SLICE_CELLS, (float)(1 / knee), CHUNK_CELLS, .count = COARSE_SLICES};
}

/* Cells are a few pixels deep where the scene begins, and grow slowly. */
static void slice_orthographic(air_slices *slices, const camera_frame *camera, double front, double back) {
    const int chunks_per_octave = 4, octaves = 5;
    const double diagonal =
        dvec3_length((dvec3){camera->width / camera->focal_x, camera->height / camera->focal_y, 0});
    const double scale = CLAMP((back - front) / (ldexp(1, octaves) - 1), diagonal, 4 * diagonal);
    const double before = CLAMP(ceil(front / diagonal * SLICES_BEFORE_SCENE), 1, SLICES_BEFORE_SCENE);
    *slices = (air_slices){(float)MAX(front, diagonal / 256), (float)before * SLICE_CELLS, (float)(1 / scale),
                           (float)(chunks_per_octave * CHUNK_CELLS), .count = COARSE_SLICES};
}

/* At a coarse cell, which may have a fraction. */
static double slices_depth(const air_slices *slices, double cell) {
    if (cell <= slices->knee_cell)
        return slices->knee * cell / slices->knee_cell;
    return slices->knee +
           (power(2, (cell - slices->knee_cell) / slices->cells_per_octave) - 1) / slices->inverse_scale;
}

static int steps_for(double wanted, int most) {
    int steps = 1;
    while (steps < most && steps < wanted)
        steps *= 2;
    return steps;
}

void slices_make(air_slices *slices, const medium *air, const camera_frame *camera, box casters,
                 double lit_depth, double brightness, int lattice_shift) {
    if (camera->orthographic) {
        double front = 0, back = 0;
        find_extent(air, camera, casters, &front, &back);
        slice_orthographic(slices, camera, front, back);
    } else {
        const double empty = MAX(air->start, air->mirrored ? fabsf(air->mirror[3]) : 0) / longest_ray(camera);
        slice_perspective(slices, air, MAX(MIN(lit_depth, even_depth(air, camera)), empty),
                          CLAMP(brightness / 2, 1, 256));
    }
    for (int i = 0; i < slices->count; i++)
        slices->depth[i] = (float)slices_depth(slices, i * SLICE_CELLS);
    slices->depth[slices->count] = 1e18F;
    for (int i = 0; i < COARSE_CHUNKS; i++)
        slices->chunks[i].coarse = (uint8_t)i;
    slices->eye_density = (float)densest_within(air, 0);
    /* Noise that is finer than the rays are apart would crawl too. */
    const float across = (float)(1.5 * (1 << lattice_shift) / MIN(camera->focal_x, camera->focal_y));
    /* A long lens shows finer noise, and so takes shorter steps. */
    const double slice_share = power(2, 1.0 / CHUNK_SLICES) - 1;
    slices->noise_steps =
        MAX(steps_for(camera->orthographic ? 0 : slice_share / (4 * across), MOST_STEPS), FEWEST_NOISE_STEPS);
    for (int i = 0; i < slices->count; i++)
        slices->noise_step[i] = MAX((slices->depth[i + 1] - slices->depth[i]) / (float)slices->noise_steps,
                                    camera->orthographic ? across : across * slices->depth[i]);
    slices->noise_angle = slices->noise_step[1] / slices->depth[1];
}

void slices_refine(air_slices *fine, const air_slices *coarse, const int grades[COARSE_CHUNKS]) {
    *fine = *coarse;
    int count = 0;
    for (int chunk = 0; chunk < COARSE_CHUNKS; chunk++) {
        const int grade = grades[chunk], first = chunk * CHUNK_SLICES;
        fine->finest_grade = MAX(grade, fine->finest_grade);
        fine->stretch[chunk] = (float)(1 << grade);
        fine->shift[chunk] = (float)((count - (first << grade)) * SLICE_CELLS);
        for (int i = 0; i < CHUNK_SLICES << grade; i++, count++) {
            const int whole = first + (i >> grade);
            fine->chunks[count / CHUNK_SLICES] =
                (air_chunk){(uint8_t)grade, (uint8_t)chunk, (uint8_t)(i / CHUNK_SLICES)};
            fine->depth[count] = i % (1 << grade)
                                     ? (float)slices_depth(coarse, (first + ldexp(i, -grade)) * SLICE_CELLS)
                                     : coarse->depth[whole];
            fine->noise_step[count] = coarse->noise_step[whole];
        }
    }
    fine->count = count;
    fine->depth[count] = coarse->depth[coarse->count];
    fine->shift[COARSE_CHUNKS] = (float)(count * SLICE_CELLS); /* the sky */
}

/* Enough steps to see the finest octave that has not faded. */
static int noise_steps(const noise_field *noise, double span, int most) {
    const bool faded = noise->amount == 0 || span / most >= 2 * noise->octaves[0].width;
    return faded ? 1 : steps_for(span / finest_width(noise), most);
}

slice_plan slices_plan(const air_slices *slices, int slice, const medium *air, body_set bodies,
                       const view_bounds *bounds) {
    const double front = slices->depth[slice], back = slices->depth[slice + 1], span = back - front;
    const int most = MAX(slices->noise_steps >> slices->chunks[slice / CHUNK_SLICES].grade, 1);
    slice_plan plan = {0, noise_steps(&air->noise, span, most), 1};
    double density = slices->eye_density;
    for (; bodies; bodies &= bodies - 1) {
        const int i = __builtin_ctzll(bodies);
        const air_body *body = &air->bodies[i];
        if (bounds[i].front >= back || bounds[i].back <= front)
            continue;
        /* A step sees one point of an edge. A part must be thin where the fog is dense, or it would spread
         * the light behind that; and thinner still to place a sharp edge among shadows. */
        const double edges = 2 * span / MAX(body->edge, 1e-9), thickness = span * body->density;
        plan.bodies |= (body_set)1 << i;
        density += fabsf(body->density);
        plan.parts =
            MAX(plan.parts, steps_for(MAX(2 * thickness, MIN(edges / 2, 32 * thickness)), MOST_PARTS));
        plan.steps = MAX(plan.steps, steps_for(body->edge > 0 ? edges : 0, most));
        /* A frayed edge is sharper than the noise that frays it. */
        plan.steps = MAX(plan.steps, noise_steps(&body->noise, 2 * span, MIN(2 * most, MOST_STEPS)));
    }
    plan.steps = MAX(plan.steps, plan.parts);
    plan.parts = MAX(plan.parts, steps_for(16 * span * density, MIN(plan.steps, MOST_PARTS)));
    if (air->channels > 1 || air->shadowing > 0) /* a part has the colour and the dimming of one step */
        plan.parts = MIN(plan.steps, MOST_PARTS);
    return plan;
}

softness slices_softness(const air_slices *slices, int slice, const medium *air, body_set bodies,
                         double angle) {
    /* Noise has no features finer than its steps. */
    if (!(angle < slices->noise_angle / 2))
        return NONE_SOFT;
    for (; bodies; bodies &= bodies - 1)
        if (!(air->bodies[__builtin_ctzll(bodies)].edge > 4 * angle * slices->depth[slice]))
            return NOISE_SOFT;
    return ALL_SOFT;
}
