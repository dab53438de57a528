/* The rows that time a frame: beside llvmpipe, and on more threads. */
#include "bench/measure.h"
#include "bench/rival.h"
#include "bench/shafts.h"

#include <stdio.h>
#include <stdlib.h>

/* Mean differences in codes. OpenGL leaves the choice of mip level and the sRGB curve a little open, and its
 * default look has coarser shadows and simpler light from the sky. */
#define FOG_TOLERANCE 0.25
#define SCENE_TOLERANCE 0.5
#define LOOK_TOLERANCE 4

enum {
    MOST_RIVALS = 2,
    MOST_ENTRIES = 8
};

/* One way in which Brume does a contest's work. */
typedef struct entry {
    char name[32];
    contender runner;
    const brume_image *picture;
} entry;

typedef struct outcome {
    double best_ms;      /* of the faster llvmpipe */
    brume_image picture; /* and its picture, to free(); none under --alone */
} outcome;

static outcome race_llvmpipe(const bench_options *options, contest which, entry *entries, size_t count) {
    const size_t rival_count = options->alone ? 0 : options->mesa ? MOST_RIVALS : 1;
    rival rivals[MOST_RIVALS];
    contender field[MOST_ENTRIES + MOST_RIVALS];
    for (size_t i = 0; i < rival_count; i++) {
        rivals[i] = rival_start(options, which, i ? options->mesa : NULL);
        field[count + i] = (contender){.frame = rival_frame, .state = &rivals[i]};
    }
    for (size_t i = 0; i < count; i++)
        field[i] = entries[i].runner;
    race(field, count + rival_count, options->rounds);
    for (size_t i = 0; i < count; i++) {
        entries[i].runner = field[i];
        save_picture(options, entries[i].name, "brume", entries[i].picture);
    }

    putchar('\n');
    outcome result = {0};
    if (rival_count > 0) {
        const size_t best = rival_count > 1 && field[count + 1].ms < field[count].ms;
        result = (outcome){field[count + best].ms,
                           new_image(entries->picture->width, entries->picture->height, BRUME_FORMAT_RGBA8)};
        rival_picture(&rivals[best], &result.picture);
        save_picture(options, entries->name, "llvmpipe", &result.picture);
    }
    for (size_t i = 0; i < rival_count; i++) {
        printf("%-18s %7.2f ms\n", rivals[i].name, field[count + i].ms);
        rival_stop(&rivals[i]);
    }
    return result;
}

