#include "cli/stats.h"

#include "cli/report.h"

#include <brume/image_file.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int compare_frame_times(const void *left, const void *right) {
    const brume_stats *a = left, *b = right;
    return (a->frame_ms > b->frame_ms) - (a->frame_ms < b->frame_ms);
}

static void print_stages(FILE *json, const brume_stats *frame) {
    fprintf(json, ",\n  \"serial_ms\": %.3f", frame->serial_ms);
    fprintf(json, ",\n  \"cull_ms\": %.3f", frame->cull_ms);
    fprintf(json, ",\n  \"raster_ms\": %.3f", frame->raster_ms);
    fprintf(json, ",\n  \"shadow_ms\": %.3f", frame->shadow_ms);
    fprintf(json, ",\n  \"shade_ms\": %.3f", frame->shade_ms);
    fprintf(json, ",\n  \"fog_ms\": %.3f", frame->fog_ms);
    fprintf(json, ",\n  \"output_ms\": %.3f", frame->output_ms);
    fprintf(json, ",\n  \"triangles\": %" PRIu64, frame->triangles);
    fprintf(json, ",\n  \"triangles_in_view\": %" PRIu64, frame->triangles_in_view);
    fprintf(json, ",\n  \"triangles_rasterized\": %" PRIu64, frame->triangles_rasterized);
    fprintf(json, ",\n  \"triangles_shaded\": %" PRIu64, frame->triangles_shaded);
}

static void print_stats(FILE *json, const run_stats *stats) {
    brume_stats median = {0};
    if (stats->frame_count > 0) {
        qsort(stats->frames, stats->frame_count, sizeof *stats->frames, compare_frame_times);
        median = stats->frames[(stats->frame_count - 1) / 2];
        median.frame_ms = (median.frame_ms + stats->frames[stats->frame_count / 2].frame_ms) / 2;
    }
    fprintf(json, "{\n  \"isa\": \"%s\"", brume_isa_name(stats->isa));
    fprintf(json, ",\n  \"threads\": %" PRId32, stats->threads);
    fprintf(json, ",\n  \"width\": %" PRId32, stats->width);
    fprintf(json, ",\n  \"height\": %" PRId32, stats->height);
    fprintf(json, ",\n  \"frames\": %zu", stats->frame_count);
    fprintf(json, ",\n  \"load_ms\": %.3f", stats->load_ms);
    fprintf(json, ",\n  \"frame_ms\": %.3f", median.frame_ms);
    fprintf(json, ",\n  \"encode_ms\": %.3f", stats->encode_ms);
    if (stats->has_stages)
        print_stages(json, &median);
    fputs("\n}\n", json);
}

int write_stats(const char *path, const run_stats *stats) {
    if (strcmp(path, "-") == 0) {
        print_stats(stdout, stats);
        return EXIT_OK;
    }
    char text[2048];
    FILE *json = fmemopen(text, sizeof text, "w");
    if (!json)
        return report_failure("out of memory");
    print_stats(json, stats);
    fclose(json);
    brume_error error;
    return brume_file_write(path, text, strlen(text), &error) == BRUME_OK ? EXIT_OK : report_error(&error);
}
