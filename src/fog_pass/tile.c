#include "fog_pass/tile.h"

#include "core/image.h"
#include "core/numeric.h"

static brume_image window_of(const pass_worker *worker, const brume_image *image) {
    return window_at(image, worker->x, worker->y);
}

static tile_output output_of(const pass_job *job, pass_worker *worker) {
    return (tile_output){job->kernels, &worker->spare, worker->x, worker->y};
}

/* Returns whether it has holes. */
static bool read_depth(const pass_job *job, pass_worker *worker) {
    const kernel_set *kernels = job->kernels;
    const brume_image window = window_of(worker, &job->pass.depth);
    const brume_image stored = window_read(kernels, &window, &worker->spare);
    return kernels->depth->read(&job->reader, worker->x, worker->y, &stored, worker->layer.depth);
}

static void load_color(const pass_job *job, pass_worker *worker, const block_set *blocks) {
    const brume_image window = window_of(worker, &job->pass.color);
    const brume_image color = window_read(job->kernels, &window, &worker->spare);
    job->kernels->pixels->load(&color, blocks, job->decoded, &worker->layer);
}

color_mean color_mean_of(const color_sums *sums) {
    color_mean mean = {0};
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < BLOCK_PIXELS; i++) {
            mean.sum[c] += sums->color[c][i];
            mean.weight[c] += sums->weight[c][i];
        }
    return mean;
}

void color_mean_add(color_mean *all, const color_mean *part) {
    for (int c = 0; c < 3; c++) {
        all->sum[c] += part->sum[c];
        all->weight[c] += part->weight[c];
    }
}

color_mean pass_sum_sky(const pass_job *job, pass_worker *worker) {
    const depth_kernels *kernels = job->kernels->depth;
    const brume_image window = window_of(worker, &job->pass.color);
    block_set blocks = window_blocks(&window);
    read_depth(job, worker);
    kernels->find_sky(&blocks, worker->layer.depth);
    if (block_set_is_empty(&blocks))
        return (color_mean){0};
    load_color(job, worker, &blocks);
    const color_sums sums = kernels->sum_sky(&worker->layer, window.width, window.height);
    return color_mean_of(&sums);
}

bool pass_can_stay_in_bytes(const pass_job *job) {
    const brume_fog_pass *pass = &job->pass;
    return !format_is_float(pass->color.format) && !format_is_float(pass->output.format) &&
           pass->edges == BRUME_EDGES_HARD && !pass->zero_alpha_is_light && job->display.gain == 1 &&
           job->display.tonemap == BRUME_TONEMAP_NONE && job->stage.model.distance.dissolve_scale == 0 &&
           !job->stage.air;
}

/* Fog is a line through each colour, whatever its settings, so two greys tell all about it. */
static bool fog_grey(pass_worker *worker, float grey, block_set blocks, tile_layer *probe) {
    memcpy(probe->depth, worker->layer.depth, sizeof probe->depth);
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < TILE_PIXELS; i++)
            probe->color[c][i] = grey;
    return fog_tile_apply(worker->tile, probe, blocks);
}

static bool has_zero_alpha(const tile_layer *layer, const brume_image *window) {
    bool any = false;
    for (int y = 0; y < window->height; y++)
        for (int x = 0; x < window->width; x++)
            any |= layer->alpha[tile_index(x, y)] == 0;
    return any;
}

/* Light that covers nothing loses the fog's own. With no depth either, nothing says how much to dim it. */
static bool fog_with_loose_light(pass_worker *worker, block_set blocks) {
    tile_layer *layer = &worker->layer, *clear = &worker->white;
    memcpy(clear->color, layer->color, sizeof layer->color);
    if (!fog_tile_apply(worker->tile, layer, blocks) || !fog_grey(worker, 0, blocks, &worker->black))
        return false;
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < TILE_PIXELS; i++)
            if (layer->alpha[i] == 0)
                layer->color[c][i] = layer->depth[i] == INFINITY || clear->color[c][i] == 0
                                         ? clear->color[c][i]
                                         : layer->color[c][i] - worker->black.color[c][i];
    return true;
}

/* `edges` receives the blocks in which the worker's other layer counts. */
static bool fog_in_floats(const pass_job *job, pass_worker *worker, block_set blocks, block_set *edges) {
    const brume_fog_pass *pass = &job->pass;
    tile_layer *layer = &worker->layer, *other = &worker->other;
    const tile_output to = output_of(job, worker);
    const brume_image window = window_of(worker, &pass->color);
    load_color(job, worker, &blocks);
    if (pass->edges == BRUME_EDGES_SMOOTH)
        *edges = edges_split_tile(&(edge_source){to.kernels, pass->color, pass->depth, job->decoded}, to.x,
                                  to.y, &worker->edges, layer, other);
    if (!(pass->zero_alpha_is_light && has_zero_alpha(layer, &window)
              ? fog_with_loose_light(worker, blocks)
              : fog_tile_apply(worker->tile, layer, blocks)))
        return false;
    if (!block_set_is_empty(edges) && !fog_tile_apply(worker->tile, other, *edges))
        return false;
    for (int c = 0; c < 3; c++)
        edges_join(edges, other->alpha, other->color[c], layer->color[c]);
    output_color(&to, &job->display, layer, true, &pass->output);
    return true;
}

/* Takes the place of the layers' colours. */
static bool write_transmittance(const pass_job *job, pass_worker *worker, block_set blocks, block_set edges) {
    const brume_image *image = &job->pass.transmittance;
    tile_layer *layer = &worker->layer, *other = &worker->other;
    const int planes = format_channels(image->format);
    if (!fog_tile_transmit(worker->tile, layer->depth, blocks, planes, (float *)layer->color) ||
        (!block_set_is_empty(&edges) &&
         !fog_tile_transmit(worker->tile, other->depth, edges, planes, (float *)other->color)))
        return false;
    for (int c = 0; c < planes; c++)
        edges_join(&edges, other->alpha, other->color[c], layer->color[c]);
    const tile_output to = output_of(job, worker);
    if (planes == 1)
        output_plane(&to, layer->color[0], image);
    else
        output_color(&to, &job->display, layer, false, image);
    return true;
}

static bool sum_airlight(const pass_job *job, pass_worker *worker, block_set blocks, color_mean *airlight) {
    if (!fog_grey(worker, 0, blocks, &worker->black) || !fog_grey(worker, 1, blocks, &worker->white))
        return false;
    const brume_image window = window_of(worker, &job->pass.color);
    const color_sums sums = job->kernels->depth->sum_airlight(
        &worker->black, &worker->white, job->stage.model.encoded, window.width, window.height);
    *airlight = color_mean_of(&sums);
    return true;
}

tile_result pass_fog_tile(const pass_job *job, pass_worker *worker, bool stop_at_holes,
                          color_mean *airlight) {
    const brume_fog_pass *pass = &job->pass;
    if (read_depth(job, worker) && stop_at_holes)
        return TILE_HAS_HOLES;
    fog_tile_begin(worker->tile, &job->stage, worker->x, worker->y);
    const brume_image window = window_of(worker, &pass->color);
    const block_set blocks = window_blocks(&window);
    block_set edges = {0};
    const bool done = (job->in_bytes || fog_in_floats(job, worker, blocks, &edges)) &&
                      (!pass->transmittance.pixels || write_transmittance(job, worker, blocks, edges)) &&
                      (!pass->airlight || sum_airlight(job, worker, blocks, airlight));
    return done ? TILE_DONE : TILE_OUT_OF_MEMORY;
}
