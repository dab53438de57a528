/* Fog over a caller's buffers, tile by tile, with the renderer's kernels. */
#include "core/error.h"
#include "core/image.h"
#include "core/numeric.h"
#include "fog/stage.h"
#include "fog_pass/holes.h"
#include "kernels/fog/depth.h"
#include "kernels/fog/fog_bytes.h"
#include "output/output.h"
#include "sky/sky.h"

#include <stdlib.h>
#include <string.h>

#define LIGHT_GREY 0.6038274F /* #cccccc */
#define RUNS_PER_THREAD 16

typedef struct pass_worker {
    tile_layer layer;
    window_buffer spare;
    fog_tile *tile;
} pass_worker;

typedef struct tile_notes {
    double sky[4]; /* the sum of its sky pixels' colours, and their count */
    bool has_holes;
} tile_notes;

/* Stays with the context between calls. */
typedef struct pass_state {
    fog_stage stage;
    display_settings display;
    pass_worker *workers;
    int32_t worker_count;
    float decoded[256];
    LIST(tile_notes) notes;
    hole_filler holes;

    brume_fog_pass pass;
    depth_reader reader;
    size_t tiles_across, tile_count;
    bool in_bytes; /* the colours never become a tile of floats */
} pass_state;

static void destroy_state(void *opaque) {
    pass_state *state = opaque;
    for (int32_t i = 0; state->workers && i < state->worker_count; i++)
        fog_tile_destroy(state->workers[i].tile);
    fog_stage_release(&state->stage);
    free(state->workers);
    free(state->notes.items);
    hole_filler_release(&state->holes);
    free(state);
}

static pass_state *create_state(int32_t threads) {
    pass_state *state = allocate_zeroed(1, sizeof *state);
    if (!state)
        return NULL;
    state->workers = allocate_zeroed((size_t)threads, sizeof *state->workers);
    while (state->workers && state->worker_count < threads &&
           (state->workers[state->worker_count].tile = fog_tile_create()))
        state->worker_count++;
    if (state->worker_count < threads) {
        destroy_state(state);
        return NULL;
    }
    for (int code = 0; code < 256; code++)
        state->decoded[code] = (float)srgb_to_linear(code / 255.0);
    return state;
}

typedef void tile_step(const pass_state *state, pass_worker *worker, size_t index);

/* A thread takes several tiles in a row, since it fetches each while it works on the one before. */
typedef struct tile_runs {
    const pass_state *state;
    tile_step *step;
    size_t count;
} tile_runs;

static void do_run(void *user, size_t run, int32_t worker) {
    const tile_runs *runs = user;
    const pass_state *state = runs->state;
    const size_t tiles = state->tile_count, across = state->tiles_across;
    for (size_t index = tiles * run / runs->count; index < tiles * (run + 1) / runs->count; index++) {
        fog_tile_begin(state->workers[worker].tile, &state->stage, (int32_t)(index % across) * TILE_SIZE,
                       (int32_t)(index / across) * TILE_SIZE);
        runs->step(state, &state->workers[worker], index);
    }
}

static void for_each_tile(brume_context *context, const pass_state *state, tile_step *step) {
    tile_runs runs = {state, step, MIN(state->tile_count, (size_t)context->threads * RUNS_PER_THREAD)};
    brume_parallel_for(context, runs.count, do_run, &runs);
}

static brume_image window_of(const pass_worker *worker, const brume_image *image) {
    return window_at(image, worker->tile->place.x, worker->tile->place.y);
}

static tile_output output_of(const pass_state *state, pass_worker *worker) {
    return (tile_output){state->stage.kernels, &worker->spare, worker->tile->place.x, worker->tile->place.y};
}

