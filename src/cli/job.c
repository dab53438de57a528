#include "cli/job.h"

#include "cli/paths.h"
#include "cli/report.h"

#include <string.h>

static bool parse_override(const cli_option *option, const char *text) {
    job_options *job = option->target;
    if (*text == '=' || !strchr(text, '=') || job->override_count == MAX_OVERRIDES)
        return false;
    job->overrides[job->override_count++] = text;
    return true;
}

static bool parse_shard(const cli_option *option, const char *text) {
    int32_t *shard = option->target;
    return read_integer_pair(text, "/", shard) && shard[0] >= 1 && shard[0] <= shard[1];
}

static bool parse_isa(const cli_option *option, const char *text) {
    for (brume_isa isa = BRUME_ISA_BEST; brume_isa_name(isa); isa++) {
        if (strcasecmp(text, brume_isa_name(isa)) == 0) {
            *(brume_isa *)option->target = isa;
            return true;
        }
    }
    return false;
}

void job_options_init(job_options *job) {
    *job = (job_options){.context = brume_context_defaults(),
                         .repeat = 1,
                         .shard = {1, 1},
                         .list = {
                             {"set", "KEY=VALUE", "override a scene key, such as fog.distance.end=300",
                              parse_override, job, .expects = "KEY=VALUE, at most 256 times"},
                             {"threads", "N", "threads that do work (default: the usable CPUs)",
                              parse_integer, &job->context.threads, .min = 1, .max = BRUME_MAX_THREADS},
                             {"isa", "NAME", "portable, avx2, avx512 or neon (default: the best)", parse_isa,
                              &job->context.isa, .expects = "portable, avx2, avx512 or neon"},
                             {"repeat", "N", "do each frame N times, for timing, and write it once",
                              parse_integer, &job->repeat, .min = 1, .max = 1e6},
                             {"stats", "FILE", "write times and counts as JSON; - is standard output",
                              parse_text, .target = &job->stats_path},
                             {"shard", "I/N", "do every Nth image, from the Ith; I runs from 1 to N",
                              parse_shard, job->shard, .expects = "I/N, with I from 1 to N"},
                             {"skip-existing", NULL, "leave out images whose files are already there",
                              parse_flag, .target = &job->skip_existing},
                         }};
}

static bool parse_input_kind(const cli_option *option, const char *text) {
    const bool is_model = strcasecmp(text, "model") == 0;
    *(brume_input *)option->target = is_model ? BRUME_INPUT_MODEL : BRUME_INPUT_SCENE;
    return is_model || strcasecmp(text, "scene") == 0;
}

cli_option input_kind_option(input_options *reading) {
    return (cli_option){"as",
                        "KIND",
                        "model or scene: what the input is, whatever its name",
                        parse_input_kind,
                        &reading->kind,
                        .expects = "model or scene"};
}

cli_option outside_paths_option(input_options *reading) {
    return (cli_option){"allow-outside-paths", NULL, "let a model read files outside its own folder",
                        parse_flag, .target = &reading->allow_outside};
}

bool job_owns(const job_options *job, size_t index) {
    return index % (size_t)job->shard[1] == (size_t)job->shard[0] - 1;
}

bool job_can_skip(const job_options *job, const char *path) {
    return job->skip_existing && (!path || is_plain_file(path));
}

brume_document_options job_document_options(const job_options *job, const char *path) {
    brume_document_options options = brume_document_defaults();
    options.path = path;
    options.overrides = job->overrides;
    options.override_count = job->override_count;
    options.warn = report_warning;
    options.studio = true;
    return options;
}
