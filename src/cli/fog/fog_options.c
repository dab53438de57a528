#include "cli/fog/fog_run.h"

#include <brume/image_file.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char about[] =
    "Adds fog to a colour image that has depth. Given two folders, does so for every\n"
    "pair of files that match by name, and OUT is a folder too. For example:\n"
    "  brume fog a.png a.npy -o b.png --set fog.atmosphere.visibility=150";

/* Takes "png" or ".png", if such a file can hold the content in option->min. */
static bool parse_format(const cli_option *option, const char *text) {
    char name[16];
    brume_format format;
    text += text[0] == '.';
    *(const char **)option->target = text;
    return snprintf(name, sizeof name, ".%s", text) < (int)sizeof name &&
           brume_image_output_format(name, (brume_image_content)option->min, &format, NULL) == BRUME_OK;
}

static bool parse_range(const cli_option *option, const char *text) {
    float *range = option->target;
    char *end;
    range[0] = strtof(text, &end);
    if (*end != ':')
        return false;
    range[1] = strtof(end + 1, &end);
    return !*end && range[0] > 0 && range[0] < range[1] && range[1] < 1e9F;
}

static bool parse_variation(const cli_option *option, const char *text) {
    fog_run *run = option->target;
    for (size_t i = 0; i < run->variation_count; i++)
        if (strncmp(text, run->variations[i], strcspn(text, "=") + 1) == 0)
            return false;
    if (run->variation_count == MAX_VARIATIONS)
        return false;
    run->variations[run->variation_count++] = text;
    return true;
}

static bool parse_seed(const cli_option *option, const char *text) {
    char *end;
    errno = 0;
    *(uint64_t *)option->target = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && errno == 0;
}

#define CHOICES(...)                                                                                         \
    .choices = (const char *const[]) {                                                                       \
        __VA_ARGS__, NULL                                                                                    \
    }

int fog_parse(int argc, char **argv, fog_run *run, fog_paths *paths, const char **scene) {
    int exif = 0;
    const cli_option options[] = {
        {"output", "OUT", "the fogged image: .png, .jpg, .exr, .hdr, .npy or .pfm", parse_text,
         &paths->output, .letter = 'o', .required = true},
        {"scene", "SCENE", "a scene file with the camera, sky, lamps and fog", parse_text, .target = scene},
        {"depth-kind", "KIND", "planar (default), radial, inverse, ndc or reversed-ndc", parse_choice,
         &run->pass.depth_kind, CHOICES("planar", "radial", "inverse", "ndc", "reversed-ndc")},
        {"depth-scale", "S", "multiplies the stored depth; required for integer files", parse_number,
         &run->depth_scale, .min = 1e-30, .max = 1e30},
        {"depth-range", "NEAR:FAR", "stretches relative depth to these metres", parse_range,
         run->pass.depth_range, .expects = "NEAR:FAR in metres, with NEAR above 0 and below FAR"},
        {"depth-packing", "HOW", "depth in colour bytes: rgb24 (CARLA), float32 (TartanAir V2)", parse_choice,
         &run->photo.depth_packing, CHOICES("none", "rgb24", "float32")},
        {"zero", "MEANING", "of depth 0: hole (default), sky, invalid, or sparse for lidar", parse_choice,
         &run->pass.zero, CHOICES("hole", "sky", "invalid", "sparse")},
        {"edges", "hard|smooth", "smooth is for anti-aliased colour with hard depth", parse_choice,
         &run->pass.edges, CHOICES("hard", "smooth")},
        {"exif", "apply|ignore", "the photograph's orientation (default: apply)", parse_choice, &exif,
         CHOICES("apply", "ignore")},
        {"transmittance", "FILE", "also writes how much of each pixel survives", parse_text,
         .target = &paths->transmittance},
        {"transmittance-rgb", NULL, "writes it for each channel, and not their mean", parse_flag,
         .target = &run->transmittance_rgb},
        {"format", "EXT", "of the images in an output folder (default: each input's)", parse_format,
         &run->output_format, "a colour format that this build writes, such as png",
         .min = BRUME_CONTENT_COLOR},
        {"transmittance-format", "EXT", "the same for a --transmittance folder (default: npy)", parse_format,
         &run->transmittance_format, "npy, pfm, png, or exr in a build that has it",
         .min = BRUME_CONTENT_FRACTION},
        {"recursive", NULL, "pairs and writes whole trees of folders", parse_flag, .target = &run->recursive},
        {"copies", "N", "results for each pair, with _0, _1, ... in their names", parse_integer, &run->copies,
         .min = 1, .max = 1e6},
        {"vary", "KEY=LOW:HIGH", "draws a scene key evenly for each result, or from A,B,C", parse_variation,
         run, .expects = "given once for each key, and at most 64 times"},
        {"seed", "S", "of the draws (default: 0)", parse_seed, &run->seed,
         .expects = "a whole number from 0 to 2^64 - 1"},
        {"record", "FILE", "writes a line of JSON for each result; - is standard output", parse_text,
         .target = &run->record.path},
        {0},
    };
    const command_syntax syntax = {"COLOR DEPTH -o OUT [OPTION...]", about, options, run->job.list, 2, 2};
    const char *operands[2] = {0};
    const int status = parse_command_line(argc, argv, &syntax, operands);
    paths->color = operands[0];
    paths->depth = operands[1];
    run->photo.ignore_exif = exif;
    return status;
}
