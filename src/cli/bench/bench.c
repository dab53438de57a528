#include "cli/bench/bench_timer.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/report.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

enum {
    FORMAT_VERSION = 1
};

typedef struct bench_run {
    const char *filter, *saved_path;
    int32_t size[2];
    bool json;
    json_t *saved;
    bench_fixture *fixture;
    int printed;
} bench_run;

static bool is_selected(const bench_run *run, const bench_workload *workload, brume_isa isa) {
    char label[128];
    snprintf(label, sizeof label, "%s:%s", workload->name, brume_isa_name(isa));
    return brume_isa_available(isa) && (!run->filter || strstr(label, run->filter));
}

static bool selects_any(const bench_run *run) {
    for (const bench_workload *workload = bench_workloads; workload->name; workload++)
        for (brume_isa isa = BRUME_ISA_PORTABLE; brume_isa_name(isa); isa++)
            if (is_selected(run, workload, isa))
                return true;
    return false;
}

static int load_saved(bench_run *run) {
    FILE *file = fopen(run->saved_path, "rb");
    if (!file)
        return report_failure("%s: %s", run->saved_path, strerror(errno));
    json_error_t error;
    run->saved = json_loadf(file, 0, &error);
    fclose(file);
    int version, width, height;
    if (!run->saved || json_unpack_ex(run->saved, &error, 0, "{s:i, s:i, s:i, s:[]}", "version", &version,
                                      "width", &width, "height", &height, "results") != 0)
        return report_failure("%s: not the output of 'brume bench --json': %s", run->saved_path, error.text);
    if (version != FORMAT_VERSION)
        return report_failure("%s: its version is %d, but only %d can be read", run->saved_path, version,
                              FORMAT_VERSION);
    if (width != run->size[0] || height != run->size[1])
        return report_failure("%s: to compare with it, give --size %dx%d", run->saved_path, width, height);
    return EXIT_OK;
}

/* 0 when there is none. */
static double saved_time(const bench_run *run, const bench_workload *workload, brume_isa isa) {
    const json_t *results = json_object_get(run->saved, "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const char *name, *isa_name;
        double ns;
        if (json_unpack(json_array_get(results, i), "{s:s, s:s, s:F}", "name", &name, "isa", &isa_name,
                        "ns_per_pixel", &ns) == 0 &&
            strcmp(name, workload->name) == 0 && strcmp(isa_name, brume_isa_name(isa)) == 0)
            return ns;
    }
    return 0;
}

static void print_result(bench_run *run, const bench_workload *workload, brume_isa isa, double ns,
                         double stream_ns) {
    const double saved_ns = saved_time(run, workload, isa);
    if (run->json) {
        printf("%s\n    {\"name\": \"%s\", \"isa\": \"%s\", \"ns_per_pixel\": %.4f, \"times_stream\": %.3f",
               run->printed++ ? "," : "", workload->name, brume_isa_name(isa), ns, ns / stream_ns);
        if (saved_ns > 0)
            printf(", \"saved_ns_per_pixel\": %.4f", saved_ns);
        putchar('}');
        return;
    }
    printf("%-24s %-9s %9.2f %9.1f", workload->name, brume_isa_name(isa), ns, ns / stream_ns);
    if (saved_ns > 0)
        printf(" %9.2f %+7.0f%%", saved_ns, (ns / saved_ns - 1) * 100);
    putchar('\n');
}

static brume_status run_workload(bench_run *run, const bench_workload *workload, brume_error *error) {
    double stream_ns = 0;
    brume_context_options options = brume_context_defaults();
    options.threads = 1;
    for (options.isa = BRUME_ISA_PORTABLE; brume_isa_name(options.isa); options.isa++) {
        if (!is_selected(run, workload, options.isa))
            continue;
        if (stream_ns == 0)
            stream_ns = bench_time_stream(run->fixture, workload->bytes);
        brume_context *context;
        double ns = 0;
        brume_status status = brume_context_create(&options, &context, error);
        if (status == BRUME_OK)
            status = bench_time(run->fixture, context, workload, &ns, error);
        brume_context_destroy(context);
        if (status != BRUME_OK)
            return status;
        print_result(run, workload, options.isa, ns, stream_ns);
    }
    return BRUME_OK;
}

static int run_all(bench_run *run) {
    brume_error error;
    if (bench_fixture_create(run->size[0], run->size[1], &run->fixture, &error) != BRUME_OK)
        return report_error(&error);
    if (run->json)
        printf("{\n  \"version\": %d,\n  \"brume\": \"%s\",\n  \"width\": %d,\n  \"height\": %d,\n  "
               "\"results\": [",
               FORMAT_VERSION, brume_version(), run->size[0], run->size[1]);
    else
        printf("%-24s %-9s %9s %9s%s\n", "workload", "isa", "ns/pixel", "x stream",
               run->saved ? "     saved   change" : "");
    for (const bench_workload *workload = bench_workloads; workload->name; workload++) {
        if (run_workload(run, workload, &error) != BRUME_OK)
            return report_error(&error);
        if (flush_output() != EXIT_OK)
            return EXIT_BAD_INPUT;
    }
    if (run->json)
        puts("\n  ]\n}");
    return EXIT_OK;
}

int bench_command(int argc, char **argv) {
    bench_run run = {.size = {960, 540}};
    const cli_option options[] = {
        {"filter", "TEXT", "only rows whose WORKLOAD:ISA contains this, such as pass/ or both:avx2",
         parse_text, .target = &run.filter},
        {"size", "WxH", "of the frame (default 960x540)", parse_size, .target = run.size},
        {"json", NULL, "print JSON in place of a table", parse_flag, .target = &run.json},
        {"compare", "FILE", "show the change since a run saved with --json", parse_text,
         .target = &run.saved_path},
        {0},
    };
    const command_syntax syntax = {
        .usage = "[OPTION...]",
        .about = "Times every kernel on one thread, on every instruction set that this CPU has: in\n"
                 "nanoseconds a pixel, and as a multiple of the time to merely copy its bytes.",
        .options = options};
    int status = parse_command_line(argc, argv, &syntax, NULL);
    if (status != KEEP_GOING)
        return status;
    if (!selects_any(&run))
        return report_usage(argv[0], "--filter '%s' matches no workload on this CPU", run.filter);
    status = run.saved_path ? load_saved(&run) : EXIT_OK;
    if (status == EXIT_OK)
        status = run_all(&run);
    bench_fixture_destroy(run.fixture);
    json_decref(run.saved);
    return status;
}
