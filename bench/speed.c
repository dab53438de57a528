/* The rows that time a frame: beside llvmpipe, on more threads, and with the default look. */
#include "bench/capture.h"
#include "bench/measure.h"
#include "bench/peer.h"

#include <stdio.h>
#include <stdlib.h>

/* Mean differences in codes. OpenGL leaves the choice of mip level and the sRGB curve a little open. */
#define FOG_TOLERANCE 0.25
#define SCENE_TOLERANCE 0.5

static void print_stages(const brume_stats *stats) {
    printf("  cull %.2f, raster %.2f, shadow %.2f, shade %.2f, fog %.2f, output %.2f ms; serial %.2f%%\n",
           stats->cull_ms, stats->raster_ms, stats->shadow_ms, stats->shade_ms, stats->fog_ms,
           stats->output_ms, 100 * stats->serial_ms / stats->frame_ms);
    printf("  %.0f k triangles: %.0f k in view, %.0f k rasterized, %.0f k shaded\n",
           (double)stats->triangles / 1e3, (double)stats->triangles_in_view / 1e3,
           (double)stats->triangles_rasterized / 1e3, (double)stats->triangles_shaded / 1e3);
}

/* Races `contenders[0]`, which draws `picture`, against `contenders[1]` on `gl`, or alone without one. */
static bool compare(const bench_options *options, const char *name, const peer *gl, contender contenders[2],
                    const brume_image *picture, double tolerance) {
    race(contenders, gl ? 2 : 1, options->rounds);
    printf("%-16s %7.2f ms", name, contenders[0].ms);
    save_picture(options, name, "brume", picture);
    bool agree = true;
    if (gl) {
        printf("   llvmpipe %7.2f ms   %5.1fx", contenders[1].ms, contenders[1].ms / contenders[0].ms);
        const brume_image theirs = peer_picture(gl);
        agree = pictures_agree(picture, &theirs, tolerance);
        save_picture(options, name, "llvmpipe", &theirs);
        free(theirs.pixels);
    }
    putchar('\n');
    return agree;
}

typedef struct fog_job {
    brume_context *context;
    const brume_view *view;
    brume_fog_pass pass;
} fog_job;

static void fog_frame(void *state) {
    const fog_job *job = state;
    MUST(brume_fog_image(job->context, job->view, &job->pass, &error));
}

static bool compare_fog(const bench_options *options, const peer *gl, fog_job *job) {
    bool agree = true;
    for (brume_isa isa = BRUME_ISA_PORTABLE; brume_isa_name(isa); isa++) {
        if (!brume_isa_available(isa) ||
            (options->context.isa != BRUME_ISA_BEST && options->context.isa != isa))
            continue;
        char name[32];
        snprintf(name, sizeof name, "fog-%s", brume_isa_name(isa));
        job->context = new_context(isa, 1);
        contender contenders[] = {{.frame = fog_frame, .state = job}, {.frame = peer_fog_frame}};
        agree &= compare(options, name, gl, contenders, &job->pass.output, FOG_TOLERANCE);
        brume_context_destroy(job->context);
    }
    return agree;
}

bool row_fog(const bench_options *options) {
    workload *work = workload_valley((valley_options){0});
    const brume_view fogged = work->view;
    work->view.fog = brume_fog_defaults();
    renderer *clear = renderer_create(work, BRUME_ISA_BEST, options->context.threads);
    clear->target.depth = new_image(work->width, work->height, BRUME_FORMAT_FLOAT);
    renderer_frame(clear);
    work->view = fogged;

    fog_job job = {.view = &work->view, .pass = brume_fog_pass_defaults()};
    job.pass.color = clear->target.color;
    job.pass.depth = clear->target.depth;
    job.pass.output = new_image(work->width, work->height, BRUME_FORMAT_RGBA8);
    bool agree = true;
    if (options->alone) {
        compare_fog(options, NULL, &job);
    } else {
        const peer gl = peer_open(work, 1);
        peer_fog_prepare(&gl, &job.pass.color, &job.pass.depth);
        agree = compare_fog(options, &gl, &job);
        peer_close(&gl);
    }
    free(job.pass.output.pixels);
    renderer_destroy(clear);
    workload_destroy(work);
    return agree;
}

/* Uses up the workload. */
static bool compare_scene(const bench_options *options, const char *name, workload *work, bool alone) {
    renderer *ours = renderer_create(work, options->context.isa, options->context.threads);
    contender contenders[] = {{.frame = renderer_frame, .state = ours}, {.frame = peer_scene_frame}};
    bool agree = true;
    if (alone) {
        compare(options, name, NULL, contenders, &ours->target.color, 0);
    } else {
        const peer gl = peer_open(work, options->context.threads);
        contenders[1].state = peer_scene_create(&gl);
        agree = compare(options, name, &gl, contenders, &ours->target.color, SCENE_TOLERANCE);
        peer_scene_destroy(contenders[1].state);
        peer_close(&gl);
    }
    print_stages(&ours->stats);
    capture_stop();
    renderer_destroy(ours);
    workload_destroy(work);
    return agree;
}

bool row_valley(const bench_options *options) {
    capture_start();
    return compare_scene(options, "valley", workload_valley((valley_options){0}), options->alone);
}

bool row_model(const bench_options *options) {
    if (!options->model) {
        puts("model            skipped: name one with --model");
        return true;
    }
    capture_start();
    return compare_scene(options, "model", workload_close_up(options->model), options->alone);
}

static workload *with_default_look(workload *work) {
    const brume_view plain = work->view;
    work->view = brume_view_defaults();
    work->view.camera = plain.camera;
    work->view.sky = plain.sky;
    work->view.fog = plain.fog;
    return work;
}

bool row_look(const bench_options *options) {
    compare_scene(options, "look-valley", with_default_look(workload_valley((valley_options){0})), true);
    if (options->model)
        compare_scene(options, "look-model", with_default_look(workload_close_up(options->model)), true);
    return true;
}

/* Uses up the workload. */
static void compare_threads(const bench_options *options, const char *name, workload *work) {
    renderer *one = renderer_create(work, options->context.isa, 1);
    renderer *all = renderer_create(work, options->context.isa, options->context.threads);
    contender contenders[] = {{.frame = renderer_frame, .state = all},
                              {.frame = renderer_frame, .state = one}};
    race(contenders, 2, options->rounds);
    printf("%-16s %7.2f ms   1 thread %7.2f ms   %5.2fx   serial %.2f%% of one thread's frame\n", name,
           contenders[0].ms, contenders[1].ms, contenders[1].ms / contenders[0].ms,
           100 * one->stats.serial_ms / one->stats.frame_ms);
    renderer_destroy(one);
    renderer_destroy(all);
    workload_destroy(work);
}

bool row_threads(const bench_options *options) {
    compare_threads(options, "threads-valley", workload_valley((valley_options){0}));
    if (options->model)
        compare_threads(options, "threads-model", workload_close_up(options->model));
    return true;
}
