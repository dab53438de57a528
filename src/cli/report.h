/* Messages on standard error, and the exit statuses that go with them. Safe on any thread. */
#pragma once

#include <brume/base.h>

enum {
    EXIT_OK = 0,
    EXIT_BAD_INPUT = 1, /* and failed I/O */
    EXIT_BAD_USAGE = 2,
};

/* Both return EXIT_BAD_INPUT. */
int report_error(const brume_error *error);
__attribute__((format(printf, 1, 2))) int report_failure(const char *format, ...);

/* Flushes standard output. Returns an exit status, and has reported any write to it that failed. */
int flush_output(void);

/* For what is no failure. */
__attribute__((format(printf, 1, 2))) void report_note(const char *format, ...);

/* Also points to the command's --help, or the program's for NULL. Returns EXIT_BAD_USAGE. */
__attribute__((format(printf, 2, 3))) int report_usage(const char *command, const char *format, ...);

/* Fits brume_document_options.warn, and ignores `user`. */
void report_warning(void *user, const char *message);