/* Returns whether it has holes. */
static bool read_depth(const pass_state *state, pass_worker *worker, bool in_rows) {
    const kernel_set *kernels = state->stage.kernels;
    const fog_tile *tile = worker->tile;
    const brume_image window = window_of(worker, &state->pass.depth);
    const brume_image depth = window_read(kernels, &window, in_rows ? TILE_SIZE : BLOCK_SIZE, &worker->spare);
    return kernels->depth->read(&state->reader, tile->place.x, tile->place.y, &depth, in_rows,
                                worker->layer.depth);
}

static void load_color(const pass_state *state, pass_worker *worker, const block_set *blocks) {
    const brume_image window = window_of(worker, &state->pass.color);
    const brume_image color = window_read(state->stage.kernels, &window, BLOCK_SIZE, &worker->spare);
    state->stage.kernels->pixels->load(&color, blocks, state->decoded, &worker->layer);
}

static bool can_stay_in_bytes(const pass_state *state) {
    const fog_stage *stage = &state->stage;
    const brume_format from = state->pass.color.format, to = state->pass.output.format;
    return !format_is_float(from) && from == to && state->display.gain == 1 &&
           state->display.tonemap == BRUME_TONEMAP_NONE && stage->model.distance.dissolve_scale == 0 &&
           !stage->air;
}

static void fog_in_bytes(const pass_state *state, pass_worker *worker, block_set blocks) {
    const fog_stage *stage = &state->stage;
    const brume_fog_pass *pass = &state->pass;
    fog_tile *tile = worker->tile;
    const brume_image input = window_of(worker, &pass->color), output = window_of(worker, &pass->output);

    /* Two tiles side by side fetch the upper and the lower half of the next two. */
    const int32_t pair = 2 * TILE_SIZE, next = (tile->place.x / pair + 1) * pair;
    const bool wraps = next >= pass->color.width;
    const int32_t x = wraps ? 0 : next;
    const int32_t y =
        MIN(tile->place.y + (wraps ? TILE_SIZE : 0) + tile->place.x % pair / 2, pass->color.height - 1);
    const fog_bytes_job job = {window_read(stage->kernels, &input, TILE_SIZE, &worker->spare),
                               window_draft(&output, TILE_SIZE, &worker->spare),
                               state->display.dither,
                               window_at(&pass->color, x, y),
                               window_at(&pass->depth, x, y),
                               window_at(&pass->output, x, y)};
    fog_tile_select(tile, worker->layer.depth, &blocks);
    stage->kernels->fog_bytes->apply(&stage->model, &tile->place, &blocks, worker->layer.depth, &job);
    window_commit(stage->kernels, &job.to, &output);
}

static void fog_one_tile(const pass_state *state, pass_worker *worker) {
    tile_layer *layer = &worker->layer;
    const brume_image window = window_of(worker, &state->pass.color);
    const block_set blocks = window_blocks(&window);
    const tile_output to = output_of(state, worker);
    if (state->in_bytes) {
        fog_in_bytes(state, worker, blocks);
    } else {
        load_color(state, worker, &blocks);
        fog_tile_apply(worker->tile, layer, blocks);
        output_color(&to, &state->display, layer, true, &state->pass.output);
    }
    if (!state->pass.transmittance.pixels)
        return;
    if (state->in_bytes)
        read_depth(state, worker, false);
    float *plane = layer->alpha; /* free by now */
    fog_tile_transmit(worker->tile, layer->depth, blocks, 1, plane);
    output_plane(&to, plane, &state->pass.transmittance);
}

/* Most pictures have no holes, so nothing looks for them beforehand. A tile that has some is put off. */
static void fog_unless_holed(const pass_state *state, pass_worker *worker, size_t index) {
    state->notes.items[index].has_holes = read_depth(state, worker, state->in_bytes);
    if (!state->notes.items[index].has_holes)
        fog_one_tile(state, worker);
}

static void copy_depth(const pass_state *state, pass_worker *worker, size_t index) {
    (void)index;
    read_depth(state, worker, false);
    const tile_output to = output_of(state, worker);
    output_plane(&to, worker->layer.depth, &state->holes.image);
}

