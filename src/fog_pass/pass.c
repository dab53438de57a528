/* Fog over a caller's buffers, tile by tile, with the renderer's kernels. */
#include "core/arguments.h"
#include "core/image.h"
#include "core/numeric.h"
#include "fog_pass/bytes.h"
#include "fog_pass/check.h"
#include "fog_pass/dense.h"
#include "fog_pass/tile.h"
#include "shade/lighting.h"
#include "sky/sky.h"

#include <stdlib.h>

#define LIGHT_GREY 0.6038274F /* #cccccc */
#define RUNS_PER_THREAD 16

typedef struct tile_notes {
    color_mean mean; /* of the sky, and later of the airlight */
    tile_result result;
} tile_notes;

/* Stays with the context between calls. */
typedef struct pass_state {
    pass_job job;
    pass_worker *workers;
    int32_t worker_count;
    LIST(tile_notes) notes;
    size_t tiles_across, tile_count;
    LIST(lamp) lamps;
    byte_pass bytes;
    dense_depth dense;
    scratch_memory color_copy;
} pass_state;

static void destroy_state(void *opaque) {
    pass_state *state = opaque;
    for (int32_t i = 0; i < state->worker_count; i++)
        fog_tile_destroy(state->workers[i].tile);
    fog_stage_release(&state->job.stage);
    byte_pass_release(&state->bytes);
    dense_depth_release(&state->dense);
    free(state->workers);
    free(state->notes.items);
    free(state->lamps.items);
    free(state->color_copy.bytes);
    free(state);
}

static pass_state *create_state(int32_t threads) {
    pass_state *state = allocate_zeroed(1, sizeof *state);
    if (!state)
        return NULL;
    if (!(state->workers = allocate_zeroed((size_t)threads, sizeof *state->workers))) {
        free(state);
        return NULL;
    }
    while (state->worker_count < threads && (state->workers[state->worker_count].tile = fog_tile_create()))
        state->worker_count++;
    if (state->worker_count < threads) {
        destroy_state(state);
        return NULL;
    }
    for (int code = 0; code < 256; code++)
        state->job.decoded[code] = (float)srgb_to_linear(code / 255.0);
    return state;
}

static pass_state *ready_state(brume_context *context, const brume_fog_pass *pass) {
    if (!context->fog_pass.state) {
        pass_state *created = create_state(context->threads);
        if (!created)
            return NULL;
        context->fog_pass = (context_cache){created, destroy_state};
    }
    pass_state *state = context->fog_pass.state;
    state->job.kernels = context->kernels;
    state->job.pass = *pass;
    state->tiles_across = ((size_t)pass->color.width + TILE_SIZE - 1) / TILE_SIZE;
    state->tile_count = ((size_t)pass->color.height + TILE_SIZE - 1) / TILE_SIZE * state->tiles_across;
    return LIST_RESERVE(&state->notes, state->tile_count) && LIST_RESERVE(&state->lamps, pass->light_count) &&
                   byte_pass_start(&state->bytes, context, &pass->color)
               ? state
               : NULL;
}

typedef void tile_step(const pass_job *job, pass_worker *worker, tile_notes *notes);

/* A thread takes several tiles in a row, since memory delivers long runs faster. */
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
        state->workers[worker].x = (int32_t)(index % across) * TILE_SIZE;
        state->workers[worker].y = (int32_t)(index / across) * TILE_SIZE;
        runs->step(&state->job, &state->workers[worker], &state->notes.items[index]);
    }
}

static void for_each_tile(brume_context *context, const pass_state *state, tile_step *step) {
    tile_runs runs = {state, step, MIN(state->tile_count, (size_t)context->threads * RUNS_PER_THREAD)};
    brume_parallel_for(context, runs.count, do_run, &runs);
}

static void sum_sky(const pass_job *job, pass_worker *worker, tile_notes *notes) {
    notes->mean = pass_sum_sky(job, worker);
}

static void fog_unless_holed(const pass_job *job, pass_worker *worker, tile_notes *notes) {
    notes->result = pass_fog_tile(job, worker, true, &notes->mean);
}

static void fog_if_holed(const pass_job *job, pass_worker *worker, tile_notes *notes) {
    if (notes->result == TILE_HAS_HOLES)
        notes->result = pass_fog_tile(job, worker, false, &notes->mean);
}

static bool any_tile(const pass_state *state, tile_result result) {
    bool any = false;
    for (size_t i = 0; i < state->tile_count; i++)
        any |= state->notes.items[i].result == result;
    return any;
}

static color_mean sum_tiles(const pass_state *state) {
    color_mean all = {0};
    for (size_t i = 0; i < state->tile_count; i++)
        color_mean_add(&all, &state->notes.items[i].mean);
    return all;
}

/* A channel with no weight stays as it is. */
static void take_mean(color_mean sums, float mean[3]) {
    for (int c = 0; c < 3; c++)
        if (sums.weight[c] > 0)
            mean[c] = (float)MAX(sums.sum[c] / sums.weight[c], 0);
}

static color_mean measure_sky(brume_context *context, const pass_state *state) {
    if (!format_is_float(state->job.pass.color.format))
        return byte_pass_sum_sky(&state->bytes, context, &state->job);
    for_each_tile(context, state, sum_sky);
    return sum_tiles(state);
}

