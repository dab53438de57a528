/* Times Brume beside Mesa's llvmpipe, on the same scenes and the same cores. */
#include "bench/rival.h"
#include "core/memory.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *about;
    bench_row *run;
} ROWS[] = {
    {"fog", "both fogs over the valley's colour and depth, on one thread and each instruction set", row_fog},
    {"valley", "1.8 M triangles: textured, lambert, both fogs, one sample, no shadows", row_valley},
    {"model", "a close-up of --model, with the same settings", row_model},
    {"look", "the valley with the default look: pbr, shadows, four samples", row_look},
    {"forest", "400 spruces from the ground, with the default look", row_forest},
    {"shafts", "sun shafts beside a 64-step march through a shadow map, with both errors", row_shafts},
    {"features", "what lit fog, occlusion, a soft sun, bloom and a mirror add to the gallery's scenes",
     row_features},
    {"threads", "all threads against one", row_threads},
    {"growth", "ten times the triangles, instances and pixels; geometry off screen and hidden", row_growth},
};

static void print_help(void) {
    puts("usage: ./dev bench [OPTION...] [ROW...]\n\nRows, at 1920x1080 (default: all):");
    for (size_t i = 0; i < COUNT_OF(ROWS); i++)
        printf("  %-15s %s\n", ROWS[i].name, ROWS[i].about);
    puts("\nOptions:\n"
         "  --model FILE    the model for the close-up\n"
         "  --mesa PREFIX   also run the Mesa installed there, and compare with the faster\n"
         "  --alone         leave llvmpipe out, as for a profile\n"
         "  --rounds N      turns of three timed frames for each renderer (default 5)\n"
         "  --threads N     for both renderers (default: all CPUs)\n"
         "  --isa NAME      Brume's instruction set (default: the best)\n"
         "  --save FOLDER   write the pictures there");
}

static int32_t read_count(const char *option, const char *text) {
    char *end = NULL;
    const long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > BRUME_MAX_THREADS)
        errx(2, "--%s must be from 1 to %d", option, BRUME_MAX_THREADS);
    return (int32_t)count;
}

static brume_isa read_isa(const char *text) {
    for (brume_isa isa = BRUME_ISA_BEST; brume_isa_name(isa); isa++)
        if (strcmp(text, brume_isa_name(isa)) == 0)
            return isa;
    errx(2, "there is no instruction set '%s'", text);
}

static size_t read_row(const char *text) {
    for (size_t i = 0; i < COUNT_OF(ROWS); i++)
        if (strcmp(text, ROWS[i].name) == 0)
            return i;
    errx(2, "there is no row '%s'; see --help", text);
}

static bench_options read_options(int argc, char **argv, contest *served) {
    static const struct option known[] = {
        {"model", required_argument, NULL, 'm'},  {"alone", no_argument, NULL, 'a'},
        {"rounds", required_argument, NULL, 'r'}, {"threads", required_argument, NULL, 't'},
        {"isa", required_argument, NULL, 'i'},    {"save", required_argument, NULL, 's'},
        {"mesa", required_argument, NULL, 'M'},   {"serve", required_argument, NULL, 'S'},
        {"help", no_argument, NULL, 'h'},         {0},
    };
    bench_options options = {.context = brume_context_defaults(), .rounds = 5};
    for (int letter = 0; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (letter) {
        case 'm': options.model = optarg; break;
        case 'M': options.mesa = optarg; break;
        case 'S': *served = (contest)read_count("serve", optarg); break;
        case 'a': options.alone = true; break;
        case 'r': options.rounds = read_count("rounds", optarg); break;
        case 't': options.context.threads = read_count("threads", optarg); break;
        case 'i': options.context.isa = read_isa(optarg); break;
        case 's': options.save_folder = optarg; break;
        case 'h': print_help(); exit(0);
        default: exit(2);
        }
    }
    return options;
}

int main(int argc, char **argv) {
    contest served = CONTEST_NONE;
    const bench_options options = read_options(argc, argv, &served);
    if (served != CONTEST_NONE) {
        rival_serve(&options, served);
        return 0;
    }
    bool chosen[COUNT_OF(ROWS)] = {false};
    for (int i = optind; i < argc; i++)
        chosen[read_row(argv[i])] = true;

    setlinebuf(stdout);
    printf("Median frames on %d threads\n", options.context.threads);
    bool agree = true;
    for (size_t i = 0; i < COUNT_OF(ROWS); i++)
        if (chosen[i] || optind == argc)
            agree &= ROWS[i].run(&options);
    return agree ? 0 : 1;
}
