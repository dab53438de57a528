/* What `brume bench` times. Each workload stresses one kernel through the public API. */
#pragma once

#include <brume/brume.h>

typedef struct bench_workload {
    const char *name;
    int bytes;         /* that it must read and write for each pixel */
    unsigned features; /* what is switched on */
    size_t stage;      /* the offset in brume_stats of the time that counts */
    brume_format format;
} bench_workload;

/* Ends in one with no name. */
extern const bench_workload bench_workloads[];

/* The buffers, skies and scenes that the workloads share. */
typedef struct bench_fixture bench_fixture;

brume_status bench_fixture_create(int32_t width, int32_t height, bench_fixture **created, brume_error *error);
void bench_fixture_destroy(bench_fixture *fixture);

/* The best of several runs, in nanoseconds for each pixel. */
brume_status bench_time(const bench_fixture *fixture, brume_context *context, const bench_workload *workload,
                        double *ns, brume_error *error);

/* The same for merely copying as many bytes. */
double bench_time_stream(const bench_fixture *fixture, int bytes);
