/* Water as a sum of sine waves whose lengths have no common measure. Endless crests would cross as a lattice,
 * so slower sines bend them and break them into groups. Each sine is pushed about by those before it, and the
 * sum never repeats. A wave fades out as it nears two pixels in length, and its slopes become roughness
 * (Bruneton, Neyret and Holzschuch, 2010), so the distance neither shimmers nor turns to glass. */
#include "kernels/shade/material_run.h"

#include <math.h>

enum {
    WAVES = 16,
    GUSTS = 3
};

#define LENGTH_RATIO 0.81
#define SLOPE_RATIO 0.93
#define GROUP_DEPTH 0.75F /* how far a wave's height strays from its mean */
#define GUST_DEPTH 0.11F

/* Its cycle count is rate . (a, b) + phase, at a point (a, b) from the camera along the level axes. */
typedef struct sine {
    float rate[2], phase;
    float squared_rate;
} sine;

typedef struct wave {
    sine crests, groups;
    float slope[2], variance; /* the steepest slope, and the mean of its square */
} wave;

typedef struct sea {
    sine gusts[GUSTS]; /* wide patches of rougher water */
    wave waves[WAVES];
} sea;

typedef struct course {
    double a, b;
} course;

/* By the tangent of half the angle. */
static course turned(course c, double t) {
    const double cosine = (1 - t * t) / (1 + t * t), across = 2 * t / (1 + t * t);
    return (course){c.a * cosine - c.b * across, c.b * cosine + c.a * across};
}

static sine make_sine(course heading, double length, course eye, double travelled, int number) {
    const double phase =
        (heading.a * eye.a + heading.b * eye.b - travelled) / length + number * number * 0.618034;
    return (sine){{(float)(heading.a / length), (float)(heading.b / length)},
                  (float)(phase - floor(phase)),
                  (float)(1 / (length * length))};
}

static void make_sea(const wave_data *data, const wave_frame *frame, const double position[3], sea *out) {
    /* From the wind. Short waves stray farther. */
    static const double strays[WAVES] = {0.05, -0.21, 0.31, -0.08, 0.47, -0.44, 0.15, -0.69,
                                         0.74, -0.29, 1.03, -1.11, 0.38, -0.55, 1.62, -0.13};
    static const double gusts[GUSTS][2] = {{0.23, 31.7}, {-1.9, 17.3}, {-0.47, 8.9}}; /* turn and length */
    const bool y_up = frame->up == 1;
    const course wind = {data->wind[0], y_up ? data->wind[2] : -data->wind[1]};
    const course eye = {position[0], y_up ? position[2] : -position[1]};
    const double speed = sqrt(wind.a * wind.a + wind.b * wind.b);
    const course along = speed > 0 ? (course){wind.a / speed, wind.b / speed} : (course){1, 0};
    double length = data->length, travelled = speed * frame->time;
    for (int i = 0; i < GUSTS; i++)
        out->gusts[i] = make_sine(turned(along, gusts[i][0]), length * gusts[i][1], eye, travelled / 2, i);
    /* The heights fall in a geometric series, with the mean square of one wave of the given height. */
    const double fall = LENGTH_RATIO * SLOPE_RATIO, grouped = 1 + GROUP_DEPTH * GROUP_DEPTH / 2;
    double slope = M_PI * data->height / length * sqrt((1 - fall * fall) / grouped);
    for (int i = 0; i < WAVES; i++) {
        const course heading = turned(along, strays[i]);
        out->waves[i] = (wave){
            make_sine(heading, length, eye, travelled, i),
            make_sine(turned(heading, i % 3 ? 0.7 : -0.8), length * 4.7, eye, travelled / 4, i + WAVES),
            {(float)(heading.a * slope), (float)(heading.b * slope)},
            (float)(slope * slope * grouped / 2)};
        length *= LENGTH_RATIO;
        travelled *= 0.9; /* in deep water, speed goes with the root of the length */
        slope *= SLOPE_RATIO;
    }
}

/* sin(2 pi cycles), to 0.012. */
INLINE vf sine_of_cycles(vf cycles) {
    const vf t = cycles - vf_floor(cycles) - 0.5F, square = t * t;
    return t * (square - 0.25F) * vf_fma(square, vf_set(-56.85F), vf_set(24.83F));
}

typedef struct level_point {
    vf a, b;
} level_point;

INLINE level_point level_part(vf3 v, int up) {
    return (level_point){v.x, up == 1 ? v.z : -v.y};
}

INLINE vf cycles_over(const sine *s, level_point p, vf start) {
    return vf_fma(p.a, vf_set(s->rate[0]), vf_fma(p.b, vf_set(s->rate[1]), start));
}

INLINE vf sine_at(const sine *s, level_point p, vf push) {
    return sine_of_cycles(cycles_over(s, p, push + s->phase));
}

/* A pixel on the water. */
typedef struct patch {
    level_point center, per_x, per_y;
    vf squared_size;
} patch;

