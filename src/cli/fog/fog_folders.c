/* `brume fog` on two folders. Reading and writing take most of the time, so each thread does whole pairs. */
#include "cli/fog/fog_match.h"
#include "cli/fog/fog_run.h"
#include "cli/paths.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "core/platform.h"

#include <brume/image_file.h>
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct folder_work {
    fog_run *run;
    const fog_paths *folders;
    const char *transmittance_suffix;
    folder_match match;
    brume_context *contexts[BRUME_MAX_THREADS]; /* one for each worker, made when it first has work */
    progress line;
    atomic_size_t failures;
} folder_work;

/* Like mkdir -p. Other shards may be making the same folders. */
static int make_folder(const char *folder) {
    char *path = strdup(folder);
    if (!path)
        return report_failure("out of memory");
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    free(path);
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return report_failure("cannot make the folder %s: %s", folder, strerror(errno));
    return is_folder(folder) ? EXIT_OK : report_failure("%s must be a folder, as the inputs are", folder);
}

/* Whether `folder`, which may be yet to be made, is anywhere under the colour or the depth folder. */
static bool lies_among_inputs(const char *folder, const fog_paths *folders) {
    char path[PATH_MAX], real[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", folder[0] == '/' ? "/" : "./", folder);
    for (char *slash; !realpath(path, real); *slash = '\0')
        if (!(slash = strrchr(path, '/')))
            return false;
    for (char *slash; (slash = strrchr(real, '/')); *slash = '\0')
        if (same_file(real, folders->color) || same_file(real, folders->depth))
            return true;
    return false;
}

/* Outputs among the inputs would overwrite them, or be taken for inputs by the next run. */
static int prepare_output_folder(const folder_work *work, const char *folder) {
    const fog_paths *folders = work->folders;
    if (same_file(folder, folders->color) || same_file(folder, folders->depth))
        return report_failure("%s holds inputs, so the outputs need another folder", folder);
    if (work->run->recursive && lies_among_inputs(folder, folders))
        return report_failure("%s is in a tree of inputs, so the outputs need another folder", folder);
    return make_folder(folder);
}

static int prepare_parent(const folder_work *work, const char *file) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(file, '/') - file), file);
    return prepare_output_folder(work, folder);
}

static bool join(char path[PATH_MAX], const char *folder, const char *name, const char *suffix,
                 const char *extension) {
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    return snprintf(path, PATH_MAX, "%s%s%s%s%s", folder, slash, name, suffix, extension) < PATH_MAX;
}

/* An output keeps its input's extension, if that can be written. */
static const char *output_extension(const fog_run *run, const listed_image *color) {
    if (run->output_format)
        return run->output_format;
    return brume_image_file_format_of(color->name)->writable ? color->name + strlen(color->stem) + 1 : "png";
}

static int fog_named_pair(brume_context *context, const folder_work *work, size_t index) {
    const name_pair *pair = &work->match.pairs[index];
    const fog_paths *folders = work->folders;
    char color[PATH_MAX], depth[PATH_MAX], output[PATH_MAX], transmittance[PATH_MAX];
    if (!join(color, folders->color, pair->color->name, "", "") ||
        (pair->depth && !join(depth, folders->depth, pair->depth->name, "", "")) ||
        !join(output, folders->output, pair->color->stem, ".", output_extension(work->run, pair->color)) ||
        (folders->transmittance && !join(transmittance, folders->transmittance, pair->color->stem,
                                         work->transmittance_suffix, work->run->transmittance_format)))
        return report_failure("%s: the path is too long", pair->color->name);
    if (!pair->depth)
        return report_failure("%s: no depth file in %s matches its name", color, folders->depth);
    if (pair->other_depth)
        return report_failure("%s: its depth is ambiguous: both %s and %s match its name", color,
                              pair->depth->name, pair->other_depth->name);
    if (pair->other_color)
        return report_failure("%s: its name is ambiguous: %s differs only in its extension", color,
                              pair->other_color->name);
    if (strchr(pair->color->name, '/') &&
        (prepare_parent(work, output) != EXIT_OK ||
         (folders->transmittance && prepare_parent(work, transmittance) != EXIT_OK)))
        return EXIT_BAD_INPUT;
    const fog_paths files = {color, depth, output, folders->transmittance ? transmittance : NULL};
    return fog_pair(context, work->run, &files, pair->color->stem, (int32_t)index);
}

static void work_on_pair(void *user, size_t index, int32_t worker) {
    folder_work *work = user;
    if (!job_owns(&work->run->job, index))
        return;
    brume_context_options options = work->run->job.context;
    options.threads = 1;
    brume_error error;
    brume_context **context = &work->contexts[worker];
    const int status = *context || brume_context_create(&options, context, &error) == BRUME_OK
                           ? fog_named_pair(*context, work, index)
                           : report_error(&error);
    if (status != EXIT_OK)
        work->failures++;
    progress_step(&work->line);
}

static void warn_of_unused_depth(const folder_work *work) {
    const image_list *depths = &work->match.depths;
    const char *example = NULL;
    size_t unused = 0;
    for (size_t i = 0; i < depths->count; i++)
        if (!depths->items[i].paired && unused++ == 0)
            example = depths->items[i].name;
    if (example) {
        char message[PATH_MAX + 100];
        snprintf(message, sizeof message, "no colour image matches %zu of the depth files, such as %s",
                 unused, example);
        report_warning(NULL, message);
    }
}

static int fog_matched(brume_context *context, folder_work *work) {
    const fog_paths *folders = work->folders;
    size_t owned = 0;
    for (size_t i = 0; i < work->match.count; i++)
        owned += job_owns(&work->run->job, i);
    if (prepare_output_folder(work, folders->output) != EXIT_OK ||
        (folders->transmittance && prepare_output_folder(work, folders->transmittance) != EXIT_OK) ||
        fog_start(work->run, owned) != EXIT_OK)
        return EXIT_BAD_INPUT;
    const bool shares_folder = folders->transmittance && same_file(folders->transmittance, folders->output);
    work->transmittance_suffix = shares_folder ? "_transmittance." : ".";
    if (job_owns(&work->run->job, 0))
        warn_of_unused_depth(work);

    /* Each pair needs the same few large buffers as the last. The page faults of getting them from the
     * system again would take a sixth of the time. */
    platform_keep_freed_memory();
    work->line = progress_start("pairs", owned);
    brume_parallel_for(context, work->match.count, work_on_pair, work);
    progress_finish(&work->line);
    for (int32_t i = 0; i < brume_context_threads(context); i++)
        brume_context_destroy(work->contexts[i]);
    const size_t failures = work->failures;
    return failures ? report_failure("%zu of %zu pairs failed", failures, owned) : EXIT_OK;
}

int fog_folders(brume_context *context, fog_run *run, const fog_paths *folders) {
    folder_work work = {.run = run, .folders = folders};
    int status = match_folders(folders->color, folders->depth, run->recursive, &work.match);
    if (status == EXIT_OK)
        status = fog_matched(context, &work);
    match_release(&work.match);
    return status;
}