static void fog_if_holed(const pass_state *state, pass_worker *worker, size_t index) {
    if (!state->notes.items[index].has_holes)
        return;
    read_depth(state, worker, state->in_bytes);
    fog_one_tile(state, worker);
}

static brume_status fog_holed_tiles(brume_context *context, pass_state *state, brume_error *error) {
    bool any = false;
    for (size_t i = 0; i < state->tile_count; i++)
        any |= state->notes.items[i].has_holes;
    if (!any)
        return BRUME_OK;
    if (!hole_filler_resize(&state->holes, state->pass.depth.width, state->pass.depth.height))
        return FAIL_MEMORY(error);
    for_each_tile(context, state, copy_depth);
    if (!hole_filler_fill(&state->holes))
        return FAIL_MEMORY(error);
    state->pass.depth = state->holes.image;
    state->reader.kind = BRUME_DEPTH_PLANAR;
    state->reader.scale = 1;
    for_each_tile(context, state, fog_if_holed);
    return BRUME_OK;
}

static void sum_sky(const pass_state *state, pass_worker *worker, size_t index) {
    read_depth(state, worker, false);
    const brume_image window = window_of(worker, &state->pass.color);
    block_set blocks = window_blocks(&window);
    state->stage.kernels->depth->find_sky(&blocks, worker->layer.depth);
    state->notes.items[index] = (tile_notes){0};
    if (block_set_is_empty(&blocks))
        return;
    load_color(state, worker, &blocks);
    const sky_sums sums = state->stage.kernels->depth->sum_sky(&worker->layer, window.width, window.height);
    for (int i = 0; i < BLOCK_PIXELS; i++)
        for (int k = 0; k < 4; k++)
            state->notes.items[index].sky[k] += k < 3 ? sums.color[k][i] : sums.count[i];
}

static void find_mean_sky(brume_context *context, pass_state *state, float mean[3]) {
    for_each_tile(context, state, sum_sky);
    double sum[4] = {0};
    for (size_t i = 0; i < state->tile_count; i++)
        for (int k = 0; k < 4; k++)
            sum[k] += state->notes.items[i].sky[k];
    for (int k = 0; k < 3 && sum[3] > 0; k++)
        mean[k] = (float)MAX(sum[k] / sum[3], 0);
}

static bool needs_mean_sky(const brume_view *view, const brume_fog *fog) {
    return !view->sky && !fog->haze &&
           ((fog->distance.enabled && fog->distance.sky_share > 0 && !fog->distance_haze) ||
            (fog->atmosphere.enabled && fog->atmosphere.sky_share > 0));
}

static brume_status make_reader(const brume_fog_pass *pass, const camera_frame *camera, depth_reader *reader,
                                brume_error *error) {
    if ((unsigned)pass->depth_kind > BRUME_DEPTH_REVERSED_NDC)
        return FAIL_INVALID(error, "depth_kind %d is not a kind of depth", (int)pass->depth_kind);
    if ((unsigned)pass->zero > BRUME_ZERO_IS_SKY)
        return FAIL_INVALID(error, "zero is %d, which means neither hole nor sky", (int)pass->zero);
    if (!(pass->depth_scale > 0 && isfinite(pass->depth_scale)))
        return FAIL_INVALID(error, "the depth scale is %g, but must be above 0", pass->depth_scale);
    const double near = camera->near_plane, far = camera->far_plane;
    *reader = (depth_reader){.kind = pass->depth_kind,
                             .scale = pass->depth_scale,
                             .far_plane = (float)far,
                             .holes = pass->zero != BRUME_ZERO_IS_SKY,
                             .rays = camera_rays(camera)};
    if (pass->depth_kind < BRUME_DEPTH_NDC)
        return BRUME_OK;
    if (camera->orthographic ? isinf(far) : near == 0)
        return FAIL_INVALID(error,
                            "NDC depth needs the camera.near and camera.far that it was rendered with");
    reader->slope = (float)(camera->orthographic ? near - far : 1 / near - 1 / far);
    reader->offset = (float)(camera->orthographic ? far : 1 / far);
    return BRUME_OK;
}