static bool compare(const bench_options *options, contest which, entry *entries, size_t count,
                    double tolerance) {
    const outcome theirs = race_llvmpipe(options, which, entries, count);
    bool agree = true;
    for (const entry *ours = entries; ours < entries + count; ours++) {
        printf("%-18s %7.2f ms", ours->name, ours->runner.ms);
        if (theirs.picture.pixels) {
            printf("   %5.1fx", theirs.best_ms / ours->runner.ms);
            agree &= pictures_agree(ours->picture, &theirs.picture, tolerance);
        }
        putchar('\n');
    }
    free(theirs.picture.pixels);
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

static brume_image without_alpha(const brume_image *rgba) {
    const brume_image rgb = new_image(rgba->width, rgba->height, BRUME_FORMAT_RGB8);
    for (size_t i = 0; i < (size_t)rgb.stride * (size_t)rgb.height; i++)
        ((uint8_t *)rgb.pixels)[i] = ((const uint8_t *)rgba->pixels)[i + i / 3];
    return rgb;
}

bool row_fog(const bench_options *options) {
    workload *work = workload_create(options, CONTEST_FOG);
    const clear_picture clear = clear_picture_create(work);
    const brume_image colors[] = {clear.color, without_alpha(&clear.color)};
    fog_job jobs[MOST_ENTRIES];
    entry entries[MOST_ENTRIES];
    size_t count = 0;
    for (brume_isa isa = BRUME_ISA_PORTABLE; brume_isa_name(isa); isa++) {
        const bool is_chosen = options->context.isa == BRUME_ISA_BEST || options->context.isa == isa;
        for (size_t i = 0; i < COUNT_OF(colors) && is_chosen && brume_isa_available(isa); i++, count++) {
            fog_job *job = &jobs[count];
            *job = (fog_job){new_context(isa, 1), &work->view, brume_fog_pass_defaults()};
            job->pass.color = colors[i];
            job->pass.depth = clear.depth;
            job->pass.output = new_image(work->width, work->height, colors[i].format);
            entries[count] = (entry){.runner = {.frame = fog_frame, .state = job}, &job->pass.output};
            snprintf(entries[count].name, sizeof entries->name, "fog-%s-%s", i ? "rgb" : "rgba",
                     brume_isa_name(isa));
        }
    }
    if (count == 0)
        errx(1, "this CPU or this build has no %s", brume_isa_name(options->context.isa));
    const bool agree = compare(options, CONTEST_FOG, entries, count, FOG_TOLERANCE);
    for (size_t i = 0; i < count; i++) {
        brume_context_destroy(jobs[i].context);
        free(jobs[i].pass.output.pixels);
    }
    free(colors[1].pixels);
    clear_picture_release(&clear);
    workload_destroy(work);
    return agree;
}

static void print_stages(const brume_stats *stats) {
    printf("  cull %.2f, raster %.2f, shadow %.2f, shade %.2f, fog %.2f, output %.2f ms; serial %.2f%%\n",
           stats->cull_ms, stats->raster_ms, stats->shadow_ms, stats->shade_ms, stats->fog_ms,
           stats->output_ms, 100 * stats->serial_ms / stats->frame_ms);
    printf("  %.0f k triangles: %.0f k in view, %.0f k rasterized, %.0f k shaded\n",
           (double)stats->triangles / 1e3, (double)stats->triangles_in_view / 1e3,
           (double)stats->triangles_rasterized / 1e3, (double)stats->triangles_shaded / 1e3);
}

static entry enter_renderer(const char *name, renderer *ours) {
    entry made = {.runner = {.frame = renderer_frame, .state = ours}, &ours->target.color};
    snprintf(made.name, sizeof made.name, "%s", name);
    return made;
}

static bool compare_scene(const bench_options *options, const char *name, contest which, double tolerance) {
    workload *work = workload_create(options, which);
    renderer *ours = renderer_create(work, options->context.isa, options->context.threads);
    entry only = enter_renderer(name, ours);
    const bool agree = compare(options, which, &only, 1, tolerance);
    print_stages(&ours->stats);
    renderer_destroy(ours);
    workload_destroy(work);
    return agree;
}

bool row_valley(const bench_options *options) {
    return compare_scene(options, "valley", CONTEST_VALLEY, SCENE_TOLERANCE);
}

bool row_model(const bench_options *options) {
    if (options->model)
        return compare_scene(options, "model", CONTEST_MODEL, SCENE_TOLERANCE);
    puts("\nmodel              skipped: name one with --model");
    return true;
}

bool row_look(const bench_options *options) {
    return compare_scene(options, "look", CONTEST_LOOK, LOOK_TOLERANCE);
}

bool row_forest(const bench_options *options) {
    return compare_scene(options, "forest", CONTEST_FOREST, LOOK_TOLERANCE);
}

static void print_error(const char *author, const workload *work, const brume_image *picture) {
    const clear_picture clear = clear_picture_create(work);
    const shaft_error error = shafts_measure(work, &clear, picture);
    printf("  %-8s is off the exact integral by %.2f codes RMS, and by %.1f at the 99th percentile\n", author,
           error.rms, error.percentile_99);
    clear_picture_release(&clear);
}

bool row_shafts(const bench_options *options) {
    workload *work = workload_create(options, CONTEST_SHAFTS);
    renderer *ours = renderer_create(work, options->context.isa, options->context.threads);
    entry only = enter_renderer("shafts", ours);
    const outcome theirs = race_llvmpipe(options, CONTEST_SHAFTS, &only, 1);
    printf("%-18s %7.2f ms", only.name, only.runner.ms);
    if (theirs.picture.pixels)
        printf("   %5.1fx", theirs.best_ms / only.runner.ms);
    putchar('\n');
    print_error("Brume", work, only.picture);
    if (theirs.picture.pixels)
        print_error("llvmpipe", work, &theirs.picture);
    free(theirs.picture.pixels);
    renderer_destroy(ours);
    workload_destroy(work);
    return true;
}

static void compare_threads(const bench_options *options, const char *name, contest which) {
    workload *work = workload_create(options, which);
    renderer *one = renderer_create(work, options->context.isa, 1);
    renderer *all = renderer_create(work, options->context.isa, options->context.threads);
    contender contenders[] = {{.frame = renderer_frame, .state = all},
                              {.frame = renderer_frame, .state = one}};
    race(contenders, 2, options->rounds);
    printf("%-18s %7.2f ms   1 thread %7.2f ms   %5.2fx   serial %.2f%% of one thread's frame\n", name,
           contenders[0].ms, contenders[1].ms, contenders[1].ms / contenders[0].ms,
           100 * one->stats.serial_ms / one->stats.frame_ms);
    renderer_destroy(one);
    renderer_destroy(all);
    workload_destroy(work);
}

bool row_threads(const bench_options *options) {
    putchar('\n');
    compare_threads(options, "threads-look", CONTEST_LOOK);
    compare_threads(options, "threads-forest", CONTEST_FOREST);
    compare_threads(options, "threads-shafts", CONTEST_SHAFTS);
    return true;
}
