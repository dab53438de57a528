/* Smooth depth is interpolated in 1 / z. At a step, a mean would make surfaces that are not there, so a pixel
 * takes the median of 4x4 depths, weighted by how near they are and how much their colour is like its own: a
 * joint bilateral upsampling (Kopf and others, 2007) that chooses and does not blend. */
#include "fog_pass/resample.h"

#include "core/image.h"
#include "core/numeric.h"

#include <math.h>
#include <string.h>

enum {
    TAPS = 16
};

#define LEAST_STEP 0.1F    /* a second difference, as a share of the nearness */
#define SAME_SURFACE 0.25F /* a difference from the median, likewise */

typedef struct resample_job {
    const brume_image *from, *to;
    const guide *picture, *cells;
} resample_job;

/* The 4x4 depths around the square between four of them. */
typedef struct neighbourhood {
    float nearness[TAPS];
    const guide_pixel *colors[TAPS];
    bool has_step;
    int order[TAPS]; /* from far to near, if it has */
} neighbourhood;

/* The pixel of `to_size` that lies under the centre of one of `from_size`. */
static int32_t under_center(int32_t index, int32_t from_size, int32_t to_size) {
    return (2 * index + 1) * to_size / (2 * from_size);
}

static void average_cells(void *user, size_t row, int32_t worker) {
    (void)worker;
    const resample_job *job = user;
    const guide *picture = job->picture, *cells = job->cells;
    const int32_t y = (int32_t)row, top = y * picture->height / cells->height;
    const int32_t bottom = MAX((y + 1) * picture->height / cells->height, top + 1);
    for (int32_t x = 0; x < cells->width; x++) {
        const int32_t left = x * picture->width / cells->width;
        const int32_t right = MAX((x + 1) * picture->width / cells->width, left + 1);
        int64_t sums[3] = {0};
        for (int32_t v = top; v < bottom; v++)
            for (int32_t u = left; u < right; u++)
                for (int c = 0; c < 3; c++)
                    sums[c] += guide_at(picture, u, v)->codes[c];
        for (int c = 0; c < 3; c++)
            guide_at(cells, x, y)->codes[c] = (uint8_t)(sums[c] / ((int64_t)(bottom - top) * (right - left)));
    }
}

static bool is_step(float a, float b, float c) {
    return fabsf(a + c - 2 * b) > LEAST_STEP * MAX(b, MAX(a, c));
}

static void load_neighbourhood(const resample_job *job, int32_t left, int32_t top, neighbourhood *n) {
    for (int i = 0; i < TAPS; i++) {
        const int32_t x = CLAMP(left + i % 4 - 1, 0, job->from->width - 1);
        const int32_t y = CLAMP(top + i / 4 - 1, 0, job->from->height - 1);
        n->nearness[i] = 1 / (((const float *)image_row(job->from, y))[x] + 1e-30F);
        n->colors[i] = guide_at(job->cells, x, y);
    }
    n->has_step = false;
    for (int i = 0; i < 8; i++) {
        const float *across = &n->nearness[i / 2 * 4 + i % 2], *down = &n->nearness[i];
        n->has_step |= is_step(across[0], across[1], across[2]) || is_step(down[0], down[4], down[8]);
    }
    for (int i = 0; i < TAPS && n->has_step; i++) {
        int place = i;
        for (; place > 0 && n->nearness[n->order[place - 1]] > n->nearness[i]; place--)
            n->order[place] = n->order[place - 1];
        n->order[place] = i;
    }
}

static float weighted_median(const neighbourhood *n, const guide_pixel *color, float u, float v) {
    float weights[TAPS], total = 0;
    for (int i = 0; i < TAPS; i++) {
        const int column = i % 4 - 1, row = i / 4 - 1;
        const float x = (float)column - u, y = (float)row - v, far = 0.4F + x * x + y * y;
        total += weights[i] = guide_weight(color, n->colors[i]) / (far * far);
    }
    int i = 0;
    for (float sum = weights[n->order[0]]; sum < total / 2 && i < TAPS - 1;)
        sum += weights[n->order[++i]];
    return n->nearness[n->order[i]];
}

/* At (u, v) within the middle square. Corners that are not on the chosen surface are left out. */
static float nearness_at(const neighbourhood *n, const guide_pixel *color, float u, float v) {
    float corners[4] = {n->nearness[5], n->nearness[6], n->nearness[9], n->nearness[10]};
    if (n->has_step) {
        const float median = weighted_median(n, color, u, v);
        for (int i = 0; i < 4; i++)
            corners[i] = fabsf(corners[i] - median) <= SAME_SURFACE * median ? corners[i] : median;
    }
    const float upper = corners[0] + (corners[1] - corners[0]) * u,
                lower = corners[2] + (corners[3] - corners[2]) * u;
    return upper + (lower - upper) * v;
}

static void enlarge_row(void *user, size_t row, int32_t worker) {
    (void)worker;
    const resample_job *job = user;
    const int32_t y = (int32_t)row;
    const float step = (float)job->from->width / (float)job->to->width;
    const float v = ((float)y + 0.5F) * (float)job->from->height / (float)job->to->height + 0.5F;
    float *depth = image_row(job->to, y);
    neighbourhood n = {0};
    for (int32_t x = 0, loaded = -1; x < job->to->width; x++) {
        const float u =
            ((float)x + 0.5F) * step + 0.5F; /* one more than the place, so that a cast floors it */
        if ((int32_t)u != loaded)
            load_neighbourhood(job, (loaded = (int32_t)u) - 1, (int32_t)v - 1, &n);
        depth[x] =
            1 / nearness_at(&n, guide_at(job->picture, x, y), u - (float)loaded, v - (float)(int32_t)v);
    }
}

static void shrink_row(void *user, size_t row, int32_t worker) {
    (void)worker;
    const resample_job *job = user;
    const float *from = image_row(job->from, under_center((int32_t)row, job->to->height, job->from->height));
    float *to = image_row(job->to, (int32_t)row);
    for (int32_t x = 0; x < job->to->width; x++)
        to[x] = from[under_center(x, job->to->width, job->from->width)];
}

bool resample_dense(brume_context *context, const brume_image *from, const guide *picture, guide *cells,
                    const brume_image *to) {
    resample_job job = {from, to, picture, cells};
    if (from->width >= to->width && from->height >= to->height) {
        brume_parallel_for(context, (size_t)to->height, shrink_row, &job);
        return true;
    }
    if (!LIST_RESERVE(&cells->pixels, (size_t)from->width * (size_t)from->height))
        return false;
    cells->width = from->width;
    cells->height = from->height;
    brume_parallel_for(context, (size_t)from->height, average_cells, &job);
    brume_parallel_for(context, (size_t)to->height, enlarge_row, &job);
    return true;
}

void resample_sparse(const brume_image *from, const brume_image *to) {
    memset(to->pixels, 0, (size_t)(to->stride * to->height));
    for (int32_t y = 0; y < from->height; y++) {
        const float *known = image_row(from, y);
        float *row = image_row(to, under_center(y, from->height, to->height));
        for (int32_t x = 0; x < from->width; x++) {
            float *depth = &row[under_center(x, from->width, to->width)];
            if (known[x] > 0 && (*depth == 0 || known[x] < *depth))
                *depth = known[x];
        }
    }
}
