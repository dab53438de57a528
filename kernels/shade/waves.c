/* Water as a sum of sine waves. Their lengths have no common measure, and each is pushed about by the two
 * before it, so the sum never repeats. A wave fades out as it nears two pixels in length, and its slopes
 * become roughness (Bruneton, Neyret and Holzschuch, 2010), so the distance neither shimmers nor turns to
 * glass. */
#include "kernels/shade/material_run.h"

#include <math.h>

enum {
    WAVES = 16
};

#define LENGTH_RATIO 0.81
#define SLOPE_RATIO 0.93
#define PUSH 0.19F /* in cycles */

/* A cycle count is rate . (a, b) + phase, at a point (a, b) from the camera along the level axes. */
typedef struct wave {
    float rate[2], phase;
    float slope[2], variance; /* the steepest slope, and the mean of its square */
} wave;

static void make_waves(const wave_data *data, const wave_frame *frame, const double eye[3],
                       wave waves[WAVES]) {
    /* The tangents of half the angles from the wind. Short waves stray farther. */
    static const double strays[WAVES] = {0.05, -0.21, 0.31, -0.08, 0.47, -0.44, 0.15, -0.69,
                                         0.74, -0.29, 1.03, -1.11, 0.38, -0.55, 1.62, -0.13};
    const bool y_up = frame->up == 1;
    const double wind[2] = {data->wind[0], y_up ? data->wind[2] : -data->wind[1]};
    const double origin[2] = {eye[0], y_up ? eye[2] : -eye[1]};
    double speed = sqrt(wind[0] * wind[0] + wind[1] * wind[1]), length = data->length;
    const double along[2] = {speed > 0 ? wind[0] / speed : 1, speed > 0 ? wind[1] / speed : 0};
    /* The heights fall in a geometric series, with the mean square of one wave of the given height. */
    const double fall = LENGTH_RATIO * SLOPE_RATIO;
    double slope = M_PI * data->height / length * sqrt(1 - fall * fall);
    for (int i = 0; i < WAVES; i++) {
        const double t = strays[i], cosine = (1 - t * t) / (1 + t * t), sine = 2 * t / (1 + t * t);
        const double a = along[0] * cosine - along[1] * sine, b = along[1] * cosine + along[0] * sine;
        const double phase =
            (a * origin[0] + b * origin[1] - speed * frame->time) / length + i * i * 0.618034;
        waves[i] = (wave){{(float)(a / length), (float)(b / length)},
                          (float)(phase - floor(phase)),
                          {(float)(a * slope), (float)(b * slope)},
                          (float)(slope * slope / 2)};
        length *= LENGTH_RATIO;
        speed *= 0.9; /* in deep water, speed goes with the root of the length */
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

INLINE vf cycles_over(const wave *w, level_point p, vf start) {
    return vf_fma(p.a, vf_set(w->rate[0]), vf_fma(p.b, vf_set(w->rate[1]), start));
}

/* How far the point on a surface moves when its pixel moves by `side`. */
INLINE vf3 step_on_surface(const float side[3], vf3 ray, vf3 normal, vf scale) {
    const vf slant = vf3_dot(normal, ray);
    const vf further =
        vf3_dot(normal, vf3_set(side)) / vf_flip_sign(vf_max(vf_abs(slant), vf_set(1e-6F)), slant);
    return vf3_scale(vf3_fma(ray, -further, vf3_set(side)), scale);
}

INLINE void bend_vector(const material_run *run, int i, const wave waves[WAVES]) {
    const wave_frame *frame = run->job->waves;
    const pixel_rays *rays = &frame->rays;
    surface_batch *batch = run->batch;
    const vf x = run_load(run, i, batch->x), y = run_load(run, i, batch->y),
             depth = run_load(run, i, batch->depth);
    const vf3 normal = vf3_normalize(run_load3(run, i, batch->normal[0])), forward = vf3_set(rays->forward);
    const vf3 ray = rays->orthographic ? forward : ray_side(rays, x, y, forward);
    const vf scale = rays->orthographic ? vf_set(1) : depth, zero = vf_set(0);
    const level_point point = level_part(ray_point(rays, x, y, depth), frame->up);
    const level_point per_x = level_part(step_on_surface(rays->per_x, ray, normal, scale), frame->up);
    const level_point per_y = level_part(step_on_surface(rays->per_y, ray, normal, scale), frame->up);

    level_point slope = {zero, zero};
    vf unseen = zero, last = zero, push = zero;
    for (const wave *w = waves; w < waves + WAVES; w++) {
        const vf value = sine_of_cycles(vf_fma(push, vf_set(PUSH), cycles_over(w, point, vf_set(w->phase))));
        const vf across = cycles_over(w, per_x, zero), down = cycles_over(w, per_y, zero);
        const vf fade = vf_max(vf_fma(vf_fma(across, across, down * down), vf_set(-8), vf_set(1)), zero);
        const vf seen = value * fade;
        slope.a = vf_fma(seen, vf_set(w->slope[0]), slope.a);
        slope.b = vf_fma(seen, vf_set(w->slope[1]), slope.b);
        unseen = vf_fma(vf_fma(-fade, fade, vf_set(1)), vf_set(w->variance), unseen);
        push = seen - last;
        last = seen;
    }
    const vf upward = frame->up == 1 ? normal.y : normal.z;
    const vf3 tilt = {slope.a, frame->up == 1 ? zero : -slope.b, frame->up == 1 ? slope.b : zero};
    run_store3(run, i, batch->normal[0], vf3_fma(tilt, -upward, normal));
    const vf roughness = run_load(run, i, batch->roughness), alpha = roughness * roughness;
    run_store(run, i, batch->roughness, vf_min(vf_sqrt(vf_sqrt(vf_fma(alpha, alpha, unseen))), vf_set(1)));
}

void FOR_ISA(material_apply_waves)(const material_run *run) {
    wave waves[WAVES];
    make_waves(&run->material->waves, run->job->waves, run->job->tile->view->position, waves);
    for (int i = 0; i < run->count; i++)
        bend_vector(run, i, waves);
}
