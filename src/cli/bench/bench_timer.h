/* Running a workload, and timing it. */
#pragma once

#include "cli/bench/bench_workloads.h"

/* The buffers, skies and scenes that the workloads share. */
typedef struct bench_fixture bench_fixture;

brume_status bench_fixture_create(int32_t width, int32_t height, bench_fixture **created, brume_error *error);
void bench_fixture_destroy(bench_fixture *fixture);

/* The best of several runs, in nanoseconds for each pixel. */
brume_status bench_time(const bench_fixture *fixture, brume_context *context, const bench_workload *workload,
                        double *ns, brume_error *error);

/* The same for merely copying as many bytes. */
double bench_time_stream(const bench_fixture *fixture, int bytes);
