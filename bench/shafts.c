/* A box's shadow is convex, so it hides one stretch of a ray. Between those the integral has a closed form.
 */
#include "bench/shafts.h"

#include "core/numeric.h"
#include "scene/camera.h"

#include <stdlib.h>

enum {
    SPACING = 7 /* between the pixels that are measured, and prime to the size of a block */
};

typedef struct stretch {
    double from, to;
} stretch;

/* Keeps the t for which value + rate * t <= 0. */
static void clip(stretch *s, double value, double rate) {
    if (signbit(rate))
        s->from = fmax(s->from, -value / rate);
    else
        s->to = fmin(s->to, -value / rate);
}

/* From the point at t, a ray toward the sun is within the box's slab k from enter[k] - t * drift[k] until
 * leave[k] - t * drift[k]. It meets the box if it enters every slab before it leaves any. */
static stretch find_shadow(const brume_instance *box, const double eye[3], const double v[3],
                           const double sun[3], double length) {
    double enter[3], leave[3], drift[3];
    for (int k = 0; k < 3; k++) {
        const double middle = (box->transform[k][3] - eye[k]) / sun[k];
        enter[k] = middle - box->transform[k][k] / 2 / fabs(sun[k]);
        leave[k] = 2 * middle - enter[k];
        drift[k] = v[k] / sun[k];
    }
    stretch s = {0, length};
    for (int k = 0; k < 3 && s.from < s.to; k++) {
        clip(&s, -leave[k], drift[k]);
        for (int other = 0; other < 3; other++)
            if (other != k)
                clip(&s, enter[other] - leave[k], drift[k] - drift[other]);
    }
    return s;
}

static int compare_first_numbers(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* The integral of sigma * T * V. */
static double lit_share(const workload *work, dvec3 ray, dvec3 toward_sun, double length, stretch *shadows) {
    double v[3], sun[3];
    dvec3_store(v, ray);
    dvec3_store(sun, toward_sun);
    size_t count = 0;
    for (size_t i = 0; i < work->instances.count; i++) {
        shadows[count] = find_shadow(&work->instances.items[i], work->view.camera.position, v, sun, length);
        count += shadows[count].from < shadows[count].to;
    }
    qsort(shadows, count, sizeof *shadows, compare_first_numbers);
    shadows[count] = (stretch){length, length};
    const double sigma = work->view.fog.atmosphere.first.density;
    double share = 0, t = 0;
    for (const stretch *next = shadows; next <= shadows + count; next++) {
        share += next->from > t ? exp(-sigma * t) - exp(-sigma * next->from) : 0;
        t = fmax(t, next->to);
    }
    return share;
}

/* In place: from the clear picture's codes to the fogged one's, which are not rounded. */
static void fog_exactly(const workload *work, dvec3 ray, double depth, double codes[3], stretch *shadows) {
    const brume_view *view = &work->view;
    const dvec3 v = dvec3_normalize(ray), sun = dvec3_normalize(dvec3_from_floats(view->sun.direction));
    const double length = depth * dvec3_length(ray), g = view->fog.scattering.anisotropy;
    const double kept = exp(-view->fog.atmosphere.first.density * length);
    const double phase = (1 - g * g) / (4 * pow(1 + g * g - 2 * g * dvec3_dot(v, sun), 1.5));
    const double light = view->sun.intensity * phase * lit_share(work, v, sun, length, shadows);
    for (int c = 0; c < 3; c++) {
        const double linear = kept * srgb_to_linear(codes[c] / 255) +
                              (1 - kept) * view->fog.atmosphere.color[c] + light * view->sun.color[c];
        codes[c] = 255 * linear_to_srgb(fmin(linear, 1));
    }
}

shaft_error shafts_measure(const workload *work, const clear_picture *clear, const brume_image *picture) {
    camera_frame camera;
    MUST(camera_resolve(&work->view.camera, work->width, work->height, &camera, &error));
    const size_t width = (size_t)work->width, across = width / SPACING,
                 count = across * ((size_t)work->height / SPACING);
    const uint8_t(*before)[4] = clear->color.pixels, (*after)[4] = picture->pixels;
    stretch *shadows = must_allocate(work->instances.count + 1, sizeof *shadows);
    double *worst = must_allocate(count, sizeof *worst), squares = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t x = i % across * SPACING, y = i / across * SPACING, at = y * width + x;
        const dvec3 side =
            dvec3_add(dvec3_scale(camera.right, ((double)x + 0.5 - camera.center_x) / camera.focal_x),
                      dvec3_scale(camera.down, ((double)y + 0.5 - camera.center_y) / camera.focal_y));
        double codes[3] = {before[at][0], before[at][1], before[at][2]};
        fog_exactly(work, dvec3_add(camera.forward, side), ((const float *)clear->depth.pixels)[at], codes,
                    shadows);
        for (int c = 0; c < 3; c++) {
            squares += (after[at][c] - codes[c]) * (after[at][c] - codes[c]);
            worst[i] = fmax(worst[i], fabs(after[at][c] - codes[c]));
        }
    }
    qsort(worst, count, sizeof *worst, compare_first_numbers);
    const shaft_error error = {sqrt(squares / (3 * (double)count)), worst[count * 99 / 100]};
    free(shadows);
    free(worst);
    return error;
}
