/* Running the built `brume`. */
#pragma once

#include <stddef.h>

typedef struct command_result {
    int status;      /* the exit status, or 128 plus a signal */
    char out[16384]; /* the start of standard output, and a zero */
    char err[4096];  /* the same for standard error */
    size_t out_size; /* all the bytes that went to standard output */
} command_result;

/* `arguments` follow the program's name and end in NULL. No shell is involved. `environment` ends in NULL
 * too, or is NULL to pass on the test's own. */
command_result run_brume_with(const char *const *arguments, const char *const *environment);

/* With standard output in a file. */
command_result run_brume_into(const char *path, const char *const *arguments);

#define RUN_BRUME(...) run_brume_with((const char *const[]){__VA_ARGS__, NULL}, NULL)