/* From here on the tiles read planar metres, one for each pixel. */
static bool make_depth_dense(brume_context *context, pass_state *state) {
    pass_job *job = &state->job;
    brume_image dense;
    if (!dense_depth_make(&state->dense, context, &job->pass, &job->reader, &dense))
        return false;
    job->pass.depth = dense;
    job->reader = (depth_reader){.scale = 1, .far_plane = INFINITY, .holes = true};
    return true;
}

/* Smooth edges read their neighbours, which another tile may have fogged by then. */
static bool keep_clear_color(pass_state *state) {
    brume_fog_pass *pass = &state->job.pass;
    if (pass->edges == BRUME_EDGES_HARD || pass->color.pixels != pass->output.pixels)
        return true;
    brume_image copy = brume_image_packed(NULL, pass->color.width, pass->color.height, pass->color.format);
    if (!(copy.pixels = scratch_reserve(&state->color_copy, (size_t)copy.height, (size_t)copy.stride)))
        return false;
    for (int32_t y = 0; y < copy.height; y++)
        memcpy(image_row(&copy, y), image_row(&pass->color, y), (size_t)copy.stride);
    pass->color = copy;
    return true;
}

static bool needs_mean_sky(const brume_view *view, const brume_fog *fog) {
    return !view->sky && !fog->haze &&
           ((fog->distance.enabled && fog->distance.sky_share > 0 && !fog->distance_haze) ||
            (fog->atmosphere.enabled && fog->atmosphere.sky_share > 0 && !fog->atmosphere.haze));
}

/* `haze` is where inputs->plain_haze points. */
static bool prepare_stage(brume_context *context, pass_state *state, fog_inputs *inputs, float haze[3]) {
    pass_job *job = &state->job;
    const brume_view *view = inputs->view;
    const pixel_rays rays = camera_rays(inputs->camera);
    if (view->sky)
        inputs->backdrop = sky_get_painter(view->sky, &rays, view->sky_rotation, view->sky_intensity);
    for (size_t i = 0; i < job->pass.light_count; i++)
        state->lamps.items[i] = lamp_make(&job->pass.lights[i], inputs->camera->position);
    inputs->lights = (air_lights){.lamps = state->lamps.items, .lamp_count = job->pass.light_count};
    if (needs_mean_sky(view, inputs->fog))
        take_mean(measure_sky(context, state), haze);
    return fog_stage_prepare(&job->stage, context, inputs);
}

/* Most pictures have no holes, so nothing looks for them beforehand. A tile that has some is put off. */
static bool fog_tiles(brume_context *context, pass_state *state, bool is_dense) {
    pass_job *job = &state->job;
    job->in_bytes = pass_can_stay_in_bytes(job);
    if (job->in_bytes && byte_pass_fog(&state->bytes, context, job, !is_dense)) {
        if (!make_depth_dense(context, state))
            return false;
        is_dense = true;
        byte_pass_fog(&state->bytes, context, job, false);
    }
    if (job->in_bytes && !job->pass.transmittance.pixels && !job->pass.airlight)
        return true;
    for_each_tile(context, state, fog_unless_holed);
    if (any_tile(state, TILE_HAS_HOLES)) {
        if (!is_dense && !make_depth_dense(context, state))
            return false;
        for_each_tile(context, state, fog_if_holed);
    }
    return !any_tile(state, TILE_OUT_OF_MEMORY);
}

static void give_airlight(const pass_state *state, float airlight[3]) {
    float mean[3] = {0};
    take_mean(sum_tiles(state), mean);
    for (int c = 0; c < 3; c++)
        airlight[c] = state->job.stage.model.encoded ? (float)srgb_to_linear(mean[c]) : mean[c];
}

brume_status brume_fog_image(brume_context *context, const brume_view *view, const brume_fog_pass *pass,
                             brume_error *error) {
    REQUIRE(context, error);
    REQUIRE(view, error);
    REQUIRE(pass, error);
    camera_frame camera;
    depth_reader reader;
    brume_fog fog;
    display_settings display;
    TRY(pass_check(pass, error));
    TRY(camera_resolve(&view->camera, pass->color.width, pass->color.height, &camera, error));
    TRY(pass_make_reader(pass, &camera, &reader, error));
    TRY(display_resolve(view, &display, error));
    TRY(fog_stage_check(view, &fog, error));
    TRY(fog_stage_check_lamps(&fog, pass->lights, pass->light_count, error));
    if (fog.distance.enabled && fog.distance.dissolve > 0 && !view->sky)
        return FAIL_INVALID(error, "fog.distance.dissolve needs a sky to fade into");
    pass_state *state = ready_state(context, pass);
    if (!state)
        return FAIL_MEMORY(error);
    state->job.reader = reader;
    state->job.display = display;

    float haze[3] = {LIGHT_GREY, LIGHT_GREY, LIGHT_GREY};
    fog_inputs inputs = {.view = view, .fog = &fog, .camera = &camera, .sky = view->sky, .plain_haze = haze};
    const bool is_dense = dense_depth_is_needed(pass);
    if ((is_dense && !make_depth_dense(context, state)) || !keep_clear_color(state) ||
        !prepare_stage(context, state, &inputs, haze) || !fog_tiles(context, state, is_dense))
        return FAIL_MEMORY(error);
    if (pass->airlight)
        give_airlight(state, pass->airlight);
    return BRUME_OK;
}