/* From 1 down to 0. Bending adds frequencies in every direction, by `bent` times its own. */
INLINE vf fade_of(const sine *s, const patch *p, float bent) {
    const vf zero = vf_set(0), across = cycles_over(s, p->per_x, zero), down = cycles_over(s, p->per_y, zero);
    const vf squared =
        vf_fma(across, across, vf_fma(down, down, p->squared_size * (s->squared_rate * bent * bent)));
    return vf_max(vf_fma(squared, vf_set(-8), vf_set(1)), zero);
}

/* Returns the slope that shows. `unseen` receives the variance of the rest. */
INLINE level_point slope_of(const sea *water, const patch *p, vf *unseen) {
    const vf zero = vf_set(0), one = vf_set(1);
    vf slow[3] = {zero, zero, zero}, gust = one; /* the last slow sines, from the latest */
    UNROLL
    for (const sine *s = water->gusts; s < water->gusts + GUSTS; s++) {
        const vf value = sine_at(s, p->center, (slow[0] + slow[1]) * 0.3F);
        gust = vf_fma(value * fade_of(s, p, 0.8F), vf_set(GUST_DEPTH), gust);
        slow[2] = slow[1];
        slow[1] = slow[0];
        slow[0] = value;
    }
    level_point slope = {zero, zero};
    vf variance = zero, last = zero;
    for (const wave *w = water->waves; w < water->waves + WAVES; w++) {
        const vf group = sine_at(&w->groups, p->center, slow[2] * 0.25F),
                 fade = fade_of(&w->crests, p, 0.35F);
        const vf push = vf_fma(slow[1], vf_set(0.22F), vf_fma(slow[2], vf_set(0.25F), last * 0.12F));
        last = sine_at(&w->crests, p->center, push) * fade;
        const vf seen = last * vf_fma(group, vf_set(GROUP_DEPTH), one);
        slope.a = vf_fma(seen, vf_set(w->slope[0]), slope.a);
        slope.b = vf_fma(seen, vf_set(w->slope[1]), slope.b);
        variance = vf_fma(vf_fma(-fade, fade, one), vf_set(w->variance), variance);
        slow[2] = slow[1];
        slow[1] = slow[0];
        slow[0] = group;
    }
    *unseen = variance * gust * gust;
    return (level_point){slope.a * gust, slope.b * gust};
}

/* How far the point on a surface moves when its pixel moves by `side`. */
INLINE vf3 step_on_surface(const float side[3], vf3 ray, vf3 normal, vf scale) {
    const vf slant = vf3_dot(normal, ray);
    const vf further =
        vf3_dot(normal, vf3_set(side)) / vf_flip_sign(vf_max(vf_abs(slant), vf_set(1e-6F)), slant);
    return vf3_scale(vf3_fma(ray, -further, vf3_set(side)), scale);
}

INLINE void bend_vector(const material_run *run, int i, const sea *water) {
    const wave_frame *frame = run->job->waves;
    const pixel_rays *rays = &frame->rays;
    surface_batch *batch = run->batch;
    const vf x = run_load(run, i, batch->x), y = run_load(run, i, batch->y),
             depth = run_load(run, i, batch->depth);
    const vf3 normal = vf3_normalize(run_load3(run, i, batch->normal[0])), forward = vf3_set(rays->forward);
    const vf3 ray = rays->orthographic ? forward : ray_side(rays, x, y, forward);
    const vf scale = rays->orthographic ? vf_set(1) : depth, zero = vf_set(0);
    patch p = {level_part(ray_point(rays, x, y, depth), frame->up),
               level_part(step_on_surface(rays->per_x, ray, normal, scale), frame->up),
               level_part(step_on_surface(rays->per_y, ray, normal, scale), frame->up), zero};
    p.squared_size =
        p.per_x.a * p.per_x.a + p.per_x.b * p.per_x.b + p.per_y.a * p.per_y.a + p.per_y.b * p.per_y.b;
    vf unseen;
    const level_point slope = slope_of(water, &p, &unseen);
    const vf upward = frame->up == 1 ? normal.y : normal.z;
    const vf3 tilt = {slope.a, frame->up == 1 ? zero : -slope.b, frame->up == 1 ? slope.b : zero};
    run_store3(run, i, batch->normal[0], vf3_fma(tilt, -upward, normal));
    const vf roughness = run_load(run, i, batch->roughness), alpha = roughness * roughness;
    run_store(run, i, batch->roughness, vf_min(vf_sqrt(vf_sqrt(vf_fma(alpha, alpha, unseen))), vf_set(1)));
}

void FOR_ISA(material_apply_waves)(const material_run *run) {
    sea water;
    make_sea(&run->material->waves, run->job->waves, run->job->tile->view->position, &water);
    for (int i = 0; i < run->count; i++)
        bend_vector(run, i, &water);
}
