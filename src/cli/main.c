#include "cli/commands.h"
#include "cli/report.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"render", render_command, "render a scene file or a model to images"},
    {"fog", fog_command, "add fog to images that have depth"},
    {"compare", compare_command, "tell whether two images match, and by how much they differ"},
    {"bake", bake_command, "bake a sky into a fog cubemap for a game engine"},
    {"info", info_command, "list instruction sets and formats, or a file's contents"},
    {"bench", bench_command, "time every kernel on every instruction set of this CPU"},
};

static const struct command *const commands_end = commands + sizeof commands / sizeof *commands;

static void print_help(FILE *stream) {
    fputs("Brume renders 3D scenes with fog, on the CPU.\n\n"
          "Usage: brume COMMAND [ARGUMENT...]\n\nCommands:\n",
          stream);
    for (const struct command *command = commands; command < commands_end; command++)
        fprintf(stream, "  %-9s%s\n", command->name, command->summary);
    fputs("\nStart with:  brume render model.glb -o picture.png\n"
          "'brume COMMAND --help' lists a command's options, and 'brume --version' gives the version.\n",
          stream);
}

static int dispatch(int argc, char **argv) {
    const char *name = argv[0];
    for (const struct command *command = commands; command < commands_end; command++)
        if (strcmp(name, command->name) == 0)
            return command->run(argc, argv);
    if (strcmp(name, "help") == 0 && argc == 2 && strcmp(argv[1], "--help") != 0)
        return dispatch(2, (char *[]){argv[1], "--help", NULL});
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        print_help(stdout);
    else if (strcmp(name, "--version") == 0 || strcmp(name, "-V") == 0)
        printf("brume %s\n", brume_version());
    else
        return report_usage(NULL, "unknown command '%s'", name);
    return EXIT_OK;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_USAGE;
    }
    /* A file size limit or a closed pipe is then a failed write, which is reported and cleaned up. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    const int status = dispatch(argc - 1, argv + 1);
    return status == EXIT_OK ? flush_output() : status;
}
