#include "fog_pass/dense.h"

#include "core/image.h"
#include "core/numeric.h"
#include "fog_pass/resample.h"
#include "fog_pass/sparse_sky.h"

#include <math.h>

typedef struct conversion {
    const kernel_set *kernels;
    const brume_fog_pass *pass;
    depth_reader reader;
    brume_image planar;
    double low, gain, base; /* relative depth becomes (stored - low) * gain + base */
} conversion;

static bool is_relative(const brume_fog_pass *pass) {
    return pass->depth_range[1] > 0;
}

static bool has_own_size(const brume_fog_pass *pass) {
    return pass->depth.width != pass->color.width || pass->depth.height != pass->color.height;
}

bool dense_depth_is_needed(const brume_fog_pass *pass) {
    return is_relative(pass) || has_own_size(pass) || pass->zero == BRUME_ZERO_IS_SPARSE ||
           pass->edges == BRUME_EDGES_SMOOTH;
}

static bool is_in_range(const brume_fog_pass *pass, float stored) {
    return isfinite(stored) && (stored != 0 || pass->zero == BRUME_ZERO_IS_HOLE) &&
           (stored < SKY_DEPTH || pass->depth_kind == BRUME_DEPTH_INVERSE);
}

/* Depth with one value throughout is all far. */
static void find_stretch(conversion *job) {
    const brume_fog_pass *pass = job->pass;
    float low = INFINITY, high = -INFINITY;
    for (int32_t y = 0; y < pass->depth.height; y++) {
        const float *stored = image_row(&pass->depth, y);
        for (int32_t x = 0; x < pass->depth.width; x++)
            if (is_in_range(pass, stored[x])) {
                low = MIN(stored[x], low);
                high = MAX(stored[x], high);
            }
    }
    const double near = pass->depth_range[0], far = pass->depth_range[1], spread = (double)high - low;
    const bool inverse = pass->depth_kind == BRUME_DEPTH_INVERSE;
    job->low = low;
    job->base = inverse ? 1 / far : spread > 0 ? near : far;
    job->gain = spread > 0 ? (inverse ? 1 / near - 1 / far : far - near) / spread : 0;
    job->reader.scale = 1;
    job->reader.zero_is_invalid = false;
}

static void convert_row(void *user, size_t y, int32_t worker) {
    (void)worker;
    const conversion *job = user;
    const brume_fog_pass *pass = job->pass;
    const float *stored = image_row(&pass->depth, (int32_t)y);
    float *planar = image_row(&job->planar, (int32_t)y);
    for (int32_t x = 0; x < pass->depth.width && is_relative(pass); x++)
        planar[x] = is_in_range(pass, stored[x]) ? (float)((stored[x] - job->low) * job->gain + job->base)
                    : stored[x] == 0             ? NAN
                                                 : stored[x];
    job->kernels->depth->read_row(&job->reader, (int32_t)y, is_relative(pass) ? planar : stored,
                                  pass->depth.width, planar);
}

/* The picture's rays, for the pixels of the depth. */
static pixel_rays scale_rays(pixel_rays rays, const brume_fog_pass *pass) {
    const float across = (float)pass->color.width / (float)pass->depth.width;
    const float down = (float)pass->color.height / (float)pass->depth.height;
    for (int k = 0; k < 3; k++) {
        rays.per_x[k] *= across;
        rays.per_y[k] *= down;
    }
    rays.center_x /= across;
    rays.center_y /= down;
    return rays;
}

static bool make_plane(float_list *memory, const brume_image *like, brume_image *plane) {
    if (!LIST_RESERVE(memory, (size_t)like->width * (size_t)like->height))
        return false;
    *plane = brume_image_packed(memory->items, like->width, like->height, BRUME_FORMAT_FLOAT);
    return true;
}

bool dense_depth_make(dense_depth *dense, brume_context *context, const brume_fog_pass *pass,
                      const depth_reader *reader, brume_image *result) {
    conversion job = {.kernels = context->kernels, .pass = pass, .reader = *reader};
    const bool sparse = pass->zero == BRUME_ZERO_IS_SPARSE, resized = has_own_size(pass);
    if (!make_plane(&dense->planar, &pass->depth, &job.planar) ||
        !make_plane(resized ? &dense->resampled : &dense->planar, &pass->color, result) ||
        ((sparse || resized) && !guide_load(&dense->picture, &pass->color)))
        return false;
    job.reader.rays = scale_rays(reader->rays, pass);
    if (is_relative(pass))
        find_stretch(&job);
    brume_parallel_for(context, (size_t)pass->depth.height, convert_row, &job);
    if (!sparse)
        return holes_fill(&dense->holes, context, &job.planar, NULL) &&
               (!resized || resample_dense(context, &job.planar, &dense->picture, &dense->cells, result));
    if (resized)
        resample_sparse(&job.planar, result);
    return sparse_find_sky(&dense->picture, result->pixels) &&
           holes_fill(&dense->holes, context, result, &dense->picture);
}

void dense_depth_release(dense_depth *dense) {
    free(dense->planar.items);
    free(dense->resampled.items);
    free(dense->picture.pixels.items);
    free(dense->cells.pixels.items);
    holes_release(&dense->holes);
}
