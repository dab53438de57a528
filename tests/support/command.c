#include "support/command.h"

#include <criterion/criterion.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS does not declare it */

enum {
    MAX_WORDS = 64
};

/* Closes the file, and returns its whole size. */
static size_t read_start(FILE *file, char *text, size_t room) {
    const off_t size = lseek(fileno(file), 0, SEEK_END);
    cr_assert(size >= 0 && pread(fileno(file), text, room - 1, 0) >= 0);
    fclose(file);
    return (size_t)size;
}

/* Appends words up to a NULL. posix_spawn never writes to them, whatever its prototype says. */
static size_t append_words(char **list, size_t count, const char *const *words) {
    for (; *words; words++) {
        cr_assert(count + 1 < MAX_WORDS);
        list[count++] = (char *)*words;
    }
    return count;
}

static command_result run(const char *const *arguments, const char *const *environment, FILE *out) {
    char *words[MAX_WORDS] = {BRUME_PROGRAM};
    append_words(words, 1, arguments);

    /* Even a bare environment must tell an emulator where the libraries are. */
    char *variables[MAX_WORDS] = {0};
    size_t variable_count = 0;
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, "QEMU_LD_PREFIX=", strlen("QEMU_LD_PREFIX=")) == 0)
            variables[variable_count++] = *variable;
    if (environment)
        append_words(variables, variable_count, environment);

    FILE *err = tmpfile();
    cr_assert(out && err);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(err), STDERR_FILENO);
    pid_t child;
    int status;
    cr_assert_eq(posix_spawn(&child, words[0], &actions, NULL, words, environment ? variables : environ), 0,
                 "cannot run %s", words[0]);
    cr_assert_eq(waitpid(child, &status, 0), child);
    posix_spawn_file_actions_destroy(&actions);

    command_result result = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
    result.out_size = read_start(out, result.out, sizeof result.out);
    read_start(err, result.err, sizeof result.err);
    return result;
}

command_result run_brume_with(const char *const *arguments, const char *const *environment) {
    return run(arguments, environment, tmpfile());
}

command_result run_brume_into(const char *path, const char *const *arguments) {
    return run(arguments, NULL, fopen(path, "w+"));
}
