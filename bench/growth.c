/* How time and memory follow the work. */
#include "bench/measure.h"

#include <malloc.h>
#include <stdio.h>

typedef struct sample {
    workload *work;
    renderer *ours;
    double scene_mib, frame_mib; /* the frame's includes its picture */
} sample;

static double allocated_mib(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / (1 << 20);
}

static sample take_sample(const bench_options *options, valley_options valley) {
    const double before = allocated_mib();
    sample taken = {.work = workload_valley(valley)};
    taken.scene_mib = allocated_mib() - before;
    taken.ours = renderer_create(taken.work, options->context.isa, options->context.threads);
    renderer_frame(taken.ours);
    taken.frame_mib = allocated_mib() - before - taken.scene_mib;
    return taken;
}

static void release_sample(const sample *taken) {
    renderer_destroy(taken->ours);
    workload_destroy(taken->work);
}

static void compare_growth(const bench_options *options, const char *name, const sample *base,
                           valley_options valley) {
    const sample grown = take_sample(options, valley);
    contender contenders[] = {{.frame = renderer_frame, .state = base->ours},
                              {.frame = renderer_frame, .state = grown.ours}};
    race(contenders, 2, options->rounds);
    printf("%-18s %7.2f ms   from %7.2f ms   %5.2fx   scene %.0f to %.0f MiB, frame %.0f to %.0f MiB, "
           "%.0f k to %.0f k rasterized\n",
           name, contenders[1].ms, contenders[0].ms, contenders[1].ms / contenders[0].ms, base->scene_mib,
           grown.scene_mib, base->frame_mib, grown.frame_mib,
           (double)base->ours->stats.triangles_rasterized / 1e3,
           (double)grown.ours->stats.triangles_rasterized / 1e3);
    release_sample(&grown);
}

bool row_growth(const bench_options *options) {
    putchar('\n');
    const sample valley = take_sample(options, (valley_options){0});
    compare_growth(options, "10x triangles", &valley, (valley_options){.more_triangles = true});
    compare_growth(options, "10x instances", &valley, (valley_options){.more_trees = true});
    compare_growth(options, "10x pixels", &valley, (valley_options){.more_pixels = true});
    compare_growth(options, "9x more behind", &valley, (valley_options){.more_behind = true});
    release_sample(&valley);

    const sample wall = take_sample(options, (valley_options){.wall = true, .empty = true});
    compare_growth(options, "hidden by a wall", &wall, (valley_options){.wall = true});
    release_sample(&wall);
    return true;
}