static brume_status check_images(const brume_fog_pass *pass, brume_error *error) {
    const brume_image *color = &pass->color, *output = &pass->output;
    TRY(image_check_color(color, "color", error));
    TRY(image_check_plane(&pass->depth, color, "depth", error));
    TRY(image_check_color(output, "output", error));
    if (output->width != color->width || output->height != color->height)
        return FAIL_INVALID(error, "output is %dx%d, but the colour image is %dx%d", output->width,
                            output->height, color->width, color->height);
    if (output->pixels == color->pixels &&
        (output->stride != color->stride ||
         brume_format_size(output->format) != brume_format_size(color->format)))
        return FAIL_INVALID(error,
                            "output: in place, it needs the stride and pixel size of the colour image");
    if (!pass->transmittance.pixels)
        return BRUME_OK;
    if (pass->transmittance.pixels == pass->depth.pixels)
        return FAIL_INVALID(error, "transmittance must not be the depth image");
    return image_check_plane(&pass->transmittance, color, "transmittance", error);
}

static pass_state *ready_state(brume_context *context, const brume_fog_pass *pass,
                               const depth_reader *reader) {
    if (!context->fog_pass.state) {
        pass_state *created = create_state(context->threads);
        if (!created)
            return NULL;
        context->fog_pass = (context_cache){created, destroy_state};
    }
    pass_state *state = context->fog_pass.state;
    state->pass = *pass;
    state->reader = *reader;
    state->tiles_across = ((size_t)pass->color.width + TILE_SIZE - 1) / TILE_SIZE;
    state->tile_count = ((size_t)pass->color.height + TILE_SIZE - 1) / TILE_SIZE * state->tiles_across;
    return LIST_RESERVE(&state->notes, state->tile_count) ? state : NULL;
}

brume_status brume_fog_image(brume_context *context, const brume_view *view, const brume_fog_pass *pass,
                             brume_error *error) {
    if (!context || !view || !pass)
        return FAIL_INVALID(error, "the context, the view and the pass must not be NULL");
    camera_frame camera;
    depth_reader reader;
    brume_fog fog;
    display_settings display;
    TRY(check_images(pass, error));
    TRY(camera_resolve(&view->camera, pass->color.width, pass->color.height, &camera, error));
    TRY(make_reader(pass, &camera, &reader, error));
    TRY(display_resolve(view, &display, error));
    TRY(fog_stage_check(view, &fog, error));
    if (fog.distance.enabled && fog.distance.dissolve > 0 && !view->sky)
        return FAIL_INVALID(error, "fog.distance.dissolve needs a sky to fade into");
    pass_state *state = ready_state(context, pass, &reader);
    if (!state)
        return FAIL_MEMORY(error);

    float haze[3] = {LIGHT_GREY, LIGHT_GREY, LIGHT_GREY};
    fog_inputs inputs = {.view = view, .fog = &fog, .camera = &camera, .sky = view->sky, .plain_haze = haze};
    const pixel_rays rays = camera_rays(&camera);
    if (view->sky)
        inputs.backdrop = sky_get_painter(view->sky, &rays, view->sky_rotation, view->sky_intensity);
    state->display = display;
    if (!fog_stage_prepare(&state->stage, context, &inputs))
        return FAIL_MEMORY(error);
    if (needs_mean_sky(view, &fog)) {
        find_mean_sky(context, state, haze);
        if (!fog_stage_prepare(&state->stage, context, &inputs))
            return FAIL_MEMORY(error);
    }
    state->in_bytes = can_stay_in_bytes(state);
    for_each_tile(context, state, fog_unless_holed);
    return fog_holed_tiles(context, state, error);
}
